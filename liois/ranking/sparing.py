"""Refuse to write a table over a file that holds checks which the table lacks."""

from pathlib import Path

import numpy as np
import pandas as pd

from liois.ranking.answers import row_names
from liois.ranking.checks import typed_into_label
from liois.ranking.inputs import LabeledRows, Rows
from liois.ranking.label_column import LabelColumn
from liois.ranking.output import split_results
from liois.tables.reading import read_tables
from liois.tables.table import Table

ADVICE = "give --out a new name"


def spare_checks(out: Path, new: Rows, rows: LabeledRows) -> None:
    """Refuse to replace ``out`` by the ``new`` rows, which are ``rows`` or a scored table."""
    if not out.is_file():
        return
    try:
        sheets = read_tables(out, [rows.table.names[rows.label]])
    except ValueError as error:
        raise ValueError(f"{out} cannot be read, so it may hold checks; {ADVICE}") from error
    if len(sheets) > 1:
        raise ValueError(f"{out} has {len(sheets)} sheets, which would be lost; {ADVICE}")
    for old, earlier in map(split_results, sheets):
        old_keys, new_keys = _keys(old, new)
        for column, name in enumerate(old.names):
            if not (typed := _typed_by_checker(old, column, earlier, new, rows)).any():
                continue
            lost = set(_answers(old, column, rows.labels, old_keys)[typed].items())
            for same in new.table.matches(name):
                lost -= set(_answers(new.table, same, rows.labels, new_keys).items())
            if lost:
                raise ValueError(
                    f"{out} holds checks in {name!r} that {new.table.name} lacks, and "
                    f"{len(lost):,} would be lost; to use them, rank {out} and {ADVICE}"
                )


def _typed_by_checker(
    old: Table, column: int, earlier: pd.DataFrame, new: Rows, rows: LabeledRows
) -> np.ndarray:
    """Mark the cells of a column that may be checks, wherever they were typed."""
    name, filled = old.names[column], old.filled(column)
    read = rows.labels.read(old, column, strict=False)
    if rows.verified in rows.table.matches(name):
        return filled
    if rows.label in rows.table.matches(name):
        return typed_into_label(earlier, read)
    # In a ranked table, a column of answers that this run was not told of.
    is_data = any(new.table.filled(same).mean() > 0.5 for same in new.table.matches(name))
    is_data |= name in new.X
    return ~np.isnan(read) & (not earlier.columns.empty and not is_data)


def _keys(old: Table, new: Rows) -> tuple[list, list]:
    """Name the rows of both tables by their ids or, if those do not serve, by position."""
    if new.id_column is not None and (same := old.matches(new.table.names[new.id_column])):
        keys = row_names(old, same[0]), row_names(new.table, new.id_column)
        if len(set(keys[1])) == len(new.table):
            return keys
    return list(range(len(old))), list(range(len(new.table)))


def _answers(table: Table, column: int, labels: LabelColumn, keys: list) -> pd.Series:
    """Return 1 or 0 for each cell or, if it is neither, its text."""
    read = labels.read(table, column, strict=False)
    return pd.Series(np.where(np.isnan(read), table.text(column).astype(object), read), keys)
