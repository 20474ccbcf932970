"""Decide what each column is, for the command and for the estimator alike."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from liois.tables.dates import count_dates, numbered_dates, read_dates
from liois.tables.numbers import SIDED, is_placeholder, read_numbers, with_signs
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
# Words among numbers are slips up to this share of the cells, and beyond it a mixture.
MAX_STRAY_SHARE = 0.1
# About this many cells, spread over a column, decide what it is tried as.
SAMPLE_CELLS = 200
_DATE_NAMES = {"date", "datum", "fecha", "timestamp", "created", "updated", "modified"}
_NUMBERED_DATE = re.compile(r"\s*(\d{5}([.,]\d+)?|\d{8}(\.0)?)\s*")
RECENT = np.datetime64("1990"), np.datetime64("2040")
_HELD_BY_DTYPE = {"m": "timedelta", "M": "date"} | dict.fromkeys("biuf", "floating")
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
    sided: bool = False
    """Whether the numbers took their signs from DR and CR."""
    date_form: tuple[str, int] | None = None
    """The order of day, month and year, and the first year that two digits can mean."""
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
    (shown,) = marks
    pairs = zip(jobs, typed, strict=True)
    return [_type(*job, shown) if each.doubt == OPEN_MARK else each for job, each in pairs]


def may_be_dates(name: str, cells: Cells) -> bool:
    """Tell whether a column is read as numbers, though all could be the dates of recent decades."""
    if not _DATE_NAMES.isdisjoint(name_words(name)):
        return False
    # Nearly all columns fail on their first cells, and are spared a full reading.
    top = as_text(
        cells.iloc[:SAMPLE_CELLS] if isinstance(cells, pd.Series) else cells[:SAMPLE_CELLS]
    )
    if not all(_NUMBERED_DATE.fullmatch(cell) or is_placeholder(fold(cell)) for cell in top):
        return False
    typed = _type(name, cells, None, None)
    if typed.kind != "numbers" or not typed.filled.any():
        return False
    dates = numbered_dates(typed.values[typed.filled])
    return bool(((dates >= RECENT[0]) & (dates < RECENT[1])).all())


def _type(name: str, cells: Cells, like: Typed | None, mark: str | None) -> Typed:
    """Take a column's own type if it has one, and otherwise read its cells."""
    wanted = like.kind if like else ""
    if wanted in ("categories", "text") or (cells.dtype.name == "category" and not like):
        return _words(cells, wanted or "categories")
    stored = _stored(cells) if isinstance(cells, pd.Series) else None
    typed = stored or _read(cells, like, mark)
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
    if isinstance(cells.dtype, pd.StringDtype):
        return None
    if not (held := _HELD_BY_DTYPE.get(cells.dtype.kind)):
        cells = cells.astype(object).where(cells.notna(), None)
        held = pd.api.types.infer_dtype(cells)
    if held in ("date", "datetime"):
        times = pd.to_datetime(cells, utc=True, errors="coerce").dt.tz_localize(None)
        return Typed("dates", times.to_numpy("datetime64[us]", na_value=np.datetime64("NaT")))
    if held == "timedelta":
        return Typed("numbers", pd.to_timedelta(cells).to_numpy("m8[us]") / np.timedelta64(1, "D"))
    if held in ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"):
        return Typed("numbers", cells.to_numpy(float, na_value=np.nan))
    if held == "mixed" and (lists := cells.map(pd.api.types.is_list_like)).any():
        return replace(_words(cells), doubt=NESTED, at=int(lists.argmax()))
    return None


def _read(cells: Cells, like: Typed | None, mark: str | None) -> Typed:
    """Read text as numbers or dates, if most of a sample of it is such."""
    filled = cells.dropna() if isinstance(cells, pd.Series) else cells[cells != ""]
    sample = as_text(filled.take(np.arange(0, len(filled), len(filled) // SAMPLE_CELLS + 1)))
    folded = [cell for cell in map(fold, sample) if not is_placeholder(cell)]
    sided = like.sided if like else any(map(SIDED.fullmatch, folded))
    if sided and (ledger := _ledger(cells, like, mark)):
        return ledger
    point, comma, empty, _ = read_numbers(sample)
    n_words = np.sum(np.isnan(np.fmax(point, comma)) & ~empty)
    if n_words <= len(folded) / 2 or (like and like.kind == "numbers"):
        return _numbers(cells, like, mark)
    if not like and count_dates(folded) <= len(folded) / 2:
        return _words(cells)
    text = as_text(cells)
    codes, distinct = distinct_values(text)
    if read := read_dates(distinct, like.date_form if like else None):
        times, form = read
        return Typed("dates", times[codes], date_form=form)
    return replace(_words(text), doubt=OPEN_ORDER, at=int(np.argmax(text != "")))


def _ledger(cells: Cells, like: Typed | None, mark: str | None) -> Typed | None:
    """Read amounts such as 5.00 DR and 5.00 CR as signed numbers, if that is what they are."""
    signed = with_signs(as_text(cells), need_both=not like)
    if signed is None:
        return None
    typed = _numbers(signed, like, mark)
    if typed.kind == "numbers":
        return replace(typed, sided=True)
    if typed.doubt in (OPEN_MARK, STRAY_WORD):
        return replace(_words(cells), doubt=typed.doubt, at=typed.at)
    return None


def _numbers(cells: Cells, like: Typed | None, mark: str | None) -> Typed:
    """Read a column of numbers, or else return it as words with what stood in the way."""
    text = as_text(cells)
    # A workbook's own numbers say nothing of how the text among them was typed.
    stored = np.zeros(len(cells), bool)
    if cells.dtype == object:
        stored = np.array([isinstance(cell, float) for cell in cells]) & (text != "")
    point, comma, empty, units = read_numbers(np.where(stored, "0", text))
    point[stored] = comma[stored] = text[stored].astype(float)
    either = np.fmax(point, comma)
    words = np.isnan(either) & ~empty
    if not like and _are_codes(text, either, words, units):
        return _words(text)

    mark = mark or _proved_mark(point, comma) or (like.mark if like else "")
    few_words = words.sum() <= MAX_STRAY_SHARE * np.sum(~empty)
    other_unit = like is not None and bool(units) and units != [like.unit]
    ambiguous = (point < comma) | (point > comma)
    for doubt, where in [
        (STRAY_WORD if few_words else MIXED, words),
        (MIXED_UNITS, ~empty & (len(units) > 1 or other_unit)),
        (OPEN_MARK, ambiguous & (not mark)),
    ]:
        if where.any():
            return replace(_words(text), doubt=doubt, at=int(where.argmax()))
    preferred, other = (comma, point) if mark == "," else (point, comma)
    return Typed("numbers", np.where(np.isnan(preferred), other, preferred), mark, "".join(units))


def _are_codes(text: np.ndarray, values: np.ndarray, words: np.ndarray, units: list[str]) -> bool:
    """Tell whether cells that look like numbers are names: 02139; 12a and 7f; or 1, 2 and 3+."""
    from_zero = text[np.strings.startswith(np.strings.lstrip(text), "0")]
    if any(map(_PADDED.fullmatch, from_zero)) or len(units) > MAX_UNITS:
        return True
    few = len(pd.unique(values[~np.isnan(values)])) <= MAX_NUMBERED_CATEGORIES
    return few and (bool(words.any()) or len(units) > 1)


def _proved_mark(point: np.ndarray, comma: np.ndarray) -> str:
    """Return the decimal mark that some cells need, unless others need the other one."""
    needs_point = (np.isnan(comma) & ~np.isnan(point)).any()
    needs_comma = (np.isnan(point) & ~np.isnan(comma)).any()
    if needs_point == needs_comma:
        return ""
    return "." if needs_point else ","


def _words(cells: Cells, kind: str = "") -> Typed:
    """Return strings as free text, or as categories whose case and spacing do not count."""
    # Other columns may hold lists, which cannot be counted as they are.
    if not isinstance(cells.dtype, pd.StringDtype | pd.CategoricalDtype):
        cells = as_text(cells).astype(object)
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    written = as_text(pd.Series(distinct)).astype(object)
    if kind == "text" or (not kind and _is_prose(written, codes)):
        texts = [unicodedata.normalize("NFC", cell).strip() for cell in written]
        return Typed("text", np.array(texts, object)[codes])
    # Whole numbers turn into floats where a cell is empty, and must stay the same category.
    tidy = (fold(cell).removesuffix(".0").rstrip(".") for cell in written)
    merged, names = pd.factorize(np.array(["" if c in NO_VALUE else c for c in tidy], object))
    return Typed("categories", pd.Categorical.from_codes(merged[codes], names))


def _is_prose(distinct: np.ndarray, codes: np.ndarray) -> bool:
    filled = distinct != ""
    varied = filled.sum() > min(TEXT_DISTINCT, TEXT_SHARE * filled[codes].sum())
    return bool(varied) and mean_words(distinct[filled]) >= TEXT_WORDS
