"""The record of a job. Checks, disputes, counts and the next step are functions of it."""

import zlib
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from liois.review.job.answers import DISPUTED, UNANSWERED, Log
from liois.review.job.draws import Draws, Order
from liois.review.job.options import Options
from liois.tables.table import Table


@dataclass(eq=False)
class Record:
    """What happened in a job. A row is known here by its position in ``table``."""

    table: Table
    """The user's own columns, and the one that shows the checks."""
    checks: str
    """The name of that column."""
    options: Options
    keys: list[str]
    """Each row's name for life: the digest of the table that it came in, and its number."""
    first_copy: np.ndarray
    """The row that stands for each row and its copies. Only such rows are listed and counted."""
    labels: np.ndarray
    """1 for yes, 0 for no and NaN for blank. Copies share their label."""
    log: Log
    draws: Draws
    """The draws before ``order`` was handed out."""
    order: Order = field(default_factory=Order)
    flaw: str = ""
    """Why the record may not be whole. With a flaw, it measures and guarantees nothing."""
    ranked_before: bool = False
    """Whether the table came with the results of an earlier run."""
    numbered: bool = False
    """Whether reports call rows by their position, as a job file does, and not as the table did."""
    held: dict[int, str] = field(default_factory=dict)
    """The rows that are with a checker now, and that checker's name."""
    shown: list[int] = field(default_factory=list)
    """The rows without an answer that a checker has ever held."""

    def __len__(self) -> int:
        return len(self.table)

    def snapshot(self) -> Self:
        """Return a copy that later answers do not change."""
        return replace(self, log=self.log.copy())

    def has_batch(self, batch: str) -> bool:
        """Tell whether the job holds the rows of the table with this digest."""
        return any(key.startswith(batch) for key in self.keys)

    def row_name(self, row: int) -> int | str:
        """Return what reports call a row."""
        return int(row) if self.numbered else self.table.row(row)

    @property
    def counted(self) -> np.ndarray:
        """The mask of the rows that stand for themselves and their copies."""
        return self.first_copy == np.arange(len(self))

    @property
    def open(self) -> np.ndarray:
        """The mask of the counted noes and blanks that no check has settled, and of disputes."""
        unsettled = np.isnan(self.log.checks()) & (self.labels != 1)
        return self.counted & (unsettled | (self.log.states() == DISPUTED))

    @property
    def positive(self) -> np.ndarray:
        """The mask of the counted rows that are yes by their check or, without one, their label."""
        checks = self.log.checks()
        return self.counted & ~self.open & (np.where(np.isnan(checks), self.labels, checks) == 1)

    @property
    def unanswered(self) -> np.ndarray:
        """The mask of the open rows on which nobody has given an answer, not even "unsure"."""
        return self.open & (self.log.states() == UNANSWERED)

    def all_draws(self) -> Draws:
        """Return the draws, with those that the checkers have reached in the latest order.

        No undo or lapsed hold takes a draw back, or finds could be shaken out of the sample.
        """
        attended = ~self.unanswered
        attended[self.first_copy[[answer.row for answer in self.log]]] = True
        attended[self.shown] = True
        return self.draws.along(self.order, attended)

    def shuffle(self, ratio: float) -> None:
        """Close the latest order, and put the unanswered rows in a new random one.

        The stake ``ratio`` is fixed here, before any of the new draws is seen.
        """
        self.draws = self.all_draws().from_pool(self.unanswered)
        pool = self.draws.pool
        rng = np.random.default_rng(
            [self.options.seed, len(self.draws), zlib.crc32(pool.tobytes())]
        )
        last_round = max((answer.round for answer in self.log), default=0)
        random = rng.permutation(np.flatnonzero(pool))
        self.order = replace(self.order, random=random, ratio=ratio, round=last_round + 1)


def key_for(batch: str, number: int) -> str:
    """Return the key of the row with this number, which came in the table with this digest."""
    return f"{batch}.{number}"


def number_in(key: str) -> int:
    """Return a row's number: its place, from 0, in the order in which the job's rows were read."""
    return int(key.partition(".")[2])
