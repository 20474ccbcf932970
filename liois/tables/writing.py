"""Write a table with added columns, in the format that a file's name says, changing no cell."""

import csv
import io
import re
from collections.abc import Callable
from itertools import chain
from operator import eq
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from liois.tables.formulas import keep_as_text
from liois.tables.numbers import AMBIGUOUS
from liois.tables.parquet import require_pyarrow, write_parquet
from liois.tables.spelling import TEXT, as_text
from liois.tables.table import Table
from liois.tables.worksheet import MAX_EXACT, write_sheet

_FORMATS = {".tsv": "tsv", ".tab": "tsv", ".parquet": "parquet", ".pq": "parquet", ".xlsx": "xlsx"}
_OTHER_ENDINGS = re.compile(
    r"\.(xls[mb]?|xlt[xm]?|f?ods|numbers|html?|xml|json|jsonl|ndjson|ya?ml|md|tex|pdf|docx?|arff"
    r"|feather|arrow|ipc|orc|avro|h5|hdf5?|pkl|pickle|np[yz]|mat|dta|sav|sas7bdat|xpt|rds|rdata"
    r"|dbf?|sql|sqlite3?|duckdb|gz|zip|bz2|xz|zst|7z|tar)"
)
SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL_LENGTH = 1_048_575, 16_000, 32_767
_SWAP_MARKS = str.maketrans(".,", ",.")


def output_format(path: Path) -> str:
    """Name the format of a file to write; an unknown ending means CSV."""
    ending = path.suffix.lower()
    if _OTHER_ENDINGS.fullmatch(ending):
        raise ValueError(
            f"cannot write {ending} files; end the name {path} in .csv, .tsv, .xlsx or .parquet"
        )
    if _FORMATS.get(ending) == "parquet":
        require_pyarrow(path)
    return _FORMATS.get(ending, "csv")


def check_room(path: Path, table: Table) -> None:
    """Refuse a table that the file's format would cut short."""
    if output_format(path) != "xlsx":
        return
    advice = f"so {path} cannot hold it; write .csv or .parquet"
    if len(table) > SHEET_ROWS or len(table.columns) > SHEET_COLUMNS:
        raise ValueError(f"{table.name} is larger than a worksheet, {advice}")
    for column, cells in enumerate(table.columns):
        if cells.dtype.kind in "biufM":
            continue
        if (long := np.strings.str_len(table.text(column)) > SHEET_CELL_LENGTH).any():
            cell = table.quote_cell(int(np.argmax(long)), column)
            raise ValueError(f"{cell}, which is longer than a worksheet's cell, {advice}")


def as_frame(table: Table) -> pd.DataFrame:
    """Return the table's own columns, on the caller's index if it came with one."""
    index = table.rows if table.indexed else pd.RangeIndex(len(table))
    columns = []
    for column, name in enumerate(table.header):
        cells = _with_type(table, column)[0].set_axis(index)
        if not table.indexed and cells.dtype == object:
            cells = _one_type(cells)
        columns.append(cells.rename(name) if cells.name is None else cells)
    return pd.concat(columns, axis="columns") if columns else pd.DataFrame(index=index)


def _with_type(table: Table, column: int) -> tuple[pd.Series, str]:
    """Return a column, and a number format. Text gains a type only if that spells it back."""
    cells = table.columns[column]
    if isinstance(cells, pd.Series):
        return cells, "General"
    typed = table.typed[column]
    # A type has one missing value, so it stands for NA only where no cell is empty.
    filled = cells != ("" if (cells == "").any() else "NA")
    numbers = None
    if typed.date_form:
        times = pd.Series(typed.values[filled])
        if times.min().year >= 1900 and (as_text(times) == cells[filled]).all():
            return pd.Series(typed.values), "General"
    elif typed.kind in ("numbers", "dates") and filled.any():
        numbers = _as_numbers(cells, filled, typed.mark)
    return numbers or (pd.Series(cells.tolist()).mask(cells == ""), "General")


def _as_numbers(cells: np.ndarray, filled: np.ndarray, mark: str) -> tuple[pd.Series, str] | None:
    """Return text as numbers, with the sheet's format that spells each as it was, if one does."""
    written = cells[filled]
    if mark == ",":
        written = np.array([cell.translate(_SWAP_MARKS) for cell in written], TEXT)
    try:
        with np.errstate(over="ignore"):
            numbers = np.strings.replace(written, ",", "").astype(float)
    except ValueError:
        return None
    if not (abs(numbers) < MAX_EXACT).all():
        return None
    places = len(written[0].partition(".")[2])
    fixed = f"{0:.{places}f}"
    spellings: dict[str, Callable[[float], str]] = {
        "General": lambda number: repr(number).removesuffix(".0"),
        "0.0" + "#" * 14: repr,
        fixed: lambda number: f"{number:.{places}f}",
        f"#,##{fixed}": lambda number: f"{number:,.{places}f}",
    }
    values = np.full(len(cells), np.nan)
    values[filled] = numbers
    whole = not places and (values % 1 == 0).all()
    for style, spell in spellings.items():
        if all(map(eq, map(spell, numbers.tolist()), written)):
            return pd.Series(values, dtype=int if whole else float), style
    return None


def _one_type(cells: pd.Series) -> pd.Series:
    """Give a workbook's column the type that all its cells share, if there is one."""
    held = pd.api.types.infer_dtype(cells)
    if (held == "integer" and cells.hasnans) or held in ("floating", "mixed-integer-float"):
        return cells.astype(float)
    return cells.astype("datetime64[us]") if held in ("date", "datetime") else cells.infer_objects()


def write_table(file: IO[bytes], format: str, table: Table, added: pd.DataFrame) -> None:
    """Write the table's rows, each followed by its row of ``added``."""
    if table.indexed and (table.rows.name is not None or table.rows.dtype.kind not in "iu"):
        table = Table.from_frame(as_frame(table).reset_index(allow_duplicates=True))
    header = [*table.header, *added]
    results = [cells for _, cells in added.items()]
    if format == "xlsx":
        own = [_for_sheet(table, column) for column in range(len(table.columns))]
        write_sheet(file, header, own + [(cells, "General") for cells in results])
    elif format == "parquet":
        write_parquet(file, header, _for_parquet(table) + results)
    else:
        _write_text(file, _separator(format, table), table, header, results)


def _separator(format: str, table: Table) -> str:
    """Keep the table's own separator, unless the file's name says otherwise."""
    if format == "tsv":
        return "\t"
    return table.separator if table.separator and table.separator != "\t" else ","


def _decimal_mark(table: Table, separator: str) -> str:
    """Return the mark for the added numbers: that which the table's spreadsheet will expect."""
    if separator == ",":
        return "."
    if table.decimal:
        return table.decimal
    marks = {typed.mark for typed in table.typed} - {""}
    # With only whole numbers to go by, semicolons are the sign that the comma is taken.
    return "," if marks == {","} or (not marks and separator == ";") else "."


def _write_text(
    file: IO[bytes], separator: str, table: Table, header: list[str], results: list[pd.Series]
) -> None:
    """Write delimited text in UTF-8, with no cell that a spreadsheet would run."""
    mark = _decimal_mark(table, separator)
    columns = [_spell(table, column) for column in range(len(table.columns))]
    for cells in results:
        if cells.dtype.kind == "f":
            cells = cells.map(lambda number: f"{number:.6f}".replace(".", mark), "ignore")
        columns.append(as_text(cells))
    # Excel needs a byte-order mark to show accents, unless the input did without one.
    plain = table.encoding == "utf-8" or all(map(str.isascii, chain(header, *columns)))
    text = io.TextIOWrapper(file, "utf-8" if plain else "utf-8-sig", newline="")
    rows = chain([header], zip(*columns, strict=True))
    csv.writer(text, delimiter=separator).writerows(map(keep_as_text, row) for row in rows)
    text.detach()


def _spell(table: Table, column: int) -> np.ndarray:
    """Spell a column so that its stored numbers read back the same: 1.234 might be 1234."""
    cells, text = table.columns[column], table.text(column)
    if isinstance(cells, pd.Series) and (typed := table.typed[column]).kind == "numbers":
        is_stored = np.array([type(cell) is not str for cell in cells])
        fractions = is_stored & (np.strings.find(text, ".") >= 0)
        zero = "0" if all(map(AMBIGUOUS.fullmatch, text[fractions])) else ""
        text[fractions] = np.strings.replace(text[fractions], ".", typed.mark or ".") + zero
    return text


def _for_parquet(table: Table) -> list[pd.Series]:
    """Return the table's columns. Stored numbers among text are spelled with the text's mark."""
    columns = [cells for _, cells in as_frame(table).items()]
    for column, cells in enumerate(columns):
        if cells.dtype == object and table.typed[column].mark:
            columns[column] = pd.Series(_spell(table, column).tolist()).replace("", None)
    return columns


def _for_sheet(table: Table, column: int) -> tuple[pd.Series, str]:
    """Return a column and its number format. A sheet can hold NA among numbers."""
    cells, style = _with_type(table, column)
    if isinstance(written := table.columns[column], np.ndarray):
        return cells.astype(object).mask(written == "NA", "NA"), style
    # Widened as it is, a single-precision 0.13 would show as 0.12999999523.
    return cells.astype(str).astype(float) if cells.dtype == "float32" else cells, style
