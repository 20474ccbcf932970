"""The algorithm of Zhang, Zhao, Jiang and Zhou (KDD 2019)."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from liois import risks
from liois._internal.arguments import check_choice
from liois.base import choose_fallback
from liois.features.sampling import deal_folds, in_blocks
from liois.losses import LOSSES, get_loss
from liois.paper import pu_step
from liois.paper.mixture import MixedRiskClassifier
from liois.paper.weights import OfRows, Weights, estimate_weights, ones
from liois.priors import estimate_prior
from liois.risks import Risk

# The setting of each switch that follows the paper to the letter, then the other one.
SWITCHES: dict[str, tuple[Any, Any]] = {
    "pu_form": ("paper", "unbiased"),
    "pu_prior": ("count", "prior"),
    "swap_halves": (False, True),
    "ratio_positives": ("all", "half"),
    "normalise_ratios": (False, True),
    "clip_weights": (False, True),
    "align_priors": (False, True),
    "correct_pu": (False, True),
}
TO_THE_LETTER = {name: choices[0] for name, choices in SWITCHES.items()}
# The paper's method. What it leaves open is chosen by the study `printed_settings`.
AS_PRINTED = {
    **TO_THE_LETTER,
    "loss": replace(LOSSES["ramp"], penalty_scale=0.005),
    "width": 1.4,
    "gamma": (0.0, 0.1, 0.2),
}


@dataclass(frozen=True, eq=False)
class _Terms:
    """The two terms of equation (9) for one split of the positives, and their ingredients."""

    ois: Risk
    pu: Risk
    weights: Weights
    pseudo_labels: np.ndarray
    for_ois: np.ndarray


@dataclass(eq=False, repr=False)
class LIoISClassifier(MixedRiskClassifier):
    """Learning from incomplete and inaccurate supervision: the paper's method, and our repair.

    The positives are split in two. One half and the unlabeled rows give a PU model, whose
    pseudo-labels yield the weights of the oIS risk on the other half and the negatives. The
    classifier then minimises the paper's equation (9),
    ``(1 - gamma) * oIS risk + gamma * PU risk + penalty / 2 * |g|**2``.

    It needs at least 3 positives. Without negatives it is PU learning (``gamma_ = 1``). With
    fewer than 5 unlabeled rows it is supervised learning on the noisy labels (``gamma_ = 0``,
    all weights 1). Both fallbacks give a ``FallbackWarning``, and rows over the caps a
    ``CapWarning``. A missing value becomes its column's median, with a flag beside it.

    Six defaults depart from the letter of the paper, each through one of the switches from
    ``pu_form`` to ``clip_weights``; ``liois.paper.TO_THE_LETTER`` holds their other settings.
    ``LIoISClassifier(**liois.paper.AS_PRINTED)`` is the paper's own method: it undoes all six,
    and has the ramp loss, with the width, ridge and values of ``gamma`` that suit it.

    Parameters
    ----------
    prior : float, optional
        The share of positives among the unlabeled rows. By default it is estimated by
        :func:`liois.priors.estimate_prior`.
    gamma : float, list of float or "cv", default="cv"
        The weight of the PU term, from 0 to 1, or the values for cross-validation to choose
        among. ``"cv"`` stands for 0, 0.1, 0.2, 0.4, 0.7 and 1.
    loss : {"logistic", "ramp", "squared", "double_hinge"} or Loss, default="logistic"
        The loss. One of your own must be convex and ``linear_odd``, and have ``derivatives``.
        With ``pu_form="paper"`` any convex loss will do, ``"hinge"`` among them.
    solver : {"cvxpy", "fast"}, default="cvxpy"
        The solver of the final fit. The steps before it always use the fast one.
    kernel : {"gaussian", "linear"}, default="gaussian"
        The model, on columns scaled to [0, 1].
    width : float, default=0.7
        The Gaussian kernel's width, in units of the median distance between rows.
    penalty : float or "auto", default="auto"
        The ridge. ``"auto"`` falls with the square root of the number of positives.
    divergence : {"logistic", "least_squares", "kl"}, default="logistic"
        The Bregman divergence that the density ratios are matched in.
    pu_form : {"unbiased", "paper"}, default="unbiased"
        The PU risk of the first model and of equation (9). The paper's, equation (5), is the
        same for the ramp, and biased for every convex loss.
    pu_prior : {"prior", "count"}, default="prior"
        The share of positives in the PU term of equation (9): ``prior_``, or the paper's count
        estimate, ``labeled_prior_``. The first PU model takes ``prior_`` either way.
    swap_halves : bool, default=True
        Average equation (9) over both ways of assigning the two halves of the positives.
    ratio_positives : {"half", "all"}, default="half"
        The observed positives in equation (8): the oIS term's half, or all as in the paper.
    normalise_ratios : bool, default=True
        Scale each fitted density ratio to mean 1 on its denominator's rows.
    clip_weights : bool, default=True
        Hold the weights to the true ones' range: ``sigma_plus >= 1`` and ``sigma_minus <= 1``.
    align_priors : bool, default=False
        Rescale the oIS term from the labeled sample's class balance to ``prior``.
    correct_pu : bool, default=False
        Weight the PU term's positives by the density ratio, since hard ones are missing.
    cv : int, default=10
        The folds that choose ``gamma``; fewer if there are fewer positives.
    max_unlabeled : int, default=1000
        The most unlabeled rows used, drawn at random.
    max_labeled : int, default=1000
        The most labeled rows used. The commoner class is thinned first.
    max_landmarks : int, default=150
        The most landmarks of the kernel's Nyström features.
    pos_label : object, optional
        The trusted class; see :func:`liois.labels.read_labels`.
    unlabeled : object, optional
        A marker for unlabeled rows besides NaN and None.
    random_state : int, RandomState or None, default=None
        Seeds the split, the folds and the subsamples.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels, sorted.
    pos_label_ : object
        The trusted one.
    prior_ : float
        The share of positives among the unlabeled rows, given or estimated.
    labeled_prior_ : float
        The paper's count estimate of the true share of positives among the labeled rows.
    gamma_ : float
        The trade-off used.
    gamma_scores_ : dict
        Each candidate's held-out error on the observed labels, with the two classes weighted
        by ``prior_``. Empty without cross-validation.
    penalty_ : float
        The ridge used.
    hidden_positive_proba_ : ndarray of shape (n_rows,)
        ``1 - sigma_minus`` for each training row labeled negative: the paper's chance that it
        is positive. It is smooth, and better for ordering rows than as a probability. NaN on
        the other rows, and on all after a fallback, which estimates no weights.
    row_sigma_plus_, row_sigma_minus_ : ndarray of shape (n_rows,)
        The weights as :func:`liois.risks.ois` takes them, with one value for each training row:
        NaN unless it is labeled positive, or negative. Rows over the caps have one too.
    rows_ : ndarray
        The row numbers that the caps let through, in order.
    sigma_plus_, sigma_minus_ : ndarray
        The weight of each positive, and of each negative, among ``rows_``.
    pseudo_labels_ : ndarray
        The first PU model's +1 or -1 for each of ``rows_``.
    ois_risk_, pu_risk_, risk_ : Risk
        The two terms of equation (9), and their mixture, over ``rows_``.
    solution_ : Solution
        The minimiser, a linear model on the output of ``feature_map``.
    fallback_ : {"pu", "supervised", None}
        The simpler problem that was solved, if any.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = np.r_[rng.normal(2, 1, (100, 2)), rng.normal(-2, 1, (100, 2))]
    >>> y = np.full(200, np.nan)
    >>> y[:20], y[20:25], y[100:125] = 1, 0, 0
    >>> model = LIoISClassifier(prior=0.5, gamma=0.2, random_state=0).fit(X, y)
    >>> model.predict([[2, 2], [-2, -2]]).tolist()
    [1.0, 0.0]
    """

    prior: float | None = None
    _: KW_ONLY
    pu_form: str = "unbiased"
    pu_prior: str = "prior"
    swap_halves: bool = True
    ratio_positives: str = "half"
    normalise_ratios: bool = True
    clip_weights: bool = True
    align_priors: bool = False
    correct_pu: bool = False

    def _fit(self, X: np.ndarray, observed: np.ndarray) -> None:
        for name, choices in SWITCHES.items():
            check_choice(getattr(self, name), name, choices)
        self._check_parameters(negative_weights=self.pu_form == "unbiased")
        self.fallback_ = choose_fallback(observed)
        scaled, features, seed = self._fit_features(X, observed)
        self.prior_ = self._find_prior(X, observed, seed)
        kept = observed[self.rows_]

        def splits(used: np.ndarray) -> list[_Terms]:
            return self._split_terms(scaled, features, kept, used, seed)

        if self.fallback_:
            self.gamma_, self.gamma_scores_ = float(self.fallback_ == "pu"), {}
            terms = [self._fallback_terms(kept)]
        else:
            error = risks.supervised(kept > 0, kept < 0, self.prior_)
            self._choose_gamma(lambda used: _mean_risks(splits(used)), error, features, kept, seed)
            terms = splits(np.ones(len(kept), bool))
        self.ois_risk_, self.pu_risk_ = _mean_risks(terms)
        self._solve(self.ois_risk_, self.pu_risk_, features)
        self._report_weights(X, observed, terms)

    def _find_prior(self, X: np.ndarray, observed: np.ndarray, seed: int) -> float:
        if self.prior is not None:
            return float(self.prior)
        if self.fallback_ == "supervised":
            return float(np.mean(observed[observed != 0] > 0))
        filled = self.imputer_.transform(X)
        positives, unlabeled, negatives = (filled[observed == kind] for kind in (1, 0, -1))
        return estimate_prior(positives, unlabeled, negatives=negatives, random_state=seed)

    def _pu_risk(self, *arguments: Any) -> Risk:
        # For a symmetric loss the forms are equal, and the unbiased one starts the ramp better.
        as_printed = self.pu_form == "paper" and not get_loss(self.loss).symmetric
        return (risks.pu_symmetric if as_printed else risks.pu_unbiased)(*arguments)

    def _split_terms(
        self, X: np.ndarray, features: np.ndarray, observed: np.ndarray, used: np.ndarray, seed: int
    ) -> list[_Terms]:
        """Split the positives of the ``used`` rows, and build both terms of equation (9)."""
        observed, unlabeled = observed * used, (observed == 0) & used
        positives, negatives = observed > 0, observed < 0
        observed_prior = positives.sum() / np.sum(observed != 0)
        half = positives & (deal_folds(observed, 2, np.random.RandomState(seed)) == 0)

        def one_way(for_ois: np.ndarray) -> _Terms:
            for_pu = positives & ~for_ois
            first_risk = self._pu_risk(for_pu, unlabeled, self.prior_)
            ridge = pu_step.PU_PENALTY_FACTOR * self.penalty_
            pu_model = pu_step.minimise_unbiased(first_risk, features, self.loss, ridge)
            pseudo_labels = used * np.where(positives | (pu_model.scores(features) > 0), 1, -1)
            matched = positives if self.ratio_positives == "all" else for_ois
            how = self.divergence, seed, self.normalise_ratios, self.clip_weights
            weights = estimate_weights(X, observed, pseudo_labels, matched, *how)

            sigmas = weights.sigma_plus(X), weights.sigma_minus(X)
            ois = risks.ois(for_ois, negatives, observed_prior, *sigmas)
            if self.align_priors:
                ois = Risk(
                    ois.positive * self.prior_ / weights.labeled_prior,
                    ois.negative * (1 - self.prior_) / (1 - weights.labeled_prior),
                )
            prior = weights.labeled_prior if self.pu_prior == "count" else self.prior_
            ratio = weights.ratio_plus(X) if self.correct_pu else ones(X)
            pu = self._pu_risk(for_pu, unlabeled, prior, ratio / ratio[for_pu].mean())
            return _Terms(ois, pu, weights, pseudo_labels, for_ois)

        return [one_way(half), one_way(positives & ~half)] if self.swap_halves else [one_way(half)]

    def _fallback_terms(self, observed: np.ndarray) -> _Terms:
        positives = observed > 0
        observed_prior = float(positives.sum() / np.sum(observed != 0))
        if self.fallback_ == "pu":
            risk = self._pu_risk(positives, observed == 0, self.prior_)
        else:
            risk = risks.supervised(positives, observed < 0, self.prior_)
        return _Terms(risk, risk, Weights(observed_prior, ones, ones, ones), observed, positives)

    def _report_weights(self, X: np.ndarray, observed: np.ndarray, terms: list[_Terms]) -> None:
        """Give every labeled row its weight: the mean over the splits, or its own split's."""

        def on(rows: np.ndarray, sigmas: list[OfRows]) -> np.ndarray:
            def mean(block: np.ndarray) -> np.ndarray:
                scaled = self._scale(block)
                return np.mean([sigma(scaled) for sigma in sigmas], axis=0)

            return in_blocks(mean, X[rows]) if len(rows) else np.empty(0)

        plus, minus = np.full((2, len(X)), np.nan)
        positives, negatives = np.flatnonzero(observed > 0), np.flatnonzero(observed < 0)
        plus[positives] = on(positives, [split.weights.sigma_plus for split in terms])
        minus[negatives] = on(negatives, [split.weights.sigma_minus for split in terms])
        for split in terms:
            own = self.rows_[split.for_ois]
            plus[own] = on(own, [split.weights.sigma_plus])

        self.row_sigma_plus_, self.row_sigma_minus_ = plus, minus
        self.sigma_plus_ = plus[np.intersect1d(self.rows_, positives)]
        self.sigma_minus_ = minus[np.intersect1d(self.rows_, negatives)]
        self.hidden_positive_proba_ = np.where(bool(self.fallback_), np.nan, 1 - minus).clip(0, 1)
        self.labeled_prior_ = float(np.mean([split.weights.labeled_prior for split in terms]))
        self.pseudo_labels_ = terms[0].pseudo_labels


def _mean_risks(terms: list[_Terms]) -> tuple[Risk, Risk]:
    """Average the oIS terms, and the PU terms, of one split or of two."""
    first, last = terms[0], terms[-1]
    return 0.5 * (first.ois + last.ois), 0.5 * (first.pu + last.pu)
