"""Give rows to checkers: one at a time to a window, and many at once to a page for the mail."""

from collections import Counter
from collections.abc import Mapping
from itertools import count
from typing import TypedDict

import numpy as np

from liois.review.job.answers import NO, UNSURE, YES, standing
from liois.review.job.database import Change
from liois.review.job.record import Record
from liois.review.job_file import Job
from liois.review.queue.order import queue
from liois.review.report.page.cards import Card, card_of, line_of
from liois.review.report.page.documents import share_page
from liois.review.server.uploads import file_name

#: How long a window keeps the row that it shows from the others, and a mailed page its rows.
WINDOW_SECONDS, SHARE_DAYS = 10 * 60, 14
MAX_SHARE = 2000


class Turn(TypedDict, total=False):
    """A row with the checker's answer to it so far, or else why there is none."""

    card: Card
    verdict: str | None
    idle: str


def take_turn(
    job: Job,
    by: str,
    verdicts: Mapping[int, str],
    *,
    show: int | None = None,
    doubted: np.ndarray | None = None,
) -> Turn:
    """Store a window's answers, and give it a row. One commit does both, as commits are slow.

    The row is that to ``show``, or else the first free one of the queue or of the ``doubted``.
    """
    rows = job.rows()
    with job.database.changing() as change:
        job.write_in(change, verdicts, by)
        record = change.record
        if show is None:
            listed = queue(record) if doubted is None else _unsettled(record, doubted)
            free = listed[~np.isin(listed, _with_others(record, by) + _unsure_of(record, by))]
            if not len(free):
                _hold_only(change, [], by)
                return {"idle": _why_idle(record, listed, by)}
            show = int(free[0])
        elif show not in range(len(record)):
            raise ValueError(f"{job.path} has no row {show}")
        is_free = record.log.state(show) not in (YES, NO) and show not in _with_others(record, by)
        _hold_only(change, [show] if is_free else [], by)
        return {"card": card_of(record, rows, show), "verdict": _replaced(record, show, by)}


def answers_of(job: Job, by: str) -> list[dict[str, object]]:
    """List the answers of a checker that stand, oldest first."""
    rows = job.rows()
    with job.database.reading() as now:
        record = now.record.snapshot()
    own = [int(record.first_copy[answer.row]) for answer in record.log if answer.by == by]
    verdicts = {row: _last_word(record, row, by) for row in reversed(own)}
    return [
        {**line_of(record, rows, row), "verdict": verdict}
        for row, verdict in reversed(verdicts.items())
        if verdict
    ]


def hand_out(job: Job, to: str, size: int, by: str) -> tuple[str, str]:
    """Return the name and content of a page with the queue's next rows, which it then holds."""
    if not 1 <= size <= MAX_SHARE:
        raise ValueError(f"a page holds 1 to {MAX_SHARE:,} rows")
    rows = job.rows()
    with job.database.changing() as change:
        record = change.record
        # Whoever hands out rows is not looking at one, so theirs may go too.
        listed = queue(record)
        share = listed[~np.isin(listed, _with_others(record, by))][:size]
        if not len(share):
            raise ValueError(_why_idle(record, listed, by))
        stems = (f"{job.path.stem}_for_{file_name(to)}_{number}" for number in count(1))
        stem = next(stem for stem in stems if f"{stem}.html" not in record.held.values())
        page = share_page(record, rows, share, to, stem)
        change.hold(share, f"{stem}.html", SHARE_DAYS * 24 * 3600)
    return f"{stem}.html", page


def take_back(job: Job, holder: str) -> None:
    """Put the unanswered rows of a page, or of a window, back into the queue."""
    with job.database.changing() as change:
        _hold_only(change, [], holder)


def holders(record: Record) -> dict[str, int]:
    """Count the rows that each page and each window holds."""
    return dict(sorted(Counter(record.held.values()).items()))


def _hold_only(change: Change, rows: list[int], by: str) -> None:
    change.release(row for row, holder in change.record.held.items() if holder == by)
    change.hold(rows, by, WINDOW_SECONDS)


def _with_others(record: Record, by: str) -> list[int]:
    return [row for row, holder in record.held.items() if holder != by]


def _unsettled(record: Record, rows: np.ndarray) -> np.ndarray:
    return rows[np.isnan(record.log.checks()[rows])]


def _unsure_of(record: Record, by: str) -> list[int]:
    """Return the rows that would otherwise come back to this checker for ever."""
    ever = {answer.row for answer in record.log if answer.verdict == UNSURE and answer.by == by}
    return [int(record.first_copy[row]) for row in ever if _last_word(record, row, by) == UNSURE]


def _last_word(record: Record, row: int, by: str) -> str | None:
    """Return the checker's verdict on a row, if one stands."""
    own = (entry for entry in standing(record.log.about(row)) if entry.by == by)
    last = max(own, key=lambda entry: entry.level, default=None)
    return last.verdict if last else None


def _replaced(record: Record, row: int, by: str) -> str | None:
    """Return the verdict that the checker's next one would replace, and an undo must restore."""
    level = record.log.level_for(row, YES, by)
    own = (each for each in standing(record.log.about(row)) if (each.by, each.level) == (by, level))
    return next((entry.verdict for entry in own), None)


def _why_idle(record: Record, listed: np.ndarray, by: str) -> str:
    if np.isin(listed, _with_others(record, by)).any():
        return (
            "The rows that are left are with other checkers. Wait for their answers, or take the "
            "rows back under Colleagues."
        )
    if len(listed):
        return (
            "Only rows that you were unsure of are left. Decide them under Answers, or hand them "
            "to someone under Colleagues."
        )
    return "No row of this list is left to check."
