"""Checks that were typed into a table, on their way into the log, and back into their column."""

from collections import defaultdict

import numpy as np
import pandas as pd

from liois.review.inputs.label_column import LabelColumn
from liois.review.job.answers import (
    DISPUTED,
    NO,
    UNANSWERED,
    UNSURE,
    WITHDRAWN,
    YES,
    Answer,
    standing,
    top_level,
)
from liois.review.job.record import Record
from liois.tables.table import Table


def take_typed(
    record: Record, typed: np.ndarray, fresh: np.ndarray, rounds: np.ndarray | None = None
) -> None:
    """Log what the column of checks says that the log does not: new, changed and cleared cells.

    The ``fresh`` rows were never written with a check, so their empty cells clear nothing.
    """
    log, changed = record.log, defaultdict(list)
    differs = (typed != shown(log.states())) & ~(fresh & (typed == UNANSWERED))
    for row in np.flatnonzero(differs).tolist():
        changed[record.first_copy[row]].append(row)

    for first, rows in changed.items():
        entries = log.about(first)
        filled = {str(typed[row]): row for row in reversed(rows) if typed[row] != UNANSWERED}
        # Whoever types over a cell has seen what it said, and overrules it.
        level = top_level(entries) + (log.state(first) in (YES, NO, DISPUTED))
        for verdict, row in filled.items():
            by = "" if len(filled) == 1 else f"row {record.row_name(row)}"
            in_round = record.order.round if rounds is None else int(rounds[row])
            log.add(Answer(row, verdict, by, round=in_round, level=level))
        if not filled:
            for entry in standing(entries):
                log.add(Answer(rows[0], WITHDRAWN, entry.by, None, record.order.round, entry.level))


def take_column(record: Record, typed: np.ndarray, name: str) -> None:
    """Log a second checker's column, under its name."""
    for row in np.flatnonzero(typed != UNANSWERED).tolist():
        entries, verdict = record.log.about(row), str(typed[row])
        said = [entry.verdict for entry in entries if entry.by == name]
        if said[-1:] != [verdict]:
            record.log.answer(row, verdict, name, None, record.order.round)


def shown(states: np.ndarray) -> np.ndarray:
    """Return what the column of checks shows. A disputed row's cell is empty, to be answered."""
    return np.where(states == DISPUTED, UNANSWERED, states)


def with_checks(record: Record, labels: LabelColumn) -> Table:
    """Return the table with its column of checks up to date. Cells that are right stay as typed."""
    table, states = record.table, shown(record.log.states())
    column = table.names.index(record.checks)
    stale = states != labels.verdicts(table, column)
    if not stale.any():
        return table
    words = pd.Series(states).map(labels.words | {UNSURE: UNSURE, UNANSWERED: ""})
    cells = np.where(stale, words.to_numpy(object), table.text(column).astype(object))
    return table.with_column(record.checks, pd.Series(cells, dtype=object).mask(cells == ""))
