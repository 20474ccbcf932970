"""The scenarios that the labels, the checks and the user's declarations leave open."""

from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from liois.auto.label_model import Scenarios, Scored, wrong_and_right
from liois.auto.posterior import sample
from liois.auto.selection import class_log_evidence

SCENARIOS = 400
BINS_PER_DEVIATION = 5
# Unless checks show more, up to these shares of the positives were missed, and of yeses are false.
MAX_MISSED, MAX_FALSE = 0.5, 0.4
# Priors. A pair is the mean and the deviation of a normal distribution; `Scenarios` has the terms.
# The score is on the scale of log odds already, so the slopes lie near 1.
LOG_SLOPE, LOG_TOP_SLOPE = (0.25, 0.4), (-0.05, 0.4)
# An even miss rate has a grading of 1. A little less lets the misses favour the unclear rows.
LOG_GRADING = (-0.1, 0.25)
# The less the labeled rows are a fair sample, the further the blanks may lie from them, and mostly
# below, since people label where they expect positives.
SHIFT = {"random": (0, 0.05), "features": (-0.05, 0.2), "class": (-1.7, 1.3), "unknown": (-1, 3)}
DRIFT = (-0.1, 0.25)
# Wide enough that the labels alone set the intercept.
INTERCEPT_DEVIATION = 3
# An error rate is the sum of two logistic steps in a standard normal. The first is steep, so that
# the rate is mostly near none or near its most, and leans a little towards none.
PILE_SLOPE, PILE_LEAN = 4, 0.6
# The second lies so many deviations out that only checks reach it, and rises to this rate.
TAIL_SLOPE, TAIL_START, HIGHEST_RATE = 3, 2.7, 0.95
# The curves are not exactly logistic, so a shift that is read off the blanks errs by this much.
CLASS_ERROR = 0.25
# A declared prior errs by this much in log odds, with Student's heavy tails: it may be far off.
GIVEN_ERROR, GIVEN_FREEDOM = 0.15, 3
# Errors hide only where the classes overlap, and at most this many times as densely as on average.
CROWDING = 1.5
# Larger gains in predicting who has a label are scaled down, or they would outvote the labels.
MAX_GAIN = 50.0
# Trees can mimic a draw by class, so their gain is discounted. Below the charge it is chance.
TREE_DISCOUNT, TREE_CHARGE = 0.85, 2.0
# Picking the top of a list can look just like a draw by class, so that is never taken as certain.
MAX_CLASS = 0.9
# The two models of who has a label are rough, so their evidence is taken at half its value.
SELECTION_TRUST = 0.5
# A selection with less weight than this is ruled out.
MIN_WEIGHT = 0.02
# Newton's steps towards an error level, and the longest of them, in log odds.
LEVEL_STEPS, MAX_LEVEL_STEP = 3, 3


class Fit(NamedTuple):
    """The scenarios under one selection, and how well that selection explains the evidence."""

    scenarios: Scenarios
    log_evidence: float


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
        unchecked = replace(self.labeled, check=np.zeros_like(self.labeled.check))
        return replace(self, known=unchecked)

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
        return [_fit(evidence, selection, rng).scenarios], {selection: 1.0}
    by_trees = max(TREE_DISCOUNT * min(evidence.gain, MAX_GAIN) - TREE_CHARGE, 0)
    names = ("features" if by_trees else "random", "class")

    # The first labels alone say how likely a draw by class is.
    labels_alone = replace(evidence.without_checks(), prior=None)
    guesses = [_fit(labels_alone, name, rng) for name in names]
    lead_of_class = guesses[1].log_evidence - guesses[0].log_evidence - by_trees
    by_class = MAX_CLASS * expit(SELECTION_TRUST * lead_of_class)

    # Checks and a declared prior then count in full.
    fits = guesses
    if evidence.known.check.any() or evidence.prior is not None:
        fits = [_fit(evidence, name, rng) for name in names]
    support = [f.log_evidence - g.log_evidence for f, g in zip(fits, guesses, strict=True)]
    weights = softmax(np.log([1 - by_class, by_class + 1e-300]) + support)
    kept = np.flatnonzero(weights >= MIN_WEIGHT)
    total = weights[kept].sum()
    return [fits[i].scenarios for i in kept], {names[i]: weights[i] / total for i in kept}


def _fit(evidence: Evidence, selection: str, rng: np.random.RandomState) -> Fit:
    density = partial(_log_density, evidence, selection)
    points, log_evidence = sample(density, np.zeros(len(fields(Scenarios))), SCENARIOS, rng)
    scenarios = _scenarios(evidence, selection, points)
    deviation = CLASS_ERROR if selection == "class" else 0
    error = deviation * rng.normal(size=(SCENARIOS, 1))
    return Fit(replace(scenarios, shift=scenarios.shift + error), log_evidence)


def _scenarios(evidence: Evidence, selection: str, points: np.ndarray) -> Scenarios:
    """Read points, which are standard normal a priori, as the label model's parameters."""
    intercept, slope, top_slope, grading, missed, false, shift, drift = points.T[..., None]
    labeled = evidence.labeled
    none = np.zeros_like(intercept)
    typical_intercept = logit(evidence.yes_rate) - labeled.mean(labeled.score) / 2
    flawless = Scenarios(
        intercept=typical_intercept + INTERCEPT_DEVIATION * intercept,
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
    hidden_per_yes = (1 - false) * missed / (1 - missed)
    hidden = _error_level(z, grading, hidden_per_yes, labeled)
    if evidence.trust_yes:
        return replace(flawless, hidden=hidden)
    # False yeses are the mirror image: negatives that the yeses hide.
    false_per_no = false * evidence.yes_rate / (1 - evidence.yes_rate)
    return replace(flawless, hidden=hidden, false=_error_level(-z, grading, false_per_no, labeled))


def _rate(standard: np.ndarray, most: float) -> np.ndarray:
    """Pile a rate up at none and at ``most``, so that a range holds at both; leave a thin tail."""
    pile = expit(PILE_SLOPE * standard - PILE_LEAN)
    tail = expit(TAIL_SLOPE * (standard - TAIL_START))
    return most * pile + (HIGHEST_RATE - most) * tail


def _error_level(z: np.ndarray, grading: np.ndarray, odds: np.ndarray, rows: Scored) -> np.ndarray:
    """Return the intercept at which the noes hide ``odds`` positives for each yes, if they can."""
    yes = expit(z)
    odds = odds + 1e-12
    # Begin where an even miss rate would be, matched at the log odds of a typical yes.
    typical = np.minimum(rows.mean(yes * z) / rows.mean(yes), 0)
    even = np.log(odds) + (1 - grading) * typical
    level = even
    for _ in range(LEVEL_STEPS):
        wrong, _right = wrong_and_right(level + grading * z)
        hidden = rows.mean((1 - yes) * wrong) + 1e-100
        level = level + np.log(odds * rows.mean(yes) / hidden).clip(-MAX_LEVEL_STEP, MAX_LEVEL_STEP)
    # A smooth cap, since the sampler climbs by gradients.
    most = np.log(CROWDING)
    return even + most * np.tanh((level - even) / most)


def _log_density(evidence: Evidence, selection: str, points: np.ndarray) -> np.ndarray:
    """Return the log posterior of each point, up to a constant."""
    scenarios = _scenarios(evidence, selection, points)
    total = scenarios.log_likelihood(evidence.known) - np.sum(points**2, axis=1) / 2
    labeled, blanks = evidence.labeled, evidence.blanks
    if selection == "class":
        unmoved = replace(scenarios, shift=0 * scenarios.shift, drift=0 * scenarios.drift)
        on_labeled, on_blanks = (unmoved.joint(rows.as_blanks())[0] for rows in (labeled, blanks))
        gain = class_log_evidence(on_labeled, labeled, on_blanks, blanks, scenarios.shift)
        total += gain * MAX_GAIN / max(evidence.gain, MAX_GAIN)
    unchecked = blanks[blanks.check == 0]
    if evidence.prior is not None and unchecked.count.size:
        share = unchecked.mean(scenarios.joint(unchecked)[0])[:, 0].clip(1e-9, 1 - 1e-9)
        error = (logit(share) - logit(evidence.prior)) / GIVEN_ERROR
        total -= (GIVEN_FREEDOM + 1) / 2 * np.log1p(error**2 / GIVEN_FREEDOM)
    return total


def _scaled(standard: np.ndarray, normal: tuple[float, float]) -> np.ndarray:
    mean, deviation = normal
    return mean + deviation * standard
