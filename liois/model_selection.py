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
from sklearn.utils.validation import has_fit_parameter

from liois._internal.arguments import check_count
from liois.features.sampling import deal_folds
from liois.labels import as_column, is_blank, take_rows

__all__ = ["LabeledKFold", "out_of_fold_scores"]

# A case holds only the first class (0), both (1) or only the second (2). Dealt in that order, the
# cases with either class follow each other, so each class reaches every fold.
_BOTH = 1


class LabeledKFold(BaseCrossValidator):
    """Stratified folds that keep unlabeled rows in every training set and out of every test set.

    With ``groups``, the labeled rows of one group share a fold. A row with no group stands alone.

    Parameters
    ----------
    n_splits : int, default=5
        The number of folds. It shrinks to the rows or groups of the smaller class, but not below 2.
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

    __metadata_request__split = {"groups": True}

    def __init__(self, n_splits: int = 5, unlabeled: Any = None, random_state: Any = 0) -> None:
        check_count(n_splits, "n_splits", 2)
        self.n_splits = int(n_splits)
        self.unlabeled = unlabeled
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of folds that ``split`` gives for these labels."""
        if y is None:
            return self.n_splits
        return self._n_folds(self._cases(y, groups)[2])

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the row numbers of each training set and its test set."""
        column = as_column(y)
        check_consistent_length(X, column)
        labeled, cases, kinds = self._cases(column, groups)
        n_folds = self._n_folds(kinds)
        folds = np.full(len(column), -1)
        folds[labeled] = deal_folds(kinds, n_folds, check_random_state(self.random_state))[cases]
        for fold in range(n_folds):
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)

    def _n_folds(self, kinds: np.ndarray) -> int:
        with_class = [np.sum(kinds <= _BOTH), np.sum(kinds >= _BOTH)]
        return max(2, min(self.n_splits, *(int(count) for count in with_class if count)))

    def _cases(self, y: ArrayLike, groups: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the labeled rows, the case of each, and which classes each case holds."""
        labeled, classes = self._classes(y)
        cases = np.arange(len(labeled))
        if groups is not None:
            if np.ndim(groups) != 1 or len(groups) != len(as_column(y)):
                raise ValueError("groups must hold one value for each row.")
            codes = pd.factorize(pd.Series(groups).iloc[labeled])[0]
            cases = pd.factorize(np.where(codes < 0, -1 - cases, codes))[0]
            if not cases.any():
                raise ValueError("The labeled rows lie in one group, and at least 2 are needed.")
        by_case = pd.Series(classes).groupby(cases)
        return labeled, cases, (by_case.min() + by_case.max()).to_numpy()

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
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike,
    cv: int | LabeledKFold = 5,
    *,
    groups: ArrayLike | None = None,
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
    groups : array-like of shape (n_rows,), optional
        The case of each row, such as its customer. No row is scored by a model that saw a label
        of its case. An estimator whose ``fit`` takes ``groups`` gets them too.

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
    takes_groups = groups is not None and has_fit_parameter(estimator, "groups")
    for train, test in cv.split(X, column, groups):
        extra = {"groups": take_rows(groups, train)} if takes_groups else {}
        model = clone(estimator).fit(take_rows(X, train), column[train], **extra)
        scores[test] = model.decision_function(take_rows(X, test))
    return scores
