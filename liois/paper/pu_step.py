"""How a PU model is fitted, in LIoIS and its rivals: the default settings, and the start."""

import numpy as np

from liois.losses import LOSSES, Loss, get_loss
from liois.risks import Risk
from liois.solvers import Solution, minimise

WIDTH = 0.7
MAX_LANDMARKS = 150
MAX_UNLABELED = 1000
# The built-in losses that the unbiased PU risk can be minimised with, and their default ridges.
PENALTY_SCALES = {
    name: LOSSES[name].penalty_scale for name in ("logistic", "ramp", "squared", "double_hinge")
}
# A PU model with a weak ridge learns the unlabeled rows by heart, as negatives.
PU_PENALTY_FACTOR = 3


def default_penalty(loss: str | Loss, n_positives: int) -> float:
    """Return the ridge of the final fit."""
    scale = get_loss(loss).require("penalty_scale", "penalty='auto'")
    return scale / float(np.sqrt(n_positives))


def minimise_unbiased(
    risk: Risk,
    features: np.ndarray,
    loss: str | Loss,
    penalty: float,
    solver: str = "fast",
    start: Solution | None = None,
) -> Solution:
    """Minimise a risk that may have negative weights, starting a ramp fit from a convex one.

    The ramp's usual start is the hinge fit, which is biased under a PU risk and leads to a poor
    local minimum. The logistic fit of the same risk is unbiased.
    """
    if get_loss(loss).is_builtin("ramp"):
        start = minimise(risk, features, "logistic", penalty, solver="fast", start=start)
    return minimise(risk, features, loss, penalty, solver=solver, start=start)
