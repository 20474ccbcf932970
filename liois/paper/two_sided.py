"""LIISP(cp), the journal version's method for noise in both labels (Zhang and others, 2022)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from liois import risks
from liois.base import MIN_UNLABELED
from liois.paper import pu_step
from liois.paper.mixture import MixedRiskClassifier
from liois.paper.weights import match_ratio
from liois.risks import Risk

# More than LIoIS takes, because here the unlabeled rows are what the model learns from.
MAX_UNLABELED = 4000


@dataclass(eq=False, repr=False)
class LIISPClassifier(MixedRiskClassifier):
    """LIISP(cp): either label may be wrong, and the blanks are two samples with known priors.

    The two samples alone give a UU model. Its pseudo-labels yield the density ratios of the InAS
    risk on the labeled rows, and the classifier minimises
    ``(1 - gamma) * InAS risk + gamma * UU risk + penalty / 2 * |g|**2``.
    As everywhere in this library, ``gamma`` weights the unlabeled term; the article's is 1 less it.

    With one pool of blanks, or unknown priors, use ``AutoLIoISClassifier(trust_yes=False)``.

    Parameters
    ----------
    priors : pair of float
        The shares of positives in the first and in the second unlabeled sample. They must differ.
    gamma : float or "cv", default="cv"
        The weight of the UU term, from 0 to 1, or chosen by cross-validation.
    loss, solver, kernel, width, penalty, divergence, cv : object
        As for :class:`LIoISClassifier`.
    max_unlabeled, max_labeled, max_landmarks : int
        As for :class:`LIoISClassifier`. The first caps both samples together.
    pos_label, unlabeled, random_state : object
        As for :class:`LIoISClassifier`. ``pos_label`` is the class that ``priors`` counts.

    Attributes
    ----------
    prior_ : float
        The share of positives in both samples together, at which the risk is minimised.
    ratio_plus_, ratio_minus_ : ndarray
        The two density ratios, for each of ``rows_``.
    pseudo_labels_ : ndarray
        The UU model's +1 or -1 for each of ``rows_``.
    inas_risk_, uu_risk_, risk_ : Risk
        The two terms, and their mixture, over ``rows_``.
    gamma_scores_ : dict
        Each candidate's held-out error, as the UU risk estimates it.
    classes_, gamma_, penalty_, rows_, solution_ : object
        As for :class:`LIoISClassifier`.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = np.r_[rng.normal(2, 1, (100, 2)), rng.normal(-2, 1, (100, 2))]
    >>> y = np.full(200, np.nan)
    >>> y[:16], y[16:20], y[100:104], y[104:120] = 1, 0, 1, 0
    >>> first = np.isin(np.arange(200), np.r_[20:80, 120:140])  # 60 of its 80 rows are positive
    >>> model = LIISPClassifier((0.75, 0.25), gamma=0.5, random_state=0).fit(X, y, first)
    >>> model.predict([[2, 2], [-2, -2]]).tolist()
    [1.0, 0.0]
    """

    priors: tuple[float, float]
    _: KW_ONLY
    max_unlabeled: int = MAX_UNLABELED

    def fit(self, X: ArrayLike, y: ArrayLike, first: ArrayLike | None = None) -> Self:
        """Fit on the labeled rows and both unlabeled samples together.

        ``X`` and ``y`` are as for :class:`LIoISClassifier`. ``first`` has a value for each row:
        True on the first unlabeled sample and False on the second. It is ignored on labeled rows.
        """
        return self._learn_from(*self._read(X, y), first=first)

    def _fit(self, X: np.ndarray, observed: np.ndarray, first: ArrayLike | None = None) -> None:
        self._check_parameters(negative_weights=True)
        if not (observed < 0).any():
            raise ValueError("y has no rows labeled negative. LIoISClassifier can do without.")
        sample, self.prior_ = read_samples(first, observed, self.priors)
        scaled, features, seed = self._fit_features(X, observed)
        observed, sample = observed[self.rows_], sample[self.rows_]
        if np.bincount(sample, minlength=3)[1:].min() < 2:
            raise ValueError("The cap leaves one sample under 2 rows. Raise max_unlabeled.")

        def terms(used: np.ndarray) -> tuple[Risk, Risk]:
            """Take the article's first two steps. The last call, on all rows, is the one kept."""
            uu = risks.uu(used & (sample == 1), used & (sample == 2), *self.priors, self.prior_)
            uu_model = pu_step.minimise_unbiased(uu, features, self.loss, self.penalty_)
            self.pseudo_labels_ = used * np.where(uu_model.scores(features) > 0, 1, -1)
            self.ratio_plus_, self.ratio_minus_ = ratios = [
                match_ratio(
                    scaled[self.pseudo_labels_ == label],
                    scaled[used & (observed == label)],
                    self.divergence,
                    seed,
                )(scaled)
                for label in (1, -1)
            ]
            positives, negatives = used & (observed > 0), used & (observed < 0)
            return risks.inas(positives, negatives, self.prior_, *ratios), uu

        # Neither label can judge gamma, but the UU risk estimates the true error without bias.
        self.uu_risk_ = risks.uu(sample == 1, sample == 2, *self.priors, self.prior_)
        self._choose_gamma(terms, self.uu_risk_, features, observed, seed, 3 * observed + sample)
        self.inas_risk_, _ = terms(np.ones(len(observed), bool))
        self._solve(self.inas_risk_, self.uu_risk_, features)


def read_samples(
    first: ArrayLike | None, observed: np.ndarray, priors: Any
) -> tuple[np.ndarray, float]:
    """Return each row's unlabeled sample, 1 or 2 (0 if labeled), and their pooled prior."""
    shares = np.asarray(priors)
    is_pair = shares.shape == (2,) and shares.dtype.kind in "fi"
    if not (is_pair and shares.min() >= 0 and shares.max() <= 1 and shares[0] != shares[1]):
        raise ValueError(f"priors must be two different shares from 0 to 1, not {priors!r}.")
    marks, blank = np.asarray(first), observed == 0
    if marks.shape != observed.shape or not set(marks[blank].tolist()) <= {True, False}:
        raise ValueError(
            f"fit needs first, with one value for each of the {len(observed)} rows: "
            "True on the first unlabeled sample and False on the second."
        )
    sample = np.zeros(len(observed), dtype=int)
    sample[blank] = np.where(marks[blank].astype(bool), 1, 2)
    sizes = np.bincount(sample, minlength=3)[1:]
    if sizes.min() < MIN_UNLABELED:
        raise ValueError(
            f"The unlabeled samples have {sizes[0]} and {sizes[1]} rows; "
            f"each needs at least {MIN_UNLABELED}."
        )
    return sample, float(np.average(shares, weights=sizes))
