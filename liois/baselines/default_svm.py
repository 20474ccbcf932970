"""Plain references: scikit-learn's untuned SVM, and the same told the prior in two ways."""

from dataclasses import dataclass

import numpy as np
from sklearn.svm import SVC

from liois.baselines.base import Baseline, resolve_prior


@dataclass(kw_only=True, eq=False, repr=False)
class DefaultSVM(Baseline):
    """The untuned ``SVC()`` of scikit-learn on the labeled rows, their labels trusted.

    It takes ``pos_label``, ``unlabeled`` and ``random_state``.

    Attributes
    ----------
    svm_ : sklearn.svm.SVC
        The fitted machine.
    """

    _needs = (1, 1, 0)

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        self.svm_ = SVC().fit(X[observed != 0], observed[observed != 0])

    def _score(self, X: np.ndarray) -> np.ndarray:
        return self.svm_.decision_function(X)


@dataclass(kw_only=True, eq=False, repr=False)
class PriorSVM(DefaultSVM):
    """The default SVM, shifted to call a share ``prior`` of the unlabeled rows positive.

    It also takes ``pos_label``, ``unlabeled`` and ``random_state``.

    Parameters
    ----------
    prior : float, optional
        The share of positives among the unlabeled rows; estimated if omitted.

    Attributes
    ----------
    prior_ : float
        The prior used.
    threshold_ : float
        The SVM score above which a row is called positive.
    """

    prior: float | None = None

    _needs = (1, 1, 1)

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        super()._train(X, observed, rng)
        self.prior_ = resolve_prior(self.prior, X, observed, rng)
        self.threshold_ = float(np.quantile(super()._score(X[observed == 0]), 1 - self.prior_))

    def _score(self, X: np.ndarray) -> np.ndarray:
        return super()._score(X) - self.threshold_


@dataclass(kw_only=True, eq=False, repr=False)
class WeightedSVM(DefaultSVM):
    """The default SVM, with its two labels weighted to the shares ``prior`` and ``1 - prior``.

    It also takes ``pos_label``, ``unlabeled`` and ``random_state``.

    Parameters
    ----------
    prior : float, optional
        The share of positives among the unlabeled rows; estimated if omitted.

    Attributes
    ----------
    prior_ : float
        The prior used.
    """

    prior: float | None = None

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        self.prior_ = resolve_prior(self.prior, X, observed, rng)
        X, labels = X[observed != 0], observed[observed != 0]
        seen = np.mean(labels > 0)
        weights = np.where(labels > 0, self.prior_ / seen, (1 - self.prior_) / (1 - seen))
        self.svm_ = SVC().fit(X, labels, weights)
