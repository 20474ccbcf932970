"""Finite features whose inner products are the Gaussian kernel."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_random_state

from liois._internal.arguments import check_number
from liois.features.sampling import subsample

MEDIAN_ROWS = 500


def squared_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return all squared Euclidean distances between two sets of rows."""
    squared = rows @ (-2 * others.T)
    squared += np.einsum("ij,ij->i", rows, rows)[:, None]
    squared += np.einsum("ij,ij->i", others, others)
    return np.maximum(squared, 0, out=squared)


def gaussian_kernel(rows: np.ndarray, centres: np.ndarray, width: float) -> np.ndarray:
    """Return the height at each row of a Gaussian bump on each centre."""
    return np.exp(squared_distances(rows, centres) / (-2 * width**2))


def median_distance(X: ArrayLike) -> float:
    """Return the median distance between distinct rows, the usual unit of a kernel's width.

    At most 500 rows, evenly spaced, are used. If all rows are equal, it is 1.
    """
    rows = np.asarray(X, dtype=float)
    rows = rows[:: -(-len(rows) // MEDIAN_ROWS)]
    rows = rows - rows[0]
    squared = squared_distances(rows, rows)[np.triu_indices(len(rows), 1)]
    squared = squared[squared > 1e-12 * squared.max(initial=0)]
    return float(np.sqrt(np.median(squared))) if squared.size else 1.0


@dataclass(eq=False, repr=False)
class GaussianFeatures(TransformerMixin, BaseEstimator):
    """Nyström features of the kernel ``exp(-|x - x'|**2 / (2 w**2))``.

    A ridge on their coefficients is the kernel norm. With every row a landmark, the model is
    the exact kernel machine.

    Parameters
    ----------
    width : float, default=1
        The width ``w``, in units of the median distance between rows.
    max_landmarks : int, default=200
        The most landmarks, drawn from the rows at random.
    random_state : int, RandomState or None, default=None
        Seeds the choice of landmarks.
    """

    width: float = 1.0
    max_landmarks: int = 200
    random_state: Any = None

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Choose the landmarks and the width."""
        check_number(self.width, "width", 0)
        rows = np.asarray(X, dtype=float)
        rng = check_random_state(self.random_state)
        self.landmarks_ = rows[subsample(np.arange(len(rows)), self.max_landmarks, rng)]
        self.width_ = self.width * median_distance(rows)
        kernel = gaussian_kernel(self.landmarks_, self.landmarks_, self.width_)
        values, vectors = np.linalg.eigh(kernel)
        kept = values > 1e-9 * values[-1]
        self.whitening_ = vectors[:, kept] / np.sqrt(values[kept])
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the features of each row."""
        return gaussian_kernel(np.asarray(X, float), self.landmarks_, self.width_) @ self.whitening_
