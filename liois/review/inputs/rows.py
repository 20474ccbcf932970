"""From the record to the estimator's input: the columns that are used, and their types."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from liois.review.inputs.columns import (
    ADVICE,
    IDENTIFIER,
    UNDECLARED_CHECKS,
    column_names,
    doubt_message,
    feature_frame,
    reason_to_leave_out,
)
from liois.review.inputs.identifiers import MAX_ROWS_IN_A_CASE, MIN_DISTINCT, has_identifier_name
from liois.review.inputs.intake import take_apart
from liois.review.inputs.label_column import LabelColumn, read_labels
from liois.review.inputs.leaks import find_leaks
from liois.review.job.columns import CHECKS, numbered
from liois.review.job.digests import choose_witnesses
from liois.review.job.record import Record
from liois.tables.kinds import MIXED_UNITS, Typed
from liois.tables.reading import Source, read_table
from liois.tables.spelling import fold_name, list_names
from liois.tables.table import Table


@dataclass(frozen=True, eq=False)
class Rows:
    """A table, and its rows as the estimator takes them."""

    table: Table
    X: pd.DataFrame
    """A column for each feature, in an order that ignores the table's own."""
    sources: dict[str, int]
    """The table's column behind each of those."""
    id_column: int | None
    """The column that names the rows."""
    notes: list[str]


@dataclass(frozen=True, eq=False)
class LabeledRows(Rows):
    """The table to learn from."""

    doubts: list[str]
    """Those of the notes that name a cell to correct."""
    labels: LabelColumn
    typed: dict[int, Typed]
    """How each feature's column was read."""
    left_out: dict[int, str]
    """Why each other column is no feature."""
    group: int | None
    """The column that says which rows belong to one case."""
    values: np.ndarray | None
    """What each row is worth, by the column under ``--value``; NaN where its cell is empty."""

    @property
    def groups(self) -> np.ndarray | None:
        """A number for each row's case."""
        return None if self.group is None else _cases(self.table, self.group)

    @cached_property
    def witnesses(self) -> list[int]:
        """The columns whose cells vouch for a row in a stamp, and in a file of answers."""
        ids = [] if self.id_column is None else [self.id_column]
        return choose_witnesses(self.table, [*ids, *self.typed])

    def read_other(self, source: Source, **reading: str | None) -> Rows:
        """Read a second table's columns as this one's were, with the options of ``read_table``."""
        names = [self.table.names[column] for column in self.typed]
        table = take_apart(read_table(source, names, **reading)).own
        if missing := list_names([name for name in names if not table.matches(name)]):
            raise ValueError(f"{table.name} lacks columns that the model uses: {missing}")
        columns = list(map(table.find, names))
        # The other file may come from another country, so it must show its own decimal mark.
        like = [replace(learned, mark="") for learned in self.typed.values()]
        typed = table.select(columns).typed_like(like)
        for column, own, learned in zip(columns, typed, like, strict=True):
            if own.doubt in ADVICE.keys() - {MIXED_UNITS}:
                raise ValueError(doubt_message(table, column, own))
            if own.kind != learned.kind:
                form = f"in {learned.unit}" if learned.unit else f"as plain {learned.kind}"
                cell = table.quote_cell(own.at, column)
                raise ValueError(f"{cell}, but the model learned that column {form}")
        X, notes = feature_frame(table, dict(zip(columns, typed, strict=True)), like)
        named = [] if self.id_column is None else table.matches(self.table.names[self.id_column])
        _spare_spelling(table, named)
        sources = dict(zip(self.X, columns, strict=True))
        X = X.set_axis(self.X.columns, axis=1)
        return Rows(table, X, sources, min(named, default=None), table.notes + notes)


def read_rows(record: Record) -> LabeledRows:
    """Choose and type the features."""
    table, options = record.table, record.options
    labels = read_labels(table, options)
    case = None if options.group is None else table.find(options.group)
    named = [] if options.id is None else table.matches(options.id) or [table.find(options.id)]

    left_out, used = _sort_columns(record, labels, named if case is None else [*named, case])
    # Letters that a wrong encoding could change must not decide the order.
    used.sort(key=lambda column: fold_name(table.names[column].encode("ascii", "ignore").decode()))
    typed = {column: table.typed[column] for column in used}
    X, notes = feature_frame(table, typed, list(typed.values()))
    unclear = (column for column, why in left_out.items() if why in ADVICE)
    doubts = [f"{doubt_message(table, column, table.typed[column])}." for column in unclear]

    ids = [column for column, why in left_out.items() if why == IDENTIFIER]
    id_column, repeating = _choose_ids(table, ids, named)
    _spare_spelling(table, ids)
    return LabeledRows(
        table=table,
        X=X,
        sources=dict(zip(X, used, strict=True)),
        id_column=id_column,
        notes=table.notes + notes + doubts,
        doubts=doubts,
        labels=labels,
        typed=typed,
        left_out=left_out,
        group=repeating if case is None else case,
        values=None if options.value is None else _values(table, table.find(options.value)),
    )


def _sort_columns(
    record: Record, labels: LabelColumn, ids: list[int]
) -> tuple[dict[int, str], list[int]]:
    """Return the columns that are left out, each with its reason, and those that are used."""
    table, options = record.table, record.options
    dropped, kept = _find_all(table, options.drop), _find_all(table, options.keep)
    given = dict.fromkeys(dropped, "--drop") | dict.fromkeys(ids, IDENTIFIER)
    if labels.column in [*given, *kept]:
        raise ValueError(
            f"{options.label!r} is the label, so it cannot be --id, --group, --drop or --keep"
        )
    checks = [table.names.index(record.checks)]
    if options.verified is not None:
        checks += table.matches(options.verified)

    reasons = {}
    for column in range(len(table.columns)):
        if column == labels.column or column in checks:
            continue
        if column in given:
            reasons[column] = given[column]
        elif column not in kept and _may_be_checks(record, labels, column):
            reasons[column] = UNDECLARED_CHECKS
        else:
            reasons[column] = reason_to_leave_out(table, column, record.labels, kept)
    reasons |= find_leaks(record, [column for column, why in reasons.items() if not why], kept)

    left_out = {column: why for column, why in reasons.items() if why}
    if not (used := [column for column, why in reasons.items() if not why]):
        details = [f"{table.names[column]!r}: {why}" for column, why in left_out.items()]
        detail = "; ".join(details[:5]) or "it has only the label"
        raise ValueError(f"{table.name} has no column to learn from ({detail})")
    return left_out, used


def _may_be_checks(record: Record, labels: LabelColumn, column: int) -> bool:
    """Tell whether a column is named like ours or, in a table ranked before, filled like it."""
    table, filled = record.table, record.table.typed[column].filled
    if column in numbered(table, CHECKS).values():
        return bool(filled.any())
    if not (record.ranked_before and not len(record.log) and 0 < filled.mean() < 0.5):
        return False
    return bool(((labels.verdicts(table, column, strict=False) != "") == filled).all())


def _values(table: Table, column: int) -> np.ndarray:
    typed = table.typed[column]
    if typed.doubt:
        raise ValueError(doubt_message(table, column, typed))
    if typed.kind != "numbers" or not np.isfinite(typed.values).any():
        raise ValueError(f"--value needs numbers, and {table.names[column]!r} has none")
    return np.where(np.isfinite(typed.values), typed.values, np.nan)


def _choose_ids(table: Table, ids: list[int], named: list[int]) -> tuple[int | None, int | None]:
    """Return the identifier that best names the rows, and any that repeats as a case's would."""
    called = [c for c in ids if c in named or has_identifier_name(table.names[c], table.typed[c])]
    distinct = {column: len(set(table.text(column))) for column in named or [*called, *ids]}
    telling = (column for column in distinct if distinct[column] > 1)
    cases = {column: _cases(table, column).max() + 1 for column in called}
    fewest = max(MIN_DISTINCT, len(table) / MAX_ROWS_IN_A_CASE)
    repeating = (column for column in cases if fewest <= cases[column] < len(table))
    best = max(telling, key=distinct.__getitem__, default=None)
    return best, min(repeating, key=cases.__getitem__, default=None)


def _cases(table: Table, column: int) -> np.ndarray:
    """Number the rows by their id as it is written, each row without one being its own case."""
    codes = pd.factorize(np.strings.strip(table.text(column)).astype(object))[0]
    return pd.factorize(np.where(table.filled(column), codes, -1 - np.arange(len(table))))[0]


def _spare_spelling(table: Table, ids: list[int]) -> None:
    """Mark ids such as 1.10 as text, so that no format writes them as numbers."""
    for column in ids:
        cells = table.columns[column]
        if isinstance(cells, np.ndarray) and np.strings.count(cells, ".").any():
            table.columns[column] = pd.Series(cells.tolist()).mask(cells == "")


def _find_all(table: Table, given: Sequence[str]) -> list[int]:
    names = column_names(table, given)
    # A name that occurs twice means both columns; `find` explains one that does not occur.
    return [column for name in names for column in table.matches(name) or [table.find(name)]]
