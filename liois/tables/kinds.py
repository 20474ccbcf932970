"""Decide what each column is, for the command and for the estimator alike."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from liois.tables.dates import count_dates, numbered_dates, read_dates
from liois.tables.numbers import is_placeholder, read_numbers
from liois.tables.spelling import (
    NO_VALUE,
    Cells,
    as_text,
    distinct_values,
    fold,
    mean_words,
    name_words,
)

KINDS = ("numbers", "categories", "dates", "text")
# What may keep a column from being numbers or dates.
STRAY_WORD = "has a word among its numbers"
MIXED = "mixes numbers and text"
MIXED_UNITS = "mixes units"
OPEN_MARK = "has a mark that could be a decimal or a thousands separator"
OPEN_ORDER = "has dates whose order of day, month and year is open"
NESTED = "holds lists"

# Strings are text if they average this many words, and this many or this share of them differ.
TEXT_WORDS, TEXT_DISTINCT, TEXT_SHARE = 3, 60, 0.3
# Text among up to this many different numbers is one more category, as in 1, 2, 3+.
MAX_NUMBERED_CATEGORIES = 10
# With more endings than this, the cells are codes such as 12a and 7f.
MAX_UNITS = 5
_DATE_NAMES = {"date", "datum", "fecha", "timestamp", "created", "updated", "modified"}
_PADDED = re.compile(r"\s*0\d+\s*")


@dataclass(frozen=True, eq=False)
class Typed:
    """A typed copy of a column."""

    kind: str
    """One of ``KINDS``."""
    values: Any
    """Floats, a Categorical of folded names, times in UTC, or strings; NaN, NaT or "" if empty."""
    mark: str = ""
    """The decimal mark, if a cell has one."""
    unit: str = ""
    date_form: tuple[str, int] | None = None
    doubt: str = ""
    """Why cells that look like numbers or dates were left as categories or text."""
    at: int = 0
    """The first cell that shows the doubt."""

    @property
    def filled(self) -> np.ndarray:
        """The mask of the cells that have a value."""
        return self.values != "" if self.kind in ("categories", "text") else pd.notna(self.values)


def type_columns(
    names: Sequence[object],
    columns: Sequence[Cells],
    *,
    like: Sequence[Typed] = (),
    decimal: str | None = None,
) -> list[Typed]:
    """Type a table's columns, or read them as the columns ``like`` were read.

    A cell such as 1.234 follows ``decimal``, else the rest of its column, else the table's other
    columns. Nothing but the cells counts, so that they read alike in any file that we write.
    """
    earlier: Sequence[Typed | None] = like or [None for _ in columns]
    jobs = list(zip(map(str, names), columns, earlier, strict=True))
    typed = [_type(*job, decimal) for job in jobs]
    marks = {each.mark for each in typed if each.kind == "numbers"} - {""}
    if len(marks) != 1:
        return typed
    pairs = zip(jobs, typed, strict=True)
    return [_type(*job, *marks) if each.doubt == OPEN_MARK else each for job, each in pairs]


def _type(name: str, cells: Cells, like: Typed | None, mark: str | None) -> Typed:
    """Take a column's own type if it has one, and otherwise read its cells."""
    wanted = like.kind if like else ""
    if wanted in ("categories", "text") or (cells.dtype.name == "category" and not like):
        return _words(cells, wanted or "categories")
    typed = (_stored(cells) if isinstance(cells, pd.Series) else None) or _read(cells, like, mark)
    dated = wanted == "dates" if like else not _DATE_NAMES.isdisjoint(name_words(name))
    if dated and typed.kind == "numbers":
        dates = Typed("dates", numbered_dates(typed.values))
        if like or (dates.filled.any() and (dates.filled == typed.filled).all()):
            return dates
    return typed


def _stored(cells: pd.Series) -> Typed | None:
    """Convert a column whose cells are numbers, durations or dates already."""
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    held = {"m": "timedelta", "M": "date"}.get(cells.dtype.kind) or "floating"
    if cells.dtype.kind not in "biufmM":
        if isinstance(cells.dtype, pd.StringDtype):
            return None
        held = pd.api.types.infer_dtype(cells := cells.astype(object).where(cells.notna(), None))
    if held in ("date", "datetime"):
        times = pd.to_datetime(cells, utc=True, errors="coerce").dt.tz_localize(None)
        return Typed("dates", times.to_numpy("datetime64[us]", na_value=np.datetime64("NaT")))
    if held == "timedelta":
        return Typed("numbers", pd.to_timedelta(cells).to_numpy("m8[us]") / np.timedelta64(1, "D"))
    if held in ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"):
        return Typed("numbers", cells.to_numpy(float, na_value=np.nan))
    nested = held == "mixed" and (lists := cells.map(pd.api.types.is_list_like)).any()
    return replace(_words(cells), doubt=NESTED, at=int(lists.argmax())) if nested else None


def _read(cells: Cells, like: Typed | None, mark: str | None) -> Typed:
    """Read text as numbers or dates, if most of a sample of it is such."""
    filled = cells.dropna() if isinstance(cells, pd.Series) else cells[cells != ""]
    sample = as_text(filled.take(np.arange(0, len(filled), len(filled) // 200 + 1)))
    folded = [cell for cell in map(fold, sample) if not is_placeholder(cell)]
    point, comma, empty, _ = read_numbers(sample)
    numeric = np.sum(np.isnan(np.fmax(point, comma)) & ~empty) <= len(folded) / 2
    if numeric or (like and like.kind == "numbers"):
        return _numbers(cells, like, mark)
    if not like and count_dates(folded) <= len(folded) / 2:
        return _words(cells)
    codes, distinct = distinct_values(text := as_text(cells))
    if read := read_dates(distinct, like.date_form if like else None):
        return Typed("dates", read[0][codes], date_form=read[1])
    return replace(_words(text), doubt=OPEN_ORDER, at=int(np.argmax(text != "")))


def _numbers(cells: Cells, like: Typed | None, mark: str | None) -> Typed:
    # A workbook's own numbers say nothing of how the text among them was typed.
    text, own = as_text(cells), np.zeros(len(cells), bool)
    if cells.dtype == object:
        own = np.array([isinstance(cell, float) for cell in cells]) & (text != "")
    point, comma, empty, units = read_numbers(np.where(own, "0", text))
    point[own] = comma[own] = text[own].astype(float)
    either = np.fmax(point, comma)
    words, ambiguous = np.isnan(either) & ~empty, (point < comma) | (point > comma)
    few = not like and len(pd.unique(either[~np.isnan(either)])) <= MAX_NUMBERED_CATEGORIES
    padded = any(map(_PADDED.fullmatch, text[np.strings.startswith(np.strings.lstrip(text), "0")]))
    if not like and (padded or len(units) > MAX_UNITS or few and (words.any() or units[1:])):
        return _words(text)
    proofs = {".": np.isnan(comma) > np.isnan(point), ",": np.isnan(point) > np.isnan(comma)}
    proved = [each for each in proofs if proofs[each].any()]
    mark = mark or (proved[0] if len(proved) == 1 else like.mark if like else "")
    for doubt, where in [
        (STRAY_WORD if words.sum() <= 0.1 * np.sum(~empty) else MIXED, words),
        (MIXED_UNITS, ~empty & bool(units[1:] or like and units and units != [like.unit])),
        (OPEN_MARK, ambiguous & (not mark)),
    ]:
        if where.any():
            return replace(_words(text), doubt=doubt, at=int(where.argmax()))
    first, second = (comma, point) if mark == "," else (point, comma)
    return Typed("numbers", np.where(np.isnan(first), second, first), mark, "".join(units))


def _words(cells: Cells, kind: str = "") -> Typed:
    """Return strings as free text, or as categories whose case and spacing do not count."""
    # Other columns may hold lists, which cannot be counted as they are.
    if not isinstance(cells.dtype, pd.StringDtype | pd.CategoricalDtype):
        cells = as_text(cells).astype(object)
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    written = as_text(pd.Series(distinct)).astype(object)
    varied = np.sum(written != "") > min(TEXT_DISTINCT, TEXT_SHARE * np.sum((written != "")[codes]))
    if kind == "text" or (not kind and varied and mean_words(written[written != ""]) >= TEXT_WORDS):
        texts = [unicodedata.normalize("NFC", cell) for cell in written]
        return Typed("text", np.array(texts, object)[codes])
    # Whole numbers turn into floats where a cell is empty, and must stay the same category.
    tidy = (fold(cell).removesuffix(".0").rstrip(".") for cell in written)
    merged, names = pd.factorize(np.array(["" if c in NO_VALUE else c for c in tidy], object))
    return Typed("categories", pd.Categorical.from_codes(merged[codes], names))
