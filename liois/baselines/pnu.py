"""PNU: the supervised risk mixed with a positive-unlabeled or negative-unlabeled one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from liois.baselines.base import draw_unlabeled, resolve_prior
from liois.baselines.risk_model import SquaredRiskModel, pu_error
from liois.risks import Risk, pnu


@dataclass(kw_only=True, eq=False, repr=False)
class PNU(SquaredRiskModel):
    r"""The semi-supervised method of Sakai et al. (2017), which trusts both labels.

    Minimises :math:`(1 - |\eta|) R_{PN} + |\eta| R_X + \frac\lambda2\|g\|^2` with the squared
    loss. :math:`R_X` is the PU risk if :math:`\eta \ge 0`, and otherwise the NU risk.
    Its other parameters are those of :class:`PUClassifier`, less ``negatives``.

    Parameters
    ----------
    etas : sequence of float
        The values of :math:`\eta` to try, from -1 to 1.

    Attributes
    ----------
    prior_ : float
        The prior used.
    eta_, penalty_ : float
        The chosen :math:`\eta` and :math:`\lambda`.
    """

    etas: Sequence[float] = (0.0, 0.3, -0.3, 0.6, -0.6, 0.9, -0.9)

    _needs = (2, 2, 2)

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        self.prior_ = resolve_prior(self.prior, X, observed, rng)
        rows = draw_unlabeled(observed, self.max_unlabeled, rng)
        X, observed = X[rows], observed[rows]

        def risks(mask: np.ndarray) -> list[Risk]:
            positives, negatives, unlabeled = (mask & (observed == label) for label in (1, -1, 0))
            return [pnu(positives, negatives, unlabeled, self.prior_, eta) for eta in self.etas]

        best = self._solve_best(
            X, observed, risks, lambda calls: pnu_error(calls, observed, self.prior_), rng
        )
        self.eta_ = self.etas[best]


def pnu_error(calls: np.ndarray, observed: np.ndarray, prior: float) -> np.ndarray:
    """Estimate the error rate of ``calls`` (True for positive) by the zero-one PNU risk.

    Every candidate is judged at the same eta, one that keeps the variance of this estimate low.
    """
    positives, negatives, unlabeled = (calls[observed == label] for label in (1, -1, 0))
    noise_plus, noise_minus = prior**2 / len(positives), (1 - prior) ** 2 / len(negatives)
    eta = (noise_minus - noise_plus) / (noise_minus + noise_plus)
    trusting = prior * (~positives).mean(axis=0) + (1 - prior) * negatives.mean(axis=0)
    if eta >= 0:
        return (1 - eta) * trusting + eta * pu_error(positives, unlabeled, prior)
    return (1 + eta) * trusting - eta * pu_error(~negatives, ~unlabeled, 1 - prior)
