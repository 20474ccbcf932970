"""Where a job stands, as plain data. It follows every answer, and needs only the last outlook."""

from typing import TypedDict

import numpy as np

from liois.review.inputs.rows import LabeledRows
from liois.review.job.draws import MAX_WAITING
from liois.review.queue.order import batch_size
from liois.review.queue.prices import GOALS
from liois.review.queue.progress import Progress
from liois.review.queue.round import Round
from liois.review.queue.sample import MIN_DRAWS

#: An assumed range is too wide to act on if its high end is this many times its low one, or 1.
TOO_WIDE = 10
#: A goal needs nearly the whole table if fewer than this share of its rows would stay unread.
NEARLY_ALL = 0.1


class Price(TypedDict):
    """About how many more checks would prove a recall, and the ends of that forecast."""

    recall: float
    checks: int
    low: int
    high: int
    nearly_all: bool


class Assumed(TypedDict):
    """The model's range for the positives left, and what it rests on."""

    low: int
    high: int
    found: int
    """The finds at the time."""
    assumption: str


class Outlook(TypedDict):
    """What the last fit expects."""

    assumed: Assumed
    working: int
    prices: list[Price]


class Left(TypedDict):
    """The positives among the open rows."""

    measured: bool
    low: int
    high: int
    too_wide: bool
    """Whether the range is only assumed, and too wide for the report to quote."""
    estimate: int | None
    rows: int
    found: int


class Yield(TypedDict):
    """What some checks found."""

    checks: int
    finds: int


class NextStep(TypedDict):
    """What the user should do now."""

    list: str | None
    checks: int
    target: float | None
    may_stop: bool | None


class Value(TypedDict):
    """The sum of a column over the finds."""

    column: str
    found: float
    found_by_checks: float
    empty: int
    """The finds that have no value."""


class Status(TypedDict):
    """The figures that change with each answer. Copies count once in all of them."""

    label: str
    words: dict[str, str]
    rows: int
    copies: int
    yes_by_label: int
    rounds: list[Yield]
    left: Left
    assumption: str
    recall_at_least: float | None
    no_guarantee: str | None
    """Why the record supports no measurement, if it does not."""
    draws: Yield
    latest: dict[str, Yield]
    """The yield of the latest ``likely`` rows, and of the latest ``random`` ones."""
    prices: list[Price]
    value: Value | None
    disputed: list[int | str]
    unsure: list[int | str]
    passed_over: int
    """The random rows that are unanswered, though the checkers have gone on past them."""
    agreement: dict[str, int] | None
    """The ``rows`` that several checkers answered, and those on which they ``agreed``."""
    next_step: NextStep
    batch: int


def outlook_of(this: Round, assumption: str) -> Outlook:
    """Keep what later answers cannot work out without the model."""
    progress, counts = this.progress, this.counts
    assumed = counts.left()
    goals = sorted({*GOALS, this.record.options.recall or GOALS[0]})
    prices: list[Price] = []
    for goal in goals if progress.n_open and not this.record.flaw else []:
        checks = counts.price(this.lists["next"], goal)
        unread = progress.n_open - checks.value
        prices.append(
            {
                "recall": goal,
                "checks": int(checks.value),
                "low": int(checks.low),
                "high": int(checks.high),
                "nearly_all": bool(
                    checks.value and unread < NEARLY_ALL * this.record.counted.sum()
                ),
            }
        )
    return {
        "assumed": {
            "low": int(assumed.low),
            "high": int(assumed.high),
            "found": progress.n_found,
            "assumption": assumption,
        },
        "working": round(counts.working),
        "prices": prices,
    }


def status_of(progress: Progress, rows: LabeledRows, outlook: Outlook) -> Status:
    """Put the record's figures beside the last fit's."""
    record, sample = progress.record, progress.sample
    checked_twice, agreed = record.log.agreement()
    batch = batch_size(progress)
    answered = np.flatnonzero(sample.settled)
    proved = progress.recall_at_least or 0
    return {
        "label": rows.table.names[rows.labels.column],
        "words": rows.labels.words,
        "rows": len(record),
        "copies": len(record) - int(record.counted.sum()),
        "yes_by_label": int(np.sum(record.positive & np.isnan(progress.checks))),
        "rounds": _rounds(progress),
        "left": _left(progress, outlook),
        "assumption": outlook["assumed"]["assumption"],
        "recall_at_least": progress.recall_at_least,
        "no_guarantee": record.flaw or None,
        "draws": {"checks": len(answered), "finds": int(sample.finds[answered].sum())},
        "latest": {
            name: Yield(checks=latest.checks, finds=latest.finds)
            for name, drawn in {"likely": False, "random": True}.items()
            if (latest := progress.latest(drawn=drawn)).checks
        },
        "prices": [price for price in outlook["prices"] if price["recall"] > proved],
        "value": _value(progress, rows),
        "disputed": [record.row_name(row) for row in progress.disputed.tolist()],
        "unsure": [record.row_name(row) for row in progress.unsure.tolist()],
        "passed_over": _passed_over(progress),
        "agreement": {"rows": checked_twice, "agreed": agreed} if checked_twice else None,
        "next_step": {
            "list": None if progress.finished else "queue",
            "checks": batch,
            "target": record.options.recall,
            "may_stop": progress.may_stop,
        },
        "batch": batch,
    }


def _passed_over(progress: Progress) -> int:
    record = progress.record
    reached = progress.sample.draws.rows[: _draws_reached(progress)]
    unanswered = reached[record.unanswered[reached]]
    return len(set(unanswered.tolist()) - record.held.keys())


def _draws_reached(progress: Progress) -> int:
    """Count the draws that the checkers have surely gone past."""
    settled = progress.sample.settled
    finds, noes = np.sum(progress.checks == 1), np.sum(progress.checks == 0)
    if finds >= MIN_DRAWS and not noes:  # someone types only their finds
        return len(settled)
    # A lone later draw may have been answered as a likely row. A run of them was not.
    reached = run = 0
    for place, is_settled in enumerate(settled.tolist()):
        run = run + 1 if is_settled else 0
        if run >= MAX_WAITING:
            reached = place
    return reached


def _rounds(progress: Progress) -> list[Yield]:
    checked = progress.rounds > 0
    checks = np.bincount(progress.rounds[checked])
    finds = np.bincount(progress.rounds[checked], progress.checks[checked])
    return [Yield(checks=int(n), finds=int(k)) for n, k in zip(checks, finds, strict=True) if n]


def _left(progress: Progress, outlook: Outlook) -> Left:
    assumed, estimate = outlook["assumed"], None
    since = progress.n_found - assumed["found"]
    if progress.measured:
        low, high = progress.measured
        estimate = int(np.clip(outlook["working"] - since, low, high))
    else:
        high = min(assumed["high"], progress.n_open)
        low = int(np.clip(assumed["low"] - since, 0, high))
    is_vague = high > TOO_WIDE * max(low, 1) or (low, high) == (0, progress.n_open)
    return {
        "measured": progress.measured is not None,
        "low": low,
        "high": high,
        "too_wide": progress.measured is None and is_vague,
        "estimate": estimate,
        "rows": progress.n_open,
        "found": progress.n_found,
    }


def _value(progress: Progress, rows: LabeledRows) -> Value | None:
    record = progress.record
    if rows.values is None:
        return None
    by_checks = (progress.checks == 1) & (record.labels != 1)
    return {
        "column": str(record.options.value),
        "found": float(np.nansum(rows.values[progress.found])),
        "found_by_checks": float(np.nansum(rows.values[by_checks])),
        "empty": int(np.isnan(rows.values[progress.found]).sum()),
    }
