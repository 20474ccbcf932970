"""From raw tables to a prior: check, subsample, scale, and call the chosen estimator."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state

from liois._internal.arguments import check_choice
from liois.density_ratio import as_rows
from liois.features.sampling import subsample
from liois.priors.bbe import best_bin
from liois.priors.count import count_prior
from liois.priors.kernel_mean import kernel_mean_prior
from liois.priors.scorer import held_out_scores

# The most rows used from each sample. The kernel mean methods take time cubic in the total.
MAX_ROWS = {"midpoint": 3000, "bbe": 3000, "km1": 300, "km2": 300, "count": 1000}
MIN_ROWS = 2
MIN_MIDPOINT_NEGATIVES = 10
# A PU risk has no minimiser at a prior of exactly 0 or 1.
LIMITS = (0.01, 0.99)
MAX_DEVIATIONS = 3.0


def estimate_prior(
    positives: ArrayLike,
    unlabeled: ArrayLike,
    *,
    method: str = "midpoint",
    negatives: ArrayLike | None = None,
    random_state: Any = None,
) -> float:
    """Estimate the share of positives among the unlabeled rows.

    BBE, KM1 and KM2 look for the largest share of the positives' distribution that fits inside
    the unlabeled rows'. Overlapping classes push that above the true share, and positives that
    are never labeled pull it below. The midpoint offsets the first error with an estimate from
    the negatives' side, which overlap and hidden positives both pull down.

    Parameters
    ----------
    positives, unlabeled : array-like of shape (n_rows, n_features)
        Raw, finite features, with at least 2 rows each. Columns are standardised and clipped at
        3 deviations. A long sample is cut at random to 3,000 rows, or to 300 for KM1 and KM2 and
        1,000 for the count.
    method : {"midpoint", "bbe", "km1", "km2", "count"}, default="midpoint"
        ``"bbe"`` is :func:`best_bin` on the leave-one-out scores of a kernel ridge model.
        ``"midpoint"`` lies halfway from that down to 1 less BBE's share of the negatives; with
        fewer than 10 negatives it is BBE. ``"km1"`` and ``"km2"`` find where
        :class:`HullDistance` turns steep, and stay below 0.875. ``"count"`` is the paper's
        estimate. It describes the labeled rows, so it serves only as a comparison.
    negatives : array-like of shape (n_rows, n_features), optional
        The rows labeled negative, some of which may be positive. The midpoint uses them, the
        count needs them, and the other methods ignore them.
    random_state : int, RandomState or None, default=None
        Seeds the choice of rows and of the kernel's landmarks.

    Returns
    -------
    float
        The estimate, kept between 0.01 and 0.99.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> positives, negatives = rng.normal(3, size=(400, 2)), rng.normal(-3, size=(700, 2))
    >>> unlabeled = np.vstack([positives[100:], negatives])
    >>> round(estimate_prior(positives[:100], unlabeled, random_state=0), 1)
    0.3
    """
    check_choice(method, "method", tuple(MAX_ROWS))
    tables = [as_rows(positives, "positives", least=MIN_ROWS)]
    columns = tables[0].shape[1]
    tables.append(as_rows(unlabeled, "unlabeled", columns, MIN_ROWS))
    if method == "count":
        if negatives is None:
            raise ValueError("The count is taken over the labeled rows, so it needs negatives.")
        tables.append(as_rows(negatives, "negatives", columns, MIN_ROWS))
    elif method == "midpoint" and negatives is not None:
        table = as_rows(negatives, "negatives", columns, least=0)
        tables += [table] if len(table) >= MIN_MIDPOINT_NEGATIVES else []
    rng = check_random_state(random_state)
    P, U, *rest = _thin_and_scale(tables, MAX_ROWS[method], rng)
    if method in ("km1", "km2"):
        estimate = kernel_mean_prior(P, U, method)
    elif method == "count":
        observed_share = len(tables[0]) / (len(tables[0]) + len(tables[2]))
        estimate = count_prior(P, rest[0], U, observed_share, rng)
    else:
        scores = held_out_scores([P, U, *rest], rng)
        estimate = best_bin(scores[0], scores[1])
        if rest:
            from_below = 1 - best_bin(-scores[2], -scores[1])
            # If the two cross, the negatives are not typical ones, and the positives are trusted.
            estimate = (estimate + min(estimate, from_below)) / 2
    return float(np.clip(estimate, *LIMITS))


def _thin_and_scale(
    tables: list[np.ndarray], cap: int, rng: np.random.RandomState
) -> list[np.ndarray]:
    kept = [table[subsample(np.arange(len(table)), cap, rng)] for table in tables]
    scaler = StandardScaler().fit(np.vstack(kept))
    # Clipping keeps a rare value in one column from dominating every distance.
    return [np.clip(scaler.transform(rows), -MAX_DEVIATIONS, MAX_DEVIATIONS) for rows in kept]
