"""Tell a table's header and data from the titles, units and totals around them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from liois.tables.numbers import is_number, is_placeholder
from liois.tables.spelling import fold, fold_name, shorten
from liois.tables.table import Table

# How many rows from the top are searched for the header.
HEAD_ROWS = 100
_CELLS_PER_CHUNK = 200_000
_SUMMARY = re.compile(
    r"((grand |sub-?)?totals?( g[eé]n[eé]ral)?|sum|summe|gesamt(ergebnis|summe)?|average|mean)"
    r"( \(.*\))? ?:?"
)

Row = list[Any]
Numbered = Iterator[tuple[int, Row]]


class Header(NamedTuple):
    """A row that may be the header."""

    n_expected: int = 0
    width: int = 0
    position: int = 0

    @property
    def merit(self) -> tuple[int, int]:
        """What is greater for the better header, and so for the better way to read a file."""
        return self.n_expected, self.width


def find_header(head: Iterable[Row], expected: Sequence[str]) -> Header:
    """Return the first of the widest rows among those with the most expected names."""
    names = set(map(fold_name, expected))
    candidates = []
    for position, row in enumerate(islice(head, HEAD_ROWS)):
        cells = _filled(row)
        # A lone cell is a title, even if it names a column.
        n_expected = len(names.intersection(map(fold_name, cells))) if len(cells) > 1 else 0
        candidates.append(Header(n_expected, len(cells), position))
    return max(candidates, key=lambda header: header.merit, default=Header())


def assemble(name: str, rows: Iterator[Row], expected: Sequence[str], dtype: Any) -> Table:
    """Find the header and the data among a file's rows, in which "" is an empty cell."""
    numbered = ((number, row) for number, row in enumerate(rows, 1) if not _is_empty(row))
    if not (head := list(islice(numbered, HEAD_ROWS))):
        return Table(name, [], [], pd.Index([]))
    found = find_header((row for _, row in head), expected)
    header_number, header_row = head[found.position]
    header = list(map(str, header_row))
    notes = []
    if found.position:
        notes.append(f"Took row {header_number} as the header and skipped the rows above it.")
    body = _without_repeats(chain(head[found.position + 1 :], numbered), header, notes)
    lacking = [] if found.n_expected else expected
    cells, numbers, short = _gather(name, body, len(header), dtype, lacking)

    skipped = {}
    top = [list(map(str, row)) for row in cells[:HEAD_ROWS]]
    if len(top) > 1 and (names := _headings(header, *top)):
        skipped[0] = "units" if names == header else "the header's second row, and names columns"
        header = names
    start = len(skipped)
    skipped |= _closing_rows(cells, numbers, short, start)
    for row, what in skipped.items():
        first = shorten(_filled(cells[row])[0])
        notes.append(f"Skipped row {numbers[row]} ({first!r}), which looks like {what}.")
    data = slice(start, start + len(cells) - len(skipped))
    cells, numbers, short = cells[data], numbers[data], short[data]
    if short.any():
        notes.append(
            f"Rows with fewer cells than the header: {short.sum():,}, first row "
            f"{numbers[short][0]}. Took their last cells as empty."
        )

    real = [i for i, title in enumerate(header) if title.strip() or (cells[:, i] != "").any()]
    # Beside a group of subheadings, the other columns have their names one row up.
    upper = dict(head).get(header_number - 1, [])
    if len(upper) == len(header) and len(_filled(upper)) > 1:
        header = [own or str(above) for own, above in zip(header, upper, strict=True)]
    columns = [cells[:, i] for i in real]
    return Table(name, [header[i] for i in real], columns, pd.Index(numbers), notes=notes)


def _without_repeats(body: Numbered, header: list[str], notes: list[str]) -> Numbered:
    """Leave out the header where it comes again, as it does on each page or in joined files."""
    # Under a header of numbers, or of one word, an equal row may well be data.
    if len(_filled(header)) < 2 or all(is_number(fold(name)) for name in _filled(header)):
        yield from body
        return
    # The first cell of a joined file may come with a byte-order mark, before its quotation mark.
    around = '\ufeff"'
    repeats = []
    for number, row in body:
        if row[1:] == header[1:] and str(row[0]).strip(around) == header[0].strip(around):
            repeats.append(number)
        else:
            yield number, row
    if repeats:
        notes.append(
            f"Skipped rows that repeat the header: {len(repeats):,}, first row {repeats[0]}."
        )


def _closing_rows(
    cells: np.ndarray, numbers: np.ndarray, short: np.ndarray, start: int
) -> dict[int, str]:
    """Find the footnotes and summaries that end a table, and say which each is."""
    closing = {}
    for last in range(len(cells) - 1, start, -1):
        apart = short[last] or numbers[last] > numbers[last - 1] + 1
        if apart and cells.shape[1] > 2 and len(_filled(cells[last])) == 1:
            closing[last] = "a footnote"
        elif _is_summary(cells[last], cells[:last][-HEAD_ROWS:]):
            closing[last] = "a summary"
        else:
            break
    return closing


def _is_empty(row: Row) -> bool:
    return not any(map(str.strip, map(str, row)))


def _filled(row: Row) -> list[str]:
    return [cell for cell in map(str, row) if cell.strip()]


def _gather(
    name: str, body: Numbered, width: int, dtype: Any, lacking: Sequence[str]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pack the rows into one array; also return their numbers and which were too short.

    ``lacking`` has the expected names if the header holds none of them.
    """
    blocks, numbers, lengths = [np.empty((0, width), dtype)], [], []
    while chunk := list(islice(body, _CELLS_PER_CHUNK // width + 1)):
        for number, row in chunk:
            numbers.append(number)
            lengths.append(len(row))
            if len(row) == width:
                continue
            # Separators that trail the rows from the first one on are a habit; others, a slip.
            if _filled(row[width:]) or len(row) > max(width, lengths[0]):
                if lacking:
                    raise ValueError(
                        f"{name} is not a table with a column {lacking[0]!r}: no row has that "
                        f"heading, and row {number} has {len(row)} cells where {width} are expected"
                    )
                raise ValueError(
                    f"{name}, row {number}: {len(row)} cells under a header of {width}; give every "
                    "column a heading, and put a value that holds the separator in quotation marks"
                )
            row[:] = row[:width] + [""] * (width - len(row))
        blocks.append(np.array([row for _, row in chunk], dtype))
    return np.concatenate(blocks), np.array(numbers, int), np.array(lengths, int) < width


def _headings(header: Row, row: Row, *below: Row) -> list[str] | None:
    """Return the columns' names if ``row`` continues the header, with units or subheadings."""
    # A heading spans the empty or equal ones to its right.
    groups = list(header)
    for i in range(1, len(groups)):
        groups[i] = groups[i] if groups[i].strip() else groups[i - 1]
    own = {i: cell for i, cell in enumerate(row) if cell.strip(" -\u2013") and cell != header[i]}
    spans = Counter(groups[i] for i in own if groups[i].strip())
    names = {i: cell for i, cell in own.items() if spans[groups[i]] > 1}
    # Units are no numbers and never come again. They stand over numbers: all, or at least two.
    over_numbers = []
    for column, word in ((i, fold(own[i])) for i in own.keys() - names):
        values = [fold(other[column]) for other in below]
        if is_number(word) or word in values:
            return None
        over_numbers.append(
            any(map(is_number, values)) and (word == "#" or not is_placeholder(word))
        )
    if sum(over_numbers) < min(len(over_numbers), 2):
        return None
    repeats = Counter(names.values())
    names |= {i: f"{groups[i]} {name}" for i, name in names.items() if repeats[name] > 1}
    return [names.get(column, name) for column, name in enumerate(header)]


def _is_summary(row: np.ndarray, above: np.ndarray) -> bool:
    """Tell whether a row opens with a word like "Total" that is not a value of its column."""
    folded = (fold(str(cell)) for cell in row)
    filled = [(column, cell) for column, cell in enumerate(folded) if not is_placeholder(cell)]
    if not filled:
        return False
    (column, word), *rest = filled
    return (
        bool(_SUMMARY.fullmatch(word))
        and all(is_number(cell) for _, cell in rest)
        and all(fold(str(cell)) != word for cell in above[:, column])
    )
