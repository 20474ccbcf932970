"""Read a text file's table, and let no quotation mark swallow a row."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from statistics import median_low
from typing import Any

import chardet

from liois.tables.layout import HEAD_ROWS, assemble, find_header
from liois.tables.limits import check_size
from liois.tables.spelling import TEXT
from liois.tables.table import Table

SEPARATORS = ",;\t|"
# A table has few words to go by, so Western Europe starts this far ahead in chardet's confidence.
# Without that £5 becomes Ł5, and a few accents among digits pass for Big5 even with it.
HEAD_START = {"Windows-1252": 0.0075}
MAX_CELL_LENGTH = 10_000_000
# A cell has swallowed rows once lines of just the header's width hold this many separators.
MIN_SWALLOWED_SEPARATORS = 6

Rows = Iterator[list[str]]


def read_text(name: str, data: bytes, expected: Sequence[str], encoding: str | None) -> Table:
    """Read the table with the separator that reveals the expected column names."""
    codec, notes = codecs.lookup(encoding or _guess_encoding(data)).name, []
    if not (encoding or codec.startswith("utf") or data.isascii()):
        notes.append(f"Read as {codec} text; if letters look wrong, pass --encoding.")

    def lines() -> Iterator[str]:
        text = io.TextIOWrapper(io.BytesIO(data), codec, newline="")
        try:
            yield from chain([text.readline().removeprefix("\ufeff")], text)
        except UnicodeError as error:
            raise ValueError(
                f"{name} is not a table in {codec} text; name its encoding with --encoding"
            ) from error

    csv.field_size_limit(MAX_CELL_LENGTH)
    top = list(islice(lines(), HEAD_ROWS))
    if max(map(len, top)) > MAX_CELL_LENGTH or re.search("[\x00-\x08]{3}", top[0]):
        raise ValueError(f"{name} is not a table in CSV, TSV, xlsx or Parquet form")
    heads = {sep: list(csv.reader(top, delimiter=sep, skipinitialspace=True)) for sep in SEPARATORS}
    # Searching a very wide table for its header is slow, so its usual width is checked first.
    check_size(name, columns=max(median_low(map(len, head)) for head in heads.values()))
    separator = max(heads, key=lambda candidate: find_header(heads[candidate], expected)[:2])
    head = list(csv.reader(top, delimiter=separator))
    start = -find_header(head, expected)[2]
    header, below = head[start], [row for row in head[start + 1 :] if row]
    width = len(header)
    check_size(name, rows=data.count(b"\n") - 1, columns=width)
    # Only where the header has a space after each separator is that space not part of a value.
    spaced = all(cell.startswith(" ") for cell in header[1:] if cell)
    dialect: Any = {"delimiter": separator, "skipinitialspace": spaced, "strict": True}

    if b'"' in data and all(line.count(separator) == width - 1 for line in lines() if '"' in line):
        rows = _line_by_line(lines(), width, dialect, notes)
    else:
        rows = _records(name, csv.reader(lines(), **dialect), width, notes)
    # R gives its row names no heading. Bare commas could as well be decimal marks.
    one_more = {len(row) for row in below} == {width + 1} and any(row[-1] for row in below)
    if one_more and (separator != "," or top[start].startswith('"')):
        rows = (["", *row] if number == start else row for number, row in enumerate(rows))
    table = assemble(name, rows, expected, TEXT)
    return replace(table, encoding=codec, notes=notes + table.notes)


def _guess_encoding(data: bytes) -> str:
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
        exclude_encodings=["big5hkscs"],
    )
    best = max(guesses, key=lambda g: g["confidence"] + HEAD_START.get(g["encoding"] or "", 0))
    return best["encoding"] or "utf-8"


def _line_by_line(lines: Iterator[str], width: int, dialect: Any, notes: list[str]) -> Rows:
    """Read a file in which no cell holds a separator, so that each line is a row."""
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
    """Yield the reader's rows, and account for each that takes up several lines."""
    separator, first, spans = reader.dialect.delimiter, 1, []
    remedy = 'remove it, or put the cell in quotation marks and write its own as ""'
    try:
        for row in reader:
            if (last := reader.line_num) > first:
                spans.append((first, last))
                if _looks_like_rows(separator.join(row), separator, width):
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
            f"Rows with a line break in quotation marks: {len(spans):,}. "
            f"The longest takes up lines {first} to {last}."
        )


def _looks_like_rows(text: str, separator: str, width: int) -> bool:
    # Prose has a space after its commas, and a doubled quotation mark was written on purpose.
    counts = [line.replace(", ", "").count(separator) for line in text.splitlines() if line]
    whole = counts.count(width - 1)
    enough = whole * (width - 1) >= MIN_SWALLOWED_SEPARATORS
    return enough and whole > 0.75 * len(counts) and '"' not in text
