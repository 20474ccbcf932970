"""Damped Newton steps for the smooth losses, and for those with kinks by smoothing them."""

import numpy as np

from liois.losses import Loss
from liois.solvers.program import Program, Solution, SolverError

MAX_STEPS = 200
TOLERANCE = 1e-11
# Armijo's rule: a step must bring this share of the decrease that its slope promises.
SUFFICIENT_DECREASE = 1e-4


def solve_newton(program: Program, start: Solution | None) -> Solution:
    """Solve a program whose loss has derivatives, or smoothings that have them."""
    design = np.column_stack([program.features, np.ones(len(program.features))])
    weights, linear = program.negative, program.linear
    if program.positive.any():  # a term against +1 is one against -1 on the negated row
        design = np.r_[design, -design]
        weights = np.r_[weights, program.positive]
        linear = np.r_[linear, 0 * linear]
    ridge = np.append(np.full(design.shape[1] - 1, program.penalty), 0.0)
    theta = np.zeros(design.shape[1]) if start is None else np.append(start.coef, start.intercept)
    for loss in program.loss.smoothings or [program.loss]:
        theta = _descend(loss, design, weights, linear, ridge, theta)
    return Solution(theta[:-1], float(theta[-1]))


def _descend(
    loss: Loss,
    design: np.ndarray,
    weights: np.ndarray,
    linear: np.ndarray,
    ridge: np.ndarray,
    theta: np.ndarray,
) -> np.ndarray:
    """Minimise ``weights @ loss(-g) + linear @ g + ridge @ theta**2 / 2``, g = design @ theta."""
    derivatives = loss.require("derivatives", "solver='fast'")
    total = weights.sum()

    def objective(theta: np.ndarray, g: np.ndarray) -> float:
        return weights @ loss(-g) + linear @ g + ridge @ theta**2 / 2

    g = design @ theta
    value = objective(theta, g)
    workspace = np.empty_like(design)  # allocating it at every step costs as much as the step
    for _ in range(MAX_STEPS):
        slope, curvature = derivatives(-g)
        gradient = design.T @ (linear - weights * slope) + ridge * theta
        curved = weights * curvature > 1e-16 * total
        rows = design if curved.all() else design[curved]
        scale = np.sqrt(weights * curvature)[curved, None]
        root = np.multiply(rows, scale, out=workspace[: len(rows)])
        # The floor keeps the step finite where the loss is flat along the intercept.
        hessian = root.T @ root + np.diag(np.maximum(ridge, 1e-9 * total))
        step = np.linalg.solve(hessian, -gradient)
        decrement = -gradient @ step
        if decrement <= TOLERANCE * total:
            return theta
        g_step, size = design @ step, 1.0
        trial = objective(theta + step, g + g_step)
        while trial > value - SUFFICIENT_DECREASE * size * decrement:
            size /= 2
            trial = objective(theta + size * step, g + size * g_step)
        theta = theta + size * step
        g = g + size * g_step
        value = trial
    raise SolverError(
        f"Newton's method did not converge in {MAX_STEPS} steps on the {loss.name} "
        "loss. Scale the features or use a larger penalty."
    )
