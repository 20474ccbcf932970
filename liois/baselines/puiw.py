"""PUIW: pseudo-labels from a PU model, then importance reweighting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from liois.baselines.base import draw_unlabeled, resolve_prior, signs
from liois.baselines.iw import IW
from liois.features import GaussianFeatures
from liois.paper import pu_step
from liois.risks import Risk, pu_unbiased


@dataclass(kw_only=True, eq=False, repr=False)
class PUIW(IW):
    """The paper's direct combination of PU learning and IW.

    The PU model of LIoIS, fitted on all the positives, labels the unlabeled rows. IW then
    finds its flip rates and weights on the labeled and pseudo-labeled rows together.
    It also takes the parameters of :class:`IW`, with smaller grids by default.

    Parameters
    ----------
    prior : float, optional
        The share of positives among the unlabeled rows; estimated if omitted.
    loss : {"logistic", "ramp", "squared", "double_hinge"}
        The loss of the PU model.
    svm_rows : {"all", "labeled"}
        Whether the final SVM sees the pseudo-labeled rows too.
    max_pseudo_labeled : int
        The most pseudo-labeled rows passed to IW.

    Attributes
    ----------
    prior_ : float
        The prior used.
    pseudo_labels_ : ndarray
        Per training row: its own label or a pseudo-label as +1 or -1, and 0 if IW did not see it.
    """

    costs: Sequence[float] = (0.1, 1.0, 10.0)
    widths: Sequence[float] = (2.0, 1.0, 0.5)
    ratio_widths: Sequence[float] = (0.5, 0.25)
    prior: float | None = None
    loss: str = "logistic"
    svm_rows: str = "all"
    max_pseudo_labeled: int = 300

    _choices = IW._choices | {"loss": tuple(pu_step.PENALTY_SCALES), "svm_rows": ("all", "labeled")}

    def _train(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        def risk_of(rows: np.ndarray) -> Risk:
            return pu_unbiased(observed[rows] > 0, observed[rows] == 0, self.prior_)

        self.pseudo_labels_ = observed.copy()
        if (observed == 0).any():
            self.prior_ = resolve_prior(self.prior, X, observed, rng)
            self._pseudo_label(
                X, observed, risk_of, pu_step.PU_PENALTY_FACTOR, pu_step.MAX_UNLABELED, rng
            )
        self._reweight(X, observed, rng)

    def _pseudo_label(
        self,
        X: np.ndarray,
        observed: np.ndarray,
        risk_of: Callable[[np.ndarray], Risk],
        penalty_factor: float,
        max_unlabeled: int,
        rng: np.random.RandomState,
    ) -> None:
        """Minimise ``risk_of(row numbers)``, and label some blanks by the sign of that model."""
        rows = draw_unlabeled(observed, max_unlabeled, rng)
        features = GaussianFeatures(pu_step.WIDTH, pu_step.MAX_LANDMARKS, rng).fit_transform(
            X[rows]
        )
        penalty = penalty_factor * pu_step.default_penalty(self.loss, int(np.sum(observed > 0)))
        model = pu_step.minimise_unbiased(risk_of(rows), features, self.loss, penalty)
        chosen = rng.permutation(np.flatnonzero(observed[rows] == 0))[: self.max_pseudo_labeled]
        self.pseudo_labels_ = observed.copy()
        self.pseudo_labels_[rows[chosen]] = signs(model.scores(features[chosen]))

    def _reweight(self, X: np.ndarray, observed: np.ndarray, rng: np.random.RandomState) -> None:
        used = self.pseudo_labels_ != 0
        X, labels = X[used], self.pseudo_labels_[used]
        self._estimate_weights(X, labels, rng)
        final = (observed[used] != 0) | (self.svm_rows == "all")
        self._tune(X[final], labels[final], self.weights_[final], rng)
