"""`AutoLIoISClassifier` beyond Table 2: its parts, other noise, other tables, its probabilities."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets

from liois.auto.committee import KERNELS
from liois.auto.stack import CONTRASTS, PRIOR_WEIGHTS
from liois.datasets import BENCHMARKS, load, observe
from liois.experiments.methods import build_method
from liois.experiments.protocol import SEEDS, Split, fit_method, split
from liois.experiments.study import Study, grid

ABLATION_SEEDS, FEW_SEEDS = range(5), range(3)
GRAPHLESS = (tuple(view for view in kernel if view != "graph") for kernel in KERNELS)
VARIANTS: dict[str, dict[str, Any]] = {
    "no graph": {"_kernels": tuple(dict.fromkeys(filter(None, GRAPHLESS)))},
    "committee alone": {"_members": ("committee",)},
    "no committee": {"_members": tuple(m for m in PRIOR_WEIGHTS if m != "committee")},
    "no contrast members": {"_members": tuple(m for m in PRIOR_WEIGHTS if m not in CONTRASTS)},
}


def build_variant(variant: str, prior: float, seed: int) -> Any:
    """Return an unfitted Auto that lacks one part."""
    model = build_method("Auto", prior=prior, random_state=seed)
    vars(model).update(VARIANTS[variant])
    return model


def ablation_trial(dataset: str, variant: str, seed: int) -> dict[str, float]:
    """Score one variant on the main protocol. The whole estimator is in Table 2's rows."""
    data = split(dataset, seed)
    model = build_variant(variant, data.prior, seed).fit(data.X, data.observed)
    return data.accuracies(model.decision_function(data.X[data.unlabeled]))


AUTO_ABLATION = Study(
    "Auto with one part taken away at a time",
    ablation_trial,
    grid(dataset=BENCHMARKS, variant=VARIANTS, seed=ABLATION_SEEDS),
    settings={"noise": "graded", "rate": 0.2, "variants": VARIANTS},
)


CONDITIONS: dict[str, dict[str, Any]] = {
    "main": {},
    "no flips": {"rate": 0.0},
    "40% flipped": {"rate": 0.4},
    "hardest": {"noise": "hardest"},
    "easiest": {"noise": "easiest"},
    "uniform": {"noise": "uniform"},
    "no prior": {},
}
TOP = 10


def hidden_in_top(data: Split, scores: np.ndarray) -> int:
    """Count the true positives among the top-scored rows labeled negative."""
    negatives = data.observed == 0
    return int(data.truth[negatives][np.argsort(-scores[negatives])[:TOP]].sum())


def seen_and_unseen(model: Any, data: Split, seed: int) -> dict[str, float]:
    """Score every third unlabeled row by the model, and by one fitted without those rows."""
    held = data.unlabeled & (np.cumsum(data.unlabeled) % 3 == 0)
    other = build_method("Auto", prior=data.prior, random_state=seed)
    other.fit(data.X[~held], data.observed[~held])
    return {
        name: 100 * float(np.mean((fitted.predict(data.X[held]) == 1) == data.truth[held]))
        for name, fitted in {"seen": model, "unseen": other}.items()
    }


def condition_trial(dataset: str, method: str, condition: str, seed: int) -> dict[str, float]:
    """Score one method under one condition, with what Auto reports about the labels."""
    data = split(dataset, seed, **CONDITIONS[condition])
    model = fit_method(method, data, seed, prior=None if condition == "no prior" else data.prior)
    scores = model.decision_function(data.X)
    row = {"accuracy": data.accuracies(scores[data.unlabeled])["accuracy"]}
    if method != "Auto":
        return row | {"hidden_in_top": hidden_in_top(data, scores)}
    row["hidden_in_top"] = hidden_in_top(data, model.hidden_positive_proba_)
    low, high = model.prior_interval_
    row |= {"prior_error": model.prior_ - data.prior, "width": high - low}
    row["covered"] = int(low <= data.prior <= high)
    return row | (seen_and_unseen(model, data, seed) if condition == "main" else {})


AUTO_CONDITIONS = Study(
    "Auto under other kinds and rates of noise, without the prior, and on unseen rows",
    condition_trial,
    grid(dataset=BENCHMARKS, method=["Auto", "Default SVM"], condition=CONDITIONS, seed=FEW_SEEDS)
    + grid(
        dataset=BENCHMARKS,
        method=["SVM + prior"],
        condition=[name for name in CONDITIONS if name != "no prior"],
        seed=FEW_SEEDS,
    ),
    settings={"conditions": CONDITIONS, "top": TOP},
)


ROWS = 1500
METHODS = ["Auto", "LIoIS", "SVM + prior", "Random forest"]
Table = tuple[np.ndarray, np.ndarray]


def digits(positive: list[int], negative: list[int]) -> Table:
    """Tell some of scikit-learn's 8 by 8 digits from others."""
    X, digit = datasets.load_digits(return_X_y=True)
    used = np.isin(digit, positive + negative)
    return X[used], np.isin(digit[used], positive)


def few_columns_matter(columns: int) -> Table:
    """Draw uniform columns; a row is positive if the first two both exceed a threshold."""
    X = np.random.default_rng(0).random((ROWS, columns))
    return X, X[:, :2].min(axis=1) > 0.35


TABLES: dict[str, Callable[[], Table]] = {
    "digits 3 vs 8": partial(digits, [3], [8]),
    "digits odd vs even": partial(digits, [1, 3, 5, 7, 9], [0, 2, 4, 6, 8]),
    "digits 9 vs the rest": partial(digits, [9], list(range(9))),
    "kc1": partial(load, "kc1", return_X_y=True),
    "two moons": partial(datasets.make_moons, ROWS, noise=0.2, random_state=0),
    "nested spheres": partial(datasets.make_hastie_10_2, ROWS, random_state=0),
    "four clusters": partial(datasets.make_classification, ROWS, n_informative=10, random_state=0),
    "2 of 40 columns matter": partial(few_columns_matter, 40),
}


def elsewhere_trial(dataset: str, method: str, seed: int) -> dict[str, float]:
    """Score one method under the main protocol."""
    X, y = TABLES[dataset]()
    data = Split(X, observe(X, np.where(y > 0, 1, -1), seed=seed), y > 0)
    model = fit_method(method, data, seed, **({"solver": "fast"} if method == "LIoIS" else {}))
    return data.accuracies(model.decision_function(X[data.unlabeled]))


AUTO_ELSEWHERE = Study(
    "Auto and three rivals on eight tables outside the benchmarks",
    elsewhere_trial,
    grid(dataset=TABLES, method=METHODS, seed=SEEDS),
    settings={"noise": "graded", "rate": 0.2, "LIoIS solver": "fast", "synthetic rows": ROWS},
)


BINS = 10


def reliability_trial(dataset: str, prior: str, seed: int) -> pd.DataFrame:
    """Bin the unlabeled rows and the labeled negatives by their probability of being positive."""
    data = split(dataset, seed)
    model = fit_method("Auto", data, seed, prior=data.prior if prior == "given" else None)
    rows = pd.DataFrame(
        {"kind": "labeled negative", "proba": model.hidden_positive_proba_, "truth": data.truth}
    )
    rows.loc[data.unlabeled, "kind"] = "unlabeled"
    rows.loc[data.unlabeled, "proba"] = model.predict_proba(data.X[data.unlabeled])[:, 1]
    rows = rows.dropna()
    rows["bin"] = (BINS * rows["proba"]).astype(int).clip(upper=BINS - 1)
    bins = rows.groupby(["kind", "bin"]).agg(
        rows=("truth", "size"), expected=("proba", "sum"), positives=("truth", "sum")
    )
    return bins.round(3).reset_index()


AUTO_RELIABILITY = Study(
    "Auto's probabilities against the share of rows that are truly positive",
    reliability_trial,
    grid(dataset=BENCHMARKS, prior=["given", "estimated"], seed=FEW_SEEDS),
    settings={"noise": "graded", "rate": 0.2, "bins": BINS},
)
