"""Play whole jobs against a known truth: with the real model, or quickly with a fixed list."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from liois.experiments.study import note_margin
from liois.review.inputs.intake import open_table
from liois.review.inputs.rows import read_rows
from liois.review.job.answers import NO, UNSURE, YES, Log
from liois.review.job.draws import Draws
from liois.review.job.options import Options
from liois.review.job.record import Record, key_for
from liois.review.queue.fit import fit_model
from liois.review.queue.order import hand_out, queue, random_order, working_count
from liois.review.queue.progress import Progress
from liois.review.queue.round import Round, begin_round
from liois.tables.table import Table

#: What a checker enters for a row of this class, if anything.
Habit = Callable[[bool, np.random.Generator], str | None]

#: For each kind of user: the list that they follow, and their habit.
USERS: dict[str, tuple[str, Habit]] = {
    "follows the queue": ("queue", lambda positive, _: YES if positive else NO),
    "skips what looks positive": ("queue", lambda positive, rng: _skips(positive, rng, None)),
    "calls that unsure": ("queue", lambda positive, rng: _skips(positive, rng, UNSURE)),
    "types only finds": ("queue", lambda positive, _: YES if positive else None),
    "follows the likely rows alone": ("next", lambda positive, _: YES if positive else NO),
    "follows the random rows alone": ("audit", lambda positive, _: YES if positive else NO),
}
# The chances that a positive, and a negative, look positive enough to be put off.
_PUT_OFF = {True: 0.7, False: 0.03}


def _skips(positive: bool, rng: np.random.Generator, instead: str | None) -> str | None:
    if rng.random() < _PUT_OFF[positive]:
        return instead
    return YES if positive else NO


class RealJob:
    """A job on raw columns, fitted as `rank_table` fits it. ``labels`` holds 1, 0 or NaN."""

    def __init__(self, X: pd.DataFrame, labels: np.ndarray, truth: np.ndarray, **options: Any):
        table = X.assign(review=pd.Series(labels, X.index).map({1: YES, 0: NO}))
        self.record, _ = open_table(table, Options("review", **options))
        self.truth = truth
        #: The rows checked, in their order.
        self.checked: list[int] = []

    def fit(self) -> Round:
        """Begin the next round."""
        rows = read_rows(self.record)
        this = begin_round(self.record, rows, fit_model(self.record, rows))
        note_margin(this.fit.chances, self.truth)
        return this

    def check(self, rows: np.ndarray) -> None:
        """Answer these rows truly."""
        for row in rows.tolist():
            verdict = YES if self.truth[row] else NO
            self.record.log.answer(row, verdict, "", None, self.record.order.round)
            self.checked.append(row)


class QuickJob:
    """A job whose ``chances`` never change. All else is the product's own."""

    def __init__(self, chances: np.ndarray, truth: np.ndarray, **options: Any) -> None:
        own = np.arange(len(truth))
        self.record = Record(
            table=Table("simulated", [], [], pd.RangeIndex(len(truth))),
            checks="",
            options=Options("", **options),
            keys=[key_for("", number) for number in range(len(truth))],
            first_copy=own,
            labels=np.full(len(truth), np.nan),
            log=Log(own),
            draws=Draws.none(len(truth)),
        )
        self.chances, self.truth = chances, truth
        self.order = np.argsort(-chances, kind="stable")
        self.progress = Progress(self.record)
        self.seen = np.zeros(len(truth), bool)
        self._rng = np.random.default_rng(self.record.options.seed)

    def work(self, user: str, count: int) -> int:
        """Hand out a new order, and let this kind of user read ``count`` new rows, or all left."""
        record, (name, habit) = self.record, USERS[user]
        likely = self.order[self.progress.open[self.order]]
        hand_out(record, self.progress, likely, working_count(self.progress, self.chances))
        lists = {"queue": queue, "audit": random_order, "next": lambda _: likely}
        rows = lists[name](record)
        rows = rows[~self.seen[rows]][:count]
        self.seen[rows] = True
        for row in rows.tolist():
            if verdict := habit(bool(self.truth[row]), self._rng):
                record.log.answer(row, verdict, "", None, record.order.round)
        self.progress = Progress(record)
        return len(rows)

    @property
    def left(self) -> int:
        """The true number of positives left."""
        return int(self.truth[self.progress.open].sum())
