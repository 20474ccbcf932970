"""Where a job stands, by its record alone. Nothing here needs a model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from liois.review.job.answers import DISPUTED, UNSURE
from liois.review.job.record import Record
from liois.review.queue.sample import MIN_DRAWS, Sample

#: A yield is that of the latest whole rounds that have at least this many checks.
LATEST = 80


@dataclass(frozen=True)
class Yield:
    """What some checks found."""

    checks: int
    finds: int


class Progress:
    """What has been found, and what the draws say is left. Copies count once throughout."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.checks = np.where(record.counted, record.log.checks(), np.nan)
        self.open = record.open
        #: Where a yes may be wrong, only a check makes a find.
        self.found = self.checks == 1 if record.options.doubt_yes else record.positive
        self.n_open, self.n_found = int(self.open.sum()), int(self.found.sum())
        self.sample = Sample(record.all_draws(), self.found, self.checks == 0, self.open)

        states = record.log.states()
        self.disputed = np.flatnonzero(record.counted & (states == DISPUTED))
        self.unsure = np.flatnonzero(self.open & (states == UNSURE))

    @property
    def is_measured(self) -> bool:
        """Whether the record is whole, and has enough draws or no open row."""
        enough = self.sample.settled.sum() >= MIN_DRAWS or not self.n_open
        return bool(enough and not self.record.flaw)

    @cached_property
    def measured(self) -> tuple[int, int] | None:
        """The 90% interval for the positives left, if there is one."""
        if not self.is_measured:
            return None
        return self.sample.interval if self.n_open else (0, 0)

    @cached_property
    def recall_at_least(self) -> float | None:
        """The share of all positives that have been found, with 95% confidence at every look."""
        if not self.is_measured:
            return None
        if not (most := self.sample.most_left):
            return 1.0
        return 10**6 * self.n_found // (self.n_found + most) / 10**6

    @property
    def may_stop(self) -> bool | None:
        """Whether the goal is proved, or None if there is no goal."""
        goal = self.record.options.recall
        return None if goal is None else (self.recall_at_least or 0) >= goal

    @property
    def finished(self) -> bool:
        """Whether there is nothing more to ask of the user."""
        return bool(self.may_stop) or not self.n_open

    def too_many(self, goal: float) -> int:
        """Return the least number of positives left with which this goal would be missed."""
        return int(self.n_found * (1 - goal) / goal + 1e-9) + 1

    @cached_property
    def rounds(self) -> np.ndarray:
        """The round in which each checked row was first answered, and 0 for the other rows."""
        rounds = np.zeros(len(self.record), int)
        for answer in reversed(list(self.record.log)):
            rounds[self.record.first_copy[answer.row]] = answer.round
        return np.where(np.isnan(self.checks), 0, rounds)

    def latest(self, *, drawn: bool, at_least: int = LATEST) -> Yield:
        """Return the yield of the latest random rows, or of the latest others that were open."""
        rows = (self.rounds > 0) & (self.record.labels != 1) & (self.sample.draws.drawn == drawn)
        if rows.sum() > at_least:
            rows &= self.rounds >= np.sort(self.rounds[rows])[-at_least]
        return Yield(int(rows.sum()), int(self.checks[rows].sum()))
