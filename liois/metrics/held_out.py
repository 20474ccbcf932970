"""The evidence about a model: where it ranks labeled rows whose labels it has not seen."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import check_consistent_length, check_random_state

from liois._internal.arguments import check_count
from liois.auto.cases import first_copies
from liois.features.sampling import subsample
from liois.labels import Labels, as_column, read_labels, take_rows
from liois.model_selection import LabeledKFold

MIN_POSITIVES = 2


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A model's verdicts on labeled rows that it did not learn from, and on the unlabeled rows.

    Parameters
    ----------
    rows : ndarray of shape (n_labeled,)
        The position of each labeled row in the table.
    trusted : ndarray of shape (n_labeled,)
        Whether the row is labeled positive.
    flagged : ndarray of shape (n_labeled,)
        Whether the model called it positive.
    ranks : ndarray of shape (n_labeled, 2)
        The ends of its percentile among the unlabeled rows' scores, within [0, 1]. Ties widen it.
    flagged_share : float
        The share of the unlabeled rows that the model calls positive.
    n_unlabeled : int
        The number of unlabeled rows scored.
    """

    rows: np.ndarray
    trusted: np.ndarray
    flagged: np.ndarray
    ranks: np.ndarray
    flagged_share: float
    n_unlabeled: int


def percentile_ranks(scores: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Return the stretch of [0, 1] that each score takes when it joins the reference scores."""
    ordered = np.sort(reference)
    below, not_above = (np.searchsorted(ordered, scores, side) for side in ("left", "right"))
    return np.column_stack([below, not_above + 1]) / (len(ordered) + 1)


def trusted_scores(model: Any, X: Any, trusted: Any) -> np.ndarray:
    """Return the finest scores that a fitted classifier offers, higher for the trusted class."""
    if hasattr(model, "decision_function"):
        scores = model.decision_function(X) * (1 if model.classes_[1] == trusted else -1)
    elif hasattr(model, "predict_proba"):
        scores = model.predict_proba(X) @ (np.asarray(model.classes_) == trusted)
    else:
        scores = np.asarray(model.predict(X)) == trusted
    if np.ndim(scores) != 1 or len(getattr(model, "classes_", ())) > 2:
        raise ValueError(
            f"{type(model).__name__} took the unlabeled rows for a third class. "
            "Pass labeled_only=True to fit it on the labeled rows alone."
        )
    if np.isnan(scores).any():
        raise ValueError(f"{type(model).__name__} gave NaN as a score.")
    return np.asarray(scores, dtype=float)


def labels_for(estimator: Any, y: ArrayLike, pos_label: Any, unlabeled: Any) -> Labels:
    """Decode the labels as the estimator does, unless told otherwise, and count them."""
    final = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    labels = read_labels(
        y,
        getattr(final, "pos_label", None) if pos_label is None else pos_label,
        getattr(final, "unlabeled", None) if unlabeled is None else unlabeled,
    )
    if (count := np.sum(labels.observed > 0)) < MIN_POSITIVES:
        raise ValueError(
            f"Judging a model needs at least {MIN_POSITIVES} rows labeled positive; y has {count}."
        )
    if labels.observed.all():
        raise ValueError(
            "y has no unlabeled rows, and quality is estimated on those. "
            "If a value marks them, declare it, as in unlabeled=-1."
        )
    return labels


def capped_rows(observed: np.ndarray, max_rows: int, rng: np.random.RandomState) -> np.ndarray:
    """Draw at most ``max_rows`` unlabeled rows, and as many with the rarer label.

    The commoner label is thinned by the same factor: the labels' balance sets a plain model's
    threshold, and ties the noise rate to the share of hidden positives.
    """
    check_count(max_rows, "max_rows", MIN_POSITIVES)
    *labeled, blanks = (np.flatnonzero(observed == kind) for kind in (1, -1, 0))
    share = max_rows / min(len(rows) for rows in labeled if len(rows))
    kept = [subsample(rows, round(share * len(rows)), rng) for rows in labeled]
    return np.sort(np.concatenate([*kept, subsample(blanks, max_rows, rng)]))


def hold_out(
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    cv: int = 10,
    max_rows: int = 5000,
    labeled_only: bool = False,
    pos_label: Any = None,
    unlabeled: Any = None,
    random_state: int | np.random.RandomState | None = None,
) -> HeldOut:
    """Rank each labeled row among the unlabeled ones, by a model that did not see its label.

    Each fold's labels are blanked rather than its rows removed. A model that learns from unlabeled
    rows then treats them exactly as it treats the rows that they are ranked among. One more fit,
    on all the labels, gives the share of unlabeled rows called positive. Copies of a labeled row
    count once.

    Parameters
    ----------
    estimator : estimator
        A classifier or pipeline. It is cloned, and fitted ``cv + 1`` times.
    X : array-like of shape (n_rows, n_features)
        The features.
    y : array-like of shape (n_rows,)
        The two classes, and NaN, None or ``unlabeled`` on rows without a label.
    cv : int, default=10
        The number of folds. It shrinks to the size of the smaller class.
    max_rows : int, default=5000
        The most unlabeled rows used, and the most with the rarer label; the labels keep their
        balance. Beyond it, the model judged is the one fitted on that subsample.
    labeled_only : bool, default=False
        Fit on the labeled rows alone, for a classifier that cannot take blanks.
    pos_label : object, optional
        The trusted class. By default the estimator's own, or else inferred.
    unlabeled : object, optional
        A marker for unlabeled rows besides NaN and None. By default the estimator's own.
    random_state : int, RandomState or None
        Seeds the subsample and the folds.

    Returns
    -------
    HeldOut
        The evidence, for `quality_from_held_out`.
    """
    labels = labels_for(estimator, y, pos_label, unlabeled)
    check_consistent_length(X, labels.observed)
    rng = check_random_state(random_state)
    # A copy of a row would carry its label into the fit that is judged on it.
    originals = first_copies(np.asarray(X), labels.observed)
    distinct = np.flatnonzero(originals == np.arange(len(originals)))
    rows = distinct[capped_rows(labels.observed[distinct], max_rows, rng)]
    table = take_rows(X, rows)
    column = as_column(y)[rows]
    observed = labels.observed[rows]
    trusted = labels.classes[labels.trusted_index]
    blanks, labeled = np.flatnonzero(observed == 0), np.flatnonzero(observed)
    unlabeled_table = take_rows(table, blanks)

    def fit_without(test: np.ndarray) -> Any:
        if labeled_only:
            train = np.setdiff1d(labeled, test)
            # Decoded labels, because a column with None in it has a dtype that classifiers refuse.
            classes = labels.classes[(column[train] == labels.classes[1]).astype(int)]
            return clone(estimator).fit(take_rows(table, train), classes)
        blanked = column.copy()
        blanked[test] = column[blanks[0]]
        return clone(estimator).fit(table, blanked)

    ranks = np.empty((len(rows), 2))
    flagged = np.empty(len(rows), dtype=bool)
    for _, test in LabeledKFold(cv, unlabeled=0, random_state=rng).split(table, observed):
        model = fit_without(test)
        held = take_rows(table, test)
        scores, reference = (trusted_scores(model, t, trusted) for t in (held, unlabeled_table))
        ranks[test] = percentile_ranks(scores, reference)
        flagged[test] = model.predict(held) == trusted
    share = float(np.mean(fit_without(labeled[:0]).predict(unlabeled_table) == trusted))
    return HeldOut(
        rows[labeled], observed[labeled] > 0, flagged[labeled], ranks[labeled], share, len(blanks)
    )
