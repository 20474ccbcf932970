"""Write a table with added columns, in the format that a file's name says, changing no cell."""

import csv
import io
import math
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from itertools import chain
from operator import eq
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import IO, Any

import numpy as np
import pandas as pd

from liois.tables.numbers import AMBIGUOUS, is_number
from liois.tables.parquet import require_pyarrow, write_parquet
from liois.tables.spelling import TEXT, as_text, fold
from liois.tables.table import Table

_FORMATS = {".tsv": "tsv", ".tab": "tsv", ".parquet": "parquet", ".pq": "parquet", ".xlsx": "xlsx"}
_OTHER_ENDINGS = re.compile(
    r"\.(xls[mb]?|xlt[xm]?|f?ods|numbers|html?|xml|json|jsonl|ndjson|ya?ml|md|tex|pdf|docx?|arff"
    r"|feather|arrow|ipc|orc|avro|h5|hdf5?|pkl|pickle|np[yz]|mat|dta|sav|sas7bdat|xpt|rds|rdata"
    r"|dbf?|sql|sqlite3?|duckdb|gz|zip|bz2|xz|zst|7z|tar)"
)
SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL_LENGTH = 1_048_575, 16_000, 32_767

# A leading sign opens a formula unless a plain number, or nothing, follows it.
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@]|[-+](?![\d.,]*(?:[eE][-+]?\d+)?\s*\Z))")
# A spreadsheet keeps 15 digits, so a longer run of them is a code.
MAX_EXACT = 10**15
_DAY, _SWAP_MARKS = timedelta(days=1), str.maketrans(".,", ",.")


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
    # A type has one missing value, so it stands for NA only where no cell is empty.
    typed, filled = table.typed[column], cells != ("" if (cells == "").any() else "NA")
    if typed.date_form:
        times = pd.Series(typed.values[filled])
        if times.min().year >= 1900 and (as_text(times) == cells[filled]).all():
            return pd.Series(typed.values), "General"
    elif typed.kind in ("numbers", "dates") and filled.any():
        written = cells[filled]
        if typed.mark == ",":
            written = np.array([cell.translate(_SWAP_MARKS) for cell in written], TEXT)
        places = len(written[0].partition(".")[2])
        spellings: dict[str, Callable[[float], str]] = {
            "General": lambda number: repr(number).removesuffix(".0"),
            "0.0" + "#" * 14: repr,
            f"{0:.{places}f}": f"{{:.{places}f}}".format,
            f"#,##{0:.{places}f}": f"{{:,.{places}f}}".format,
        }
        with suppress(ValueError), np.errstate(over="ignore"):
            values = np.full(len(cells), np.nan)
            values[filled] = numbers = np.strings.replace(written, ",", "").astype(float)
            for style, spell in spellings.items() if (abs(numbers) < MAX_EXACT).all() else []:
                if all(map(eq, map(spell, numbers.tolist()), written)):
                    whole = not places and (values % 1 == 0).all()
                    return pd.Series(values, dtype=int if whole else float), style
    return pd.Series(cells.tolist()).mask(cells == ""), "General"


def _one_type(cells: pd.Series) -> pd.Series:
    """Give a workbook's column the type that all its cells share, if there is one."""
    held = pd.api.types.infer_dtype(cells)
    if held == "integer" and cells.hasnans or held in ("floating", "mixed-integer-float"):
        return cells.astype(float)
    return cells.astype("datetime64[us]") if held in ("date", "datetime") else cells.infer_objects()


def write_table(file: IO[bytes], format: str, table: Table, added: pd.DataFrame) -> None:
    """Write the table's rows, each followed by its row of ``added``."""
    if table.indexed and (table.rows.name is not None or table.rows.dtype.kind not in "iu"):
        table = Table.from_frame(as_frame(table).reset_index(allow_duplicates=True))
    header, results = [*table.header, *added], [cells for _, cells in added.items()]
    places = range(len(table.columns))
    if format == "xlsx":
        own = [_for_sheet(table, column) for column in places]
        _write_sheet(file, header, own + [(cells, "General") for cells in results])
    elif format == "parquet":
        stored = [cells for _, cells in as_frame(table).items()]
        for column in (c for c in places if stored[c].dtype == object and table.typed[c].mark):
            stored[column] = pd.Series(_spell(table, column).tolist()).replace("", None)
        write_parquet(file, header, stored + results)
    else:
        shown = (c.map("{:.6f}".format, "ignore") if c.dtype.kind == "f" else c for c in results)
        columns = [*(_spell(table, column) for column in places), *map(as_text, shown)]
        # Excel needs a byte-order mark to show accents, unless the input did without one.
        plain = table.encoding == "utf-8" or all(map(str.isascii, chain(header, *columns)))
        text = io.TextIOWrapper(file, "utf-8" if plain else "utf-8-sig", newline="")
        rows = (map(keep_as_text, row) for row in chain([header], zip(*columns, strict=True)))
        csv.writer(text, delimiter="\t" if format == "tsv" else ",").writerows(rows)
        text.detach()


def _spell(table: Table, column: int) -> np.ndarray:
    """Spell a column so that its stored numbers read back the same: 1.234 might be 1234."""
    cells, text = table.columns[column], table.text(column)
    if isinstance(cells, pd.Series) and (typed := table.typed[column]).kind == "numbers":
        stored = (np.strings.find(text, ".") >= 0) & np.array([type(c) is not str for c in cells])
        zero = "0" * all(map(AMBIGUOUS.fullmatch, text[stored]))
        text[stored] = np.strings.replace(text[stored], ".", typed.mark or ".") + zero
    return text


def _for_sheet(table: Table, column: int) -> tuple[pd.Series, str]:
    """Return a column and its number format. A sheet can hold NA among numbers."""
    cells, style = _with_type(table, column)
    if isinstance(written := table.columns[column], np.ndarray):
        return cells.astype(object).mask(written == "NA", "NA"), style
    # Widened as it is, a single-precision 0.13 would show as 0.12999999523.
    return cells.astype(str).astype(float) if cells.dtype == "float32" else cells, style


def keep_as_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> keep_as_text("=1+1"), keep_as_text("-2.5"), keep_as_text("a=b")
    ("'=1+1", '-2.5', 'a=b')
    """
    if not _FORMULA.match(cell):
        return cell
    # A signed amount is harmless, unless its unit could be a name, as in -2 abs.
    return cell if is_number(fold(cell)) and not re.search(r"[^\W\deE]", cell) else f"'{cell}"


class _Exact(float):
    """XlsxWriter formats a number with 16 digits, and some need 17."""

    def __format__(self, _: str) -> str:
        return repr(self)


def _write_sheet(file: IO[bytes], header: list[str], columns: list[tuple[pd.Series, str]]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(content := io.BytesIO(), {"constant_memory": True, "tmpdir": scratch})
        # With no date of its own, the same table gives the same bytes.
        book.set_properties({"created": datetime(1980, 1, 1)})
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        styled = cache(lambda style: book.add_format({"num_format": style}))
        for column, (name, (cells, _)) in enumerate(zip(header, columns, strict=True)):
            sheet.write_string(0, column, name, bold)
            longest = max(map(len, as_text(cells.iloc[:100])))
            sheet.set_column(column, column, min(max(len(name) + 4, longest + 1), 50))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(cells), len(header) - 1)
        values = (cells.astype(object).where(cells.notna(), None) for cells, _ in columns)
        for row, cells in enumerate(zip(*values, strict=True), 1):
            for column, cell in enumerate(cells):
                # The library's own `write` would make formulas and links of some text.
                if isinstance(cell, bool | np.bool_):
                    sheet.write_boolean(row, column, bool(cell))
                elif not isinstance(cell, str | None) and (stored := _as_number(cell)):
                    style = stored[1] or columns[column][1]
                    sheet.write_number(row, column, _Exact(stored[0]), styled(style))
                elif cell is not None:
                    sheet.write_string(row, column, str(cell))
        try:
            book.close()
        except FileCreateError as error:
            # Its half-made archive must go now, or it complains as the program ends.
            clear_frames(error.args[0].__traceback__)
            raise error.args[0] from None
    file.write(content.getbuffer())


def _as_number(cell: Any) -> tuple[float, str] | None:
    """Return the number that a sheet stores for a cell and its format, if one holds it whole."""
    if isinstance(cell, float | np.floating):
        return (float(cell), "") if math.isfinite(cell) else None
    if isinstance(cell, int | np.integer | Decimal):
        exact = abs(float(cell)) < MAX_EXACT and Decimal(repr(float(cell))) == Decimal(str(cell))
        return (float(cell), "") if exact else None
    if isinstance(cell, timedelta):
        return cell / _DAY, "[h]:mm:ss"
    # A sheet has no time zones, and no days before 1900.
    if getattr(cell, "tzinfo", None):
        return None
    if isinstance(cell, time):
        return (datetime.combine(datetime.min, cell) - datetime.min) / _DAY, "hh:mm:ss"
    if isinstance(cell, date) and cell.year >= 1900:
        part = _as_number(cell.time()) if isinstance(cell, datetime) else None
        days, fraction = cell.toordinal() - date(1899, 12, 30).toordinal(), part[0] if part else 0
        # Its count of days includes a 29 February 1900.
        return days - (days < 61) + fraction, "yyyy-mm-dd" + " hh:mm:ss" * bool(fraction)
    return None
