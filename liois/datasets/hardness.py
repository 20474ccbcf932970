"""Hardness functions for the synthetic population: h(x) = Pr[labeled negative | positive, x]."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit, ndtri

#: Maps an array of points, one per row, to their hardness.
Hardness = Callable[[np.ndarray], np.ndarray]


def graded_hardness(peak: float = 0.6) -> Hardness:
    r"""Return :math:`h(x) = \text{peak} / (1 + e^{x_1 + x_2 - 1})`, a function of rows of points.

    It approaches ``peak`` deep inside the negative class.
    """
    return partial(_graded, _probability("peak", peak))


def constant_hardness(rate: float) -> Hardness:
    """Return the hardness that flips every positive with probability ``rate``; 0 flips none."""
    return partial(_step, _probability("rate", rate), np.inf)


def cutoff_hardness(share: float = 0.2, height: float = 1.0) -> Hardness:
    """Return the hardness that flips only the ``share`` of positives lowest in :math:`x_1 + x_2`.

    It is ``height`` below the cut and 0 above. At a height of 1, the paper's Theorem 1 fails.
    """
    # Among positives, x1 + x2 is normal with mean 2 and variance 2.
    cut = 2 + np.sqrt(2) * ndtri(_probability("share", share))
    return partial(_step, _probability("height", height), cut)


def _graded(peak: float, X: np.ndarray) -> np.ndarray:
    return peak * expit(1 - np.sum(X, axis=1))


def _step(height: float, cut: float, X: np.ndarray) -> np.ndarray:
    return np.where(np.sum(X, axis=1) < cut, height, 0.0)


def _probability(name: str, value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError(f"{name} must lie between 0 and 1, got {value}.")
    return float(value)
