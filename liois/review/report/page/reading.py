"""How the table was read, column by column. It needs no fit, so a job opens on it at once."""

from dataclasses import dataclass

import numpy as np

from liois.review.inputs.rows import LabeledRows
from liois.review.job.record import Record
from liois.review.report import remarks
from liois.review.report.page.cards import readable
from liois.review.report.wording import count, quoted
from liois.tables.spelling import shorten

#: A column's example is its first filled cell among so many rows.
ROWS_SEARCHED = 200
EXAMPLE_WIDTH = 60


@dataclass(frozen=True)
class Column:
    """What became of a column."""

    name: str
    use: str
    example: str


@dataclass(frozen=True)
class Reading:
    """What to look at before the first answer."""

    sentences: list[str]
    actions: list[str]
    columns: list[Column]


def reading_of(record: Record, rows: LabeledRows) -> Reading:
    """Count the labels, and say what each column was taken for."""
    table, words, labels = record.table, rows.labels.words, rows.labels.y
    kinds = {
        quoted(words["yes"]): labels == 1,
        quoted(words["no"]): labels == 0,
        "blank": np.isnan(labels),
    }
    tally = ", ".join(f"{mask.sum():,} are {kind}" for kind, mask in kinds.items() if mask.any())
    sentences = [
        f"The table has {count(len(record))}. Under {table.names[rows.labels.column]!r}, {tally}.",
        remarks.taken_for_no(rows),
        *remarks.related_rows(record, rows),
        *(note for note in rows.notes if note not in rows.doubts),
    ]
    columns = [
        Column(name or f"column {column + 1}", _use(rows, column), _example(rows, column))
        for column, name in enumerate(table.names)
        if name != record.checks
    ]
    return Reading(list(filter(None, sentences)), remarks.column_actions(rows), columns)


def _use(rows: LabeledRows, column: int) -> str:
    if column in rows.typed:
        return f"used as {rows.typed[column].kind}"
    if column in rows.left_out:
        return (
            "names the rows" if column == rows.id_column else f"left out: {rows.left_out[column]}"
        )
    return "the label" if column == rows.labels.column else "checks"


def _example(rows: LabeledRows, column: int) -> str:
    cells = rows.table.text(column, slice(ROWS_SEARCHED))
    return shorten(next(filter(None, map(readable, cells)), ""), EXAMPLE_WIDTH)
