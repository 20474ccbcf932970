"""Draw from a posterior over a few parameters, and measure its evidence."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_t

# Points are proposed in batches, until they are worth this many independent draws.
PROPOSALS, ATTEMPTS, MIN_EFFECTIVE = 500, 5, 100
# The proposal's tails are heavier than a normal posterior's, which keeps the weights bounded.
TAIL_FREEDOM = 8
# The step of a finite difference; a second derivative needs a longer one.
STEP = 1e-3
CURVATURE_STEP = 10 * STEP
# A flat direction would otherwise give the proposal an endless spread.
MIN_CURVATURE = 0.1
# The mode is sought within this many of the prior's deviations.
REACH = 8

LogDensity = Callable[[np.ndarray], np.ndarray]


def find_mode(log_density: LogDensity, start: np.ndarray) -> np.ndarray:
    """Climb a density that takes one point per row, so that a gradient costs one call."""
    steps = STEP * np.eye(len(start))

    def descend(point: np.ndarray) -> tuple[float, np.ndarray]:
        values = -log_density(np.vstack([point, point + steps, point - steps]))
        ahead, behind = values[1:].reshape(2, -1)
        return values[0], (ahead - behind) / (2 * STEP)

    bounds = [(-REACH, REACH)] * len(start)
    return minimize(descend, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7).x


def sample(
    log_density: LogDensity, start: np.ndarray, count: int, rng: np.random.RandomState
) -> tuple[np.ndarray, float]:
    """Return ``count`` draws, and the log of the density's integral.

    This is importance sampling from a Student distribution with the curvature at the mode.
    While few proposals carry the weight, the distribution moves toward them and is tried again.
    """
    size = len(start)
    centre = find_mode(log_density, start)
    spread = _inverse_curvature(log_density, centre)
    points, log_weights = np.zeros((0, size)), np.zeros(0)
    student = multivariate_t(np.zeros(size), df=TAIL_FREEDOM, seed=rng)
    for _ in range(ATTEMPTS):
        # Cholesky's root is unique. Eigenvectors are not, and would differ between processors.
        root = np.linalg.cholesky(spread)
        standard = student.rvs(PROPOSALS)
        new = centre + standard @ root.T
        log_proposal = student.logpdf(standard) - np.log(root.diagonal()).sum()
        points = np.vstack([points, new])
        log_weights = np.r_[log_weights, log_density(new) - log_proposal]
        # Capping the weights keeps one lucky proposal from standing for the whole posterior.
        weights = np.minimum(softmax(log_weights), len(points) ** -0.5)
        weights /= weights.sum()
        if weights @ weights < 1 / MIN_EFFECTIVE:
            break
        centre = weights @ points
        spread = (spread + np.cov(points.T, aweights=weights, ddof=0)) / 2
    # Evenly spaced picks add less noise than independent ones.
    picks = np.searchsorted(np.cumsum(weights), (rng.permutation(count) + 0.5) / count)
    return points[picks], float(logsumexp(log_weights) - np.log(len(points)))


def _inverse_curvature(log_density: LogDensity, mode: np.ndarray) -> np.ndarray:
    """Return the covariance of the normal distribution that bends as the density does."""
    size = len(mode)
    steps = CURVATURE_STEP * np.eye(size)
    corners = [mode + a * steps[:, None] + b * steps for a in (1, -1) for b in (1, -1)]
    up, across, back, down = log_density(np.reshape(corners, (-1, size))).reshape(4, size, size)
    curvatures, axes = np.linalg.eigh((across + back - up - down) / (2 * CURVATURE_STEP) ** 2)
    return axes / np.maximum(curvatures, MIN_CURVATURE) @ axes.T
