"""Density ratios by Bregman matching: the paper's equation (8)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize, nnls
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted

from liois._internal.arguments import check_choice, check_number
from liois.features.kernel import GaussianFeatures, gaussian_kernel, median_distance
from liois.features.sampling import subsample
from liois.risks import supervised
from liois.solvers import SolverError, minimise

__all__ = ["DensityRatio", "bregman_objective"]

Function = Callable[[np.ndarray], np.ndarray]

# Each divergence's convex function f, and its derivative.
GENERATORS: dict[str, tuple[Function, Function]] = {
    "least_squares": (lambda t: (t - 1) ** 2 / 2, lambda t: t - 1),
    "kl": (lambda t: t * np.log(t) - t, np.log),
    "logistic": (lambda t: t * np.log(t) - (1 + t) * np.log1p(t), lambda t: np.log(t / (1 + t))),
}
FLOOR = 1e-12


def bregman_objective(on_numerator: ArrayLike, on_denominator: ArrayLike, divergence: str) -> float:
    """Evaluate equation (8), which the true ratio minimises in expectation.

    The first two arguments are a candidate ratio ``r``, evaluated on each of the two samples.
    The value is ``mean(f'(r) r - f(r))`` on the denominator, less ``mean(f'(r))`` on the
    numerator, where ``divergence`` chooses ``f`` as for :class:`DensityRatio`.
    """
    check_choice(divergence, "divergence", tuple(GENERATORS))
    f, slope = GENERATORS[divergence]
    above, below = np.maximum(on_numerator, FLOOR), np.maximum(on_denominator, FLOOR)
    return float(np.mean(slope(below) * below - f(below)) - np.mean(slope(above)))


@dataclass(eq=False, repr=False)
class DensityRatio(BaseEstimator):
    """Estimate the ratio of two densities from a sample of each.

    For ``"least_squares"`` and ``"kl"`` the ratio is a constant plus Gaussian bumps on rows of
    the numerator, all with non-negative heights. For ``"logistic"`` its logarithm is a
    Gaussian-kernel model. The fit minimises :func:`bregman_objective` plus ``penalty / 2`` times
    the squared coefficients. The constant is free, so a large penalty gives the ratio 1.

    Parameters
    ----------
    divergence : {"least_squares", "kl", "logistic"}, default="least_squares"
        The choice of ``f``.
    width : float, default=0.5
        The Gaussians' width, in units of the median distance between rows.
    penalty : float, default=0.01
        The strength of the ridge.
    max_bases : int, default=100
        The most Gaussians.
    random_state : int, RandomState or None, default=None
        Seeds the choice of their centres.

    Examples
    --------
    >>> rows = np.random.default_rng(0).normal(size=(2000, 1))
    >>> ratio = DensityRatio(random_state=0).fit(rows + 0.5, rows).predict([[-1], [1]])
    >>> bool(ratio[0] < 1 < ratio[1])
    True
    """

    divergence: str = "least_squares"
    width: float = 0.5
    penalty: float = 0.01
    max_bases: int = 100
    random_state: Any = None

    def fit(self, numerator: ArrayLike, denominator: ArrayLike) -> Self:
        """Fit the ratio to a sample of each density, as matrices of rows with the same columns."""
        check_choice(self.divergence, "divergence", tuple(GENERATORS))
        check_number(self.width, "width", 0)
        check_number(self.penalty, "penalty", 0)
        above = as_rows(numerator, "numerator")
        self.n_features_in_ = above.shape[1]
        below = as_rows(denominator, "denominator", self.n_features_in_)
        pooled, rng = np.vstack([above, below]), check_random_state(self.random_state)

        if self.divergence == "logistic":
            # With this f, equation (8) is twice the class-balanced logistic risk of log r.
            self.features_ = GaussianFeatures(self.width, self.max_bases, rng).fit(pooled)
            is_above = np.arange(len(pooled)) < len(above)
            risk = 2 * supervised(is_above, ~is_above, 0.5)
            features = self.features_.transform(pooled)
            self.log_ratio_ = minimise(risk, features, "logistic", self.penalty, solver="fast")
            return self

        self.centres_ = above[subsample(np.arange(len(above)), self.max_bases, rng)]
        self.width_ = self.width * median_distance(pooled)
        ridge = np.r_[0, np.full(len(self.centres_), self.penalty)]
        match = _match_least_squares if self.divergence == "least_squares" else _match_kl
        self.heights_ = match(self._bases(above), self._bases(below), ridge)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the ratio, which is never negative, at each row of ``X``."""
        check_is_fitted(self)
        rows = as_rows(X, "X", self.n_features_in_)
        if self.divergence == "logistic":
            return np.exp(self.log_ratio_.scores(self.features_.transform(rows)))
        return self._bases(rows) @ self.heights_

    def _bases(self, rows: np.ndarray) -> np.ndarray:
        return np.c_[np.ones(len(rows)), gaussian_kernel(rows, self.centres_, self.width_)]


def _match_least_squares(above: np.ndarray, below: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """Minimise ``mean(r**2) / 2`` below less ``mean(r)`` above, as non-negative least squares."""
    root = np.linalg.cholesky(below.T @ below / len(below) + np.diag(ridge))
    return nnls(root.T, np.linalg.solve(root, above.mean(axis=0)), maxiter=50 * len(ridge))[0]


def _match_kl(above: np.ndarray, below: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """Minimise ``mean(r)`` below less ``mean(log r)`` above."""
    mean_below = below.mean(axis=0)

    def objective(heights: np.ndarray) -> tuple[float, np.ndarray]:
        ratio = above @ heights
        value = mean_below @ heights - np.log(ratio).mean() + ridge @ heights**2 / 2
        return value, mean_below - above.T @ (1 / ratio) / len(above) + ridge * heights

    # A small floor under the constant keeps the logarithm finite.
    bounds = [(1e-6, None)] + [(0, None)] * (len(ridge) - 1)
    result = minimize(objective, np.eye(len(ridge))[0], jac=True, method="L-BFGS-B", bounds=bounds)
    if not result.success:
        raise SolverError(f"The KL ratio fit did not converge: {result.message}")
    return result.x


def as_rows(sample: ArrayLike, name: str, columns: int | None = None, least: int = 1) -> np.ndarray:
    """Return a sample as a finite matrix of at least ``least`` rows, or say what it lacks."""
    if np.ndim(sample) != 2:
        raise ValueError(f"{name} must be a matrix of rows, not shape {np.shape(sample)}.")
    rows = check_array(sample, dtype=float, ensure_min_samples=0, input_name=name)
    if len(rows) < least:
        raise ValueError(f"There must be at least {least} rows in {name}, not {len(rows)}.")
    if columns not in (None, rows.shape[1]):
        raise ValueError(
            f"{name} has {rows.shape[1]} columns, not {columns}: "
            "all samples need the same number of columns."
        )
    return rows
