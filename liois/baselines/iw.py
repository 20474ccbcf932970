"""IW: an SVM whose rows are reweighted to undo label flips of constant rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

from liois.baselines.kernels import gamma_of
from liois.baselines.tuned_svm import MIN_WEIGHT, TunedSVM, held_out_svm
from liois.baselines.tuning import make_folds, select
from liois.density_ratio import DensityRatio, bregman_objective
from liois.features import median_distance

RATES = (0.0, 0.1, 0.2, 0.3, 0.4)
RATE_FOLDS = 3
MAX_RATE_SUM = 0.9


@dataclass(kw_only=True, eq=False, repr=False)
class IW(TunedSVM):
    r"""Importance reweighting for class-conditional label noise (Liu and Tao, 2016).

    With :math:`q_c(x) = \Pr[\hat y = c \mid x]` from two density ratios, and flip rates
    :math:`\rho_\pm`, it fits a tuned SVM in which row :math:`i` has weight

    .. math::

        \omega_i = \frac{q_{\hat y_i}(x_i) - \rho_{-\hat y_i}}
        {(1 - \rho_+ - \rho_-)\,q_{\hat y_i}(x_i)} .

    It also takes the parameters of :class:`TunedSVM`.

    Parameters
    ----------
    ratio_widths : sequence of float
        The density ratios' kernel widths to try, in median distances.
    one_sided : bool
        Whether to fix :math:`\rho_- = 0`: no true negative is labeled positive.
    rates : {"validated", "estimated"}
        The authors' IW picks the flip rates by three-fold cross-validation. Their eIW estimates
        them as :math:`\rho_\pm = \min_i q_\mp(x_i)`.

    Attributes
    ----------
    rates_ : tuple of float
        The flip rates :math:`\rho_+` and :math:`\rho_-`.
    weights_ : ndarray
        The weight of each row that IW was run on.
    """

    costs: Sequence[float] = (0.1, 1.0, 10.0, 100.0)
    ratio_widths: Sequence[float] = (1.0, 0.5, 0.25)
    one_sided: bool = False
    rates: str = "validated"

    _choices = {"one_sided": (True, False), "rates": ("validated", "estimated")}

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        X, labels = X[observed != 0], observed[observed != 0]
        self._estimate_weights(X, labels, rng)
        self._tune(X, labels, self.weights_, rng)

    def _estimate_weights(
        self, X: np.ndarray, labels: np.ndarray, rng: np.random.RandomState
    ) -> None:
        plus, minus = (self._class_share(X, labels == label, rng) for label in (1, -1))
        posterior = plus / (plus + minus)
        if self.rates == "estimated":
            self.rates_ = flip_rates(posterior, self.one_sided)
        else:
            self.rates_ = self._validate_rates(X, labels, posterior, rng)
        self.weights_ = importance_weights(posterior, labels, *self.rates_)

    def _validate_rates(
        self, X: np.ndarray, labels: np.ndarray, posterior: np.ndarray, rng: np.random.RandomState
    ) -> tuple[float, float]:
        """Pick the rates with which an SVM of unit cost and width predicts most held-out labels."""
        gram = rbf_kernel(X, gamma=gamma_of(median_distance(X)))

        def held_out_scores(rates: tuple[float, float], *fold: np.ndarray) -> np.ndarray:
            weights = np.maximum(importance_weights(posterior, labels, *rates), MIN_WEIGHT)
            return held_out_svm(gram, labels, weights, *fold)

        pairs = product(RATES, [0.0] if self.one_sided else RATES)
        return select(pairs, held_out_scores, labels, rng, n_folds=RATE_FOLDS)

    def _class_share(
        self, X: np.ndarray, member: np.ndarray, rng: np.random.RandomState
    ) -> np.ndarray:
        """Estimate Pr[member | x] as Pr[member] p(x | member) / p(x), the ratio by KLIEP."""
        folds, seed = make_folds(member, rng), rng.randint(2**31)

        def fit(width: float, rows: np.ndarray) -> DensityRatio:
            ratio = DensityRatio("kl", width, random_state=seed)
            return ratio.fit(X[rows][member[rows]], X[rows])

        def held_out_misfit(width: float) -> float:
            ratios = np.empty(len(X))
            for train, test in folds:
                ratios[test] = fit(width, train).predict(X[test])
            return bregman_objective(ratios[member], ratios, "kl")

        width = min(self.ratio_widths, key=held_out_misfit)
        return member.mean() * fit(width, np.arange(len(X))).predict(X)


def flip_rates(posterior: np.ndarray, one_sided: bool) -> tuple[float, float]:
    """Estimate both flip rates from Pr[label +1 | x], at the rows surest of each class."""
    rates = np.array([1 - posterior.max(), 0.0 if one_sided else posterior.min()])
    rates *= MAX_RATE_SUM / max(rates.sum(), MAX_RATE_SUM)
    return float(rates[0]), float(rates[1])


def importance_weights(
    posterior: np.ndarray, labels: np.ndarray, rate_plus: float, rate_minus: float
) -> np.ndarray:
    """Return Pr[true class = label | x] / Pr[label | x], given Pr[label +1 | x] and the rates."""
    own = np.where(labels > 0, posterior, 1 - posterior)
    genuine = np.maximum(own - np.where(labels > 0, rate_minus, rate_plus), 0)
    share = np.divide(genuine, own, out=np.zeros(len(own)), where=own > 0)
    return share / (1 - rate_plus - rate_minus)
