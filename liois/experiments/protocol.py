"""The paper's benchmark protocol: one split, and how a method is scored on it."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from liois.datasets import load, observe
from liois.experiments.methods import METHODS, build_method
from liois.experiments.study import note_margin

SEEDS = range(10)


@dataclass(frozen=True)
class Split:
    """A data set with 50 rows of each class labeled and some positives flipped.

    Parameters
    ----------
    X : ndarray of shape (n_rows, n_features)
        Raw features.
    observed : ndarray of shape (n_rows,)
        What a method sees: 1, 0, or NaN for unlabeled.
    truth : ndarray of shape (n_rows,)
        Whether each row is truly positive. For scoring, and for references marked as oracles.
    hardness : ndarray of shape (n_rows,), optional
        Each row's chance of being flipped if it is a labeled positive, where the noise gave one.
    """

    X: np.ndarray
    observed: np.ndarray
    truth: np.ndarray
    hardness: np.ndarray | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        observed, truth = np.asarray(self.observed, dtype=float), np.asarray(self.truth)
        if not observed.shape == truth.shape == np.shape(self.X)[:1]:
            raise ValueError("observed and truth must each have one value for every row of X.")
        if not np.isin(truth, [0, 1]).all():
            raise ValueError("truth must be True or False. For labels of +1 and -1, pass y > 0.")
        if not np.isin(observed[~np.isnan(observed)], [0, 1]).all():
            raise ValueError("observed must be 1 (positive), 0 (negative) or NaN (unlabeled).")
        object.__setattr__(self, "observed", observed)
        object.__setattr__(self, "truth", truth.astype(bool))

    @property
    def unlabeled(self) -> np.ndarray:
        """The mask of the unlabeled rows, on which accuracy is measured."""
        return np.isnan(self.observed)

    @property
    def prior(self) -> float:
        """The true share of positives among the unlabeled rows, which the paper takes as known."""
        return float(self.truth[self.unlabeled].mean())

    @property
    def clean(self) -> np.ndarray:
        """The observed labels with the flips undone."""
        return np.where(self.unlabeled, np.nan, self.truth)

    def accuracies(self, scores: np.ndarray) -> dict[str, float]:
        """Score the unlabeled rows' `scores` in per cent, cut at zero and cut at the prior."""
        if not np.isfinite(scores).all():
            raise ValueError("The scores are not all finite.")
        truth = self.truth[self.unlabeled]
        note_margin(scores, truth)
        cuts = {"accuracy": 0.0, "accuracy_at_prior": np.quantile(scores, 1 - self.prior)}
        return {name: 100 * float(np.mean((scores > cut) == truth)) for name, cut in cuts.items()}

    def measures(self, scores: np.ndarray) -> dict[str, float]:
        """Return the `accuracies`, and the ``auc`` in per cent, which no threshold affects."""
        accuracies = self.accuracies(scores)
        return accuracies | {"auc": 100 * roc_auc_score(self.truth[self.unlabeled], scores)}


def draw_split(X: Any, truth: np.ndarray, seed: int, **protocol: Any) -> Split:
    """Label rows as `liois.datasets.observe` does."""
    return _shuffled(X, observe(X, np.where(truth, 1, -1), seed=seed, **protocol), truth)


def draw_split_by_hardness(
    X: Any, truth: np.ndarray, seed: int, hardness: np.ndarray, per_class: int = 50
) -> Split:
    """Label the rows that `draw_split` would, and flip each positive with its own probability."""
    observed = observe(X, np.where(truth, 1, -1), rate=0, seed=seed, per_class=per_class)
    missed = np.random.default_rng([seed, 1]).random(len(truth)) < hardness
    observed[missed & (observed == 1)] = 0
    return _shuffled(X, observed, truth, hardness)


def _shuffled(
    X: Any, observed: np.ndarray, truth: np.ndarray, hardness: np.ndarray | None = None
) -> Split:
    """Make a split in a fixed random order, since some data sets are sorted by class."""
    order = np.random.default_rng(0).permutation(len(truth))
    hardness = None if hardness is None else hardness[order]
    return Split(X.take(order, axis=0), observed[order], truth[order], hardness=hardness)


@lru_cache(maxsize=1)  # consecutive trials mostly share their data set
def load_benchmark(dataset: str) -> tuple[np.ndarray, np.ndarray]:
    """Return a data set's features, and whether each row is positive."""
    X, y = load(dataset, return_X_y=True)
    return X, y > 0


def split(dataset: str, seed: int, noise: str = "graded", rate: float = 0.2) -> Split:
    """Draw the labels of one trial.

    Parameters
    ----------
    dataset : str
        A name that `liois.datasets.load` knows.
    seed : int
        Chooses the labeled rows and the flips.
    noise : {"graded", "hardest", "easiest", "uniform"}, default="graded"
        How confidence picks the positives to flip.
    rate : float, default=0.2
        The share of the labeled positives that is flipped.
    """
    return draw_split(*load_benchmark(dataset), seed, noise=noise, rate=rate)


def fit_method(method: str, data: Split, seed: int, **settings: Any) -> Any:
    """Fit a registered method on a split.

    Parameters
    ----------
    method : str
        A key of `METHODS`.
    data : Split
        The rows and labels. A method that takes a prior is given the true one.
    seed : int
        The method's ``random_state``.
    **settings : object
        Constructor arguments that replace the method's own, such as ``prior=None``.
    """
    model = build_method(method, **{"prior": data.prior, "random_state": seed, **settings})
    return model.fit(data.X, data.clean if METHODS[method].oracle else data.observed)


def score_method(method: str, data: Split, seed: int, **settings: Any) -> dict[str, float]:
    """Return the `Split.accuracies` of the model that `fit_method` gives."""
    model = fit_method(method, data, seed, **settings)
    return data.accuracies(model.decision_function(data.X[data.unlabeled]))


def benchmark_trial(
    dataset: str, method: str, seed: int, noise: str = "graded", rate: float = 0.2, **settings: Any
) -> dict[str, float]:
    """Draw one `split`, fit one method by `fit_method`, and score it on the unlabeled rows.

    Returns
    -------
    dict
        ``accuracy`` by the method's own threshold, and ``accuracy_at_prior`` with its scores cut
        so that the predicted share of positives is the true one. Both in per cent.
    """
    return score_method(method, split(dataset, seed, noise, rate), seed, **settings)
