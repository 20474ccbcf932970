"""The paper's Tables 1 and 2 and its Figures 2 and 3, on the twelve benchmarks."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from liois.datasets import BENCHMARKS, load
from liois.experiments import paper
from liois.experiments.methods import METHODS, PEERS, PRINTED, build_method
from liois.experiments.protocol import SEEDS, benchmark_trial, split
from liois.experiments.study import Study, grid


def describe(dataset: str) -> dict[str, int]:
    """Count a data set's rows, features and positives."""
    X, y = load(dataset, return_X_y=True)
    return {"rows": X.shape[0], "features": X.shape[1], "positives": int((y > 0).sum())}


TABLE1 = Study("Table 1: the size of each benchmark", describe, grid(dataset=BENCHMARKS))


TABLE2 = Study(
    "Table 2 and Figure 2: every method on the twelve benchmarks",
    benchmark_trial,
    grid(dataset=BENCHMARKS, method=METHODS, seed=SEEDS),
    settings={"noise": "graded", "rate": 0.2},
    # Another processor's rounding can turn S4VM's discrete search, and move where ROSSEL's
    # L-BFGS stops. Their accuracies are still checked.
    live=grid(
        dataset=["diabetes"], method=[m for m in METHODS if m not in ("S4VM", "ROSSEL")], seed=[0]
    ),
)


def prior_only_trial(dataset: str, method: str, seed: int) -> dict[str, float]:
    """Score a rival that is told the prior and sees no unlabeled row, not even to scale columns."""
    data = split(dataset, seed)
    X, y, unseen = data.X[~data.unlabeled], data.observed[~data.unlabeled], data.X[data.unlabeled]
    model = build_method(method, prior=data.prior, random_state=seed)
    if method == "Weighted SVM":
        return data.accuracies(model.fit(X, y).decision_function(unseen))
    weights = np.where(y == 1, data.prior / y.mean(), (1 - data.prior) / (1 - y.mean()))
    # Scores on the training rows are overconfident, and would give the rival a poor threshold.
    held_out = cross_val_predict(model, X, y, cv=5, method="decision_function")
    platt = LogisticRegression().fit(held_out[:, None], y, 1e3 * weights)  # next to no ridge
    scores = model.fit(X, y).decision_function(unseen)
    return data.accuracies(platt.decision_function(scores[:, None]))


PRIOR_ONLY = Study(
    "Supervised rivals that are told the class prior, and see no unlabeled row",
    prior_only_trial,
    grid(dataset=BENCHMARKS, method=["LIBSVM", "eIW", "Weighted SVM"], seed=SEEDS),
    settings={"noise": "graded", "rate": 0.2},
)


COARSE_RATES = [step / 10 for step in range(6)]
RATES = sorted({*paper.FIGURE3_RATES, *COARSE_RATES})
REWEIGHTING = [PRINTED, *paper.FIGURE3_METHODS, "eIW"]
ADDED = ["Default SVM", "SVM + prior", "Auto", *PEERS]


def noise_trial(dataset: str, method: str, rate: float, seed: int) -> dict[str, float]:
    """Score one method at one noise rate."""
    settings = {"solver": "fast"} if method == "LIoIS" else {}
    return benchmark_trial(dataset, method, seed, "graded", rate, **settings)


RISING_NOISE = Study(
    "Figure 3: accuracy as more positives are flipped",
    noise_trial,
    grid(dataset=paper.FIGURE3_SETS, method=REWEIGHTING, rate=RATES, seed=SEEDS)
    + grid(dataset=paper.FIGURE3_SETS, method=ADDED, rate=COARSE_RATES, seed=SEEDS),
    settings={"noise": "graded", "LIoIS solver": "fast"},
    # These rows are whole numbers, so rounding breaks the ties among label spreading's neighbours.
    live=grid(
        dataset=["letter7vs9"],
        method=[m for m in [*REWEIGHTING, *ADDED] if m != "Label spreading"],
        rate=[0.4],
        seed=[0],
    ),
)
