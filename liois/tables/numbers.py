"""Read numbers under both decimal marks, and leave the choice between them to the caller."""

import re
from contextlib import suppress

import numpy as np

from liois.tables.spelling import NO_VALUE, TEXT, distinct_values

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
_LONGEST_NUMBER = 100
_SECONDS_PER_DAY = 86_400
#: An amount and its side of a ledger, as in 5.00 dr.
SIDED = re.compile(r"(.*\d.*?) ?(dr|cr)\.?")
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
    text, unit = _without_unit(folded[:_LONGEST_NUMBER])
    sign = scale = 1
    # A spreadsheet's accounting format shows zero as a dash beside the currency's sign.
    if unit and text in ("-", "\u2013"):
        text = "0"
    # In "-1 day, 18:00:00" the sign belongs to the days alone.
    if "day" not in text and (negative := _NEGATIVE.fullmatch(text)):
        text, sign = "".join(negative.groups("")), -1
    if text.endswith("%"):
        text, scale = text[:-1].rstrip(), 100
    point, comma = (sign * _magnitude(text, mark) / scale for mark in ".,")
    return point, comma, unit


def _without_unit(folded: str) -> tuple[str, str]:
    if not (found := _UNIT.search(folded)):
        return folded, ""
    return folded[: found.start()] + folded[found.end() :], found[1]


def _magnitude(text: str, mark: str) -> float:
    """Read digits under this decimal mark, a duration in days, or a word such as "true"."""
    if _NUMBER[mark].fullmatch(text):
        ungrouped = re.sub(rf"[^\de+{mark}-]", "", text)
        return float(ungrouped.replace(mark, "."))
    if time := _TIME.fullmatch(text):
        days, hours, minutes, seconds = map(float, time.groups("0"))
        return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) / _SECONDS_PER_DAY
    return _WORDS.get(text, np.nan)


def with_signs(cells: np.ndarray, *, need_both: bool) -> np.ndarray | None:
    """Spell debits (DR) as negative and credits (CR) as positive, if the column is a ledger's.

    It takes both sides to show one, since 2dr and 4dr count doors. Every amount but zero needs
    its side: the unmarked ones are debits on a card's statement, and credits on a bank's.
    """
    codes, folded = distinct_values(cells)
    signed, sides = [], set()
    for cell in folded:
        if found := SIDED.fullmatch(cell):
            amount, side = found.groups()
            sides.add(side)
            negative = side == "dr" and not _NEGATIVE.fullmatch(amount)
            signed.append(f"-{amount}" if negative else amount)
        elif is_number(cell) and any(digit in cell for digit in "123456789"):
            return None
        else:
            signed.append(cell)
    return None if need_both and len(sides) < 2 else np.array(signed, TEXT)[codes]


def read_numbers(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[str]]:
    """Return both readings of each cell, the mask of the empty cells, and the units seen."""
    with suppress(ValueError):
        point, comma = _read_bare_digits(cells)
        return point, comma, np.isnan(point) & np.isnan(comma), []
    codes, folded = distinct_values(cells)
    point, comma, units = map(np.array, zip(*map(read_number, folded), strict=True))
    numeric = ~np.isnan(np.fmax(point, comma))
    empty = np.array([is_placeholder(cell) for cell in folded])
    # A currency's sign may be left off. A word after only some numbers, as in 5k, is no unit.
    if "" in units[numeric]:
        worded = [bool(unit) and unit[-1] not in _SIGNS for unit in units]
        point[worded] = comma[worded] = np.nan
        units[worded] = ""
    seen = sorted(set(units[numeric].tolist()) - {""})
    return point[codes], comma[codes], empty[codes], seen


def _read_bare_digits(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Read digits with one certain decimal mark at NumPy's speed, or raise ``ValueError``."""
    # NumPy would take 2024_01 for a number.
    marked = {mark: cells[np.strings.find(cells, mark) >= 0] for mark in ".,_"}
    marks = "".join(mark for mark in marked if len(marked[mark]))
    if marks not in ("", ".", ",") or (marks and all(map(AMBIGUOUS.fullmatch, marked[marks]))):
        raise ValueError("no one certain mark")
    plain = np.strings.replace(cells, ",", ".") if marks == "," else cells
    with np.errstate(over="ignore"):
        values = np.where((cells == "") | (cells == "NA"), "nan", plain).astype(float)
    unmarked = np.where(np.strings.find(plain, ".") < 0, values, np.nan)
    return (unmarked, values) if marks == "," else (values, unmarked)
