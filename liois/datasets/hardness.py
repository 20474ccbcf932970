"""Hardness functions for the synthetic population: h(x) = Pr[labeled negative | positive, x]."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit, ndtri

from liois._internal.arguments import check_shares

#: Maps an array of points, one per row, to their hardness.
Hardness = Callable[[np.ndarray], np.ndarray]


def graded_hardness(peak: float = 0.6) -> Hardness:
    r"""Return :math:`h(x) = \text{peak} / (1 + e^{x_1 + x_2 - 1})`, a function of rows of points.

    It approaches ``peak`` deep inside the negative class.
    """
    check_shares(peak=peak)
    return partial(_graded, peak)


def constant_hardness(rate: float) -> Hardness:
    """Return the hardness that flips every positive with probability ``rate``; 0 flips none."""
    check_shares(rate=rate)
    return partial(_step, rate, np.inf)


def cutoff_hardness(share: float = 0.2, height: float = 1.0) -> Hardness:
    """Return the hardness that flips only the ``share`` of positives lowest in :math:`x_1 + x_2`.

    It is ``height`` below the cut and 0 above. At a height of 1, the paper's Theorem 1 fails.
    """
    check_shares(share=share, height=height)
    # Among positives, x1 + x2 is normal with mean 2 and variance 2.
    return partial(_step, height, 2 + np.sqrt(2) * ndtri(share))


def _graded(peak: float, X: np.ndarray) -> np.ndarray:
    return peak * expit(1 - np.sum(X, axis=1))


def _step(height: float, cut: float, X: np.ndarray) -> np.ndarray:
    return np.where(np.sum(X, axis=1) < cut, height, 0.0)
