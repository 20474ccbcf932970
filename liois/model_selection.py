"""Cross-validation for tables with unlabeled rows.

scikit-learn's splitters and ``cross_val_predict`` would treat the blanks as a third class.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.model_selection import BaseCrossValidator
from sklearn.pipeline import Pipeline
from sklearn.utils import check_consistent_length, check_random_state

from liois._internal.arguments import check_count
from liois.features.sampling import deal_folds
from liois.labels import as_column, is_blank, take_rows

__all__ = ["LabeledKFold", "out_of_fold_scores"]


class LabeledKFold(BaseCrossValidator):
    """Stratified folds that keep unlabeled rows in every training set and out of every test set.

    Parameters
    ----------
    n_splits : int, default=5
        The number of folds. It shrinks to the size of the smaller class, but not below 2.
    unlabeled : object, optional
        A marker for unlabeled rows besides NaN and None.
    random_state : int, RandomState or None, default=0
        Seeds the shuffle.

    Examples
    --------
    >>> y = [1, 1, 0, 0, None]
    >>> [(4 in train, 4 in test) for train, test in LabeledKFold(2).split(y, y)]
    [(True, False), (True, False)]
    """

    def __init__(self, n_splits: int = 5, unlabeled: Any = None, random_state: Any = 0) -> None:
        check_count(n_splits, "n_splits", 2)
        self.n_splits = int(n_splits)
        self.unlabeled = unlabeled
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of folds that ``split`` gives for these labels."""
        if y is None:
            return self.n_splits
        return max(2, min(self.n_splits, int(np.bincount(self._classes(y)[1]).min())))

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the row numbers of each training set and its test set."""
        check_consistent_length(X, column := as_column(y))
        (labeled, classes), n_splits = self._classes(column), self.get_n_splits(X, column)
        folds = np.full(len(column), -1)
        folds[labeled] = deal_folds(classes, n_splits, check_random_state(self.random_state))
        for fold in range(n_splits):
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)

    def _classes(self, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Return the labeled rows, and the number of each one's class."""
        column = as_column(y)
        labeled = np.flatnonzero(~is_blank(column, self.unlabeled))
        codes, values = pd.factorize(column[labeled])
        if len(labeled) < 2:
            raise ValueError(f"Cross-validation needs at least 2 labeled rows, not {len(labeled)}.")
        if len(values) > 2:
            raise ValueError(
                f"y holds {len(values)} distinct labels. If one of them marks unlabeled rows, "
                "declare it, as in LabeledKFold(unlabeled=-1)."
            )
        return labeled, codes


def out_of_fold_scores(
    estimator: Any, X: ArrayLike, y: ArrayLike, cv: int | LabeledKFold = 5
) -> np.ndarray:
    """Score each labeled row by a model that did not see its label.

    Use this instead of ``cross_val_predict``, which re-encodes blanks as a class and can
    silently invert the scores.

    Parameters
    ----------
    estimator : estimator
        A classifier that accepts unlabeled rows, or a pipeline ending in one.
    X : array-like of shape (n_rows, n_features)
        The features.
    y : array-like of shape (n_rows,)
        The labels, with blanks.
    cv : int or LabeledKFold, default=5
        The folds, or their number.

    Returns
    -------
    ndarray of shape (n_rows,)
        ``decision_function`` on the labeled rows, and NaN on the others.
    """
    final = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    if not isinstance(cv, LabeledKFold):
        cv = LabeledKFold(cv, unlabeled=getattr(final, "unlabeled", None))
    column = as_column(y)
    scores = np.full(len(column), np.nan)
    for train, test in cv.split(X, column):
        model = clone(estimator).fit(take_rows(X, train), column[train])
        scores[test] = model.decision_function(take_rows(X, test))
    return scores
