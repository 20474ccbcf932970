"""A row as a checker sees it: the user's own cells, and nothing that could lead the answer."""

import html
import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, TypedDict

from liois.review.inputs.rows import LabeledRows
from liois.review.job.answers import DISPUTED, UNSURE, standing, top_level
from liois.review.job.record import Record
from liois.review.report.wording import quoted
from liois.tables.spelling import fold_name, shorten

#: A longer cell gets a line of its own.
SHORT_CELL = 25
#: These columns are set in bold, for a reader who skims.
TITLES = ("title", "subject")
SUMMARY_CELLS, SUMMARY_WIDTH = 5, 90
# Only bare tags of layout go. Any other may be what the row is about, or hold an address.
_BREAKS = re.compile(r"\s*(?:</?(?:jats:)?(?:p|br|div|h[1-6]|li|ol|ul) ?/?>\s*)+", re.I)
_EMPHASIS = re.compile(r"<(b|i|u|em|strong|span|sub|inf|sup)>([^<>]*)</\1>", re.I)
_ENTITY = re.compile(r"&#?\w+;")


class Field(TypedDict):
    """One cell."""

    name: str
    text: str
    kind: Literal["short", "long", "title"]


class Line(TypedDict):
    """A row in a list of answers."""

    row: int
    heading: str
    summary: str


class Card(Line):
    """A row in full. It has no label, score or rank, so a random row looks like a likely one."""

    fields: list[Field]
    dispute: str


def card_of(record: Record, rows: LabeledRows, row: int) -> Card:
    """Describe a row in full, dropped columns included."""
    fields = list(_fields(record, rows, row))
    return {**line_of(record, rows, row), "fields": fields, "dispute": _dispute(record, rows, row)}


def line_of(record: Record, rows: LabeledRows, row: int) -> Line:
    """Name a row by its id, and by its first long cell or else its first few."""
    table, heading = record.table, f"Row {record.row_name(row)}"
    if rows.id_column is not None and (id := table.cell(row, rows.id_column).strip()):
        heading = f"{table.names[rows.id_column]} {id} (row {record.row_name(row)})"
    fields = list(islice(_fields(record, rows, row), SUMMARY_CELLS))
    cells = ", ".join(f"{field['name']} {field['text']}" for field in fields)
    summary = next((field["text"] for field in fields if field["kind"] != "short"), cells)
    return {"row": row, "heading": heading, "summary": shorten(summary, SUMMARY_WIDTH)}


def readable(cell: str) -> str:
    r"""Turn the markup that exported abstracts carry into plain text.

    >>> readable("<p>10<sup>3</sup> <i>E. coli</i></p><p>p &lt; 0.05</p>")
    '10^3 E. coli\n\np < 0.05'
    >>> readable("if a <b and c> d: <script>")
    'if a <b and c> d: <script>'
    """
    text = _EMPHASIS.sub(lambda tag: f"^{tag[2]}" if tag[1].lower() == "sup" else tag[2], cell)
    text = _BREAKS.sub("\n\n", text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).strip()


def _fields(record: Record, rows: LabeledRows, row: int) -> Iterator[Field]:
    table, verified = record.table, record.options.verified
    unshown = {rows.labels.column, rows.id_column, table.names.index(record.checks)}
    unshown.update(table.matches(verified) if verified else [])
    for column, name in enumerate(table.names):
        if column not in unshown and (text := readable(table.cell(row, column))):
            if fold_name(name) in TITLES:
                yield Field(name=name, text=text, kind="title")
            else:
                yield Field(
                    name=name, text=text, kind="long" if len(text) > SHORT_CELL else "short"
                )


def _dispute(record: Record, rows: LabeledRows, row: int) -> str:
    if record.log.state(row) != DISPUTED:
        return ""
    entries = record.log.about(row)
    sides = [
        f"{entry.by or 'the table'} said {quoted(rows.labels.words[entry.verdict])}"
        for entry in standing(entries)
        if entry.level == top_level(entries) and entry.verdict != UNSURE
    ]
    return f"Checkers disagree on this row: {', '.join(sides)}. Your answer settles it."
