"""Files of answers: the lines that the page saves, and their way back into the checks.

A file has the id column, or else ``row``, and ``checked``. The page adds a ``fingerprint``, which
holds the row's position and a digest of its cells, so that no answer lands on another row.
"""

import csv
import io
import re
import zlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from liois.ranking.inputs import LabeledRows
from liois.ranking.output import CHECKS
from liois.tables.reading import Source, read_table
from liois.tables.spelling import fold, shorten
from liois.tables.table import Table
from liois.tables.writing import keep_as_text

ROW, FINGERPRINT = "row", "fingerprint"
# Only so many columns are digested, so that dropping or editing another one does no harm.
DIGESTED = 3


def row_names(table: Table, column: int | None) -> list[str]:
    """Return the rows' ids or else their numbers, spelled alike in every format."""
    names = table.rows.map(str) if column is None else table.text(column)
    return [name.strip().removeprefix("'").removesuffix(".0") for name in names]


class AnswerFiles:
    """Writes and reads the files of answers of one table."""

    def __init__(self, rows: LabeledRows) -> None:
        self.rows, self.table = rows, rows.table

    def header(self) -> str:
        """Return the first line of a file."""
        return _line(ROW if self._id is None else self.table.names[self._id], CHECKS, FINGERPRINT)

    def lines(self, position: int) -> dict[str, str]:
        """Return a row's line for "yes" and for "no"."""
        name = self.table.row(position) if self._id is None else self.table.cell(position, self._id)
        mark = f"r{position}-{self._digest(position)}"
        return {kind: _line(name, word, mark) for kind, word in self.rows.labels.words.items()}

    def merge(self, sources: Sequence[Source], first_copy: np.ndarray) -> np.ndarray:
        """Return the table's checks with the answers in, or refuse the first that does not fit."""
        # An answer holds for a row's copies too, so it is kept with the first of them.
        checks = pd.Series(self.rows.labels.verified).groupby(first_copy).max().dropna().to_dict()
        origins = dict.fromkeys(checks, self.table.name)
        for source in sources:
            file = read_table(source, [CHECKS])
            answers = self.rows.labels.read(file, file.find(CHECKS))
            given = np.flatnonzero(~np.isnan(answers))
            for line, position in zip(given, self._locate(file, given, first_copy), strict=True):
                record, origin = first_copy[position], f"{file.name}, row {file.row(line)}"
                if checks.setdefault(record, answers[line]) != answers[line]:
                    raise ValueError(
                        f"{origin} says {file.cell(line, file.find(CHECKS))!r} of "
                        f"{self._describe(position)}, but {origins[record]} says the opposite; "
                        "correct one of them, and run this again"
                    )
                origins.setdefault(record, origin)
        return pd.Series(checks, dtype=float).reindex(first_copy).to_numpy()

    def _locate(self, file: Table, lines: np.ndarray, first_copy: np.ndarray) -> list[int]:
        """Find the table's row for each of these lines."""
        column = self.rows.id_column
        if column is None or not file.matches(self.table.names[column]):
            column = None
        key = ROW if column is None else self.table.names[column]
        if not file.matches(key):
            raise ValueError(
                f"{file.name} is not for {self.table.name}: it has neither that table's id column "
                f"nor {ROW!r}; --id names the id column"
            )
        names, records = row_names(file, file.find(key)), dict[str, set[int]]()
        for name, record in zip(row_names(self.table, column), first_copy, strict=True):
            records.setdefault(name, set()).add(record)
        marks = file.text(file.find(FINGERPRINT)) if file.matches(FINGERPRINT) else [""] * len(file)

        positions = []
        for line in lines:
            mark, found = (
                re.fullmatch(r"r(\d+)-(\w+)", marks[line].strip()),
                records.get(names[line], set()),
            )
            if mark and column is None:
                # A row's number changes when lines above the header go; its position does not.
                found = {int(mark[1])} if int(mark[1]) < len(self.table) else set()
            place = f"{file.name}, row {file.row(line)}: {key} {shorten(names[line])!r}"
            if not found:
                raise ValueError(f"{place} is not in {self.table.name}; is it for another table?")
            if len(found) > 1:
                raise ValueError(f"{place} names several rows; name them by {ROW!r} instead")
            positions.append(min(found))
            if mark and mark[2] != self._digest(positions[-1]):
                raise ValueError(
                    f"{place} had other cells on the page than it has in {self.table.name}: the "
                    "rows have moved, or this is another table. Use the table that was written "
                    f"with the page; if only cells were edited, delete the column {FINGERPRINT!r}"
                )
        return positions

    def _describe(self, position: int) -> str:
        if self._id is None:
            return f"row {self.table.row(position)}"
        return repr(shorten(self.table.cell(position, self._id)))

    @cached_property
    def _id(self) -> int | None:
        """The id column, if it tells all rows apart."""
        names = set(row_names(self.table, self.rows.id_column)) - {""}
        return self.rows.id_column if len(names) == len(self.table) else None

    @cached_property
    def _digested(self) -> pd.DataFrame:
        return self.rows.X[sorted(self.rows.X.nunique().sort_index().nlargest(DIGESTED).index)]

    def _digest(self, position: int) -> str:
        """Digest a row's typed values, which outlast a spreadsheet's changes of spelling."""
        cells = (column.iloc[position] for _, column in self._digested.items())
        spelled = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells)
        letters = "|".join("".join(filter(str.isalnum, fold(cell))) for cell in spelled)
        return f"{zlib.crc32(letters.encode()):08x}"


def _line(*cells: object) -> str:
    csv.writer(line := io.StringIO()).writerow(keep_as_text(str(cell)) for cell in cells)
    return line.getvalue()
