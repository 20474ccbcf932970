"""Open a DataFrame, or a file of any supported kind whatever its name ends in."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike, fspath
from typing import TypeAlias

import pandas as pd

from liois.tables.containers import PARQUET, ZIP, unpack
from liois.tables.delimited import read_text
from liois.tables.kinds import may_be_dates
from liois.tables.parquet import read_parquet
from liois.tables.spelling import list_names, printable
from liois.tables.table import Table
from liois.tables.workbook import read_sheets

DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ",", None: None}

Source: TypeAlias = pd.DataFrame | Table | str | PathLike[str]


def read_table(
    source: Source,
    expected: Sequence[str],
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Read one table; ``-`` is standard input.

    ``expected`` names some of the columns, which single out the separator, the sheet and the
    header. Titles, units, totals and footnotes are set aside and named in the table's notes.
    """
    if decimal not in DECIMAL_MARKS:
        raise ValueError(f"decimal must be 'point' or 'comma', not {decimal!r}")
    (table,) = _tables(source, expected, encoding, sheet, every=False)
    if not len(table):
        lack = "has a header but no data rows" if table.header else "is empty"
        raise ValueError(f"{table.name} {lack}")
    if table is not source:
        table = replace(table, notes=table.notes + _notes_on_dates(table))
    return replace(table, decimal=DECIMAL_MARKS[decimal]) if decimal else table


def read_tables(
    source: Source, expected: Sequence[str], *, encoding: str | None = None
) -> list[Table]:
    """Read all that has rows: a file's one table, or each sheet of a workbook, hidden or not."""
    return list(filter(len, _tables(source, expected, encoding, None, every=True)))


def _notes_on_dates(table: Table) -> list[str]:
    columns = zip(table.names, table.columns, strict=True)
    if not (names := [name for name, cells in columns if may_be_dates(name, cells)]):
        return []
    return [
        f"Read as numbers, though they could be dates: {list_names(names)}. "
        "If a column holds dates, add 'date' to its name."
    ]


def _tables(
    source: Source, expected: Sequence[str], encoding: str | None, sheet: str | None, every: bool
) -> list[Table]:
    if isinstance(source, Table | pd.DataFrame):
        return [source if isinstance(source, Table) else Table.from_frame(source)]
    piped = fspath(source) == "-"
    name = "standard input" if piped else printable(fspath(source))
    with nullcontext(sys.stdin.buffer) if piped else open(source, "rb") as file:
        data = unpack(name, file)
    if data.startswith(PARQUET):
        return [Table.from_frame(read_parquet(name, data), name)]
    if data.startswith(ZIP):
        return read_sheets(name, data, expected, sheet, every)
    return [read_text(name, data, expected, encoding)]
