"""The robust SVM of the paper's Figure 1: the hinge loss, clipped."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from liois.baselines.risk_model import RiskModel
from liois.baselines.tuning import Indices, select
from liois.risks import Risk, supervised
from liois.solvers import minimise


@dataclass(kw_only=True, eq=False, repr=False)
class RampSVM(RiskModel):
    r"""An SVM on the labeled rows that gives up on far-off mistakes (Collobert et al., 2006).

    Finds a local minimum of :math:`\frac12\|g\|^2 + C\sum_i \min(2, [1 - \hat y_i g(x_i)]_+)`,
    starting from the ordinary SVM.

    Parameters
    ----------
    kernel : {"gaussian", "linear"}
        The model.
    solver : {"fast", "cvxpy"}
        The solver of the final fit; cross-validation always takes the fast one.
    widths : sequence of float
        The Gaussian widths to try, in median distances.
    max_landmarks : int
        The kernel is exact up to this many labeled rows, and approximated beyond.
    costs : sequence of float
        The values of :math:`C` to try.

    Attributes
    ----------
    cost_ : float
        The chosen :math:`C`.
    solution_ : Solution
        The coefficients, and the objective after each hinge program.
    """

    costs: Sequence[float] = (0.1, 1.0, 10.0, 100.0)

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        X, labels = X[observed != 0], observed[observed != 0]
        maps = self._feature_maps(X, rng)
        designs = [each.transform(X) for each in maps]

        def held_out_scores(
            setting: tuple[float, int], train: Indices, test: Indices
        ) -> np.ndarray:
            cost, index = setting
            risk, penalty = _as_risk(labels[train], cost)
            solution = minimise(risk, designs[index][train], "ramp", penalty, solver="fast")
            return solution.scores(designs[index][test])

        grid = product(self.costs, range(len(maps)))
        self.cost_, index = select(grid, held_out_scores, labels, rng)
        risk, penalty = _as_risk(labels, self.cost_)
        self._solve(X, risk, "ramp", maps[index], penalty)


def _as_risk(labels: np.ndarray, cost: float) -> tuple[Risk, float]:
    """Restate the SVM's objective as a mean of ramps scaled to [0, 1], and its penalty."""
    risk = supervised(labels > 0, labels < 0, float(np.mean(labels > 0)))
    return risk, 1 / (2 * cost * len(labels))
