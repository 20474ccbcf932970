"""How labels and classes go together: the one likelihood that all of Auto's figures follow from.

Three logistic curves in a row's score give the chance that a review says yes, that a "no" hides a
positive, and that a "yes" is false. Labels fit the first alone. The other two are assumed, until
checks measure them. Labels and checks are +1, -1, or 0 for none.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

# No label or check is taken to be less likely than this, so that a freak cannot decide a fit.
FLOOR = 1e-4
# Beyond these log odds a chance would round to 0 or 1.
MAX_LOG_ODDS = 30


def wrong_and_right(level: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the chances that a label is wrong and right: odds of x (1 + x), with x = exp(level).

    An even miss rate would make the first ``min(x, 1)``, and these odds round that corner off.
    """
    x = np.exp(level)
    right = 1 / (1 + x * (1 + x))
    return x * (1 + x) * right, right


@dataclass(frozen=True, eq=False)
class Scored:
    """All that the label model sees of some rows.

    ``score`` is the members' combined opinion, and ``beyond`` how far a row lies outside those that
    people have looked at. Each entry stands for ``count`` cases.
    """

    score: np.ndarray
    beyond: np.ndarray
    label: np.ndarray
    check: np.ndarray
    count: np.ndarray

    def __getitem__(self, rows: Any) -> "Scored":
        return Scored(*(column[rows] for column in vars(self).values()))

    def as_blanks(self) -> "Scored":
        """Return the same rows, without their labels and checks."""
        return replace(self, label=np.zeros_like(self.label), check=np.zeros_like(self.check))

    def binned(self, step: float) -> "Scored":
        """Merge rows that are nearly alike, so that the work does not grow with the table."""
        # One number for the four features, each in digits that the next cannot reach.
        key = np.round(self.score / step) * 256 + np.round(self.beyond) * 16
        key += 3 * self.label + self.check
        _, first, cell = np.unique(key, return_index=True, return_inverse=True)
        count = np.bincount(cell, self.count)
        score = np.bincount(cell, self.count * self.score) / count
        beyond = np.bincount(cell, self.count * self.beyond) / count
        return Scored(score, beyond, self.label[first], self.check[first], count)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Average over the rows, separately for each scenario."""
        return (values @ self.count / self.count.sum())[..., None]


@dataclass(frozen=True, eq=False)
class Scenarios:
    """Values that the label model's parameters may have, each field a column of them.

    The log odds of a yes are ``intercept`` at a score of 0, and change with the score by ``slope``
    below that and by ``top_slope`` above. Those of a hidden positive, and of a false yes, follow
    them by the factor ``grading``, from ``hidden`` and ``false``. A blank's log odds of being
    positive are moved by ``shift``, and by ``drift`` for each step beyond the labeled rows.
    """

    intercept: np.ndarray
    slope: np.ndarray
    top_slope: np.ndarray
    grading: np.ndarray
    hidden: np.ndarray
    false: np.ndarray
    shift: np.ndarray
    drift: np.ndarray

    def yes_log_odds(self, rows: Scored) -> np.ndarray:
        """Return the log odds that a review of each row would say yes."""
        rise = np.where(rows.score > 0, self.top_slope, self.slope) * rows.score
        return np.clip(self.intercept + rise, -MAX_LOG_ODDS, MAX_LOG_ODDS)

    def joint(self, rows: Scored) -> tuple[np.ndarray, np.ndarray]:
        """Return the chance of each row's label together with a positive, and a negative, class."""
        z = self.yes_log_odds(rows)
        # A blank could have had either label.
        yes = expit(z) * (rows.label >= 0)
        no = expit(-z) * (rows.label <= 0)
        hidden, true_no = wrong_and_right(self.hidden + self.grading * z)
        false, true_yes = wrong_and_right(self.false - self.grading * z)
        positive = yes * true_yes + no * hidden
        negative = yes * false + no * true_no
        # Move a blank's odds, and keep the total.
        moved = positive * np.exp((rows.label == 0) * (self.shift + self.drift * rows.beyond))
        scale = (yes + no) / (moved + negative)
        return moved * scale, negative * scale

    def log_likelihood(self, rows: Scored) -> np.ndarray:
        """Return that of the rows' labels and checks, in each scenario."""
        positive, negative = self.joint(rows)
        chance = (rows.check >= 0) * positive + (rows.check <= 0) * negative
        return np.log(chance + FLOOR) @ rows.count

    def positive_proba(self, rows: Scored) -> np.ndarray:
        """Return the chance that each row is positive, given its label and its check."""
        positive, negative = self.joint(rows)
        return np.where(rows.check == 0, positive / (positive + negative), rows.check > 0)

    def at_share(self, blanks: Scored, share: float) -> "Scenarios":
        """Move each scenario so that it expects this share of positives among these blanks."""
        positive, negative = self.joint(blanks)
        shift = shift_to_prior(np.log(positive / negative), share, blanks.count)
        return replace(self, shift=self.shift + shift[:, None])

    @classmethod
    def join(cls, parts: list["Scenarios"]) -> "Scenarios":
        """Put several sets of scenarios one after the other."""
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(np.vstack(field) for field in fields))

    def first(self, count: int) -> "Scenarios":
        """Return the first few scenarios."""
        return Scenarios(*(field[:count] for field in vars(self).values()))

    def median(self) -> "Scenarios":
        """Return the one scenario that has the median of each parameter."""
        return Scenarios(*(np.median(field, keepdims=True) for field in vars(self).values()))


def shift_to_prior(log_odds: np.ndarray, prior: ArrayLike, weights: Any = None) -> Any:
    """Return the constant that makes the mean probability of these rows equal the prior.

    Each line of a matrix of log odds gets its own.
    """
    # Bisect, from where every row is surely negative to where every row is surely positive.
    low = -log_odds.max(axis=-1) - 20
    high = -log_odds.min(axis=-1) + 20
    for _ in range(40):
        middle = (low + high) / 2
        over = np.average(expit(log_odds + middle[..., None]), -1, weights) > prior
        low, high = np.where(over, low, middle), np.where(over, middle, high)
    return middle
