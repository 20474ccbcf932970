"""Write one sheet of an xlsx workbook, with no cell changed and none made a formula."""

import io
import math
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import IO, Any

import numpy as np
import pandas as pd

from liois.tables.spelling import as_text, spell

# A spreadsheet keeps 15 digits, so a longer run of them is a code.
MAX_EXACT = 10**15
# A column is as wide as its first cells, or as its name and the filter's button.
_ROWS_MEASURED, _BUTTON_WIDTH, _MAX_WIDTH = 100, 4, 50
_DAY = timedelta(days=1)


class _Exact(float):
    """XlsxWriter formats a number with 16 digits, and some need 17."""

    def __format__(self, _: str) -> str:
        return repr(self)


def write_sheet(file: IO[bytes], header: list[str], columns: list[tuple[pd.Series, str]]) -> None:
    """Write columns, each with the format of its numbers, under a frozen header with filters."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        content = io.BytesIO()
        book = Workbook(content, {"constant_memory": True, "tmpdir": scratch})
        # With no date of its own, the same table gives the same bytes.
        book.set_properties({"created": datetime(1980, 1, 1)})
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        styled = cache(lambda style: book.add_format({"num_format": style}))
        for column, (name, (cells, _)) in enumerate(zip(header, columns, strict=True)):
            sheet.write_string(0, column, name, bold)
            longest = max(map(len, as_text(cells.iloc[:_ROWS_MEASURED])), default=0)
            width = max(len(name) + _BUTTON_WIDTH, longest + 1)
            sheet.set_column(column, column, min(width, _MAX_WIDTH))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(cells), len(header) - 1)
        values = (cells.astype(object).where(cells.notna(), None) for cells, _ in columns)
        for row, cells in enumerate(zip(*values, strict=True), 1):
            for column, cell in enumerate(cells):
                if cell is not None:
                    _write_cell(sheet, (row, column), cell, columns[column][1], styled)
        try:
            book.close()
        except FileCreateError as error:
            # Its half-made archive must go now, or it complains as the program ends.
            clear_frames(error.args[0].__traceback__)
            raise error.args[0] from None
    file.write(content.getbuffer())


def _write_cell(
    sheet: Any, place: tuple[int, int], cell: Any, style: str, styled: Callable[[str], Any]
) -> None:
    # The library's own `write` would make formulas and links of some text.
    if isinstance(cell, bool | np.bool_):
        sheet.write_boolean(*place, bool(cell))
    elif not isinstance(cell, str) and (stored := _as_number(cell)):
        number, own_style = stored
        sheet.write_number(*place, _Exact(number), styled(own_style or style))
    else:
        sheet.write_string(*place, spell(cell))


def _as_number(cell: Any) -> tuple[float, str] | None:
    """Return the number that a sheet stores for a cell and its format, if one holds it whole."""
    if isinstance(cell, float | np.floating):
        return (float(cell), "") if math.isfinite(cell) else None
    if isinstance(cell, int | np.integer | Decimal):
        number = float(cell)
        exact = abs(number) < MAX_EXACT and Decimal(repr(number)) == Decimal(str(cell))
        return (number, "") if exact else None
    if isinstance(cell, timedelta):
        return cell / _DAY, "[h]:mm:ss"
    # A sheet has no time zones, and no days before 1900.
    if getattr(cell, "tzinfo", None):
        return None
    if isinstance(cell, time):
        return _part_of_day(cell), "hh:mm:ss"
    if isinstance(cell, date) and cell.year >= 1900:
        days = cell.toordinal() - date(1899, 12, 30).toordinal()
        # Its count of days includes a 29 February 1900, which never was.
        if (cell.year, cell.month) < (1900, 3):
            days -= 1
        fraction = _part_of_day(cell.time()) if isinstance(cell, datetime) else 0
        return days + fraction, "yyyy-mm-dd hh:mm:ss" if fraction else "yyyy-mm-dd"
    return None


def _part_of_day(clock: time) -> float:
    return (datetime.combine(datetime.min, clock) - datetime.min) / _DAY
