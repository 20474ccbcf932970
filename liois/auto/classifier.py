"""Our estimator: stack several learners out of fold, and read them through one label model."""

from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import is_classifier
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from liois._internal.arguments import check_choice, check_count
from liois.auto.committee import KERNELS, Committee
from liois.auto.inference import Evidence, infer
from liois.auto.label_model import Scored
from liois.auto.scenario_mixture import UNFAMILIAR, ScenarioMixture
from liois.auto.scorer import Scorer
from liois.auto.selection import SELECTIONS, noes_mislead
from liois.auto.stack import CONTRASTS, PRIOR_WEIGHTS, Stack, fit_members
from liois.auto.training import Training, choose_training
from liois.base import PartialLabelClassifier, choose_fallback
from liois.labels import Labels, read_checks, take_rows
from liois.priors import estimate_prior

# It takes this many checks of a kind of row to bound a count where the labels cannot.
ENOUGH_CHECKS = 30


class AutoLIoISClassifier(PartialLabelClassifier):
    """Learn from a raw table whose labels say yes, no or nothing, with no tuning.

    Gaussian processes, linear models, a forest and boosted trees each score the labeled rows out
    of fold. One label model, in which a "no" may be a missed positive, turns their combined score
    into probabilities. Labels can rank rows but cannot count the positives, so the probabilities
    are working values, and a count comes as a range. See :ref:`ch-auto`.

    It needs at least 3 positives. Without negatives it is PU learning, and with fewer than 5
    unlabeled rows it is noisy supervised learning. Both fallbacks give a ``FallbackWarning``.

    Parameters
    ----------
    prior : float, optional
        The share of positives among the rows with neither a label nor a check, if it is known.
    selection : {"auto", "random", "features", "class"}, default="auto"
        How the labeled rows were chosen: as a fair sample, for something that shows in the
        columns, or separately from each class. ``"auto"`` allows all that the table does.
    missed : float, optional
        The share of the positives that the review called "no"; 0 if the noes are reliable. By
        default it may be anything from none to half.
    estimator : scikit-learn classifier, optional
        One more member. It gets standardised numbers with no gaps, unless it is a ``Pipeline``
        that begins with a ``ColumnTransformer``, which gets the table as given.
    trust_yes : bool, default=True
        If False, a "yes" may be wrong too.
    max_labeled : int, default=2000
        The most labeled rows that the Gaussian processes fit. The other members use them all.
    max_unlabeled : int, default=20000
        The most unlabeled rows that shape the model. Every row is scored.
    pos_label : object, optional
        The trusted class; see :func:`liois.labels.read_labels`.
    unlabeled : object, optional
        A marker for unlabeled rows besides NaN and None.
    random_state : int, RandomState or None, default=None
        Seeds the members, the folds and the samples.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels, sorted.
    pos_label_ : object
        The trusted one.
    prior_interval_ : tuple of two floats
        :meth:`count_interval` of the rows with neither a label nor a check, as shares. Both ends
        are ``prior`` if that was given.
    prior_ : float
        The working share of positives among those rows: the mean of their probabilities.
    selection_weights_ : dict
        The weight of each way of choosing the labeled rows; 0 if it is ruled out.
    selection_ : {"random", "features", "class"}
        The one with the most weight.
    noes_apart_ : bool
        Whether only the noes seem picked by their columns. They then say nothing of the share.
    noise_rate_ : float
        The working share of the labeled rows' true positives that are labeled negative. Unless
        noes were checked, it is more assumed than measured.
    false_yes_rate_ : float
        Likewise, the share of the unchecked yeses that are negative; 0 if they are trusted.
    cases_ : ndarray of shape (n_rows,)
        A number that the rows of one case share: exact copies, and the members of a group.
    positive_proba_ : ndarray of shape (n_rows,)
        The probability that each training row is positive, given its label and its check.
    held_out_proba_ : ndarray of shape (n_rows,)
        What ``predict_proba`` would say of each training row had it not seen that row's label.
    hidden_positive_proba_ : ndarray of shape (n_rows,)
        For each unchecked "no", the probability that it is positive. NaN on the other rows.
    false_positive_proba_ : ndarray of shape (n_rows,)
        For each unchecked "yes", the probability that it is negative. NaN on the other rows.
    unfamiliar_ : ndarray of shape (n_rows,)
        True for the blank rows of a kind that was almost never labeled.
    member_weights_ : dict
        Each member's weight in the stack.
    kernel_weights_ : dict
        Each kernel's weight among the Gaussian processes.
    fallback_ : {"pu", "supervised", None}
        The simpler problem that was solved, if any.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = np.r_[rng.normal(2, 1, (100, 2)), rng.normal(-2, 1, (100, 2))]
    >>> y = np.full(200, np.nan)
    >>> y[:20], y[20:25], y[100:125] = 1, 0, 0
    >>> model = AutoLIoISClassifier(random_state=0).fit(X, y)
    >>> np.flatnonzero(model.hidden_positive_proba_ > 0.5).tolist()
    [20, 21, 22, 23, 24]
    """

    min_positives = 3
    _members, _kernels = tuple(PRIOR_WEIGHTS), KERNELS  # the ablation study takes some away

    def __init__(
        self,
        prior: float | None = None,
        *,
        selection: str = "auto",
        missed: float | None = None,
        estimator: Any = None,
        trust_yes: bool = True,
        max_labeled: int = 2000,
        max_unlabeled: int = 20_000,
        pos_label: Any = None,
        unlabeled: Any = None,
        random_state: Any = None,
    ) -> None:
        self.prior = prior
        self.selection = selection
        self.missed = missed
        self.estimator = estimator
        self.trust_yes = trust_yes
        self.max_labeled = max_labeled
        self.max_unlabeled = max_unlabeled
        self.pos_label = pos_label
        self.unlabeled = unlabeled
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        verified: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit on labeled, checked and unlabeled rows together.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix of shape (n_rows, n_features)
            A DataFrame may hold numbers, categories, booleans, dates, free text and empty cells.
        y : array-like of shape (n_rows,)
            The two classes, and NaN, None or ``unlabeled`` on rows without a label.
        verified : array-like of shape (n_rows,), optional
            The outcome of a second, reliable check, spelled like ``y`` and blank elsewhere. The
            rows to check may be picked by their scores or their labels.
        groups : array-like of shape (n_rows,), optional
            The case of each row, such as its customer. A case's rows share a fold, and count once.

        Returns
        -------
        self
            The fitted estimator.
        """
        check_choice(self.selection, "selection", ("auto", *SELECTIONS))
        check_choice(self.trust_yes, "trust_yes", (True, False))
        if self.missed is not None and not (isinstance(self.missed, Real) and 0 <= self.missed < 1):
            raise ValueError(f"missed must be at least 0 and below 1, not {self.missed!r}.")
        check_count(self.max_labeled, "max_labeled", 10)
        check_count(self.max_unlabeled, "max_unlabeled", 5)
        if self.estimator is not None and not (
            hasattr(self.estimator, "get_params") and is_classifier(self.estimator)
        ):
            raise ValueError(
                f"estimator must be a scikit-learn classifier, not {self.estimator!r}."
            )
        rows, labels = self._read(X, y)
        check = read_checks(verified, labels, self.unlabeled)
        best_known = replace(labels, observed=np.where(check, check, labels.observed))
        return self._learn_from(rows, best_known, label=labels.observed, check=check, groups=groups)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the working probabilities for rows like the unlabeled ones.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix of shape (n_rows, n_features)
            Encoded with the columns seen in ``fit``.

        Returns
        -------
        ndarray of shape (n_rows, 2)
            One column for each of ``classes_``.
        """
        return self._logistic_proba(X)

    def count_interval(self, rows: ArrayLike) -> tuple[int, int]:
        """Bound the number of positives among some training rows.

        The range holds at least 90% of the time under every miss rate and selection that is
        allowed. It is assumed, and not measured: for that, see :ref:`ch-count`.

        Parameters
        ----------
        rows : array-like
            Numbers of training rows, each at most once, or a boolean mask of them.

        Returns
        -------
        low, high : int
            The ends. Where the data cannot tell, they are none and all of the unchecked rows.
        """
        check_is_fitted(self, "cases_")
        rows = _positions(rows, len(self.cases_))
        if len(np.unique(rows)) < len(rows):
            raise ValueError("rows names a row twice. If it is a mask, pass it as booleans.")
        chosen = self._scored[rows]
        settled = (chosen.check != 0) | ((chosen.label > 0) & self.trust_yes)
        found = int(self.positive_proba_[rows][settled].sum())
        unknown = ~settled & self._untold[rows]
        bounded = ~settled & ~unknown
        # Checks say little of rows that score lower, so they narrow only a range that lies above.
        checks_below = np.sum(self._low_checks < chosen.score.min(initial=np.inf))
        mixtures = {self._mixture}
        if checks_below < ENOUGH_CHECKS:
            mixtures.add(self._by_labels)
        cases = self.cases_[rows][bounded]
        ends = [end for each in mixtures for end in each.count_range(chosen[bounded], cases)]
        low = found + max(min(ends) - self._lone_finds, 0)
        high = found + max(ends) + int(unknown.sum())
        return low, high

    def sample_positive_proba(self, rows: ArrayLike) -> np.ndarray:
        """Return ``positive_proba_`` in each of the scenarios that the labels leave open.

        Parameters
        ----------
        rows : array-like
            Numbers of training rows, or a boolean mask of them.

        Returns
        -------
        ndarray of shape (n_scenarios, n_chosen)
            Each line is a draw from the posterior, the same one in every call.
        """
        check_is_fitted(self, "classes_")
        chosen = self._scored[_positions(rows, len(self.cases_))]
        return self._mixture.scenarios.positive_proba(chosen)

    def _fit(
        self, X: Any, observed: Any, *, label: Any = None, check: Any = None, groups: Any = None
    ) -> None:
        self.fallback_ = choose_fallback(label)
        rng = check_random_state(self.random_state)
        training = choose_training(X, label, check, groups, self.max_unlabeled, rng)
        # Checks that all say yes may be the finds alone. They then tell nothing of any rate, and
        # the checks that went untyped lower a count by at most as much as they found.
        self._lone_finds = 0 if (check < 0).any() else int(np.sum((check > 0) & (label <= 0)))
        taught, selection, gain = self._fit_scorer(training, rng)
        self.noes_apart_ = selection == "unknown" and not self.fallback_
        held_out, self._scored = self._scorer.score_table(X, label, check, training.place)
        self._untold = np.zeros(len(label), dtype=bool)
        evidence = self._gather_evidence(training, taught, selection, gain, rng)
        self._mixture = self._by_labels = ScenarioMixture(*infer(evidence, selection, rng))
        checked = evidence.known.score[evidence.known.check != 0]
        self._low_checks = checked[checked < np.median(evidence.blanks.score)]
        if checked.size and selection != "unknown":
            self._by_labels = ScenarioMixture(*infer(evidence.without_checks(), selection, rng))
        weights = {"class": 1.0} if selection == "unknown" else self._mixture.selections
        self.selection_ = max(weights, key=weights.__getitem__)
        self.selection_weights_ = {name: float(weights.get(name, 0)) for name in SELECTIONS}
        self.member_weights_ = self._scorer.stack.weights
        self.kernel_weights_ = self._scorer.stack.kernel_weights()
        self.cases_ = training.cases
        self._judge_rows(held_out, evidence.prior)

    def _fit_scorer(self, training: Training, rng: Any) -> tuple[np.ndarray, str, float]:
        """Fit the members. Return the labels that teach, their selection, and its ``Focus.gain``.

        The selection is "unknown" where blanks stand in for noes that are missing or misleading.
        """
        taught = training.borrow_noes(rng) if self.fallback_ == "pu" else training.label
        known = np.where(training.check, training.check, taught)
        committee = partial(Committee, training.nodes, self.max_labeled, self._kernels, rng)
        members = fit_members(training, known, self.estimator, committee, self._members, rng)
        stack = Stack(members, known, training.case)
        self._scorer = Scorer(training, stack)
        if self.fallback_:
            return taught, "unknown" if self.fallback_ == "pu" else "random", 0.0
        focus = self._scorer.first_focus(training)
        if focus is None:
            return taught, self.selection, 0.0
        # Where most blanks are declared positive, they are bound to look like the yeses.
        may_doubt = self.selection == "auto" and (self.prior or 0) <= 0.5
        if may_doubt and noes_mislead(focus, self._scorer.held_out, members["forest"].held_out):
            without_noes = [name for name in CONTRASTS if name in members]
            stack.keep(dict.fromkeys(without_noes or members, 1))
            self._scorer = Scorer(training, stack)
            return training.borrow_noes(rng), "unknown", focus.gain
        return taught, self.selection, focus.gain

    def _gather_evidence(
        self, training: Training, taught: np.ndarray, selection: str, gain: float, rng: Any
    ) -> Evidence:
        """Collect what the label model learns from, and mark the rows that it cannot count."""
        prior, missed = self.prior, self.missed
        rows = replace(self._scorer.held_out, label=taught)
        if self._lone_finds:
            rows = replace(rows, check=np.zeros_like(rows.check))
        like_blanks = training.fair if training.fair.any() else training.label != 0
        if selection == "unknown":
            # Yeses and blanks alone leave the share open, so the probabilities start from a guess.
            unit, yes = training.rows.unit, taught > 0
            guess = prior or estimate_prior(unit[yes], unit[like_blanks], random_state=rng)
            hidden = guess * np.sum(taught < 0)
            missed = float(hidden / (hidden + max(yes.sum(), 1)))
            checked_blanks = (rows.check != 0) & (training.label == 0)
            enough_checks = rows.count @ checked_blanks >= ENOUGH_CHECKS
            # Only checks can then bound a count, and only among the kinds of row that they reach.
            unreached = (self._scored.beyond >= UNFAMILIAR) | (not enough_checks)
            self._untold = (self._scored.label < 0) | (unreached & (prior is None))
            prior = prior if enough_checks else guess
        known = rows[(rows.label != 0) | (rows.check != 0)]
        blanks = replace(rows, label=np.zeros_like(taught))[like_blanks]
        return Evidence(known, blanks, gain, prior, missed, self.trust_yes)

    def _judge_rows(self, held_out: Scored, share: float | None) -> None:
        """Give every training row its chance of being positive, and sum the shares and rates."""
        rows, mixture = self._scored, self._mixture
        yes, no, unchecked = rows.label > 0, rows.label < 0, rows.check == 0
        blanks = (rows.label == 0) & unchecked
        like_blanks = blanks if blanks.any() else np.ones_like(blanks)
        if share is not None:
            for each in {mixture, self._by_labels}:
                each.hold_to(rows[like_blanks].as_blanks(), share)
        self.held_out_proba_ = expit(mixture.log_odds(held_out.as_blanks()))
        proba = np.where(unchecked, expit(mixture.log_odds(rows)), rows.check > 0)
        self.positive_proba_ = proba
        self.hidden_positive_proba_ = np.where(no & unchecked, proba, np.nan)
        self.false_positive_proba_ = np.where(yes & unchecked, 1 - proba, np.nan)
        self.noise_rate_ = float(proba[no].sum() / max(proba[yes | no].sum(), 1e-12))
        doubts = 1 - proba[yes & unchecked]
        self.false_yes_rate_ = float(doubts.sum() / max(len(doubts), 1))
        self.unfamiliar_ = (rows.beyond >= UNFAMILIAR) & blanks
        self.prior_ = float(self.prior or self.held_out_proba_[like_blanks].mean())
        low = high = self.prior_
        if not self.prior:
            low, high = np.divide(self.count_interval(like_blanks), like_blanks.sum())
        self.prior_interval_ = float(min(low, self.prior_)), float(max(high, self.prior_))

    def _positive_score(self, X: Any) -> np.ndarray:
        scored = self._scorer.score_new(X)
        self._scorer.encoder.warn_of_new_levels(X)
        return self._mixture.log_odds(scored)

    def _warn_of_one_class(self, rows: Any, labels: Labels) -> None:
        order = np.argsort(self.held_out_proba_)
        if not self.held_out_proba_[order[0]] < 0.5 < self.held_out_proba_[order[-1]]:
            # If any row gets the other answer, it is among the most extreme.
            ends = np.r_[order[:50], order[-50:]]
            as_blanks = replace(labels, observed=np.zeros_like(ends))
            super()._warn_of_one_class(take_rows(rows, ends), as_blanks)

    def _validate(self, X: Any, reset: bool) -> Any:
        as_table = isinstance(X, pd.DataFrame) if reset else bool(self._scorer.encoder.types)
        if not as_table:
            options = {"accept_sparse": "csr", "ensure_all_finite": "allow-nan"}
            return validate_data(self, X, reset=reset, dtype=np.float64, **options)
        if not isinstance(X, pd.DataFrame):
            X = pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False))
        if X.empty:
            raise ValueError(f"X has the shape {X.shape}, and needs a row and a column.")
        return validate_data(self, X, reset=reset, skip_check_array=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


def _positions(rows: ArrayLike, n_rows: int) -> np.ndarray:
    """Read row numbers or a mask as positions from 0."""
    chosen = np.asarray(rows)
    if chosen.dtype == object:
        chosen = np.array(chosen.tolist())
    if chosen.dtype == bool:
        if chosen.shape != (n_rows,):
            raise ValueError(f"A mask must have one value for each of the {n_rows} training rows.")
        return np.flatnonzero(chosen)
    whole = chosen.ndim == 1 and chosen.dtype.kind in "iuf" and not (chosen % 1).any()
    if not whole or (chosen >= n_rows).any() or (chosen < -n_rows).any():
        raise ValueError(f"rows must be a boolean mask, or whole numbers below {n_rows}.")
    return chosen.astype(int) % n_rows
