"""Read numbers under both decimal marks, and leave the choice between them to the caller."""

import re
from contextlib import suppress

import numpy as np

from liois.tables.spelling import NO_VALUE, distinct_values

_PLACEHOLDERS = NO_VALUE | {"-", "--", "\u2013", "\u2014", "?", ".", "none", "n.a."}
_SPREADSHEET_ERROR = re.compile(r"#[\w/]+[!?]|#+")
_WORDS = {"true": 1.0, "false": 0.0, "inf": np.inf, "infinity": np.inf}
_SIGNS = "$€£¥₹₩₽"
# A currency anywhere, or a word after the number. Any other word before it makes a name: room 12.
_UNIT = re.compile(
    r" ?([a-z]{0,2}\$|[€£¥₹₩₽]|^(?:usd|eur|gbp|chf|jpy|cny|inr|cad|aud|[snd][eok]k|pln|kr\.?|rs\.?)"
    r"(?= ?[-\d])|(?:(?<=\d)|(?<=\d ))(?!e\d)(?:°|[^\W\d_])(?:[°/.]|[^\W\d_])*[23]?$) ?"
)
# Without its seconds, 1:30 could be hours, minutes or a ratio.
_TIME = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_NEGATIVE = re.compile(r"[-\u2212\u2013] ?(.+)|(.+)-|\((.+)\)")
# 1.234 and 1,234 are each a fraction in one country and a whole number in another.
AMBIGUOUS = re.compile(r"\s*[-+]?[1-9]\d{0,2}[.,]\d{3}\s*")
_NUMBER = {
    mark: re.compile(
        rf"\+?(?:(?:\d+|[1-9]\d{{0,2}}(?:(?:{group}\d\d)*{group}\d{{3}})+)(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+)(?:e[-+]?\d+)?"
    )
    for mark, group in {".": "[, '\u2019]", ",": "[. '\u2019]"}.items()
}


def is_placeholder(folded: str) -> bool:
    """Tell whether a folded cell stands for a missing number."""
    return folded in _PLACEHOLDERS or bool(_SPREADSHEET_ERROR.fullmatch(folded))


def is_number(folded: str) -> bool:
    """Tell whether a folded cell is a number in digits, perhaps with a unit."""
    return any(map(str.isdigit, folded)) and not np.isnan(read_number(folded)[:2]).all()


def read_number(folded: str) -> tuple[float, float, str]:
    """Return a cell's value if the decimal mark is a point, if it is a comma, and its unit.

    >>> read_number("1.234 kg"), read_number("($1,200.50)"), read_number("12%")
    ((1.234, 1234.0, 'kg'), (-1200.5, nan, '$'), (0.12, 0.12, ''))
    """
    # In a text file that we wrote, -2 kg has an apostrophe before it.
    before, unit, after = (*_UNIT.split(re.sub("^'(?=[-+])", "", folded[:100]), 1), "", "")[:3]
    text, sign, scale = before + after, 1, 1
    # A spreadsheet's accounting format shows zero as a dash beside the currency's sign.
    if unit and text in ("-", "\u2013"):
        text = "0"
    # In "-1 day, 18:00:00" the sign belongs to the days alone.
    if "day" not in text and (negative := _NEGATIVE.fullmatch(text)):
        text, sign = "".join(negative.groups("")), -1
    if text.endswith("%"):
        text, scale = text[:-1].rstrip(), 100
    other = _WORDS.get(text, np.nan)
    if time := _TIME.fullmatch(text):
        days, hours, minutes, seconds = map(float, time.groups("0"))
        other = (((days * 24 + hours) * 60 + minutes) * 60 + seconds) / 86_400
    point, comma = (
        float(re.sub(rf"[^\de+{m}-]", "", text).replace(m, ".")) if form.fullmatch(text) else other
        for m, form in _NUMBER.items()
    )
    return sign * point / scale, sign * comma / scale, unit


def read_numbers(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[str]]:
    """Return both readings of each cell, the mask of the empty cells, and the units seen."""
    marked = {mark: cells[np.strings.find(cells, mark) >= 0] for mark in ".,_"}
    marks = "".join(mark for mark in marked if len(marked[mark]))
    # Bare digits with one certain mark go at NumPy's speed. It would take 2024_01 for a number.
    if not marks or marks in (".", ",") and not all(map(AMBIGUOUS.fullmatch, marked[marks])):
        plain = np.strings.replace(cells, ",", ".") if marks == "," else cells
        with suppress(ValueError), np.errstate(over="ignore"):
            values = np.where((cells == "") | (cells == "NA"), "nan", plain).astype(float)
            other = np.where(np.strings.find(plain, ".") < 0, values, np.nan)
            point, comma = (other, values) if marks == "," else (values, other)
            return point, comma, np.isnan(values), []
    codes, folded = distinct_values(cells)
    point, comma, units = map(np.array, zip(*map(read_number, folded), strict=True))
    numeric, empty = ~np.isnan(np.fmax(point, comma)), np.array([*map(is_placeholder, folded)])
    # A currency's sign may be left off. A word after only some numbers, as in 5k, is no unit.
    if "" in units[numeric]:
        worded = [bool(unit) and unit[-1] not in _SIGNS for unit in units]
        point[worded] = comma[worded] = np.nan
        units[worded] = ""
    return point[codes], comma[codes], empty[codes], sorted({*units[numeric].tolist()} - {""})
