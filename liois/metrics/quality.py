"""Accuracy, precision and recall on the unlabeled rows, as ranges."""

from dataclasses import dataclass
from textwrap import wrap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.impute import SimpleImputer
from sklearn.utils import check_consistent_length, check_random_state

from liois._internal.arguments import check_number
from liois.labels import take_rows
from liois.metrics.held_out import HeldOut, capped_rows, hold_out, labels_for, percentile_ranks
from liois.metrics.hits import likeliest_hits, possible_hits
from liois.priors import estimate_prior

SHARES = expit(np.linspace(-7, 7, 141))
ASSUMPTION = (
    "Assumes that {share} of the unlabeled rows are positive ({source}), that every positive label "
    "is right, that the labels missed {missed} of the positives, that those look at least as much "
    "like a positive as the negatives do, and that each true class looks the same whether or not "
    "its rows were labeled."
)


@dataclass(frozen=True)
class Estimate:
    """A rate's range, ``low`` to ``high``: all that the labels leave open under the ``assumption``.

    The range allows for sampling error at the ``level``. ``value`` is a working value inside it,
    for choosing between models. It assumes more, so quote the range.
    """

    value: float
    low: float
    high: float
    level: float
    assumption: str

    def __str__(self) -> str:
        return f"{self.low:.2f} to {self.high:.2f}"


@dataclass(frozen=True)
class Quality:
    """A model's ``accuracy``, ``precision`` and ``recall`` against the unlabeled rows' classes.

    ``prior`` is the share of positives behind the working values. A rate that is undefined, like
    the precision of a model that flags nothing, has the value 0 and the range from 0 to 1.
    """

    accuracy: Estimate
    precision: Estimate
    recall: Estimate
    prior: float
    assumption: str

    def __str__(self) -> str:
        rates = [f"{name:9} {getattr(self, name)}" for name in ("accuracy", "precision", "recall")]
        return "\n".join([*rates, *wrap(self.assumption, 80)])


def quality_from_hits(
    flagged: float, priors: np.ndarray, hits: np.ndarray, level: float, assumption: str
) -> Quality:
    """Span the rates over pairs of a prior and a share of hits. The first is the working pair."""

    def span(part: np.ndarray, whole: Any) -> Estimate:
        if not np.all(whole):
            return Estimate(0.0, 0.0, 1.0, level, assumption)
        rates = np.clip(part / whole, 0, 1)
        low, high = float(rates[1:].min()), float(rates[1:].max())
        return Estimate(float(np.clip(rates[0], low, high)), low, high, level, assumption)

    accuracy = span(1 - priors - flagged + 2 * hits, 1)
    return Quality(accuracy, span(hits, flagged), span(hits, priors), float(priors[0]), assumption)


def quality_from_held_out(
    held_out: HeldOut,
    prior: float,
    *,
    prior_is_estimated: bool = False,
    missed: float | None = None,
    level: float = 0.9,
) -> Quality:
    """Turn held-out verdicts into ranges, with no further fitting. See :ref:`ch-judging`.

    Parameters
    ----------
    held_out : HeldOut
        The evidence, from `hold_out`.
    prior : float
        The share of positives among the unlabeled rows.
    prior_is_estimated : bool, default=False
        If so, it shapes only the working values, and the ranges cover every share that fits.
    missed : float, optional
        The share of the labeled positives that were called no. By default, from none to half.
    level : float, default=0.9
        The confidence with which the ranges allow for sampling error.
    """
    check_number(prior, "prior", 0, 1)
    check_number(level, "level", 0, 1)
    if missed != 0 and missed is not None:
        check_number(missed, "missed", 0, 1)
    priors = np.r_[prior, SHARES] if prior_is_estimated else np.array([prior])
    priors, hits = possible_hits(held_out, priors, missed, level)
    assumption = ASSUMPTION.format(
        share="any share" if prior_is_estimated else f"{100 * prior:.3g}%",
        source="since the prior is an estimate" if prior_is_estimated else "as given",
        missed="from none to half" if missed is None else f"{100 * missed:.3g}%",
    )
    priors = np.r_[prior, priors]
    hits = np.r_[likeliest_hits(held_out, prior, missed), hits]
    return quality_from_hits(held_out.flagged_share, priors, hits, level, assumption)


def quality_from_predictions(
    on_positives: ArrayLike,
    on_negatives: ArrayLike,
    on_unlabeled: ArrayLike,
    prior: float,
    *,
    prior_is_estimated: bool = False,
    missed: float | None = None,
    level: float = 0.9,
) -> Quality:
    """Judge predictions for rows labeled yes, rows labeled no (if any) and unlabeled rows.

    The model must not have seen the labels. Give booleans, or better scores that are above zero
    for a positive: subtract 0.5 from probabilities. The other arguments are those of
    `quality_from_held_out`.

    >>> always_yes = quality_from_predictions([True] * 40, [True] * 60, [True] * 400, prior=0.3)
    >>> print(always_yes.accuracy)
    0.30 to 0.30
    """
    positives = _as_scores(on_positives, "on_positives", least=1)
    scores = np.concatenate([positives, _as_scores(on_negatives, "on_negatives", least=0)])
    reference = _as_scores(on_unlabeled, "on_unlabeled", least=1)
    rows = np.arange(len(scores))
    ranks = percentile_ranks(scores, reference)
    share = float(np.mean(reference > 0))
    held_out = HeldOut(rows, rows < len(positives), scores > 0, ranks, share, len(reference))
    return quality_from_held_out(
        held_out, prior, prior_is_estimated=prior_is_estimated, missed=missed, level=level
    )


def estimate_quality(
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    prior: float | None = None,
    prior_is_estimated: bool = False,
    missed: float | None = None,
    cv: int = 10,
    level: float = 0.9,
    max_rows: int = 5000,
    labeled_only: bool = False,
    pos_label: Any = None,
    unlabeled: Any = None,
    random_state: int | np.random.RandomState | None = None,
) -> Quality:
    """Bound a classifier's accuracy, precision and recall on the unlabeled rows.

    This is `hold_out` followed by `quality_from_held_out`, and it takes the arguments of both.
    Without ``prior`` one is estimated from ``X``, which must then be numeric. To compare models,
    give each the same ``prior`` and ``random_state``.
    """
    check_number(level, "level", 0, 1)
    labels = labels_for(estimator, y, pos_label, unlabeled)
    share = given_or_estimated(prior, X, labels.observed, max_rows, random_state)
    held_out = hold_out(
        estimator,
        X,
        y,
        cv=cv,
        max_rows=max_rows,
        labeled_only=labeled_only,
        pos_label=labels.classes.tolist()[labels.trusted_index],
        unlabeled=unlabeled,
        random_state=random_state,
    )
    estimated = prior_is_estimated or prior is None
    return quality_from_held_out(
        held_out, share, prior_is_estimated=estimated, missed=missed, level=level
    )


def given_or_estimated(
    prior: float | None, X: Any, observed: np.ndarray, max_rows: int, random_state: Any
) -> float:
    """Return the prior if there is one, and otherwise an estimate that no judged model shaped."""
    check_consistent_length(X, observed)
    if prior is not None:
        check_number(prior, "prior", 0, 1)
        return prior
    rng = check_random_state(random_state)
    rows = capped_rows(observed, max_rows, rng)
    try:
        table = SimpleImputer(keep_empty_features=True).fit_transform(take_rows(X, rows))
    except ValueError as error:
        raise ValueError(f"Cannot estimate the prior from X, so pass prior=. {error}") from error
    table, kinds = np.asarray(table), observed[rows]
    positives, negatives, blanks = (table[kinds == kind] for kind in (1, -1, 0))
    return estimate_prior(positives, blanks, negatives=negatives, random_state=rng)


def _as_scores(values: ArrayLike, name: str, least: int) -> np.ndarray:
    scores = np.asarray(values, dtype=float)
    if scores.ndim != 1 or len(scores) < least:
        raise ValueError(
            f"{name} must be a vector of at least {least} prediction(s), not shape {scores.shape}."
        )
    if np.isnan(scores).any():
        raise ValueError(f"{name} contains NaN.")
    return scores
