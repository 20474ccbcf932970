"""Read the sheets of an xlsx workbook, each cell with the type that it has there."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import fromstring
from zipfile import BadZipFile, ZipFile

import pandas as pd
from python_calamine import CalamineError, load_workbook

from liois.tables.containers import CHUNK, WORKBOOK
from liois.tables.layout import Row, assemble, find_header
from liois.tables.limits import check_size
from liois.tables.spelling import fold, list_names
from liois.tables.table import Table
from liois.tables.worksheet import MAX_EXACT

# Calamine holds a sheet's whole rectangle in memory, so a large one must be partly filled.
LARGE_RECTANGLE, MIN_FILLED_SHARE = 2_000_000, 0.02

_TAG = rb"<(?:\w+:)?"
_CELL = _TAG + rb'c (?=[^>]*?\br="([A-Z]+)(\d+)")'
_FILLED = re.compile(_CELL + rb"[^>]*[^/]>(?!</)")
# Calamine reads an error, and a formula that was never calculated, as an empty cell.
_FORMULA = _TAG + rb"f\b(?:[^>]*/>|[^<]*<[^>]*>)\s*"
_COMPUTED = re.compile(
    _CELL + rb"([^>]*)>\s*(?:%b|(?=<[\w:]*v>#))(?:%bv>([^<]*))?" % (_FORMULA, _TAG)
)


def read_sheets(
    name: str, data: bytes, expected: Sequence[str], wanted: str | None, every: bool
) -> list[Table]:
    """Read every sheet, or else the ``wanted`` one, or the visible one with the expected names."""
    try:
        archive = ZipFile(BytesIO(data))
        check_size(name, size=sum(part.file_size for part in archive.filelist), packed=len(data))
        parts = _parts(name, archive, wanted, every)
        surveys = {t: _survey(f"{name}, sheet {t!r}", archive, parts[t]) for t in parts}
        book = load_workbook(BytesIO(data))
        sheets = {title: book.get_sheet_by_name(title) for title in parts}
    except (BadZipFile, CalamineError, KeyError, SyntaxError, zlib.error) as error:
        raise ValueError(f"{name} is damaged ({error}); save it again as xlsx or CSV") from error
    headers = {title: find_header(_rows(sheets[title], {}), expected) for title in sheets}
    best = max(headers, key=lambda title: (headers[title].merit, -headers[title].position))
    rivals = [title for title in sheets if headers[title].n_expected == headers[best].n_expected]
    if not every and headers[best].n_expected and len(rivals) > 1:
        raise ValueError(
            f"{name} has several sheets that could hold the table ({list_names(rivals)}); "
            "choose one with --sheet (--score-sheet for the table to score)"
        )
    tables = []
    for title in sheets if every else [best]:
        errors, uncalculated = surveys[title]
        if uncalculated:
            raise ValueError(
                f"{name}: formulas such as that in {uncalculated} were saved without their values; "
                "open the file in a spreadsheet, recalculate and save it"
            )
        table = assemble(name, _rows(sheets[title], errors), expected, object)
        columns = [pd.Series(c, dtype=object).mask(c == "", None) for c in table.columns]
        notes = [f"Read the sheet {title!r}."] if len(book.sheet_names) > 1 else []
        tables.append(replace(table, columns=columns, notes=notes + table.notes))
    return tables


def _parts(name: str, archive: ZipFile, wanted: str | None, every: bool) -> dict[str, str]:
    """Map the title of each sheet that may hold the table to its part of the archive."""
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    parts, titles = {}, []
    for sheet in fromstring(archive.read(WORKBOOK)).iterfind(".//{*}sheet"):
        title = sheet.attrib["name"]
        titles.append(title)
        part = targets[next(value for key, value in sheet.items() if key.endswith("}id"))]
        visible = sheet.get("state", "visible") == "visible"
        chosen = fold(title) == fold(wanted) if wanted else (visible or every)
        if chosen:
            parts[title] = "xl/" + part.removeprefix("/").removeprefix("xl/")
    if not parts:
        raise ValueError(f"{name} has no sheet {wanted!r}; its sheets are {list_names(titles)}")
    return parts


def _survey(name: str, archive: ZipFile, part: str) -> tuple[dict[int, dict[int, str]], str | None]:
    """Check a sheet's extent. Return its errors by row and column, and a formula with no value."""
    errors: dict[int, dict[int, str]] = {}
    height = width = n_filled = 0
    first_with: dict[bytes, str] = {}
    file, rest = archive.open(part), b""
    while chunk := file.read(CHUNK):
        xml, _, rest = (rest + chunk).rpartition(b"row>")
        if cells := _FILLED.findall(xml):
            n_filled += len(cells)
            height = max(height, int(cells[-1][1]))
            width = max(width, *map(_column, {letters for letters, _ in cells}))
        computed = any(sign in xml for sign in (b"f>", b"<f ", b"v>#"))
        for letters, row, kind, value in _COMPUTED.findall(xml) if computed else []:
            if b't="e"' in kind:
                errors.setdefault(int(row) - 1, {})[_column(letters) - 1] = value.decode()
            result = value if value in (b"", b"0") and b't="str"' not in kind else b"other"
            first_with.setdefault(result, (letters + row).decode())
    if height * width > max(LARGE_RECTANGLE, n_filled / MIN_FILLED_SHARE):
        raise ValueError(
            f"{name} reaches to row {height:,} and column {width:,}, but is nearly empty; "
            "delete the stray cells outside the table, or pass --sheet to name another sheet"
        )
    check_size(name, rows=height - 1, columns=width)
    # Some programs store 0 for every formula, and ask the spreadsheet to calculate them.
    zeros = set(first_with) == {b"0"} and b"fullCalcOnLoad" in archive.read(WORKBOOK)
    return errors, first_with.get(b"0" if zeros else b"")


def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _as_shown(value: Any) -> Any:
    """Return a whole number as an integer, since a workbook stores every number as a float."""
    is_whole = type(value) is float and value % 1 == 0
    return int(value) if is_whole and abs(value) < MAX_EXACT else value


def _rows(sheet: Any, errors: dict[int, dict[int, str]]) -> Iterator[Row]:
    """Yield a sheet's rows as a spreadsheet shows them, with errors and merged cells."""
    if not sheet.start:
        return
    margin = [""] * sheet.start[1]
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        merged.setdefault(top, []).append((left, bottom))
    carried: dict[int, tuple[object, int]] = {}
    for number, values in enumerate(sheet.iter_rows()):
        row = margin + [_as_shown(value) for value in values]
        for column, error in errors.get(number, {}).items():
            row[column] = error
        # A cell merged downward belongs to each of its rows that has anything of its own.
        if carried and set(row) != {""}:
            for column, (value, bottom) in carried.items():
                if number <= bottom:
                    row[column] = value
        for column, bottom in merged.get(number, []):
            if column < len(row):
                carried[column] = row[column], bottom
        yield row
