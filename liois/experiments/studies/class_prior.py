"""How well the class prior can be estimated, and what an error in it costs LIoIS."""

from typing import Any

import numpy as np

from liois.datasets import BUNDLED_BENCHMARKS, GaussianPopulation, load, observe
from liois.experiments.protocol import SEEDS, fit_method, split
from liois.experiments.study import Study, grid
from liois.priors import estimate_prior

METHODS = ("midpoint", "bbe", "km1", "km2", "count")
SHARES = (0.1, 0.3, 0.5, 0.7)
MAX_UNLABELED = 400
SYNTHETIC_ROWS = 2000
# More labels in the noise sweep, so that bias stands out from scatter.
LABELED_PER_CLASS = {"share": 50, "noise": 150}


def mix(y: np.ndarray, pool: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """Draw as many of the pool's rows as the cap and the wanted share of positives allow."""
    positives, negatives = (rng.permutation(pool[y[pool] == label]) for label in (1, -1))
    size = int(min(len(positives) / share, len(negatives) / (1 - share), MAX_UNLABELED))
    n_positives = round(size * share)
    return np.r_[positives[:n_positives], negatives[: size - n_positives]]


def estimate_trial(
    sweep: str, dataset: str, share: float, noise: str, rate: float, method: str, seed: int
) -> dict[str, float]:
    """Label rows by the paper's protocol, and mix the unlabeled ones to the wanted share."""
    if dataset == "synthetic":
        rows = GaussianPopulation(prior=0.5).draw(0, SYNTHETIC_ROWS, seed)
        X, y = rows.X, rows.y
    else:
        X, y = load(dataset, return_X_y=True)
    observed = observe(X, y, noise, rate, seed, per_class=LABELED_PER_CLASS[sweep])
    unlabeled = mix(y, np.flatnonzero(np.isnan(observed)), share, np.random.default_rng(seed))
    estimate = estimate_prior(
        X[observed == 1], X[unlabeled], negatives=X[observed == 0], method=method, random_state=seed
    )
    return {"prior": float(np.mean(y[unlabeled] > 0)), "estimate": estimate}


def _sweep(sweep: str, datasets: Any, shares: Any, noises: Any, rates: Any) -> list[dict[str, Any]]:
    conditions = {"dataset": datasets, "share": shares, "noise": noises, "rate": rates}
    return grid(sweep=[sweep], **conditions, method=METHODS, seed=range(5))


PRIOR_ESTIMATES = Study(
    "Five estimators of the class prior, by true share and by kind of noise",
    estimate_trial,
    _sweep("share", ("synthetic", *BUNDLED_BENCHMARKS), SHARES, ["graded"], [0.2])
    + _sweep("noise", ["synthetic"], [0.5], ("uniform", "graded", "hardest"), (0, 0.2, 0.4)),
    settings={"max_unlabeled": MAX_UNLABELED, "labeled_per_class": LABELED_PER_CLASS},
)


# Choosing gamma by cross-validation would take ten times as long.
SETTINGS = {"gamma": 0.2, "solver": "fast"}
OFFSETS = (-0.2, -0.1, 0, 0.1, 0.2)


def cost_trial(dataset: str, source: str, offset: float, seed: int) -> dict[str, float]:
    """Fit LIoIS with an estimate of the prior, or with the true one plus an offset."""
    data = split(dataset, seed)
    unlabeled = data.X[data.unlabeled]
    if source == "given":
        used = float(np.clip(data.prior + offset, 0.01, 0.99))
    else:
        positives, negatives = data.X[data.observed == 1], data.X[data.observed == 0]
        used = estimate_prior(
            positives, unlabeled, negatives=negatives, method=source, random_state=seed
        )
    model = fit_method("LIoIS", data, seed, prior=used, **SETTINGS)
    return {"prior": data.prior, "used": used} | data.accuracies(model.decision_function(unlabeled))


PRIOR_COST = Study(
    "Accuracy of LIoIS with a wrong class prior, and with each estimate of it",
    cost_trial,
    grid(dataset=BUNDLED_BENCHMARKS, source=["given"], offset=OFFSETS, seed=SEEDS)
    + grid(dataset=BUNDLED_BENCHMARKS, source=METHODS, offset=[0], seed=SEEDS),
    settings=SETTINGS,
)
