"""The paper's LIBSVM column: a Gaussian SVM tuned on the observed labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from liois.baselines.base import Baseline
from liois.baselines.kernels import gamma_of, svm_expansion
from liois.baselines.tuning import select
from liois.features import median_distance

# SVC mishandles a weight of exactly 0, and dropping such rows could empty a class.
MIN_WEIGHT = 1e-6


@dataclass(kw_only=True, eq=False, repr=False)
class TunedSVM(Baseline):
    r"""A Gaussian SVM on the labeled rows, with cost and width chosen by cross-validation.

    Minimises :math:`\frac12\|g\|_k^2 + C\sum_i [1 - \hat y_i g(x_i)]_+` through LIBSVM.
    It also takes ``pos_label``, ``unlabeled`` and ``random_state``.

    Parameters
    ----------
    costs : sequence of float
        The values of :math:`C` to try.
    widths : sequence of float
        The kernel widths to try, in median distances between labeled rows.

    Attributes
    ----------
    svm_ : sklearn.svm.SVC
        The chosen machine, fitted on all labeled rows.
    """

    costs: Sequence[float] = (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)
    widths: Sequence[float] = (2.0, 1.0, 0.5, 0.25)

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        labeled = observed != 0
        self._tune(X[labeled], observed[labeled], np.ones(labeled.sum()), rng)

    def _tune(
        self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray, rng: np.random.RandomState
    ) -> None:
        """Choose and fit ``svm_``, with the cost of each row multiplied by its weight."""
        weights = np.maximum(weights, MIN_WEIGHT)
        scale = median_distance(X)
        gammas = [gamma_of(width * scale) for width in self.widths]
        grams = {gamma: rbf_kernel(X, gamma=gamma) for gamma in gammas}

        def held_out_scores(setting: tuple[float, float], *fold: np.ndarray) -> np.ndarray:
            cost, gamma = setting
            return held_out_svm(grams[gamma], labels, cost * weights, *fold)

        cost, gamma = select(product(self.costs, gammas), held_out_scores, labels, rng, weights)
        self.svm_ = SVC(C=cost, gamma=gamma).fit(X, labels, sample_weight=weights)

    def _score(self, X: np.ndarray) -> np.ndarray:
        # One matrix product is many times faster than LIBSVM's row-by-row prediction.
        kernel = rbf_kernel(X, self.svm_.support_vectors_, gamma=self.svm_.gamma)
        return kernel @ self.svm_.dual_coef_[0] + self.svm_.intercept_[0]


def held_out_svm(
    gram: np.ndarray, labels: np.ndarray, costs: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """Fit an SVM with a cost per row to the rows ``train``, and score the rows ``test``."""
    gram = gram[:, train]
    coef, intercept = svm_expansion(gram[train], labels[train], costs[train])
    return gram[test] @ coef + intercept
