"""Margin losses: each is a function of ``z = y * g(x)``, and carries what the solvers need."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

__all__ = ["Loss", "get_loss"]

Pair = tuple[np.ndarray, np.ndarray]
# Where a loss's parts are held to one another. No round numbers, which is where kinks sit.
PROBES = np.array([-2.71, -1.37, -0.43, 0.29, 0.73, 1.61, 3.14])
# Each width starts from the last one's solution. The final bias is below width * log(2).
KINK_WIDTHS = np.geomspace(0.3, 1e-7, 10)


@dataclass(frozen=True)
class Loss:
    """A margin loss, with the properties and parts that decide what accepts it.

    Every risk can evaluate any loss. The last four parts are needed only to minimise one, and
    a solver that misses one refuses the loss and names the part.

    Parameters
    ----------
    name : str
        What messages call it, and :func:`get_loss` if it is built in.
    function : callable
        Maps an array of margins to an array of losses.
    lipschitz : float
        The smallest Lipschitz constant on the whole line; infinite if there is none.
    convex : bool
        Whether the loss is convex in the margin.
    symmetric : bool
        Whether ``loss(z) + loss(-z) = 1``, as the paper's PU risk requires.
    linear_odd : bool
        Whether ``loss(z) - loss(-z) = -z``, which keeps the unbiased PU risk convex.
    cvxpy_form : callable, optional
        ``function`` written in cvxpy's atoms, for ``solver="cvxpy"``.
    derivatives : callable, optional
        Maps an array of margins to the first and the second derivative, for ``solver="fast"``.
        A classifier needs them with either solver, since only its last step uses cvxpy.
    smoothings : tuple of Loss, optional
        For a loss with kinks, in place of ``derivatives``: ever closer losses that have them.
    penalty_scale : float, optional
        A classifier's default ridge is this over the square root of the number of positives.
    """

    name: str
    function: Callable[[np.ndarray], np.ndarray] = field(repr=False)
    lipschitz: float
    convex: bool = False
    symmetric: bool = False
    linear_odd: bool = False
    cvxpy_form: Callable[[Any], Any] | None = field(default=None, repr=False)
    derivatives: Callable[[np.ndarray], Pair] | None = field(default=None, repr=False)
    smoothings: tuple["Loss", ...] = field(default=(), repr=False)
    penalty_scale: float | None = None

    def __post_init__(self) -> None:
        if self.derivatives is not None:
            step, z = 1e-4, PROBES
            below, at, above = self(z - step), self(z), self(z + step)
            slope, curvature = self.derivatives(z)
            self.confirm("first derivative", slope, (above - below) / (2 * step))
            self.confirm("second derivative", curvature, (above - 2 * at + below) / step**2)

    def __call__(self, margins: ArrayLike) -> np.ndarray:
        """Return the loss of each margin."""
        return self.function(np.asarray(margins, dtype=float))

    def is_builtin(self, name: str) -> bool:
        """Say whether this is the built-in loss of that name, and not merely called so."""
        return self.function is LOSSES[name].function

    def require(self, part: str, user: str) -> Any:
        """Return one of the optional parts, or say that ``user`` needs it."""
        if (found := getattr(self, part)) is None:
            raise ValueError(
                f"The {self.name} loss has no {part}, which {user} needs. "
                f"Give it one, as in Loss(..., {part}=...)."
            )
        return found

    def confirm(self, part: str, declared: ArrayLike, actual: ArrayLike) -> None:
        """Refuse a part whose values at ``PROBES`` are not what ``function`` implies."""
        if not np.allclose(declared, actual, rtol=1e-3, atol=1e-5):
            raise ValueError(f"The {self.name} loss's {part} disagrees with its function.")


def _cvxpy() -> Any:
    import cvxpy  # takes a second, which the fast solvers should not pay

    return cvxpy


def _hinge(z: np.ndarray) -> np.ndarray:
    return np.maximum(0, 1 - z)


def _hinge_form(z: Any) -> Any:
    return _cvxpy().pos(1 - z)


def _logistic(z: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, -z)


def _logistic_form(z: Any) -> Any:
    return _cvxpy().logistic(-z)


def _logistic_derivatives(z: np.ndarray) -> Pair:
    wrong = expit(-z)
    return -wrong, wrong * (1 - wrong)


def _squared(z: Any) -> Any:
    return (1 - z) ** 2 / 4


def _squared_derivatives(z: np.ndarray) -> Pair:
    return (z - 1) / 2, np.full(len(z), 0.5)


def _double_hinge(z: np.ndarray) -> np.ndarray:
    return np.maximum(-z, _hinge(z) / 2)


def _double_hinge_form(z: Any) -> Any:
    return _cvxpy().maximum(-z, 0, (1 - z) / 2)


def _rounded(z: np.ndarray, width: float) -> np.ndarray:
    """The double hinge is the mean of two hinges, at -1 and +1; round each into a logistic."""
    return width * (_logistic((z - 1) / width) + _logistic((z + 1) / width)) / 2


def _rounded_derivatives(z: np.ndarray, width: float) -> Pair:
    right, left = (_logistic_derivatives((z - at) / width) for at in (1, -1))
    slope, curvature = np.add(right, left) / 2
    return slope, curvature / width


def _ramp(z: np.ndarray) -> np.ndarray:
    return np.minimum(2, _hinge(z)) / 2


def _sigmoid(z: np.ndarray) -> np.ndarray:
    return expit(-z)


def _zero_one(z: np.ndarray) -> np.ndarray:
    # A tie costs one half, which makes the loss symmetric at zero too.
    return (1 - np.sign(z)) / 2


_linear_odd = partial(Loss, lipschitz=1.0, convex=True, linear_odd=True)
LOSSES = {
    loss.name: loss
    for loss in (
        Loss("hinge", _hinge, 1.0, convex=True, cvxpy_form=_hinge_form, penalty_scale=0.04),
        _linear_odd(
            "double_hinge",
            _double_hinge,
            cvxpy_form=_double_hinge_form,
            smoothings=tuple(
                _linear_odd(
                    "double_hinge",
                    partial(_rounded, width=width),
                    derivatives=partial(_rounded_derivatives, width=width),
                )
                for width in KINK_WIDTHS
            ),
            penalty_scale=0.04,
        ),
        _linear_odd(
            "logistic",
            _logistic,
            cvxpy_form=_logistic_form,
            derivatives=_logistic_derivatives,
            penalty_scale=0.02,
        ),
        _linear_odd(
            "squared",
            _squared,
            lipschitz=np.inf,
            cvxpy_form=_squared,
            derivatives=_squared_derivatives,
            penalty_scale=0.06,
        ),
        Loss("ramp", _ramp, lipschitz=0.5, symmetric=True, penalty_scale=0.02),
        Loss("sigmoid", _sigmoid, lipschitz=0.25, symmetric=True),
        Loss("zero_one", _zero_one, lipschitz=np.inf, symmetric=True),
    )
}


def get_loss(loss: str | Loss) -> Loss:
    """Look a loss up by name; a :class:`Loss` is returned as it is.

    The names are ``"hinge"``, ``"double_hinge"``, ``"logistic"`` (in nats), ``"squared"``
    (``(1 - z)**2 / 4``), ``"ramp"`` (scaled to [0, 1]) and, to evaluate but not to minimise,
    ``"sigmoid"`` and ``"zero_one"``.

    Examples
    --------
    >>> get_loss("ramp")([-3, 0, 3]).tolist()
    [1.0, 0.5, 0.0]
    """
    if isinstance(loss, Loss):
        return loss
    if not isinstance(loss, str) or loss not in LOSSES:
        raise ValueError(f"Unknown loss {loss!r}. Choose from {', '.join(LOSSES)}.")
    return LOSSES[loss]
