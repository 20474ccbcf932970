"""The scikit-learn side of every classifier here: validation, label rules, prediction."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from liois._internal.arguments import check_number
from liois._internal.threads import one_blas_thread
from liois.labels import Labels, as_column, is_blank, read_labels, refuse_renumbered, take_rows

MIN_UNLABELED = 5
PROBED_PER_KIND = 30


class FallbackWarning(UserWarning):
    """One kind of row is missing, so the estimator solves a simpler problem."""


class CapWarning(UserWarning):
    """The table has more rows than the estimator's caps, so it learns from a sample of them."""


class OneClassWarning(UserWarning):
    """The fitted model gives the same answer for every row that it was fitted on."""


class PartialLabelClassifier(ClassifierMixin, BaseEstimator):
    """A binary classifier whose labels say yes, no or nothing.

    A subclass stores ``pos_label`` and ``unlabeled``, and implements ``_fit`` and
    ``_positive_score``. Both see raw features, and labels as +1 (trusted), -1 and 0 (blank).
    One whose ``fit`` takes more than ``X`` and ``y`` calls ``_read``, then ``_learn_from``.
    """

    pos_label: Any
    unlabeled: Any
    min_positives = 1

    def _fit(self, X: np.ndarray, observed: np.ndarray) -> None:
        raise NotImplementedError

    def _positive_score(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on labeled and unlabeled rows together, and return the estimator.

        ``X`` has numeric features in any units. ``y`` has the two classes, and NaN, None or
        ``unlabeled`` on rows without a label.

        With NaN in ``y``, ``cross_val_score(model, X, y, cv=3)`` fails in scikit-learn's own
        splitter, before any fit. Pass ``cv=LabeledKFold(3)`` from :mod:`liois.model_selection`.
        """
        return self._learn_from(*self._read(X, y))

    def _read(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, Labels]:
        """Validate the rows and decode the labels."""
        if (prior := getattr(self, "prior", None)) is not None:
            check_number(prior, "prior", 0, 1)
        rows = self._validate(X, reset=True)
        labels = read_labels(y, self.pos_label, self.unlabeled)
        check_consistent_length(rows, labels.observed)
        refuse_renumbered(y, self.unlabeled)
        return rows, labels

    def _learn_from(self, rows: np.ndarray, labels: Labels, **extra: Any) -> Self:
        """Call ``_fit(rows, labels.observed, **extra)``, and mark the estimator as fitted."""
        trusted = labels.classes.tolist()[labels.trusted_index]
        if (count := np.sum(labels.observed > 0)) < self.min_positives:
            raise ValueError(
                f"y has {count} rows of the trusted class {trusted!r} "
                f"(n_samples={len(labels.observed)}); "
                f"{type(self).__name__} needs at least {self.min_positives} of that one class."
            )
        with one_blas_thread():
            self._fit(rows, labels.observed, **extra)
            self.classes_, self.pos_label_ = labels.classes, trusted
            self._warn_of_one_class(rows, labels)
        return self

    def _warn_of_one_class(self, rows: np.ndarray, labels: Labels) -> None:
        # A few rows of each kind nearly always show both answers, which saves scoring them all.
        few = [np.flatnonzero(labels.observed == kind)[:PROBED_PER_KIND] for kind in (1, -1, 0)]
        for probed in (take_rows(rows, np.concatenate(few)), rows):
            positive = self._positive_score(probed) > 0
            if positive.any() and not positive.all():
                return
        answer = labels.classes.tolist()[labels.trusted_index ^ (not positive[0])]
        warnings.warn(
            f"{type(self).__name__} answers {answer!r} for every row that it was fitted on. "
            f"Likely cause: {self._one_class_cause()}. Its scores may still rank the rows.",
            OneClassWarning,
            stacklevel=4,
        )

    def _one_class_cause(self) -> str:
        return "the columns say little about the label, or one class is rare"

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Score rows; a positive score means ``classes_[1]``, whichever class is trusted."""
        check_is_fitted(self, "classes_")
        with one_blas_thread():
            scores = self._positive_score(self._validate(X, reset=False))
        return scores if self.classes_[1] == self.pos_label_ else -scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Predict each row's true class, in the values that ``y`` used."""
        above = self.decision_function(X) > 0
        return self.classes_[above.astype(int)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the weighted share of the labeled rows that are predicted as labeled."""
        column, predicted = as_column(y), self.predict(X)
        check_consistent_length(predicted, column, sample_weight)
        labeled = ~is_blank(column, self.unlabeled)
        if not labeled.any():
            raise ValueError("Cannot score: every row is unlabeled. Split with LabeledKFold.")
        if unknown := set(column[labeled].tolist()) - set(self.classes_.tolist()):
            raise ValueError(f"y holds {unknown}, which fit did not see among {self.classes_}.")
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return float(np.average(predicted[labeled] == column[labeled], weights=weights))

    def _logistic_proba(self, X: ArrayLike) -> np.ndarray:
        scores = self.decision_function(X)
        return np.column_stack([expit(-scores), expit(scores)])

    def _validate(self, X: ArrayLike, reset: bool) -> np.ndarray:
        finite = "allow-nan" if get_tags(self).input_tags.allow_nan else True
        return validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite=finite)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def choose_fallback(observed: np.ndarray) -> str | None:
    """Name the simpler problem that these labels leave, if any, and say so."""
    has_negatives, n_unlabeled = (observed < 0).any(), np.sum(observed == 0)
    if has_negatives and n_unlabeled >= MIN_UNLABELED:
        return None
    if has_negatives:
        fallback = "supervised"
        message = f"y has {n_unlabeled} unlabeled rows: falling back to noisy supervised learning."
    elif n_unlabeled >= MIN_UNLABELED:
        fallback = "pu"
        message = "y has no rows labeled negative: falling back to positive-unlabeled learning."
    else:
        raise ValueError(
            f"y holds one class only and {n_unlabeled} unlabeled rows. "
            f"Add rows of the other class, or at least {MIN_UNLABELED} unlabeled ones."
        )
    warnings.warn(message, FallbackWarning, stacklevel=5)
    return fallback
