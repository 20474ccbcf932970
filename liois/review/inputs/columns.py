"""Choose the columns that the model uses, and say why the rest are left out."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from liois.review.inputs import identifiers
from liois.tables import kinds
from liois.tables.numbers import is_placeholder
from liois.tables.spelling import fold
from liois.tables.table import Table, distinct_names

IDENTIFIER = "identifier"
UNDECLARED_CHECKS = "looks like checks"
# On fewer blank rows than this, a column may be empty by chance.
MIN_BLANKS = 10

_NUMBER_WANTED = " where a number is expected; correct or empty the cell"
# What follows the cell in the message about each doubt.
ADVICE = {
    kinds.STRAY_WORD: f"{_NUMBER_WANTED}, or leave the column out with --drop",
    kinds.MIXED: _NUMBER_WANTED,
    kinds.MIXED_UNITS: ", and other units occur; convert the values to one",
    kinds.OPEN_MARK: ", whose mark could be a decimal or a thousands separator; "
    "pass --decimal point or --decimal comma",
    kinds.OPEN_ORDER: ", and nothing settles the order of day, month and year; "
    "write the dates as 2024-01-31",
    kinds.NESTED: ", a list; give each of its parts a column, or pass --keep to use it as it is",
}


def column_names(table: Table, given: Sequence[str]) -> list[str]:
    """Return the names that were given one by one or in comma-separated lists."""
    lists = ([name] if table.matches(name) else name.split(",") for name in given)
    return [name for names in lists for name in names if name]


def doubt_message(table: Table, column: int, typed: kinds.Typed) -> str:
    """Name the cell that kept a column from its type, and the way out."""
    return table.quote_cell(typed.at, column) + ADVICE[typed.doubt]


def reason_to_leave_out(table: Table, column: int, y: np.ndarray, keep: Collection[int]) -> str:
    """Return why a column is no feature, or ""; ``keep`` overrules what is only a likeness."""
    name, typed, blank = table.names[column], table.typed[column], np.isnan(y)
    if not name:
        return "no name"
    if column not in keep and identifiers.has_identifier_name(name, typed):
        return IDENTIFIER
    if not (filled := typed.filled).any():
        return "empty"
    # A reviewer's name or verdict would only teach the model which rows were looked at.
    if not filled[~blank].any():
        return "empty on every labeled row"
    if blank.sum() >= MIN_BLANKS and not filled[blank].any():
        return "empty on every blank row"
    if len(pd.unique(typed.values)) == 1:
        return "constant"
    if typed.doubt == kinds.OPEN_MARK or (typed.doubt == kinds.STRAY_WORD and column not in keep):
        raise ValueError(doubt_message(table, column, typed))
    if column in keep or typed.doubt:
        return "" if column in keep else typed.doubt
    sorted_by_label = bool(np.count_nonzero(np.diff(np.nan_to_num(y, nan=-1))) <= 2)
    if identifiers.has_identifier_values(name, typed, sorted_by_label):
        return IDENTIFIER
    ranked = typed.kind == "numbers" and identifiers.is_rank(name, typed.values[filled])
    return "the order of the rows" if ranked else ""


def feature_frame(
    table: Table, typed: dict[int, kinds.Typed], like: list[kinds.Typed]
) -> tuple[pd.DataFrame, list[str]]:
    """Return typed columns as the estimator takes them, and notes on cells taken as empty."""
    columns, notes = [], []
    for (column, each), learned in zip(typed.items(), like, strict=True):
        values, odd, what = each.values, np.zeros(len(table), bool), ""
        if each.kind == "numbers":
            odd, what = np.isinf(values), "Infinite values"
            values = np.where(odd, np.nan, values)
        elif each.kind == "categories":
            values = values.set_categories(learned.values.categories)
            odd, what = values.isna() & each.filled, "New values"
        elif each.kind == "dates":
            odd, what = ~each.filled, "Cells that are not dates"
            odd[odd] = [not is_placeholder(fold(cell)) for cell in table.text(column, odd)]
        if odd.any():
            name, first = table.names[column], table.row(int(odd.argmax()))
            notes.append(
                f"{what}, taken as empty, in {name!r}: {odd.sum():,}, first in row {first}."
            )
        columns.append(values)
    names = distinct_names([table.names[column] for column in typed])
    return pd.DataFrame(dict(zip(names, columns, strict=True))), notes
