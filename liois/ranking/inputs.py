"""Take a file or a DataFrame as far as the estimator's input."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from liois.ranking.columns import (
    ADVICE,
    IDENTIFIER,
    doubt_message,
    feature_frame,
    reason_to_leave_out,
)
from liois.ranking.identifiers import MAX_ROWS_IN_A_CASE, MIN_DISTINCT, has_identifier_name
from liois.ranking.label_column import LabelColumn, read_label_column
from liois.ranking.leaks import find_leaks
from liois.ranking.output import split_results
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

    label: int
    verified: int | None
    labels: LabelColumn
    typed: dict[int, Typed]
    """How each feature's column was read."""
    left_out: dict[int, str]
    """Why each other column is no feature."""
    group: int | None
    """The column that says which rows belong to one case."""

    @property
    def groups(self) -> np.ndarray | None:
        """A number for each row's case."""
        return None if self.group is None else _cases(self.table, self.group)

    def read_other(self, source: Source, **reading: Any) -> Rows:
        """Read a second table's columns as this one's were, with the options of ``read_table``."""
        names = [self.table.names[column] for column in self.typed]
        table, _ = split_results(read_table(source, names, **reading))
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
        sources, X = dict(zip(self.X, columns, strict=True)), X.set_axis(self.X.columns, axis=1)
        return Rows(table, X, sources, min(named, default=None), table.notes + notes)


def read_labeled(
    table: Table,
    label: str,
    *,
    verified: str | None = None,
    positive: Any = (),
    negative: Any = (),
    unlabeled: Any = (),
    id: str | None = None,
    group: str | None = None,
    drop: Any = (),
    keep: Any = (),
    ranked_before: bool = False,
) -> LabeledRows:
    """Read the labels and the features; ``rank_table`` describes the options.

    If it was ``ranked_before``, a column that looks like checks is no feature even if unnamed.
    """
    label_column = table.find(str(label))
    checks, case = (None if name is None else table.find(str(name)) for name in (verified, group))
    yes, no, blank = map(_listed, (positive, negative, unlabeled))
    labels = read_label_column(table, label_column, yes, no, blank, checks)

    named = [] if id is None else table.matches(str(id)) or [table.find(str(id))]
    dropped, kept = _find_all(table, drop), _find_all(table, keep)
    given = dict.fromkeys(dropped, "--drop") | dict.fromkeys([*named, case], IDENTIFIER)
    if label_column in [*given, *kept, checks]:
        raise ValueError(
            f"{label!r} is the label, so it cannot be --id, --group, --drop, --keep or --verified"
        )
    reasons = {
        column: given.get(column) or reason_to_leave_out(table, column, labels.y, kept)
        for column in range(len(table.columns))
        if column not in (label_column, checks)
    }
    used = [column for column, why in reasons.items() if not why]
    reasons |= find_leaks(table, used, labels, kept, ranked_before)
    left_out = {column: why for column, why in reasons.items() if why}
    if not (used := [column for column in used if column not in left_out]):
        details = [f"{table.names[column]!r}: {why}" for column, why in left_out.items()]
        detail = "; ".join(details[:5]) or "it has only the label"
        raise ValueError(f"{table.name} has no column to learn from ({detail})")
    # Letters that a wrong encoding could change must not decide the order.
    used.sort(key=lambda column: fold_name(table.names[column].encode("ascii", "ignore").decode()))
    typed = {column: table.typed[column] for column in used}
    X, notes = feature_frame(table, typed, list(typed.values()))
    unclear = (column for column, why in left_out.items() if why in ADVICE)
    notes += [f"{doubt_message(table, column, table.typed[column])}." for column in unclear]

    ids = [column for column, why in left_out.items() if why == IDENTIFIER]
    id_column, repeating = _choose_ids(table, ids, named)
    _spare_spelling(table, ids)
    rows = table, X, dict(zip(X, used, strict=True)), id_column, table.notes + notes
    group_column = repeating if case is None else case
    return LabeledRows(*rows, label_column, checks, labels, typed, left_out, group_column)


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


def _listed(values: Any) -> list[str]:
    """Spell one value, or each of several, as a cell would."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return [str(value) for value in values]
    return [] if values is None else [str(values)]


def _find_all(table: Table, given: Any) -> list[int]:
    """Find the columns named one by one or in comma-separated lists."""
    lists = ([name] if table.matches(name) else name.split(",") for name in _listed(given))
    names = [name for names in lists for name in names if name]
    # A name that occurs twice means both columns; `find` explains one that does not occur.
    return [column for name in names for column in table.matches(name) or [table.find(name)]]
