"""ROSSEL: an SVM that learns how to weigh several guessed labellings of the unlabeled rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.optimize import Bounds, minimize
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel

from liois.baselines.base import Baseline, draw_unlabeled, signs
from liois.baselines.kernels import gamma_of, svm_expansion
from liois.baselines.tuning import Indices, select
from liois.features import median_distance

MAX_ROUNDS = 20
TOLERANCE = 1e-4
TUNING_TOLERANCE = 1e-5
NEGLIGIBLE = 0.01  # the authors' code leaves labellings of at most this weight out of the score


@dataclass(kw_only=True, eq=False, repr=False)
class ROSSEL(Baseline):
    r"""Robust semi-supervised learning through label aggregation (Yan et al., 2016).

    SVMs on bootstrap samples of the labeled rows guess labellings :math:`y^0, \dots, y^M` of all
    rows. Their weights :math:`\mu`, on the simplex, minimise

    .. math::

        J(\mu) = \max_{0 \le a_i \le C_i}\ \sum_i a_i
        - \frac12 \sum_m \mu_m (a \circ y^m)^\top K (a \circ y^m),

    with :math:`C_i = C_1` on labeled rows and :math:`C_2` on the others.
    It also takes ``pos_label``, ``unlabeled`` and ``random_state``.

    Parameters
    ----------
    kernel : {"gaussian", "linear"}
        The kernel; 1 is added to it in place of an intercept.
    width : float
        The Gaussian kernel's width, in median distances.
    labeled_costs, unlabeled_costs : sequence of float
        The values of :math:`C_1` and :math:`C_2` to try.
    n_annotators : int
        The number :math:`M` of bootstrap SVMs.
    max_unlabeled : int
        The most unlabeled rows used.

    Attributes
    ----------
    costs_ : tuple of float
        The chosen :math:`C_1` and :math:`C_2`.
    mixture_ : ndarray
        The weights :math:`\mu`.
    history_ : list of float
        :math:`J` after each round.
    """

    kernel: str = "gaussian"
    width: float = 0.7
    labeled_costs: Sequence[float] = (0.1, 1.0, 10.0)
    unlabeled_costs: Sequence[float] = (0.001, 0.1, 1.0)
    n_annotators: int = 10
    max_unlabeled: int = 400

    _choices = {"kernel": ("gaussian", "linear")}

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        rows = draw_unlabeled(observed, self.max_unlabeled, rng)
        self.rows_, observed = X[rows], observed[rows]
        self.gamma_ = gamma_of(self.width * median_distance(self.rows_))
        gram = self._kernel(self.rows_)
        self.costs_ = self._choose_costs(gram, observed, rng)
        guesses = self._guess(gram, observed, rng)
        bounds = np.where(observed != 0, *self.costs_)
        self.coef_, self.mixture_, self.history_ = aggregate(gram, guesses, bounds)

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self._kernel(X) @ self.coef_

    def _kernel(self, X: np.ndarray) -> np.ndarray:
        if self.kernel == "linear":
            return linear_kernel(X, self.rows_) + 1
        return rbf_kernel(X, self.rows_, gamma=self.gamma_) + 1

    def _guess(
        self, gram: np.ndarray, observed: np.ndarray, rng: np.random.RandomState
    ) -> np.ndarray:
        """Return one labelling per SVM: the first sees all labels, the rest balanced halves."""
        classes = [np.flatnonzero(observed == label) for label in (1, -1)]
        per_class = max(1, int(np.count_nonzero(observed)) // 4)
        samples = [np.concatenate(classes)] + [
            np.concatenate([rng.choice(members, per_class) for members in classes])
            for _ in range(self.n_annotators)
        ]
        guesses = []
        for rows in samples:
            costs = np.ones(len(rows))
            coef, intercept = svm_expansion(gram[np.ix_(rows, rows)], observed[rows], costs)
            guesses.append(signs(coef @ gram[rows] + intercept))
        return np.where(observed != 0, observed, guesses)

    def _choose_costs(
        self, gram: np.ndarray, observed: np.ndarray, rng: np.random.RandomState
    ) -> tuple[float, float]:
        """Cross-validate the costs at uniform weights, a held-out row counting as unlabeled."""
        problems = {}

        def held_out_scores(
            costs: tuple[float, float], train: Indices, test: Indices
        ) -> np.ndarray:
            visible = observed.copy()
            visible[test] = 0  # the labeled rows come first, so their indices carry over
            if test[0] not in problems:
                guesses = self._guess(gram, visible, rng)
                problems[test[0]] = gram * (guesses.T @ guesses) / len(guesses), guesses.mean(0)
            hessian, votes = problems[test[0]]
            bounds = np.where(visible != 0, *costs)
            duals, _ = solve_dual(hessian, bounds, np.zeros(len(bounds)), TUNING_TOLERANCE)
            return gram[test] @ (duals * votes)

        grid = product(self.labeled_costs, self.unlabeled_costs)
        return select(grid, held_out_scores, observed[observed != 0], rng)


def aggregate(
    gram: np.ndarray, guesses: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """Alternate between the SVM and the weights of the labellings in the rows of ``guesses``.

    Returns the coefficients of the kernel expansion, the weights, and J after each round.
    """
    guesses = guesses.astype(float)
    proposal, duals = np.ones(len(guesses)), np.zeros(len(bounds))
    history: list[float] = []
    for _ in range(MAX_ROUNDS):
        mixture = proposal / proposal.sum()
        duals, value = solve_dual(gram * ((guesses.T * mixture) @ guesses), bounds, duals)
        history.append(value)
        if len(history) > 1 and abs(history[-2] - value) <= TOLERANCE * value:
            break
        signed = duals * guesses
        # Each weight becomes the norm of its labelling's share of the classifier.
        proposal = mixture * np.sqrt(np.maximum((signed @ gram * signed).sum(axis=1), 1e-30))
    return duals * (np.where(mixture > NEGLIGIBLE, mixture, 0) @ guesses), mixture, history


def solve_dual(
    hessian: np.ndarray, bounds: np.ndarray, start: np.ndarray, tolerance: float = 1e-8
) -> tuple[np.ndarray, float]:
    """Maximise ``sum(a) - a @ hessian @ a / 2`` over ``0 <= a <= bounds``; return a and the value.

    LIBSVM cannot solve this dual, which has no intercept and so no equality constraint.
    """

    def negated(duals: np.ndarray) -> tuple[float, np.ndarray]:
        margins = hessian @ duals
        return duals @ margins / 2 - duals.sum(), margins - 1

    box = Bounds(np.zeros(len(bounds)), bounds)
    result = minimize(negated, start, jac=True, method="L-BFGS-B", bounds=box, tol=tolerance)
    return result.x, -float(result.fun)
