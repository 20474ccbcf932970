"""Linear models in a norm ball on the synthetic population, where the true risk is known."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.optimize import minimize

from liois.datasets import GaussianPopulation
from liois.losses import get_loss
from liois.risks import Risk, supervised
from liois.solvers import Solution, SolverError, minimise

RADIUS = 4.0
REACH = 3.0
GRID_STEP = 0.1
SETTINGS = {"radius": RADIUS, "reach": REACH, "grid_step": GRID_STEP}


def features(X: np.ndarray) -> np.ndarray:
    """Pull each point into a disc, since a bounded loss needs bounded scores."""
    return X / np.maximum(1, np.linalg.norm(X, axis=1, keepdims=True) / REACH)


def direct_search(risk: Risk, phi: np.ndarray, loss: str) -> Solution:
    """Minimise over the ball without derivatives, for the ramp and for quadrature's many rows."""

    def model(theta: np.ndarray) -> Solution:
        inside = theta / max(1, float(np.linalg.norm(theta)) / RADIUS)
        return Solution(inside[:-1], inside[-1])

    result = minimize(
        lambda theta: risk(model(theta).scores(phi), loss),
        np.zeros(3),
        method="Nelder-Mead",
        options={"initial_simplex": np.eye(4, 3), "maxfev": 5000},
    )
    if not result.success:
        raise SolverError(f"The search did not settle: {result.message}")
    return replace(model(result.x), objective=result.fun)


def fit(risk: Risk, X: np.ndarray, loss: str) -> Solution:
    """Minimise an empirical risk over the ball: by cvxpy if it can, else by direct search."""
    if get_loss(loss).convex:
        # One row with a weight near 1,000 can leave cvxpy short of its tolerance.
        with suppress(SolverError):
            return minimise(risk, features(X), loss, penalty=0, radius=RADIUS)
    return direct_search(risk, features(X), loss)


class Truth:
    """The true risk of one loss, and the best model in the ball. Noise changes neither."""

    def __init__(self, loss: str) -> None:
        population = GaussianPopulation()
        grid = population.grid(GRID_STEP)
        self.loss, self.phi = loss, features(grid.X)
        self.risk = supervised(grid.positives, grid.negatives, population.prior)
        self.best = direct_search(self.risk, self.phi, loss)

    def excess(self, model: Solution) -> float:
        """Return how far a model's true risk lies above the best one's."""
        return self.risk(model.scores(self.phi), self.loss) - self.best.objective


truth = lru_cache(Truth)
