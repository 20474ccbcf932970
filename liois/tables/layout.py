"""Tell a table's header and data from the titles, units and totals around them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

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


def find_header(head: Iterable[Row], expected: Sequence[str]) -> tuple[int, int, int]:
    """Return the most expected names in any row, that row's width, and minus its position.

    The greater of two results belongs to the better way of reading a file.
    """
    names = set(map(fold_name, expected))
    scores = (
        (len(names & set(map(fold_name, cells))) * (len(cells) > 1), len(cells), -position)
        for position, cells in enumerate(map(_filled, islice(head, HEAD_ROWS)))
    )
    return max(scores, default=(0, 0, 0))


def assemble(name: str, rows: Iterator[Row], expected: Sequence[str], dtype: Any) -> Table:
    """Find the header and the data among a file's rows, in which "" is an empty cell."""
    numbered = (pair for pair in enumerate(rows, 1) if any(map(str.strip, map(str, pair[1]))))
    if not (head := list(islice(numbered, HEAD_ROWS))):
        return Table(name, [], [], pd.Index([]))
    position = -find_header((row for _, row in head), expected)[2]
    number, header = head[position][0], list(map(str, head[position][1]))
    notes = [f"Took row {number} as the header and skipped the rows above it."] if position else []
    body = chain(head[position + 1 :], numbered)
    cells, numbers, short = _gather(name, body, len(header), dtype)

    start, stop, skipped = 0, len(cells), {}
    if stop > 1 and (names := _headings(header, *(list(map(str, r)) for r in cells[:HEAD_ROWS]))):
        skipped[0] = "units" if names == header else "the header's second row, and names columns"
        start, header = 1, names
    while (last := stop - 1) > start:
        apart = short[last] or numbers[last] > numbers[last - 1] + 1
        if apart and len(header) > 2 and len(_filled(cells[last])) == 1:
            skipped[last] = "a footnote"
        elif _is_summary(cells[last], cells[:last][-HEAD_ROWS:]):
            skipped[last] = "a summary"
        else:
            break
        stop = last
    for row, what in skipped.items():
        first = shorten(_filled(cells[row])[0])
        notes.append(f"Skipped row {numbers[row]} ({first!r}), which looks like {what}.")
    cells, numbers, short = cells[start:stop], numbers[start:stop], short[start:stop]
    if short.any():
        notes.append(
            f"Rows with fewer cells than the header: {short.sum():,}, first row "
            f"{numbers[short][0]}. Took their last cells as empty."
        )
    real = [i for i, title in enumerate(header) if title.strip() or (cells[:, i] != "").any()]
    # Beside a group of subheadings, the other columns have their names one row up.
    upper = dict(head).get(number - 1, [])
    if len(upper) == len(header) and len(_filled(upper)) > 1:
        header = [own or str(above) for own, above in zip(header, upper, strict=True)]
    columns = [cells[:, i] for i in real]
    return Table(name, [header[i] for i in real], columns, pd.Index(numbers), notes=notes)


def _filled(row: Row) -> list[str]:
    return [cell for cell in map(str, row) if cell.strip()]


def _gather(
    name: str, body: Iterator[tuple[int, Row]], width: int, dtype: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pack the rows into one array; also return their numbers and which were too short."""
    blocks, numbers, lengths = [np.empty((0, width), dtype)], [], []
    while chunk := list(islice(body, _CELLS_PER_CHUNK // width + 1)):
        for number, row in chunk:
            numbers.append(number)
            lengths.append(len(row))
            if len(row) == width:
                continue
            # Separators that trail the rows from the first one on are a habit; others, a slip.
            if _filled(row[width:]) or len(row) > max(width, lengths[0]):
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
    words = ((column, fold(str(cell))) for column, cell in enumerate(row))
    (column, word), *rest = [pair for pair in words if not is_placeholder(pair[1])] or [(0, "")]
    return (
        bool(_SUMMARY.fullmatch(word))
        and all(is_number(cell) for _, cell in rest)
        and all(fold(str(cell)) != word for cell in above[:, column])
    )
