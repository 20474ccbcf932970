"""A table as bytes and back, with the type of every cell. It is data only, and never a pickle."""

import io
import json
from collections.abc import Callable
from dataclasses import fields
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

from liois.tables.spelling import TEXT, Cells
from liois.tables.table import Table

# JSON has none of these, so such a value is stored as {its name: its text}. Subclasses come first.
_SPELLED: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "timestamp": (pd.Timestamp, pd.Timestamp.isoformat, pd.Timestamp),
    "datetime": (datetime, datetime.isoformat, datetime.fromisoformat),
    "date": (date, date.isoformat, date.fromisoformat),
    "time": (time, time.isoformat, time.fromisoformat),
    "timedelta": (pd.Timedelta, pd.Timedelta.isoformat, pd.Timedelta),
    "decimal": (Decimal, str, Decimal),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "uuid": (UUID, str, UUID),
}
_MISSING = {"NA": pd.NA, "NaT": pd.NaT}


def pack(table: Table) -> bytes:
    """Return a zip archive with a description of the table, and a member for each array."""
    about = {field.name: getattr(table, field.name) for field in fields(table)}
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        about["rows"] = _pack_index(archive, table.rows)
        about["columns"] = []
        for name, cells in zip(table.names, table.columns, strict=True):
            try:
                about["columns"].append(_pack_cells(archive, cells))
            except TypeError as error:
                raise ValueError(
                    f"{table.name}: column {name!r} holds {error}, which a job file cannot keep; "
                    "convert it to text, or leave it out of the table"
                ) from None
        archive.writestr("table.json", json.dumps(about))
    return content.getvalue()


def unpack(content: bytes) -> Table:
    """Return the table that `pack` was given. The archive's checksums show any damage."""
    with ZipFile(io.BytesIO(content)) as archive:
        about = json.loads(archive.read("table.json"))
        rows = about["rows"] = _unpack_index(archive, about["rows"])
        columns = [_unpack_cells(archive, each) for each in about["columns"]]
    if about["indexed"]:
        columns = [each.set_axis(rows) if isinstance(each, pd.Series) else each for each in columns]
    return Table(**about | {"columns": columns})


def _pack_index(archive: ZipFile, index: pd.Index) -> list[dict[str, Any]]:
    levels = (index.get_level_values(level) for level in range(index.nlevels))
    return [_pack_cells(archive, pd.Series(level)) for level in levels]


def _unpack_index(archive: ZipFile, about: list[dict[str, Any]]) -> pd.Index:
    levels = [pd.Index(_unpack_cells(archive, level)) for level in about]
    return levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)


def _pack_cells(archive: ZipFile, cells: Cells) -> dict[str, Any]:
    """Store one column, and return what is needed to read it again."""
    member = str(len(archive.filelist))
    if isinstance(cells, np.ndarray):
        archive.writestr(member, json.dumps(cells.tolist()))
        return {"form": "text", "member": member}

    about = {"member": member, "name": _plain(cells.name)}
    if isinstance(cells.dtype, pd.CategoricalDtype):
        _write_array(archive, member, cells.cat.codes.to_numpy())
        categories = _pack_index(archive, cells.cat.categories)
        return about | {"form": "codes", "categories": categories, "ordered": cells.cat.ordered}
    if isinstance(cells.dtype, np.dtype) and cells.dtype != object:
        _write_array(archive, member, cells.to_numpy())
        return about | {"form": "numpy"}
    if isinstance(cells.dtype, pd.ArrowDtype):
        from pyarrow import array, ipc, table

        column = table({"cells": array(cells)})
        with ipc.new_stream(stream := io.BytesIO(), column.schema) as writer:
            writer.write_table(column)
        archive.writestr(member, stream.getvalue())
        return about | {"form": "arrow"}
    archive.writestr(member, json.dumps([_plain(cell) for cell in cells.astype(object)]))
    return about | {"form": "values", "dtype": str(cells.dtype)}


def _unpack_cells(archive: ZipFile, about: dict[str, Any]) -> Cells:
    content, form = archive.read(about["member"]), about["form"]
    if form == "text":
        return np.array(json.loads(content), TEXT)

    if form == "values":
        cells = pd.Series([_restored(cell) for cell in json.loads(content)], dtype=object)
        cells = cells.astype(about["dtype"])
    elif form == "arrow":
        from pyarrow import ipc

        cells = pd.Series(pd.arrays.ArrowExtensionArray(ipc.open_stream(content).read_all()[0]))
    else:
        cells = pd.Series(np.load(io.BytesIO(content), allow_pickle=False))
    if form == "codes":
        categories = _unpack_index(archive, about["categories"])
        cells = pd.Series(pd.Categorical.from_codes(cells, categories, about["ordered"]))
    cells.name = _restored(about["name"])
    return cells


def _write_array(archive: ZipFile, member: str, values: np.ndarray) -> None:
    np.save(content := io.BytesIO(), values, allow_pickle=False)
    archive.writestr(member, content.getvalue())


def _plain(cell: Any) -> Any:
    """Turn one value into JSON's terms. Only a value that JSON lacks becomes a dictionary."""
    if isinstance(cell, np.datetime64 | np.timedelta64):
        cell = pd.Series([cell])[0]
    elif isinstance(cell, np.generic):
        cell = cell.item()
    if cell is None or isinstance(cell, str | int | float):
        return cell
    for name, missing in _MISSING.items():
        if cell is missing:
            return {"missing": name}
    for name, (kind, spell, _) in _SPELLED.items():
        if isinstance(cell, kind):
            return {name: spell(cell)}
    match cell:
        case list():
            return [_plain(part) for part in cell]
        case tuple():
            return {"tuple": _plain(list(cell))}
        case set():
            return {"set": _plain(list(cell))}
        case dict():
            return {"dict": _plain(list(cell.items()))}
        case np.ndarray():
            return {"array": _plain([cell.tolist(), cell.dtype.str])}
        case timedelta():
            return {"duration": [cell.days, cell.seconds, cell.microseconds]}
        case pd.Period():
            return {"period": [str(cell), cell.freqstr]}
        case pd.Interval():
            return {"interval": _plain([cell.left, cell.right, cell.closed])}
    raise TypeError(f"a {type(cell).__name__}")


def _restored(stored: Any) -> Any:
    if isinstance(stored, list):
        return [_restored(part) for part in stored]
    if not isinstance(stored, dict):
        return stored
    ((name, content),) = stored.items()
    if name in _SPELLED:
        return _SPELLED[name][2](content)
    if name == "missing":
        return _MISSING[content]
    if name in ("tuple", "set", "dict"):
        return {"tuple": tuple, "set": set, "dict": dict}[name](_restored(content))
    makers: dict[str, Callable[..., Any]] = {
        "array": np.array,
        "duration": timedelta,
        "period": pd.Period,
        "interval": pd.Interval,
    }
    return makers[name](*_restored(content))
