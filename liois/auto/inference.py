"""The scenarios that the labels, the checks and the user's declarations leave open."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.special import expit, logit, softmax

from liois.auto.label_model import Scenarios, Scored, wrong_and_right
from liois.auto.posterior import sample
from liois.auto.selection import class_log_evidence

SCENARIOS = 400
BINS_PER_DEVIATION = 5
# Unless checks show more, up to these shares of the positives were missed, and of yeses are false.
MAX_MISSED, MAX_FALSE = 0.5, 0.4
# Priors. A pair is the mean and the deviation of a normal distribution.
LOG_SLOPE, LOG_TOP_SLOPE, LOG_GRADING = (0.25, 0.4), (-0.05, 0.4), (-0.1, 0.25)
SHIFT = {"random": (0, 0.05), "features": (-0.05, 0.2), "class": (-1.7, 1.3), "unknown": (-1, 3)}
DRIFT = (-0.1, 0.25)
# The curves are not exactly logistic, so a shift that is read off the blanks errs by this much.
CLASS_ERROR = 0.25
GIVEN_ERROR = 0.15
# Errors hide only where the classes overlap, and at most this many times as densely as on average.
CROWDING = 1.5
# Larger gains in predicting who has a label are scaled down, or they would outvote the labels.
MAX_GAIN = 50.0
# Trees can mimic a draw by class, so their gain is discounted. Below the charge it is chance.
TREE_DISCOUNT, TREE_CHARGE = 0.85, 2.0
# Picking the top of a list can look just like a draw by class, so that is never taken as certain.
MAX_CLASS, MIN_WEIGHT = 0.9, 0.02


@dataclass(frozen=True, eq=False)
class Evidence:
    """The rows with a label or a check, a fair sample of the blanks, and what else is known.

    ``gain`` is how well trees tell the labeled rows from the blanks; see ``Focus``.
    """

    known: Scored
    blanks: Scored
    gain: float = 0.0
    prior: float | None = None
    missed: float | None = None
    trust_yes: bool = True

    @cached_property
    def labeled(self) -> Scored:
        """The known rows that have a first label."""
        return self.known[self.known.label != 0]

    @cached_property
    def yes_rate(self) -> float:
        """The share of yeses among them."""
        return float(np.clip(self.labeled.mean(self.labeled.label > 0)[0], 1e-4, 0.99))

    def without_checks(self) -> "Evidence":
        """Return what the first labels say alone."""
        return replace(self, known=replace(self.labeled, check=0 * self.labeled.check))

    def binned(self) -> "Evidence":
        """Return the same, with similar rows merged."""
        step = max(np.r_[self.known.score, self.blanks.score].std(), 1e-9) / BINS_PER_DEVIATION
        return replace(self, known=self.known.binned(step), blanks=self.blanks.binned(step))


def infer(
    evidence: Evidence, selection: str, rng: np.random.RandomState
) -> tuple[list[Scenarios], dict[str, float]]:
    """Return scenarios for each selection that is not ruled out, and the weight of each."""
    evidence = evidence.binned()
    if selection != "auto":
        return [_fit(evidence, selection, rng)[0]], {selection: 1.0}
    by_trees = max(TREE_DISCOUNT * min(evidence.gain, MAX_GAIN) - TREE_CHARGE, 0)
    names = "features" if by_trees else "random", "class"
    alone = replace(evidence.without_checks(), prior=None)
    fits = guesses = [_fit(alone, name, rng) for name in names]
    # The two models of who has a label are rough, so their evidence is taken at half its value.
    by_class = MAX_CLASS * expit((guesses[1][1] - guesses[0][1] - by_trees) / 2)
    if evidence.known.check.any() or evidence.prior is not None:
        fits = [_fit(evidence, name, rng) for name in names]
    support = [fit[1] - guess[1] for fit, guess in zip(fits, guesses, strict=True)]
    weights = softmax(np.log([1 - by_class, by_class + 1e-300]) + support)
    kept = np.flatnonzero(weights >= MIN_WEIGHT)
    return [fits[i][0] for i in kept], {names[i]: weights[i] / weights[kept].sum() for i in kept}


def _fit(evidence: Evidence, selection: str, rng: np.random.RandomState) -> tuple[Scenarios, float]:
    density = partial(_log_density, evidence, selection)
    points, log_evidence = sample(density, np.zeros(8), SCENARIOS, rng)
    scenarios = _scenarios(evidence, selection, points)
    error = (selection == "class") * CLASS_ERROR * rng.normal(size=(SCENARIOS, 1))
    return replace(scenarios, shift=scenarios.shift + error), log_evidence


def _scenarios(evidence: Evidence, selection: str, points: np.ndarray) -> Scenarios:
    """Read points, which are standard normal a priori, as the label model's parameters."""
    intercept, slope, top_slope, grading, missed, false, shift, drift = points.T[..., None]
    labeled, none = evidence.labeled, np.zeros_like(intercept)
    flawless = Scenarios(
        intercept=logit(evidence.yes_rate) - labeled.mean(labeled.score) / 2 + 3 * intercept,
        slope=np.exp(_scaled(slope, LOG_SLOPE)),
        top_slope=np.exp(_scaled(top_slope, LOG_TOP_SLOPE)),
        grading=np.exp(_scaled(grading, LOG_GRADING)),
        hidden=none - np.inf,
        false=none - np.inf,
        shift=_scaled(shift, SHIFT[selection]),
        drift=_scaled(drift, DRIFT),
    )
    z, grading = flawless.yes_log_odds(labeled), flawless.grading
    missed = _rate(missed, MAX_MISSED) if evidence.missed is None else none + evidence.missed
    false = none if evidence.trust_yes else _rate(false, MAX_FALSE)
    hidden = _error_level(z, grading, (1 - false) * missed / (1 - missed), labeled)
    if evidence.trust_yes:
        return replace(flawless, hidden=hidden)
    per_no = false * evidence.yes_rate / (1 - evidence.yes_rate)
    return replace(flawless, hidden=hidden, false=_error_level(-z, grading, per_no, labeled))


def _rate(standard: np.ndarray, most: float) -> np.ndarray:
    """Pile a rate up at none and at ``most``, so that a range holds at both; leave a thin tail."""
    return most * expit(4 * standard - 0.6) + (0.95 - most) * expit(3 * (standard - 2.7))


def _error_level(z: np.ndarray, grading: np.ndarray, odds: np.ndarray, rows: Scored) -> np.ndarray:
    """Return the intercept at which the noes hide ``odds`` positives for each yes, if they can."""
    yes, odds = expit(z), odds + 1e-12
    typical = np.minimum(rows.mean(yes * z) / rows.mean(yes), 0)
    level = even = np.log(odds) + (1 - grading) * typical
    for _ in range(3):
        hidden = rows.mean((1 - yes) * wrong_and_right(level + grading * z)[0]) + 1e-100
        level = level + np.log(odds * rows.mean(yes) / hidden).clip(-3, 3)
    return even + np.log(CROWDING) * np.tanh((level - even) / np.log(CROWDING))


def _log_density(evidence: Evidence, selection: str, points: np.ndarray) -> np.ndarray:
    scenarios = _scenarios(evidence, selection, points)
    total = scenarios.log_likelihood(evidence.known) - np.sum(points**2, axis=1) / 2
    labeled, blanks = evidence.labeled, evidence.blanks
    if selection == "class":
        unmoved = replace(scenarios, shift=0 * scenarios.shift, drift=0 * scenarios.drift)
        on_labeled, on_blanks = (unmoved.joint(rows.as_blanks())[0] for rows in (labeled, blanks))
        gain = class_log_evidence(on_labeled, labeled, on_blanks, blanks, scenarios.shift)
        total += gain * MAX_GAIN / max(evidence.gain, MAX_GAIN)
    if evidence.prior is not None and (unchecked := blanks[blanks.check == 0]).count.size:
        share = unchecked.mean(scenarios.joint(unchecked)[0])[:, 0].clip(1e-9, 1 - 1e-9)
        # Heavy tails, since the user's figure may be far off.
        total -= 2 * np.log1p(((logit(share) - logit(evidence.prior)) / GIVEN_ERROR) ** 2 / 3)
    return total


def _scaled(standard: np.ndarray, normal: tuple[float, float]) -> np.ndarray:
    return normal[0] + normal[1] * standard
