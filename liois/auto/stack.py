"""Fit the members, and weigh them by how well they predict the labels out of fold."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np
from scipy.special import log_expit, logit, softmax

from liois.auto import members
from liois.auto.cases import case_shares
from liois.auto.committee import Committee
from liois.auto.encoding import Encoded
from liois.auto.posterior import find_mode
from liois.auto.training import Training
from liois.base import MIN_UNLABELED

# A member's weight before any data is the first number, plus the second over the label count.
PRIOR_WEIGHTS = {
    "committee": (0.5, 300),
    "linear": (0.3, 0),
    "forest": (1.3, 50),
    "extra trees": (0.7, 0),
    "boosting": (1.2, 30),
    "linear contrast": (0.05, 70),
    "boosted contrast": (0.3, 100),
    "terms": (1, 100),
    "levels": (0.2, 0),
    "estimator": (1, 100),
}
CONTRASTS = ("linear contrast", "boosted contrast")
# A contrast learns from about this many blanks, or from as many as there are known rows.
CONTRAST_BLANKS = 1000
# How far the labels may move a weight from its prior value.
LOG_WEIGHT_DEVIATION = 1.5
SLOPE_SHAPE = 3  # a gamma prior with mean 1
MIN_WEIGHT = 0.02


def fit_members(
    training: Training,
    known: np.ndarray,
    estimator: Any,
    committee: Callable[[members.Task], Committee],
    names: tuple[str, ...],
    rng: np.random.RandomState,
) -> dict[str, Any]:
    """Fit those of the named members that the table allows, on the best ``known`` answers."""
    if not (known < 0).any():
        raise ValueError("Every row labeled negative was found positive: no negative is left.")
    task = training.task(known > 0, known != 0)
    # Where checked blanks lie tells of the last ranking, so the contrast must not count them.
    yeses = task.target & (training.label != 0)
    wanted = max(CONTRAST_BLANKS, task.used.sum())
    blanks = training.fair & (training.fair.sum() >= MIN_UNLABELED)
    against = blanks & ~task.target & (rng.random(len(blanks)) * blanks.sum() < wanted)
    contrast = training.task(yeses, yeses | against)

    learners: dict[str, Callable[[], Any]] = {
        "committee": lambda: members.by_case(task, committee),
        "linear": lambda: members.logistic(task, 0.05),
        "forest": lambda: members.by_case(task, members.Forest),
        "extra trees": lambda: members.by_case(task, partial(members.Forest, random_cuts=True)),
        "boosting": lambda: members.boosting(task),
    }
    if against.any() and yeses.any():
        learners["linear contrast"] = lambda: members.logistic(contrast, 0.02)
        learners["boosted contrast"] = lambda: members.light_boosting(contrast)
    if task.rows.terms.shape[1]:
        name = "terms" if training.encoder.wordy else "levels"
        learners[name] = lambda: members.logistic(task, 10, "terms")
    if estimator is not None:
        learners["estimator"] = lambda: members.supplied(task, estimator)
    return {name: learn() for name, learn in learners.items() if name in names}


class Stack:
    """The members, and their most probable ``weights`` in a logistic regression; they sum to 1."""

    def __init__(self, fitted: dict[str, Any], known: np.ndarray, case: np.ndarray) -> None:
        self.members = fitted
        rows = known != 0
        spreads = {name: member.held_out[rows].std() for name, member in fitted.items()}
        self.scales = dict.fromkeys(fitted, 1.0)
        if own := spreads.pop("estimator", 0):  # its units are unknown: give it the others' spread
            self.scales["estimator"] = np.mean(list(spreads.values())) / (own + 1e-9)
        scores = np.array([self.scales[name] * m.held_out[rows] for name, m in fitted.items()])
        scores -= scores.mean(axis=1)[:, None]
        known = known[rows]
        count = case_shares(case[rows])
        start = np.log([PRIOR_WEIGHTS[n] @ np.array([1, 1 / count.sum()]) for n in self.members])

        # A point is the log of the slope, the intercept, and how far each log weight has moved.
        def log_density(points: np.ndarray) -> np.ndarray:
            log_slope, intercept = points.T[:2, :, None]
            score = softmax(start + points[:, 2:], axis=1) @ scores
            fit = log_expit(known * (np.exp(log_slope) * score + intercept)) @ count
            shrinkage = np.sum((points[:, 2:] / LOG_WEIGHT_DEVIATION) ** 2, axis=1) / 2
            return fit + SLOPE_SHAPE * (log_slope - np.exp(log_slope))[:, 0] - shrinkage

        mode = find_mode(log_density, np.r_[0, logit(np.mean(known > 0)), 0 * start])
        self.keep(dict(zip(self.members, softmax(start + mode[2:]), strict=True)))

    def keep(self, weights: dict[str, float]) -> None:
        """Use these weights, less those too small to be worth the time of scoring."""
        kept = {name: weight for name, weight in weights.items() if weight >= MIN_WEIGHT}
        self.weights = {n: float(kept.get(n, 0) / sum(kept.values())) for n in self.members}

    def kernel_weights(self) -> dict[str, float]:
        """Return the committee's vote on each kernel."""
        committee = self.members.get("committee")
        if committee is None:
            return {}
        # With groups there is one committee for each fold.
        committees = committee.models if isinstance(committee, members.Folded) else [committee]
        votes = [cast(Committee, each).votes for each in committees]
        return {
            " + ".join(kernel): float(np.mean([each.get(kernel, 0) for each in votes]))
            for kernel in votes[0]
        }

    def held_out(self) -> np.ndarray:
        """Score the rows of the task, each without its own label."""
        return self._combine(lambda member: member.held_out)

    def __call__(self, rows: Encoded) -> np.ndarray:
        return self._combine(lambda member: member(rows))

    def _combine(self, ask: Callable[[Any], np.ndarray]) -> np.ndarray:
        used = [(name, weight * self.scales[name]) for name, weight in self.weights.items()]
        return np.sum([w * ask(self.members[name]) for name, w in used if w], axis=0)
