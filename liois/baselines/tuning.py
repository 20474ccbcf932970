"""Cross-validation on the observed labels, the only kind that a comparison method may use."""

from collections.abc import Callable, Iterable
from typing import TypeAlias, TypeVar

import numpy as np
from sklearn import config_context
from sklearn.model_selection import StratifiedKFold

from liois.baselines.base import signs

Setting = TypeVar("Setting")
Indices: TypeAlias = np.ndarray
Fold = tuple[Indices, Indices]  # the rows to train on, and those held out


def make_folds(labels: np.ndarray, rng: np.random.RandomState, count: int = 5) -> list[Fold]:
    """Return stratified (train, test) pairs, fewer than ``count`` if a class is too small."""
    smallest = np.unique(labels, return_counts=True)[1].min()
    splitter = StratifiedKFold(min(count, smallest), shuffle=True, random_state=rng)
    return list(splitter.split(labels, labels))


def select(
    settings: Iterable[Setting],
    held_out_scores: Callable[[Setting, Indices, Indices], np.ndarray],
    labels: np.ndarray,
    rng: np.random.RandomState,
    weights: np.ndarray | None = None,
    n_folds: int = 5,
) -> Setting:
    """Return the setting whose held-out scores agree with most labels; the first, if several do.

    ``held_out_scores(setting, train, test)`` fits on the rows ``train`` and scores the rows
    ``test``. With ``weights``, a row counts for its weight.
    """
    settings = list(settings)
    if len(settings) == 1:
        return settings[0]
    folds = make_folds(labels, rng, n_folds)
    counts = np.ones(len(labels)) if weights is None else weights

    def agreement(setting: Setting) -> float:
        right = np.empty(len(labels), dtype=bool)
        for train, test in folds:
            right[test] = signs(held_out_scores(setting, train, test)) == labels[test]
        return float(counts @ right)

    # The rows were checked once in fit; on a hundred rows the checks cost more than a solve.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return max(settings, key=agreement)
