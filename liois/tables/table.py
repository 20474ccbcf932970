"""A table's own cells, untouched, and finding its columns by name."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from liois.tables.kinds import Typed, type_columns
from liois.tables.limits import check_size
from liois.tables.spelling import (
    NO_VALUE,
    TEXT,
    Cells,
    as_text,
    fold_name,
    list_names,
    shorten,
)


@dataclass(frozen=True, eq=False)
class Table:
    """The header and data rows of a file or a DataFrame, exactly as they came."""

    name: str
    """What messages call it: the file's path, or "the DataFrame"."""
    header: list[str]
    columns: list[Cells]
    rows: pd.Index
    """Each row's number as a spreadsheet shows it or, if ``indexed``, the DataFrame's index."""
    indexed: bool = False
    encoding: str | None = None
    separator: str | None = None
    """What stood between the cells, if they came from a text file."""
    decimal: str | None = None
    """The decimal mark, if the user named it."""
    notes: list[str] = field(default_factory=list)
    """What the reader set aside or assumed."""

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str = "the DataFrame") -> Self:
        """Take a DataFrame's columns with their types."""
        check_size(name, rows=len(frame), columns=frame.shape[1])
        levels = (head if isinstance(head, tuple) else [head] for head in frame.columns)
        header = [" ".join(map(str, parts)).strip() for parts in levels]
        columns = [column for _, column in frame.items()]
        return cls(name, header, columns, frame.index, indexed=True)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def names(self) -> list[str]:
        """The columns' names, without stray spaces."""
        return [" ".join(name.split()) for name in self.header]

    @cached_property
    def typed(self) -> list[Typed]:
        """A typed copy of each column."""
        return self.typed_like([])

    def typed_like(self, like: Sequence[Typed]) -> list[Typed]:
        """Type the columns as those of another table were."""
        return type_columns(self.names, self.columns, like=like, decimal=self.decimal)

    @cached_property
    def _folded_names(self) -> np.ndarray:
        return np.array([*map(fold_name, self.names)], object)

    def matches(self, name: str) -> list[int]:
        """Return the columns of exactly this name or, failing that, of the same folded name."""
        alike = np.flatnonzero(self._folded_names == fold_name(name)).tolist()
        exact = [column for column in alike if self.names[column] == name]
        return exact or alike

    def find(self, name: str) -> int:
        """Return the one column of this name, or say why there is none."""
        if len(columns := self.matches(name)) == 1:
            return columns[0]
        if columns:
            raise ValueError(f"{self.name} has {len(columns)} columns named {name!r}; rename one")
        hint = f"its columns are {list_names(self.names)}"
        if close := get_close_matches(fold_name(name), self._folded_names, n=1):
            hint = f"did you mean {self.names[self.matches(close[0])[0]]!r}?"
        if len(self.names) == 1:
            hint = "it has only one column, so separate them by commas, semicolons, tabs or |"
        raise ValueError(f"{self.name} has no column {name!r}{self._encoding_hint(name)}; {hint}")

    def select(self, columns: Sequence[int]) -> Self:
        """Return the table with only these columns."""
        header = [self.header[column] for column in columns]
        return replace(self, header=header, columns=[self.columns[column] for column in columns])

    def with_column(self, name: str, cells: Cells | Sequence[str]) -> Self:
        """Return the table with new cells in the column of this name, which is added if need be."""
        header, columns = list(self.header), list(self.columns)
        if not (existing := self.matches(name)):
            header.append(name)
        at = existing[0] if existing else len(columns)
        if isinstance(cells, pd.Series):
            columns[at : at + 1] = [cells.rename(header[at])]
        else:
            columns[at : at + 1] = [np.array(cells, TEXT)]
        return replace(self, header=header, columns=columns)

    def row(self, position: int) -> int | str:
        """Return what the user calls a row: its number in the file, or its index label."""
        label = self.rows[position]
        return int(label) if isinstance(label, int | np.integer) else str(label)

    def text(self, column: int, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        """Return a column's cells as text, with "" for a missing value."""
        cells = self.columns[column]
        return as_text(cells.iloc[rows] if isinstance(cells, pd.Series) else cells[rows])

    def cell(self, position: int, column: int) -> str:
        """Return one cell as text."""
        return self.text(column, slice(position, position + 1))[0]

    def filled(self, column: int) -> np.ndarray:
        """Return the mask of the cells that hold more than spaces or a word like NA."""
        cells = np.strings.strip(self.text(column)).tolist()
        return np.array([cell.lower() not in NO_VALUE for cell in cells], bool)

    def quote_cell(self, position: int, column: int) -> str:
        """Give a cell's place and value, to open a message."""
        cell = self.cell(position, column)
        place = f"{self.name}, row {self.row(position)}: column {self.names[column]!r}"
        return f"{place} has {shorten(cell)!r}{self._encoding_hint(cell)}"

    def _encoding_hint(self, text: str) -> str:
        """Name the encoding, if a wrong one could be why this text is not understood."""
        certain = text.isascii() or (self.encoding or "utf").startswith("utf")
        return "" if certain else f" (read as {self.encoding}; --encoding names another)"


def distinct_names(names: Sequence[str]) -> list[str]:
    """Number the repeats of a name, for a format that cannot hold two alike.

    >>> distinct_names(["a", "b", "a"])
    ['a', 'b', 'a (2)']
    """
    taken: dict[str, int] = {}
    for name in names:
        new = name
        while new in taken:
            taken[name] += 1
            new = f"{name} ({taken[name]})"
        taken[new] = 1
    return list(taken)
