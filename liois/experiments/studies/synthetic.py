"""The paper's Figure 1, repeated: straight boundaries between two Gaussians, solved by cvxpy."""

import numpy as np
from scipy.special import ndtr

from liois.datasets import GaussianPopulation, observe
from liois.experiments.methods import VERSIONS, build_method
from liois.experiments.protocol import Split
from liois.experiments.study import Study, grid

PRIOR = 0.5
PER_CLASS = 50
N_UNLABELED = 800
RATE = 0.2
SETTINGS = {"kernel": "linear", "solver": "cvxpy"}


def draw(seed: int, noise: str = "graded") -> Split:
    """Draw the two Gaussians, and label them as the benchmarks are labeled."""
    rows = GaussianPopulation(PRIOR).draw(0, 2 * PER_CLASS + N_UNLABELED, seed=seed)
    observed = observe(rows.X, rows.y, noise, RATE, seed, per_class=PER_CLASS)
    return Split(rows.X, observed, rows.y > 0)


def describe(coef: np.ndarray, intercept: float) -> dict[str, float]:
    """Compare the boundary of ``coef @ x + intercept`` with the best one, ``x1 + x2 = 0``.

    ``error`` is the exact error rate in per cent, ``angle`` the anticlockwise turn in degrees, and
    ``offset`` the distance from the origin, positive if the origin is called negative.
    """
    length = np.linalg.norm(coef)
    if not length > 0:
        raise ValueError("The score is constant, so it has no boundary.")
    normal, offset = coef / length, -intercept / length
    # Along the unit normal, the classes are N(+centre, 1) and N(-centre, 1).
    centre = normal.sum()
    error = PRIOR * ndtr(offset - centre) + (1 - PRIOR) * ndtr(-offset - centre)
    angle = np.degrees(np.arctan2(normal[1] - normal[0], centre))
    return {"error": 100 * float(error), "angle": float(angle), "offset": float(offset)}


def trial(noise: str, method: str, seed: int) -> dict[str, float]:
    """Fit one linear model and describe its boundary, as it is and when cut at the prior."""
    data = draw(seed, noise)
    model = build_method(method, prior=PRIOR, random_state=seed, **SETTINGS)
    scores = model.fit(data.X, data.observed).decision_function(np.r_[np.zeros((1, 2)), np.eye(2)])
    coef, intercept = scores[1:] - scores[0], scores[0]
    cut = float(np.quantile(data.X[data.unlabeled] @ coef, 1 - PRIOR))
    return describe(coef, intercept) | {"error_at_prior": describe(coef, -cut)["error"]}


FIGURE1 = Study(
    "Figure 1 over 100 seeds: the ramp SVM, PNU and LIoIS on two Gaussians",
    trial,
    grid(noise=["graded", "hardest"], method=["Ramp SVM", "PNU", *VERSIONS], seed=range(100)),
    settings={
        "prior": PRIOR,
        "per_class": PER_CLASS,
        "n_unlabeled": N_UNLABELED,
        "rate": RATE,
        **SETTINGS,
    },
)
