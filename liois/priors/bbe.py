"""Best bin estimation (BBE) of the class prior, after Garg et al. (2021)."""

import numpy as np
from numpy.typing import ArrayLike

FAILURE_PROBABILITY = 0.1
SLACK = 0.01


def best_bin(positive_scores: ArrayLike, unlabeled_scores: ArrayLike) -> float:
    r"""Estimate the share of positives from held-out scores of any classifier.

    Let :math:`q_P(c)` and :math:`q_U(c)` be the shares of each sample that score at least
    :math:`c`. The estimate is :math:`q_U/q_P` at the cut that minimises its upper confidence bound

    .. math::

        \frac{q_U}{q_P} + \frac{1.01}{q_P}
        \left(\sqrt{\frac{\ln 40}{2 n_U}} + \sqrt{\frac{\ln 40}{2 n_P}}\right).

    Both arguments are vectors of scores, in which higher means more positive: those of known
    positives, and those of the unlabeled rows. The estimate lies in [0, 1].

    Examples
    --------
    >>> best_bin([1, 1, 1], [1, 0, 0, 0])
    0.25
    """
    samples = [np.asarray(s, dtype=float) for s in (positive_scores, unlabeled_scores)]
    if any(s.ndim != 1 or s.size == 0 or np.isnan(s).any() for s in samples):
        raise ValueError("Each set of scores must be one-dimensional, not empty and free of NaN.")
    # Between two positives' scores q_P is constant and q_U falls, so only those cuts can win.
    cuts = samples[0]
    q_positive, q_unlabeled = (1 - np.searchsorted(np.sort(s), cuts) / s.size for s in samples)
    margin = sum(np.sqrt(np.log(4 / FAILURE_PROBABILITY) / (2 * s.size)) for s in samples)
    best = np.argmin((q_unlabeled + (1 + SLACK) * margin) / q_positive)
    return float(min(q_unlabeled[best] / q_positive[best], 1.0))
