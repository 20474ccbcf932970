"""Files of answers: those that the page saves, typed ones, and checkers' copies of the table.

A typed file has the id column, or else ``row``, and ``checked``. The page adds ``checker``, ``at``
and a ``fingerprint``, which holds the row's key, the answer's level, and digests of a few cells.
"""

import glob
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path, PurePath
from unicodedata import normalize

import numpy as np
import pandas as pd

from liois.review.inputs.intake import Written, take_apart
from liois.review.inputs.rows import LabeledRows
from liois.review.inputs.typed_checks import shown
from liois.review.job.answers import (
    DISPUTED,
    NO,
    UNANSWERED,
    UNSURE,
    WITHDRAWN,
    YES,
    Answer,
    state_of,
    top_level,
)
from liois.review.job.columns import CHECKS, exactly
from liois.review.job.digests import cell_digests, digest
from liois.review.job.record import Record
from liois.tables.reading import Source, read_table
from liois.tables.spelling import fold, shorten
from liois.tables.table import Table

ROW, CHECKER, AT, FINGERPRINT = "row", "checker", "at", "fingerprint"
# Format 3 gave the row's position, as in r38, where there is now a key and a level.
_FINGERPRINT = re.compile(r"r(\d+)(?::([0-9a-f]{8}\.\d+):(\d{1,6}))?((?:-[0-9a-f]{8})*)")


def answer_sources(given: Source | Sequence[Source] | None) -> list[Source]:
    """Return the files of answers. A name with a star stands for all that match, on any system."""
    sources: list[Source] = []
    for each in (
        [given] if isinstance(given, str | PathLike | pd.DataFrame | Table) else given or []
    ):
        if isinstance(each, str | PathLike) and "*" in fspath(each) and not Path(each).exists():
            pattern = "*".join(map(glob.escape, fspath(each).split("*")))
            sources += sorted(glob.glob(pattern)) or [each]
        else:
            sources.append(each)
    return sources


def row_names(table: Table, column: int) -> list[str]:
    """Return a column of ids or of row numbers, spelled alike in every format."""
    cells = (normalize("NFKC", cell).strip() for cell in table.text(column))
    return [cell.removeprefix("'").removesuffix(".0") for cell in cells]


def fingerprints(record: Record, rows: LabeledRows, positions: np.ndarray) -> list[str]:
    """Return what a page saves with its answer to each of these rows."""
    cells = [cell_digests(record.table, column, positions) for column in rows.witnesses]
    marks = []
    for place, row in enumerate(positions.tolist()):
        level = record.log.level_for(row, YES, by="")
        marks.append("-".join([f"r{row}:{record.keys[row]}:{level}", *(c[place] for c in cells)]))
    return marks


class AnswerFiles:
    """Takes files of answers into a record.

    ``called`` has what the last report called each row, if the table has been saved since.
    """

    def __init__(
        self, record: Record, rows: LabeledRows, called: dict[int, int | str] | None = None
    ) -> None:
        self.record, self.rows, self.called = record, rows, called or {}
        self.table = record.table
        # Files that come in together know nothing of the disputes that they start.
        self._disputed = record.log.states() == DISPUTED

    def take(self, sources: Sequence[Source]) -> int:
        """Log the answers that are new, and count them. If one does not fit, take none."""
        expected = [CHECKS, self.record.checks]
        files = [take_apart(read_table(source, expected)) for source in sources]
        names = [PurePath(file.own.name).name for file in files]
        answers: list[Answer] = []
        for file, name, source in zip(files, names, sources, strict=True):
            named = names.count(name) == 1 and not isinstance(source, pd.DataFrame)
            answers += self._read(file, name if named else None)
        before = len(self.record.log)
        for answer in answers:
            if not any(_same(answer, entry) for entry in self.record.log.about(answer.row)):
                self.record.log.add(answer)
        return len(self.record.log) - before

    def _read(self, written: Written, name: str | None) -> list[Answer]:
        """Return a file's answers. Those that name no checker go under the file's ``name``."""
        file = written.own
        verdicts = self.rows.labels.verdicts(file, self._checks_column(written))
        checkers, times = _optional(written, CHECKER), _times(written)
        # A page saves an answer that was taken back as an empty one, with its time.
        lines = [n for n in range(len(file)) if verdicts[n] != UNANSWERED or times[n]]
        earlier = self._stamped_answers(written)
        if not lines and not earlier:
            raise ValueError(f"{file.name} has no answer under {self.record.checks!r}")

        located = list(self._locate(written, lines))
        source = digest(sorted((self.record.keys[row], verdicts[n]) for n, row, _ in located))
        by = name or f"{PurePath(file.name).name} {source}"
        settles = self._is_new_look(by, {row for _, row, _ in located})
        answers, as_written = [], _entries_by_key(written)
        for line, row, level in located:
            verdict = str(verdicts[line]) or WITHDRAWN
            if stamp := written.stamps.get(line):
                entries = as_written[stamp.copy_of or stamp.key]
                state = state_of(entries)
                if verdict == shown(np.array(state)):
                    continue
                level = top_level(entries) + (state in (YES, NO, DISPUTED))
            elif level is None:
                level = top_level(self.record.log.about(row))
                level += bool(settles and self._disputed[row] and verdict != UNSURE)
            checker, at, in_round = checkers[line] or by, times[line], self.record.order.round
            answers.append(Answer(row, verdict, checker, at, in_round, level, "" if at else source))
        return earlier + answers

    def _checks_column(self, written: Written) -> int:
        """Find the file's answers, and never take the user's own column of that name for them."""
        file = written.own
        for name in written.checks, self.record.checks:
            if name is not None and (column := exactly(file, name)) is not None:
                return column
        users_own = [name for name in self.table.names if name != self.record.checks]
        is_copy = sum(name in users_own for name in file.names) > 2
        return file.find(self.record.checks if is_copy else CHECKS)

    def _is_new_look(self, by: str, rows: set[int]) -> bool:
        """Tell a checker's second look from a list of all their answers, grown longer."""
        before = {answer.row for answer in self.record.log if answer.by == by}
        return not (before and before < rows)

    def _stamped_answers(self, written: Written) -> list[Answer]:
        """Return the answers that a checker's copy of the table had when it was written."""
        entries = [
            entry
            for stamp in written.stamps.values()
            if stamp.key in self._by_key
            for entry in stamp.entries(self._by_key[stamp.key])
        ]
        return [answer for _, answer in sorted(entries)]

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.record.keys)}

    def _locate(self, written: Written, lines: list[int]) -> Iterator[tuple[int, int, int | None]]:
        """Yield each line, its row, and the level that its fingerprint gives."""
        file, finder = written.own, None
        marks = _optional(written, FINGERPRINT)
        for line in lines:
            mark, stamp = _FINGERPRINT.fullmatch(fold(marks[line])), written.stamps.get(line)
            key = stamp.key if stamp else mark and mark[2]
            if key in self._by_key:
                yield line, self._by_key[key], int(mark[3]) if mark and mark[3] else None
                continue
            finder = finder or _Finder(self, file)
            yield line, finder.find(line, mark), None


class _Finder:
    """Finds the rows of a file that has no keys, by id or by number, or refuses."""

    def __init__(self, files: AnswerFiles, file: Table) -> None:
        self.record, self.table, self.file = files.record, files.table, file
        self.called = files.called
        id_column = files.rows.id_column
        self.by_id = id_column is not None and bool(file.matches(self.table.names[id_column]))
        if id_column is not None and self.by_id:
            self.key, own = self.table.names[id_column], row_names(self.table, id_column)
        elif file.matches(ROW):
            self.key, own = ROW, [str(self.record.row_name(r)) for r in range(len(self.table))]
        else:
            raise ValueError(
                f"{file.name} is not for {self.table.name}: it has neither that table's id column "
                f"nor {ROW!r}; --id names the id column"
            )
        self.names = row_names(file, file.find(self.key))
        self.rows = defaultdict(set)
        for name, first in zip(own, self.record.first_copy.tolist(), strict=True):
            self.rows[name].add(first)
        self._digests: dict[int, np.ndarray] = {}

    def find(self, line: int, mark: re.Match[str] | None) -> int:
        """Return the row that this line is about."""
        name, table = self.names[line], self.table
        place = f"{self.file.name}, row {self.file.row(line)}: {self.key} {shorten(name)!r}"
        found = self.rows[name]
        if mark and not self.by_id:
            # A row's number changes when lines above the header go; its position does not.
            found = {int(mark[1])} if int(mark[1]) < len(table) else set()
        if not found:
            raise ValueError(f"{place} is not in {table.name}; is it for another table?")
        if len(found) > 1:
            raise ValueError(f"{place} names several rows; name them by {ROW!r} instead")
        (row,) = found
        if mark:
            self._check_cells(row, set(mark[4].split("-")) - {""}, place)
        elif not self.by_id and str(self.called.get(row, name)) != name:
            raise ValueError(
                f"{place} is one row in {table.name} and another in the report that came with it; "
                f"type the answers under {self.record.checks!r} there, or answer on the page"
            )
        return row

    def _check_cells(self, row: int, digests: set[str], place: str) -> None:
        """Refuse unless the row has the cells that the page showed, and is the only such row."""
        table, at = self.table, np.array([row])
        own = {cell_digests(table, column, at)[0]: column for column in range(len(table.names))}
        if not digests <= own.keys():
            raise ValueError(
                f"{place} had other cells on the page than it has in {table.name}: the rows have "
                "moved, or this is another table. Use the table that was written with the page; "
                f"if only cells were edited, delete the column {FINGERPRINT!r}"
            )
        if self.by_id:
            return
        alike = np.ones(len(table), bool)
        for each in digests:
            if own[each] not in self._digests:
                self._digests[own[each]] = np.array(cell_digests(table, own[each]))
            alike &= self._digests[own[each]] == each
        if len(set(self.record.first_copy[alike])) > 1:
            raise ValueError(
                f"{place} could be any of several rows of {table.name}. If its rows stand as they "
                f"did when the page was made, delete the column {FINGERPRINT!r}"
            )


def _entries_by_key(written: Written) -> dict[str, list[Answer]]:
    """Return the stamps' answers in their order, those of copies together."""
    placed: dict[str, list[tuple[int, Answer]]] = defaultdict(list)
    for line, stamp in written.stamps.items():
        placed[stamp.copy_of or stamp.key] += stamp.entries(line)
    return {key: [answer for _, answer in sorted(each)] for key, each in placed.items()}


def _optional(written: Written, name: str) -> list[str]:
    """Return a column of a file of answers. In a copy of the table, that name is the user's."""
    file = written.own
    if written.results.columns.empty and len(columns := file.matches(name)) == 1:
        return [cell.strip() for cell in file.text(columns[0])]
    return [""] * len(file)


def _times(written: Written) -> list[str | None]:
    """Return the times that a page saved, all spelled alike so that they can be compared."""
    cells = pd.Series(_optional(written, AT)).where(
        pd.Series(_optional(written, FINGERPRINT)) != ""
    )
    times = pd.to_datetime(cells, errors="coerce", utc=True, format="ISO8601")
    return [None if pd.isna(each) else each.isoformat(timespec="milliseconds") for each in times]


def _same(answer: Answer, entry: Answer) -> bool:
    """Tell whether an answer is in the log already, from whichever round, copy or file name."""
    if answer.source and (answer.source, answer.verdict) == (entry.source, entry.verdict):
        return True
    return replace(answer, row=entry.row, round=entry.round) == entry
