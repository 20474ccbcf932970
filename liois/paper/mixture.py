"""What the paper's and the journal's classifiers share: a kernel model of two mixed risks."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler
from sklearn.utils import Tags, check_random_state
from sklearn.utils.metaestimators import available_if

from liois import risks
from liois._internal.arguments import check_choice, check_count, check_number
from liois.base import CapWarning, PartialLabelClassifier
from liois.density_ratio import GENERATORS
from liois.features import GaussianFeatures
from liois.features.sampling import deal_folds, in_blocks, subsample_by_kind
from liois.losses import LOSSES, Loss, get_loss
from liois.paper import pu_step
from liois.risks import Risk
from liois.solvers.dispatch import SOLVERS

GAMMAS = (0.0, 0.1, 0.2, 0.4, 0.7, 1.0)


@dataclass(kw_only=True, eq=False, repr=False)
class MixedRiskClassifier(PartialLabelClassifier):
    """Minimise ``(1 - gamma) * labeled term + gamma * unlabeled term + penalty / 2 * |g|**2``.

    A subclass sets ``prior_`` and builds the two terms. ``LIoISClassifier`` explains the settings.
    """

    gamma: float | str | Sequence[float] = "cv"
    loss: str | Loss = "logistic"
    solver: str = "cvxpy"
    kernel: str = "gaussian"
    width: float = pu_step.WIDTH
    penalty: float | str = "auto"
    divergence: str = "logistic"
    cv: int = 10
    max_unlabeled: int = pu_step.MAX_UNLABELED
    max_labeled: int = 1000
    max_landmarks: int = pu_step.MAX_LANDMARKS
    pos_label: Any = None
    unlabeled: Any = None
    random_state: Any = None

    min_positives = 3
    if TYPE_CHECKING:  # fitted, and so no field
        prior_: float = field(init=False)

    def feature_map(self, X: ArrayLike) -> np.ndarray:
        """Scale raw rows, and return the kernel features on which ``solution_`` is linear."""
        return self._features(self._validate(X, reset=False))

    @available_if(lambda self: self.loss in ("logistic", LOSSES["logistic"]))
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return a probability for each row and each of ``classes_``; logistic loss only."""
        return self._logistic_proba(X)

    def _fit_features(
        self, X: np.ndarray, observed: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, int]:
        """Choose ``rows_`` and ``penalty_``; return those rows scaled, their features, a seed."""
        rng = check_random_state(self.random_state)
        seed = rng.randint(2**31 - 1)
        self.rows_ = subsample_by_kind(observed, self.max_labeled, self.max_unlabeled, rng)
        self._warn_of_caps(observed)
        self.penalty_ = (
            pu_step.default_penalty(self.loss, int(np.sum(observed[self.rows_] > 0)))
            if isinstance(self.penalty, str)
            else float(self.penalty)
        )
        imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
        self.imputer_ = imputer.set_output(transform="default").fit(X[self.rows_])
        scaler = MinMaxScaler().set_output(transform="default")
        self.scaler_ = scaler.fit(self.imputer_.transform(X))
        scaled = self._scale(X[self.rows_])
        self.kernel_ = (
            GaussianFeatures(self.width, self.max_landmarks, seed)
            if self.kernel == "gaussian"
            else FunctionTransformer()
        ).fit(scaled)
        return scaled, self.kernel_.transform(scaled), seed

    def _warn_of_caps(self, observed: np.ndarray) -> None:
        for kind, rows in {"labeled": observed != 0, "unlabeled": observed == 0}.items():
            if (used := rows[self.rows_].sum()) < rows.sum():
                warnings.warn(
                    f"{type(self).__name__} learns from {used:,} of the {rows.sum():,} {kind} "
                    f"rows, drawn at random and listed in rows_. Raise max_{kind} to use more.",
                    CapWarning,
                    stacklevel=6,
                )

    def _choose_gamma(
        self,
        terms: Callable[[np.ndarray], tuple[Risk, Risk]],
        error: Risk,
        features: np.ndarray,
        observed: np.ndarray,
        seed: int,
        kinds: np.ndarray | None = None,
    ) -> None:
        """Redo every step in each fold, and score each gamma on the pooled held-out rows.

        ``terms(used)`` builds both terms from a mask of rows, and ``error`` judges the held-out
        scores with the zero-one loss. Folds are stratified by ``kinds``.
        """
        self.gamma_scores_: dict[float, float] = {}
        gammas = self._candidate_gammas()
        if len(gammas) == 1:
            self.gamma_ = gammas[0]
            return
        n_folds = min(self.cv, int(np.sum(observed > 0)))
        kinds = observed if kinds is None else kinds
        folds = deal_folds(kinds, n_folds, np.random.RandomState(seed))
        for kind, needed in ((1, 2), (-1, 1)):
            rows = np.flatnonzero(observed == kind)
            if len(rows) - np.bincount(folds[rows]).max() < needed:
                folds[rows[:needed]] = -1  # too few to spare: these train in every fold
        held_out = {gamma: np.zeros(len(features)) for gamma in gammas}
        starts = dict.fromkeys(gammas)
        for fold in range(n_folds):
            labeled_term, unlabeled_term = terms(folds != fold)
            for gamma in gammas:
                risk = risks.liois(labeled_term, unlabeled_term, gamma)
                starts[gamma] = solution = pu_step.minimise_unbiased(
                    risk, features, self.loss, self.penalty_, start=starts[gamma]
                )
                held_out[gamma][folds == fold] = solution.scores(features[folds == fold])
        # Rounded, so that a tie goes to the smaller gamma on every machine.
        self.gamma_scores_ = {at: round(error(g, "zero_one"), 12) for at, g in held_out.items()}
        self.gamma_ = min(gammas, key=self.gamma_scores_.__getitem__)

    def _candidate_gammas(self) -> list[float]:
        """Return the values that ``gamma`` allows, smallest first."""
        if isinstance(self.gamma, str) and self.gamma == "cv":
            return list(GAMMAS)
        given = np.array(self.gamma, dtype=object, ndmin=1).tolist()
        if not given or not all(isinstance(at, Real) and 0 <= float(at) <= 1 for at in given):
            raise ValueError(
                f"gamma must be 'cv', a number from 0 to 1 or a list of them, not {self.gamma!r}."
            )
        return sorted({float(at) for at in given})

    def _solve(self, labeled_term: Risk, unlabeled_term: Risk, features: np.ndarray) -> None:
        self.risk_ = risks.liois(labeled_term, unlabeled_term, self.gamma_)
        self.solution_ = pu_step.minimise_unbiased(
            self.risk_, features, self.loss, self.penalty_, self.solver
        )

    def _scale(self, X: np.ndarray) -> np.ndarray:
        return self.scaler_.transform(self.imputer_.transform(X))

    def _features(self, X: np.ndarray) -> np.ndarray:
        return self.kernel_.transform(self._scale(X))

    def _positive_score(self, X: np.ndarray) -> np.ndarray:
        return in_blocks(lambda rows: self.solution_.scores(self._features(rows)), X)

    def _one_class_cause(self) -> str:
        if self.kernel == "gaussian" and not 0.1 <= self.width <= 3:
            return f"width={self.width} is in median distances, where values near 1 are usual"
        if self.penalty != "auto":
            return f"penalty={self.penalty} may be too strong; try 'auto'"
        return f"{super()._one_class_cause()} (the prior is {self.prior_:.2g})"

    def _check_parameters(self, negative_weights: bool) -> None:
        loss = get_loss(self.loss)
        if not loss.is_builtin("ramp"):
            if not loss.convex or (negative_weights and not loss.linear_odd):
                raise ValueError(
                    f"The {loss.name} loss is not {'linear_odd' if loss.convex else 'convex'}, so "
                    f"this risk is no convex program. Use {', '.join(pu_step.PENALTY_SCALES)}, "
                    "or a Loss that is convex and linear_odd."
                )
            if not (loss.smoothings or loss.is_builtin("hinge")):
                loss.require("derivatives", f"every step of {type(self).__name__} but the last")
            if self.solver == "cvxpy":
                loss.require("cvxpy_form", "solver='cvxpy'")
        check_choice(self.solver, "solver", SOLVERS)
        check_choice(self.kernel, "kernel", ("gaussian", "linear"))
        check_choice(self.divergence, "divergence", tuple(GENERATORS))
        for name, least in dict(cv=2, max_unlabeled=5, max_labeled=10, max_landmarks=1).items():
            check_count(getattr(self, name), name, least)
        check_number(self.width, "width", 0)
        if self.penalty != "auto":
            check_number(self.penalty, "penalty, if not 'auto',", 0)
        self._candidate_gammas()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
