"""Read and write Parquet, which needs the optional pyarrow."""

import re
from contextlib import suppress
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import pandas as pd

from liois.tables.limits import check_size
from liois.tables.spelling import as_text
from liois.tables.table import distinct_names

_BATCH_BYTES, _FILE_BYTES_PER_ROW = 50_000_000, 10_000
_WITHOUT_VIEW = {"string_view": "large_string", "binary_view": "large_binary"}
_TIMES_INSIDE = re.compile(r"(date\d\d|timestamp|duration)\[")


def require_pyarrow(source: Path | str) -> None:
    """Say how to install what Parquet needs."""
    if not find_spec("pyarrow"):
        raise ImportError(
            f"{source}: Parquet needs pyarrow, which the extra 'parquet' installs; "
            "run `pip install pyarrow`"
        )


def read_parquet(name: str, data: bytes) -> pd.DataFrame:
    """Measure the table, and load it if it is within the limits."""
    require_pyarrow(name)
    from pyarrow import ArrowInvalid, parquet

    try:
        # Counted in nanoseconds, the old INT96 times overflow before 1677 and after 2262.
        file = parquet.ParquetFile(BytesIO(data), coerce_int96_timestamp_unit="us")
        _measure(name, file, len(data))
        table = file.read(use_threads=False)
    except (ArrowInvalid, OSError) as error:
        raise ValueError(f"{name} is damaged or cut short ({error})") from error
    for place, field in enumerate(table.schema):
        if str(field.type) in _WITHOUT_VIEW:
            table = table.set_column(place, field.name, _without_view(table[place]))
        _check_times(name, field.name, table[place])
    return table.to_pandas(use_threads=False, types_mapper=_exact_type)


def _measure(name: str, file: Any, packed: int) -> None:
    """Refuse a table beyond the limits without holding it."""
    from pyarrow import DictionaryArray

    about = file.metadata
    groups = [about.row_group(i) for i in range(about.num_row_groups)]
    stored = sum(group.total_byte_size for group in groups)
    cells = sum(g.column(i).num_values for g in groups for i in range(g.num_columns))
    check_size(name, rows=about.num_rows, columns=about.num_columns, cells=cells)
    check_size(name, size=stored, packed=packed)
    # A repeated value is stored once, so it is measured by unpacking a few rows at a time:
    # as many as are safe if each held all that is stored, or more from a large file.
    step = 1 + max(_BATCH_BYTES // (stored + 1), packed // _FILE_BYTES_PER_ROW)
    size = 0
    for batch in file.iter_batches(step, use_threads=False):
        for column in batch.columns:
            coded = isinstance(column, DictionaryArray)
            size += (column.dictionary_decode() if coded else _without_view(column)).nbytes
        check_size(name, size=size, packed=packed)


def _without_view(column: Any) -> Any:
    """Return plain strings for views of them, which pandas cannot hold."""
    plain = _WITHOUT_VIEW.get(str(column.type))
    return column.cast(plain) if plain else column


def _check_times(name: str, heading: str, column: Any) -> None:
    """Refuse a time that Python cannot hold, such as the date that a database calls infinity."""
    from pyarrow import compute, types

    try:
        if types.is_date(column.type) or types.is_timestamp(column.type):
            compute.min_max(column).as_py()
        elif _TIMES_INSIDE.search(str(column.type)):
            column.to_pylist()
    except OverflowError as error:
        raise ValueError(
            f"{name}: column {heading!r} has a time outside the years 1 to 9999; "
            "empty those cells, or save the table without the column"
        ) from error


def _exact_type(stored: Any) -> pd.ArrowDtype | None:
    """Keep Arrow's type: NumPy's would round large integers beside a null, and box dates."""
    from pyarrow import BaseExtensionType, DictionaryType

    usual = isinstance(stored, DictionaryType | BaseExtensionType) or stored == "float"
    return None if usual else pd.ArrowDtype(stored)


def write_parquet(file: IO[bytes], header: list[str], columns: list[pd.Series]) -> None:
    """Write every column: with its type if Parquet has one for it, and otherwise as text."""
    from pyarrow import ArrowException, array, parquet, table

    arrays = []
    for cells in columns:
        cells = cells.sparse.to_dense() if isinstance(cells.dtype, pd.SparseDtype) else cells
        stored = None
        # Among dates, pyarrow would take a stray number for one more date.
        if cells.dtype != object or cells.dropna().map(type).nunique() == 1:
            with suppress(ArrowException, OverflowError, TypeError, ValueError):
                parquet.write_table(table({"trial": array(cells)}), BytesIO())
                stored = array(cells)
        if stored is None:
            stored = array(as_text(cells).tolist(), mask=cells.isna().to_numpy())
        arrays.append(stored)
    parquet.write_table(table(arrays, distinct_names(header)), file)
