"""The rows drawn at random, the pool that each came from, and the order that was handed out."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

#: In place of a time, for a row that has not joined the pool or has not left it.
NEVER = 2**40
#: Drawing pauses when this many draws in a row wait for an answer.
MAX_WAITING = 5


def _no_rows() -> np.ndarray:
    return np.zeros(0, int)


@dataclass(frozen=True, eq=False)
class Order:
    """What the last fit handed out to be checked."""

    random: np.ndarray = field(default_factory=_no_rows)
    """The pool in a random order. Its first rows become draws as they are reached."""
    ratio: float = 1.0
    """The stake on those draws, as :func:`liois.metrics.audit.log_evidence` takes it."""
    round: int = 1
    """The round that answers to this order belong to."""
    likely: np.ndarray = field(default_factory=_no_rows)
    """The open rows, likeliest first."""
    random_share: float = 0.0
    """How much of the queue comes from ``random``."""
    phase: float = 0.0
    """The part of a random row that earlier rounds still owe the queue."""


@dataclass(frozen=True, eq=False)
class Draws:
    """The draws so far. Time counts draws: draw t is from the rows with joined <= t < left."""

    rows: np.ndarray
    ratios: np.ndarray
    joined: np.ndarray
    left: np.ndarray

    @classmethod
    def none(cls, n_rows: int) -> Self:
        """Return the draws of a job that has not begun."""
        return cls(_no_rows(), np.zeros(0), np.full(n_rows, NEVER), np.full(n_rows, NEVER))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def pool(self) -> np.ndarray:
        """The mask of the rows that the next draw could be."""
        return (self.joined != NEVER) & (self.left == NEVER)

    @property
    def drawn(self) -> np.ndarray:
        """The mask of the rows that were drawn."""
        mask = np.zeros(len(self.joined), bool)
        mask[self.rows] = True
        return mask

    def in_pool(self, rows: np.ndarray) -> np.ndarray:
        """Count, for each draw, the rows of this mask that were in its pool."""
        rows = rows & (self.joined != NEVER)
        times = len(self) + 1
        joined = np.bincount(self.joined[rows], minlength=times)
        left = np.bincount(self.left[rows & (self.left != NEVER)], minlength=times)
        return np.cumsum(joined - left)[:-1]

    def along(self, order: Order, attended: np.ndarray) -> Self:
        """Draw down the random order until ``MAX_WAITING`` rows in a row were not ``attended``.

        Whether a row is drawn thus depends only on the rows before it. A checker who passes over
        a row cannot keep it out of the sample, which is what keeps the sample fair.
        """
        recent = self.rows[-MAX_WAITING:]
        seen = attended[np.r_[recent, order.random]]
        places = np.arange(len(seen))
        waiting = places - np.maximum.accumulate(np.where(seen, places, -1))
        pauses = np.flatnonzero(waiting >= MAX_WAITING)
        new = order.random[: pauses[0] + 1 - len(recent)] if len(pauses) else order.random
        left = self.left.copy()
        left[new] = len(self) + 1 + np.arange(len(new))
        ratios = np.r_[self.ratios, np.full(len(new), order.ratio)]
        return type(self)(np.r_[self.rows, new], ratios, self.joined, left)

    def from_pool(self, unanswered: np.ndarray) -> Self:
        """Make these rows the pool from now on. A row that has left it never comes back."""
        joined = np.where(unanswered & (self.joined == NEVER), len(self), self.joined)
        left = np.where(self.pool & ~unanswered, len(self), self.left)
        return type(self)(self.rows, self.ratios, joined, left)

    def with_rows(self, count: int) -> Self:
        """Make room for new rows, which were never open to these draws."""
        never = np.full(count, NEVER)
        return type(self)(
            self.rows, self.ratios, np.r_[self.joined, never], np.r_[self.left, never]
        )
