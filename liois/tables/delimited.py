"""Read a text file's table, and let no quotation mark swallow a row."""

import codecs
import csv
import io
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice
from statistics import median_low
from typing import Any

from liois.tables.decoding import guess_encoding
from liois.tables.formulas import unguard
from liois.tables.layout import HEAD_ROWS, assemble, find_header
from liois.tables.limits import check_size
from liois.tables.spelling import TEXT, shorten
from liois.tables.table import Table

SEPARATORS = ",;\t|"
MAX_CELL_LENGTH = 10_000_000
# A cell has swallowed rows once lines of just the header's width hold this many separators,
# and make up more than this share of its lines.
MIN_SWALLOWED_SEPARATORS, MIN_SWALLOWED_SHARE = 6, 0.75
_BINARY = re.compile("[\x00-\x08]{3}")
_BEYOND_ASCII = re.compile(r"\w{0,15}[^\x00-\x7f]\w{0,15}")
_field_limit_lock = threading.Lock()

Rows = Iterator[list[str]]


def read_text(name: str, data: bytes, expected: Sequence[str], encoding: str | None) -> Table:
    """Read the table with the separator that reveals the expected column names."""
    codec = codecs.lookup(encoding).name if encoding else guess_encoding(name, data)
    notes = []
    if not (encoding or codec.startswith("utf") or data.isascii()):
        words = filter(None, map(_BEYOND_ASCII.search, _lines(name, data, codec)))
        example = next((shorten(word[0]) for word in words), "")
        notes.append(
            f"Read as {codec} text, as in {example!r}; if letters look wrong, pass --encoding."
        )
    with _long_cells():
        separator, rows = _split(name, data, codec, expected, notes)
        if b"'" in data:
            rows = ([unguard(cell) for cell in row] for row in rows)
        table = assemble(name, rows, expected, TEXT)
    return replace(table, encoding=codec, separator=separator, notes=notes + table.notes)


@contextmanager
def _long_cells() -> Iterator[None]:
    """Raise the csv module's limit on a cell for a while: it belongs to the whole process."""
    with _field_limit_lock:
        before = csv.field_size_limit(MAX_CELL_LENGTH)
        try:
            yield
        finally:
            csv.field_size_limit(before)


def _lines(name: str, data: bytes, codec: str) -> Iterator[str]:
    text = io.TextIOWrapper(io.BytesIO(data), codec, newline="")
    try:
        yield from chain([text.readline().removeprefix("\ufeff")], text)
    except UnicodeError as error:
        line = data.decode(codec, "replace").partition("\ufffd")[0].count("\n") + 1
        raise ValueError(
            f"{name} is not a table in {codec} text, from line {line} on; correct that line, "
            "or name the encoding with --encoding"
        ) from error


def _split(
    name: str, data: bytes, codec: str, expected: Sequence[str], notes: list[str]
) -> tuple[str, Rows]:
    """Return the separator and the rows, which add to ``notes`` as they are read."""
    top = list(islice(_lines(name, data, codec), HEAD_ROWS))
    if max(map(len, top)) > MAX_CELL_LENGTH or _BINARY.search(top[0]):
        raise ValueError(f"{name} is not a table in CSV, TSV, xlsx or Parquet form")
    separator = _find_separator(name, top, expected)
    head = list(csv.reader(top, delimiter=separator))
    start = find_header(head, expected).position
    header = head[start]
    width = len(header)
    check_size(name, rows=data.count(b"\n") - 1, columns=width)
    # Only where the header has a space after each separator is that space not part of a value.
    spaced = all(cell.startswith(" ") for cell in header[1:] if cell)
    dialect: Any = {"delimiter": separator, "skipinitialspace": spaced, "strict": True}

    lines = _lines(name, data, codec)
    quoted = (line for line in _lines(name, data, codec) if '"' in line)
    lines_fit = b'"' in data and all(line.count(separator) == width - 1 for line in quoted)
    if lines_fit and not _is_well_quoted(_lines(name, data, codec), width, dialect):
        rows = _line_by_line(lines, width, dialect, notes)
    else:
        rows = _records(name, csv.reader(lines, **dialect), width, notes)
    # R gives its row names no heading. Bare commas could as well be decimal marks.
    below = [row for row in head[start + 1 :] if row]
    one_more = {len(row) for row in below} == {width + 1} and any(row[-1] for row in below)
    if one_more and (separator != "," or top[start].startswith('"')):
        rows = (["", *row] if number == start else row for number, row in enumerate(rows))
    return separator, rows


def _find_separator(name: str, top: list[str], expected: Sequence[str]) -> str:
    heads = {sep: list(csv.reader(top, delimiter=sep, skipinitialspace=True)) for sep in SEPARATORS}
    # Searching a very wide table for its header is slow, so its usual width is checked first.
    check_size(name, columns=max(median_low(map(len, head)) for head in heads.values()))
    return max(heads, key=lambda separator: find_header(heads[separator], expected).merit)


def _is_well_quoted(lines: Iterator[str], width: int, dialect: Any) -> bool:
    """Tell whether the text is valid CSV, with a full row around each cell that needs its marks."""
    needs_marks = re.compile(rf"[\r\n{dialect['delimiter']}]").search
    try:
        rows = csv.reader(lines, **dialect)
        return all(len(row) == width for row in rows if needs_marks("".join(row)))
    except csv.Error:
        return False


def _line_by_line(lines: Iterator[str], width: int, dialect: Any, notes: list[str]) -> Rows:
    """Read a file whose quotation marks are stray, and each of whose lines is a row."""
    bare = []
    for number, line in enumerate(lines, 1):
        row = []
        with suppress(csv.Error):
            row = next(csv.reader([line], **dialect))
        if len(row) != width and '"' in line:
            row = line.rstrip("\r\n").split(dialect["delimiter"])
            bare.append(number)
        yield row
    if bare:
        notes.append(f"Took unpaired quotation marks as text, first in line {bare[0]}.")


def _records(name: str, reader: Any, width: int, notes: list[str]) -> Rows:
    """Yield the reader's rows, and account for each that may have been several."""
    first, spans = 1, []
    remedy = 'remove it, or put the cell in quotation marks and write its own as ""'
    try:
        for row in reader:
            if (last := reader.line_num) > first:
                # Stray quotation marks that merge rows enclose a row's worth of separators.
                if any(_bare_separators(cell, reader.dialect) >= width - 1 for cell in row):
                    spans.append((first, last))
                if _looks_like_rows(row, reader.dialect, width):
                    raise ValueError(
                        f"{name}, line {first}: a quotation mark makes one cell of the rows down "
                        f"to line {last}; {remedy}. If it is one cell, save the table as xlsx"
                    )
            yield row
            first = last + 1
    except csv.Error as error:
        raise ValueError(
            f"{name}, line {first}: a quotation mark is misplaced or never closed; {remedy}"
        ) from error
    if spans:
        first, last = max(spans, key=lambda span: span[1] - span[0])
        notes.append(
            f"Rows with a line break in quotation marks that may join two rows: {len(spans):,}. "
            f"The longest takes up lines {first} to {last}."
        )


def _bare_separators(cell: str, dialect: Any) -> int:
    """Count the separators in a cell, but for the commas of prose, which a space follows."""
    return (cell if dialect.skipinitialspace else cell.replace(", ", "")).count(dialect.delimiter)


def _looks_like_rows(row: list[str], dialect: Any, width: int) -> bool:
    """Tell whether most lines of one row are as wide as the header."""
    text = dialect.delimiter.join(row)
    counts = [_bare_separators(line, dialect) for line in text.splitlines() if line]
    whole = counts.count(width - 1)
    enough = whole * (width - 1) >= MIN_SWALLOWED_SEPARATORS
    # A doubled quotation mark was written on purpose.
    return enough and whole > MIN_SWALLOWED_SHARE * len(counts) and '"' not in text
