"""The labelling protocol: turn true labels into incomplete, one-sidedly wrong ones."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC
from sklearn.utils import check_X_y

from liois._internal.arguments import check_choice, check_shares

#: The ways in which confidence may pick the flipped positives; the first is the main reading.
NOISES = ("graded", "hardest", "easiest", "uniform")


def observe(
    X: ArrayLike,
    y: ArrayLike,
    noise: str = "graded",
    rate: float = 0.2,
    seed: int = 0,
    *,
    per_class: int = 50,
) -> NDArray[np.float64]:
    """Label a few rows of each class, then turn some of the labeled positives into negatives.

    A default Gaussian SVM, fitted to the true labels of the labeled rows, ranks the labeled
    positives from the most to the least confident. The rows that are labeled depend on the seed
    alone, so the kinds and rates of noise can be compared in pairs.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features)
        Raw features.
    y : array-like of shape (n_rows,)
        True labels, +1 or -1.
    noise : {"graded", "hardest", "easiest", "uniform"}, default="graded"
        Which positives are flipped: at random with odds proportional to their rank, the least
        confident, the most confident, or at random with equal odds.
    rate : float, default=0.2
        The share of the labeled positives that is flipped.
    seed : int, default=0
        Fixes both the labeled rows and the flips.
    per_class : int, default=50
        The number of rows labeled in each true class.

    Returns
    -------
    ndarray of shape (n_rows,)
        1 for an observed positive, 0 for an observed negative, NaN for an unlabeled row.

    Examples
    --------
    >>> from liois.datasets import load
    >>> observed = observe(*load("wdbc", return_X_y=True))
    >>> int((observed == 1).sum()), int((observed == 0).sum()), int(np.isnan(observed).sum())
    (40, 60, 469)
    """
    features, truth = check_X_y(X, y, dtype=np.float64)
    _check_request(truth, noise, rate, per_class)
    rng = np.random.default_rng(seed)
    positives = rng.choice(np.flatnonzero(truth > 0), per_class, replace=False)
    negatives = rng.choice(np.flatnonzero(truth < 0), per_class, replace=False)
    labeled = np.r_[positives, negatives]

    scaled = minmax_scale(features)
    confidence = SVC().fit(scaled[labeled], truth[labeled]).decision_function(scaled[positives])
    easiest_first = positives[np.argsort(-confidence, kind="stable")]

    observed = np.full(len(truth), np.nan)
    observed[labeled] = truth[labeled] > 0
    observed[_flips(easiest_first, noise, round(rate * per_class), rng)] = 0
    return observed


def _flips(easiest_first: NDArray, noise: str, count: int, rng: np.random.Generator) -> NDArray:
    if noise == "hardest":
        return easiest_first[::-1][:count]
    if noise == "easiest":
        return easiest_first[:count]
    ranks = np.arange(1.0, len(easiest_first) + 1)
    odds = ranks if noise == "graded" else np.ones_like(ranks)
    return rng.choice(easiest_first, count, replace=False, p=odds / odds.sum())


def _check_request(truth: NDArray, noise: str, rate: float, per_class: int) -> None:
    check_choice(noise, "noise", NOISES)
    check_shares(rate=rate)
    if not np.isin(truth, [-1, 1]).all():
        raise ValueError("y must hold the true labels as +1 and -1.")
    smaller = min(np.sum(truth > 0), np.sum(truth < 0))
    if not 1 <= per_class <= smaller:
        raise ValueError(
            f"per_class must lie between 1 and the smaller class's {smaller} rows, got {per_class}."
        )
