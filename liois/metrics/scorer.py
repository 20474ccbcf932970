"""The estimates as a scorer for scikit-learn's model selection."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from liois._internal.arguments import check_choice
from liois.labels import as_column, is_blank, take_rows
from liois.metrics.held_out import (
    HeldOut,
    capped_rows,
    labels_for,
    percentile_ranks,
    trusted_scores,
)
from liois.metrics.quality import given_or_estimated, quality_from_held_out


class QualityScorer:
    """A ``scoring`` argument that estimates a rate against the true classes.

    Use it with ``cv=LabeledKFold()``. Those test folds hold no unlabeled rows, so the scorer keeps
    its own sample of them, and settles the prior once for all the candidates. The unlabeled rows
    enter only as shares: having more of them makes a score steadier and leaves its meaning alone.

    A fold has few labels, which pulls its score towards the middle. Choose a model with the
    scorer, and quote its quality from `estimate_quality`, which pools the folds.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features)
        The table that the search will be fitted on.
    y : array-like of shape (n_rows,)
        Its labels, with blanks.
    metric : {"accuracy", "precision", "recall"}, default="accuracy"
        The rate to estimate.
    prior : float, optional
        The share of positives among the unlabeled rows; estimated if omitted.
    max_rows : int, default=5000
        The most unlabeled rows kept.
    pos_label : object, optional
        The trusted class; inferred for the usual spellings.
    unlabeled : object, optional
        A marker for unlabeled rows besides NaN and None.
    random_state : int, RandomState or None, default=0
        Seeds the sample and the estimate of the prior.

    Attributes
    ----------
    prior : float
        The prior that every score assumes.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        metric: str = "accuracy",
        *,
        prior: float | None = None,
        max_rows: int = 5000,
        pos_label: Any = None,
        unlabeled: Any = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        check_choice(metric, "metric", ("accuracy", "precision", "recall"))
        labels = labels_for(None, y, pos_label, unlabeled)
        self.metric = metric
        self.prior = given_or_estimated(prior, X, labels.observed, max_rows, random_state)
        rows = capped_rows(labels.observed, max_rows, check_random_state(random_state))
        self._blanks = take_rows(X, rows[labels.observed[rows] == 0])
        self._trusted, self._unlabeled = labels.classes[labels.trusted_index], unlabeled

    def __call__(self, estimator: Any, X: ArrayLike, y: ArrayLike) -> float:
        """Score a fitted classifier on labeled rows that it did not learn from."""
        column = as_column(y)
        rows = np.flatnonzero(~is_blank(column, self._unlabeled))
        trusted = column[rows] == self._trusted
        if not trusted.any():
            raise ValueError("Cannot score a fold with no positive row. Split with LabeledKFold.")
        tables = take_rows(X, rows), self._blanks
        ranks = percentile_ranks(*(trusted_scores(estimator, t, self._trusted) for t in tables))
        flagged, on_blanks = (estimator.predict(t) == self._trusted for t in tables)
        held_out = HeldOut(rows, trusted, flagged, ranks, float(on_blanks.mean()), len(on_blanks))
        return getattr(quality_from_held_out(held_out, self.prior), self.metric).value

    def __repr__(self) -> str:
        return f"QualityScorer(metric={self.metric!r}, prior={self.prior:.3g})"
