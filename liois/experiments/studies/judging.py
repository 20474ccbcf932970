"""How close the ranges and working values of `liois.metrics` come to the truth."""

from sklearn.metrics import accuracy_score, precision_score, recall_score

from liois.datasets import BENCHMARKS, BUNDLED_BENCHMARKS
from liois.experiments.methods import build_method
from liois.experiments.protocol import fit_method, split
from liois.experiments.study import Study, grid
from liois.metrics import hold_out, quality_from_held_out

FOLDS, MAX_ROWS, MISSED = 10, 1000, 0.2
RATES = {"accuracy": accuracy_score, "precision": precision_score, "recall": recall_score}


def judge(dataset: str, method: str, noise: str, seed: int) -> dict[str, float]:
    """Estimate one model's quality, and measure it. All figures are in per cent.

    The model is given the true prior, and so is the judge, except for the range ``no_prior``.
    The range ``told`` knows the miss rate too. The truth is that of the model fitted on all rows.
    """
    missed = 0.0 if noise == "none" else MISSED
    data = split(dataset, seed, "graded" if noise == "none" else noise, missed)
    predicted = fit_method(method, data, seed).predict(data.X[data.unlabeled]) == 1
    truth = data.truth[data.unlabeled]
    row = {f"true_{name}": rate(truth, predicted) for name, rate in RATES.items()}

    model = build_method(method, prior=data.prior, random_state=seed)
    held = hold_out(model, data.X, data.observed, cv=FOLDS, max_rows=MAX_ROWS, random_state=seed)
    quality = quality_from_held_out(held, data.prior)
    estimates = {name: getattr(quality, name) for name in RATES}
    row |= {name: estimate.value for name, estimate in estimates.items()}
    estimates["told"] = quality_from_held_out(held, data.prior, missed=missed).accuracy
    estimates["no_prior"] = quality_from_held_out(held, 0.5, prior_is_estimated=True).accuracy
    for name, estimate in estimates.items():
        row |= {f"{name}_low": estimate.low, f"{name}_high": estimate.high}
    row |= {f"observed_{name}": rate(held.trusted, held.flagged) for name, rate in RATES.items()}
    return {column: round(100 * value, 3) for column, value in row.items()}


JUDGING = Study(
    "Ranges for accuracy, precision and recall without clean labels, against the truth",
    judge,
    grid(dataset=BENCHMARKS, method=["Default SVM", "SVM + prior"], noise=["graded"], seed=range(5))
    + grid(
        dataset=BUNDLED_BENCHMARKS,
        method=["SVM + prior"],
        noise=["none", "uniform", "easiest", "hardest"],
        seed=range(5),
    ),
    settings={"folds": FOLDS, "max_rows": MAX_ROWS},
)
