"""The journal version's Table 2(b), and how it depends on the two unlabeled samples."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from liois import risks
from liois.baselines import UUIW
from liois.datasets import BENCHMARKS, BUNDLED_BENCHMARKS
from liois.experiments.protocol import SEEDS, Split, fit_method, split
from liois.experiments.study import Study, grid
from liois.paper import LIISPClassifier
from liois.solvers import minimise

RATE = 0.2
#: The difference between the two samples' priors in Table 2(b), fixed before any trial was run.
GAP = 0.4
METHODS = ["LIBSVM", "IW", "UUIW", "SVM + prior", "LIISP(cp)"]


def printed_table() -> pd.DataFrame:
    """Return the cells of Table 2(b) as Zhang and others (2022) print them, for comparison only."""
    with files("liois.experiments").joinpath("journal_table2b.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file)


@dataclass(frozen=True)
class TwoSidedSplit(Split):
    """A split with flips in both classes, whose ``first`` marks the first unlabeled sample."""

    first: np.ndarray

    @property
    def priors(self) -> tuple[float, float]:
        """The true share of positives in each sample, which the article takes as known."""
        one, two = (self.truth[self.unlabeled & rows].mean() for rows in (self.first, ~self.first))
        return float(one), float(two)


def two_sided_split(dataset: str, seed: int, gap: float = GAP) -> TwoSidedSplit:
    """Take the KDD protocol's split, flip negatives as it flips positives, and part the blanks."""
    data, rng = split(dataset, seed, rate=RATE), np.random.default_rng([seed, 1])
    labeled, scaled = ~data.unlabeled, minmax_scale(data.X)
    negatives = np.flatnonzero(labeled & ~data.truth)
    scores = SVC().fit(scaled[labeled], data.truth[labeled]).decision_function(scaled[negatives])
    odds = np.arange(1, len(negatives) + 1)
    easiest_first, count = negatives[np.argsort(scores, kind="stable")], round(RATE * len(odds))
    observed = data.observed.copy()
    observed[rng.choice(easiest_first, count, replace=False, p=odds / odds.sum())] = 1

    # The first sample takes a share `prior` of the blanks, which suits every gap on every set.
    first = np.zeros(len(observed), dtype=bool)
    for positive in (True, False):
        rows = rng.permutation(np.flatnonzero(data.unlabeled & (data.truth == positive)))
        first[rows[: round(len(rows) * ((1 - gap) * data.prior + gap * positive))]] = True
    return TwoSidedSplit(data.X, observed, data.truth, first)


def two_sided_trial(dataset: str, method: str, seed: int, gap: float = GAP) -> dict[str, float]:
    """Score one method on the unlabeled rows, and on all rows as the article seems to."""
    data = two_sided_split(dataset, seed, gap)
    model: Any
    if method == "LIISP(cp)":
        model = LIISPClassifier(data.priors, solver="fast", random_state=seed)
        model.fit(data.X, data.observed, data.first)
    elif method == "UUIW":
        model = UUIW(priors=data.priors, random_state=seed).fit(data.X, data.observed, data.first)
    else:
        model = fit_method(method, data, seed)
    scores = model.decision_function(data.X)
    row = {
        "accuracy": data.accuracies(scores[data.unlabeled])["accuracy"],
        "accuracy_all_rows": 100 * float(np.mean((scores > 0) == data.truth)),
    }
    return row | take_apart(model, data, seed) if method == "LIISP(cp)" else row


def take_apart(model: Any, data: TwoSidedSplit, seed: int) -> dict[str, float]:
    """Score each term of a fitted LIISP(cp) alone, and the whole on rows that it has not seen."""
    kept = data.observed[model.rows_]
    trusting = risks.supervised(kept == 1, kept == 0, model.prior_)
    parts = {
        "uu_alone": model.uu_risk_,
        "inas_alone": model.inas_risk_,
        "labels_alone": trusting,
        "no_ratios": risks.liois(trusting, model.uu_risk_, model.gamma_),
    }
    features, row = model.feature_map(data.X), {"gamma": model.gamma_}
    for name, risk in parts.items():
        fit = minimise(risk, features[model.rows_], model.loss, model.penalty_, solver="fast")
        row[name] = data.accuracies(fit.scores(features[data.unlabeled]))["accuracy"]

    # A row's sample is a hint of its class, so a model may score well by remembering the hint.
    unseen = data.unlabeled & (np.random.default_rng([seed, 2]).random(len(data.X)) < 0.2)
    rest = TwoSidedSplit(
        data.X[~unseen], data.observed[~unseen], data.truth[~unseen], data.first[~unseen]
    )
    refit = LIISPClassifier(rest.priors, gamma=model.gamma_, solver="fast", random_state=seed)
    refit.fit(rest.X, rest.observed, rest.first)
    return row | {"unseen": 100 * refit.score(data.X[unseen], data.truth[unseen])}


TABLE2B = Study(
    "The journal version's Table 2(b): a fifth of each class flipped, on the twelve benchmarks",
    two_sided_trial,
    grid(dataset=BENCHMARKS, method=METHODS, seed=SEEDS),
    settings={"noise": "graded", "rate": RATE, "gap": GAP, "solver": "fast"},
)

PRIOR_GAP = Study(
    "LIISP(cp) and UUIW as the two unlabeled samples' priors move apart",
    two_sided_trial,
    grid(
        dataset=BUNDLED_BENCHMARKS,
        method=["UUIW", "LIISP(cp)"],
        gap=[0.05, 0.1, 0.2, 0.7, 1.0],  # and GAP, which is in Table 2(b)
        seed=range(5),
    ),
    settings={"noise": "graded", "rate": RATE, "solver": "fast"},
)
