"""The one entry point: check the problem, pick the routine, report the objective."""

import numpy as np
from numpy.typing import ArrayLike

from liois._internal.arguments import check_choice
from liois.losses import Loss, get_loss
from liois.risks import Risk
from liois.solvers.libsvm import solve_libsvm
from liois.solvers.newton import solve_newton
from liois.solvers.program import Solution, convex_program
from liois.solvers.ramp import ramp_steps

SOLVERS = ("cvxpy", "fast")


def minimise(
    risk: Risk,
    features: ArrayLike,
    loss: str | Loss,
    penalty: float,
    *,
    solver: str = "cvxpy",
    start: Solution | None = None,
    radius: float | None = None,
) -> Solution:
    """Minimise ``risk(features @ coef + intercept) + penalty / 2 * |coef|**2``.

    Parameters
    ----------
    risk : Risk
        The weights of each row.
    features : array-like of shape (n_rows, n_features)
        The columns themselves for a linear model, or kernel features for a kernel model.
    loss : str or Loss
        A convex loss with the parts that the solver needs, or the ramp, for which a local
        minimum is found.
    penalty : float
        The strength of the ridge. It may be 0 with cvxpy. The intercept is free.
    solver : {"cvxpy", "fast"}, default="cvxpy"
        ``"fast"`` solves the same program by Newton's method, or by LIBSVM for hinge steps.
    start : Solution, optional
        Where to begin. It decides which local minimum of the ramp is found (by default the
        first program is the hinge's), and only saves time for the other losses.
    radius : float, optional
        A bound on the norm of the coefficients and intercept together; cvxpy only.

    Returns
    -------
    Solution
        The minimiser and its objective.

    Raises
    ------
    NotConvexError
        If the loss and the weights do not make a convex program.
    SolverError
        If there is no minimiser, or the solver fails or is inaccurate.

    Examples
    --------
    >>> from liois.risks import supervised
    >>> risk = supervised([True, False], [False, True], prior=0.5)
    >>> minimise(risk, [[1.0], [-1.0]], "squared", 0.5, solver="fast").coef.round(6).tolist()
    [0.5]
    """
    phi, ell = np.asarray(features, dtype=float), get_loss(loss)
    _check(risk, phi, penalty, solver, radius)

    def solve(convex_risk: Risk, convex_loss: Loss) -> Solution:
        if not (convex_risk.positive.any() or convex_risk.negative.any()):
            return Solution(np.zeros(phi.shape[1]), 0.0)
        program = convex_program(convex_risk, phi, convex_loss, penalty, radius)
        if solver == "cvxpy":
            from liois.solvers.conic import solve_cvxpy  # cvxpy takes a second to import

            return solve_cvxpy(program)
        if convex_loss.is_builtin("hinge"):
            return solve_libsvm(program)
        return solve_newton(program, start)

    def objective(step: Solution) -> float:
        return risk(step.scores(phi), ell) + penalty / 2 * float(step.coef @ step.coef)

    if ell.is_builtin("ramp"):
        steps = list(ramp_steps(risk, phi, lambda step: solve(step, get_loss("hinge")), start))
    else:
        steps = [solve(risk, ell)]
    history = tuple(map(objective, steps))
    return Solution(steps[-1].coef, steps[-1].intercept, history[-1], history)


def _check(
    risk: Risk, features: np.ndarray, penalty: float, solver: str, radius: float | None
) -> None:
    check_choice(solver, "solver", SOLVERS)
    if features.ndim != 2 or len(features) != len(risk):
        raise ValueError(
            f"features must be a matrix with the risk's {len(risk)} rows, "
            f"not shape {features.shape}."
        )
    if not np.isfinite(features).all():
        raise ValueError("features contain NaN or infinity.")
    if not 0 <= penalty < np.inf:
        raise ValueError(f"penalty must be a non-negative number, not {penalty}.")
    if radius is not None and not radius > 0:
        raise ValueError(f"radius must be positive, not {radius}.")
    if solver == "fast" and (radius is not None or penalty == 0):
        raise ValueError("A radius, or a penalty of 0, needs solver='cvxpy'.")
