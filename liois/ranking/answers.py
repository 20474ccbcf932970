"""Files of answers: the lines that the page saves, and their way back into the checks.

A file has the id column, or else ``row``, and ``checked``. The page adds a ``fingerprint``, which
holds the row's position and digests of a few of its cells, so that no answer lands on another row.
"""

import csv
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from liois.ranking.inputs import LabeledRows
from liois.ranking.output import CHECKS
from liois.tables.reading import Source, read_table
from liois.tables.spelling import fold, shorten
from liois.tables.table import Table
from liois.tables.writing import keep_as_text

ROW, FINGERPRINT = "row", "fingerprint"
# Only so many cells are digested, so that dropping or editing another column does no harm.
DIGESTED = 3


def row_names(table: Table, column: int | None) -> list[str]:
    """Return the rows' ids or else their numbers, spelled alike in every format."""
    names = table.rows.map(str) if column is None else table.text(column)
    return [normalize("NFKC", name).strip().removeprefix("'").removesuffix(".0") for name in names]


class AnswerFiles:
    """Writes and reads the files of answers of one table."""

    def __init__(self, rows: LabeledRows, first_copy: np.ndarray) -> None:
        self.rows, self.table, self.first_copy = rows, rows.table, first_copy
        self.digested = [rows.sources[name] for name in rows.X.nunique().nlargest(DIGESTED).index]
        # The page names rows by their id only if that tells them all apart.
        names = set(row_names(self.table, rows.id_column)) - {""}
        self.id = rows.id_column if len(names) == len(self.table) else None
        self.header = _line(self._key(self.id), CHECKS, FINGERPRINT)

    def lines(self, position: int) -> dict[str, str]:
        """Return a row's line for "yes" and for "no"."""
        name = self.table.row(position) if self.id is None else self.table.cell(position, self.id)
        mark = "-".join([f"r{position}", *self._digests(position, self.digested)])
        return {kind: _line(name, word, mark) for kind, word in self.rows.labels.words.items()}

    def merge(self, sources: Sequence[Source]) -> np.ndarray:
        """Return the table's checks with the answers in, or refuse the first that does not fit."""
        # An answer holds for a row's copies too, so it is kept with the first of them.
        typed = pd.Series(self.rows.labels.verified).groupby(self.first_copy).max().dropna()
        checks, origins = typed.to_dict(), dict.fromkeys(typed.index, self.table.name)
        for source in sources:
            file = read_table(source, [CHECKS])
            answers = self.rows.labels.read(file, file.find(CHECKS))
            if not len(lines := np.flatnonzero(~np.isnan(answers))):
                raise ValueError(f"{file.name} has no answer under {CHECKS!r}")
            for line, position, place in self._locate(file, lines):
                record = self.first_copy[position]
                origin = origins.setdefault(record, f"{file.name}, row {file.row(line)}")
                if checks.setdefault(record, answers[line]) != answers[line]:
                    raise ValueError(
                        f"{place} is {file.cell(line, file.find(CHECKS))!r}, but {origin} says the "
                        "opposite; correct one of them, and run this again"
                    )
        return pd.Series(checks, dtype=float).reindex(self.first_copy).to_numpy()

    def _locate(self, file: Table, lines: np.ndarray) -> Iterator[tuple[int, int, str]]:
        """Yield each of these lines, its row in the table, and how a message calls the two."""
        column = self.rows.id_column if file.matches(self._key(self.rows.id_column)) else None
        if not file.matches(key := self._key(column)):
            raise ValueError(
                f"{file.name} is not for {self.table.name}: it has neither that table's id column "
                f"nor {ROW!r}; --id names the id column"
            )
        names, records = row_names(file, file.find(key)), defaultdict(set)
        for name, record in zip(row_names(self.table, column), self.first_copy, strict=True):
            records[name].add(record)
        marks = file.text(file.find(FINGERPRINT)) if file.matches(FINGERPRINT) else [""] * len(file)
        columns = range(len(self.table.names))

        for line in lines:
            found, mark = records[names[line]], re.match(r"r(\d+)-(\S+)", fold(marks[line]))
            if mark and column is None:
                # A row's number changes when lines above the header go; its position does not.
                found = {int(mark[1])} if int(mark[1]) < len(self.table) else set()
            place = f"{file.name}, row {file.row(line)}: {key} {shorten(names[line])!r}"
            if not found:
                raise ValueError(f"{place} is not in {self.table.name}; is it for another table?")
            if len(found) > 1:
                raise ValueError(f"{place} names several rows; name them by {ROW!r} instead")
            if mark and set(mark[2].split("-")) - set(self._digests(min(found), columns)):
                raise ValueError(
                    f"{place} had other cells on the page than it has in {self.table.name}: the "
                    "rows have moved, or this is another table. Use the table that was written "
                    f"with the page; if only cells were edited, delete the column {FINGERPRINT!r}"
                )
            yield line, min(found), place

    def _key(self, column: int | None) -> str:
        return ROW if column is None else self.table.names[column]

    def _digests(self, position: int, columns: Sequence[int]) -> Iterator[str]:
        """Digest names and typed values, which outlast a spreadsheet's changes of spelling."""
        for column in columns:
            cell = self.table.typed[column].values[position]
            cell = pd.Timestamp(cell) if isinstance(cell, np.datetime64) else cell
            value = f"{cell:.4g}" if isinstance(cell, float) else str(cell)
            letters = "".join(filter(str.isalnum, fold(self.table.names[column] + value)))
            yield f"{zlib.crc32(letters.encode()):08x}"


def _line(*cells: object) -> str:
    csv.writer(line := io.StringIO()).writerow(keep_as_text(str(cell)) for cell in cells)
    return line.getvalue()
