"""Give rows to checkers: one at a time to a window, and many at once to a page for the mail."""

from collections import Counter
from itertools import count
from typing import TypedDict

import numpy as np

from liois.review.job.answers import UNANSWERED, UNSURE, Answer, standing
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


def next_turn(job: Job, by: str, doubted: np.ndarray | None = None) -> Turn:
    """Give a window the first free row of the queue, or of the ``doubted`` yeses."""
    with job.database.changing() as change:
        record = change.record
        if doubted is None:
            listed = queue(record)
        else:
            listed = doubted[record.log.states()[doubted] == UNANSWERED]
        # Passing a row over must be the checker's own doing, and is on record as "unsure".
        unsure = {answer.row for answer in _own_answers(record, by) if answer.verdict == UNSURE}
        with_others = [row for row, holder in record.held.items() if holder != by]
        free = listed[~np.isin(listed, [*record.first_copy[list(unsure)], *with_others])]
        _hold_only(change, free[:1].tolist(), by)
    if len(free):
        return _turn(job, int(free[0]), by)
    return {"idle": _why_idle(listed, with_others)}


def turn_to(job: Job, row: int, by: str) -> Turn:
    """Give a window a row that it asks for, to read again or after an undo."""
    with job.database.changing() as change:
        record = change.record
        if row not in range(len(record)):
            raise ValueError(f"{job.path} has no row {row}")
        _hold_only(change, [row] if record.open[row] and row not in record.held else [], by)
    return _turn(job, row, by)


def answers_of(job: Job, by: str) -> list[dict[str, object]]:
    """List the answers of a checker that stand, oldest first."""
    rows = job.rows()
    with job.database.reading() as now:
        record, answers = now.record, _own_answers(now.record, by)
    return [{**line_of(record, rows, each.row), "verdict": each.verdict} for each in answers]


def hand_out(job: Job, to: str, size: int, by: str) -> tuple[str, str]:
    """Return the name and content of a page with the queue's next rows, which it then holds."""
    if not 1 <= size <= MAX_SHARE:
        raise ValueError(f"a page holds 1 to {MAX_SHARE:,} rows")
    rows = job.rows()
    with job.database.changing() as change:
        record = change.record
        # Whoever hands out rows is not looking at one, so theirs may go too.
        listed, with_others = queue(record), [r for r, who in record.held.items() if who != by]
        share = listed[~np.isin(listed, with_others)][:size]
        if not len(share):
            raise ValueError(_why_idle(listed, with_others))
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


def _turn(job: Job, row: int, by: str) -> Turn:
    rows = job.rows()
    with job.database.reading() as now:
        record = now.record
        own = _last_word([each for each in record.log.about(row) if each.by == by])
        return {"card": card_of(record, rows, row), "verdict": own.verdict if own else None}


def _hold_only(change: Change, rows: list[int], by: str) -> None:
    change.release(row for row, holder in change.record.held.items() if holder == by)
    change.hold(rows, by, WINDOW_SECONDS)


def _own_answers(record: Record, by: str) -> list[Answer]:
    by_row: dict[int, list[Answer]] = {}
    for answer in record.log:
        if answer.by == by:
            first = int(record.first_copy[answer.row])
            by_row[first] = [*by_row.pop(first, []), answer]
    return list(filter(None, map(_last_word, by_row.values())))


def _last_word(entries: list[Answer]) -> Answer | None:
    """Return the one of a checker's entries for a row that counts."""
    return max(standing(entries), key=lambda entry: entry.level, default=None)


def _why_idle(listed: np.ndarray, with_others: list[int]) -> str:
    if np.isin(listed, with_others).any():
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
