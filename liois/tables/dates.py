"""Read a column of dates, and never guess the order of day, month and year."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH, _GAP = rf"(?:{'|'.join(_MONTHS)})[a-z]*", r"(?:st|nd|rd|th)?([-/.年月]|[.,]? )"
# A zone's name, as in 10:00 EST, means several offsets, so the clock's own time is kept.
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(\d{{4}}|\d\d?|{_MONTH}){_GAP}(\d\d?|{_MONTH})"
    rf"{_GAP}(\d{{4}}|\d\d?)日?(?:[ t,:]+(\d\d?:\d\d[\d:.]*(?: ?[ap]m| ?[-+][\d:]+)?) ?[a-z]*)?"
)
# Where the year, the month and the day stand.
_ORDERS = {"dmy": (2, 1, 0), "mdy": (2, 0, 1), "ymd": (0, 1, 2)}


def is_date(folded: str) -> bool:
    """Tell whether a folded cell is a calendar date in some order."""
    return bool((match := _DATE.fullmatch(folded)) and _readings(*match.groups()[:5]))


def _readings(first: str, gap: str, second: str, _: str, third: str) -> dict[str, list[str]]:
    """Return the year, month and day under each order that could be meant."""
    parts = [first, second, third]
    named = [place for place, part in enumerate(parts) if part.isalpha()]
    for place in named:
        parts[place] = str(_MONTHS.index(parts[place][:3]) + 1)
    # Such a date reads alike whatever the order of the others in its column.
    certain = "ymd" if len(first) == 4 and first.isdigit() else named and ["mdy", "dmy"][named[0]]
    readings = {}
    for order in _ORDERS if named or gap != " " else []:
        year, month, day = (parts[place] for place in _ORDERS[certain or order])
        if len(year) > 1 and 1 <= int(month) <= 12 and 1 <= int(day) <= 31:
            readings[order] = [year, month, day]
    return readings


def read_dates(
    folded: Sequence[str], like: tuple[str, int] | None = None
) -> tuple[np.ndarray, tuple[str, int]] | None:
    """Return times in UTC and their form, or None if the order is open. Other cells are NaT.

    The form is the order, and the first of the hundred years that two digits can mean. That of
    an earlier column, ``like``, settles what this one leaves open.
    """
    matches = [match and match.groups("") for match in map(_DATE.fullmatch, folded)]
    days = {day: found for day in {m[:5] for m in matches if m} if (found := _readings(*day))}
    orders = [order for order in _ORDERS if all(order in found for found in days.values())]
    if like and like[0] in orders:
        orders = [like[0]]
    # Years repeat more than days do, which settles 13/03/24 but not 24-03-13.
    if len({day[4] for day in days}) < len({day[0] for day in days}) and len(orders) > 1:
        orders = [order for order in orders if order != "ymd"]
    # No country writes the month first between points.
    if "dmy" in orders and all(day[1].startswith(".") for day in days):
        orders = [order for order in orders if order != "mdy"]
    if not orders or any(found[o] != found[orders[0]] for found in days.values() for o in orders):
        return None
    read = {day: found[orders[0]] for day, found in days.items()}
    start = like[1] if like else _first_year([int(y) for y, *_ in read.values() if len(y) == 2])
    iso = {
        day: f"{start + (int(y) - start) % 100 if len(y) == 2 else y}-{int(m):02}-{int(d):02}"
        for day, (y, m, d) in read.items()
    }
    cells = [f"{iso[m[:5]]} {m[5]}".rstrip() if m and m[:5] in iso else None for m in matches]
    times = pd.to_datetime(cells, format="mixed", errors="coerce", utc=True)
    return times.tz_localize(None).as_unit("us").to_numpy(), (orders[0], start)


def _first_year(short: list[int]) -> int:
    """Cut the century in the years' widest gap, so that they stay together and end by 2049."""
    years = np.unique(short or [0])
    gaps = np.diff(years, append=years[0] + 100)
    last = int(years[gaps.argmax()])
    return last + (2000 if last < 50 else 1900) + int(gaps.max() + 1) // 2 - 99


def numbered_dates(values: np.ndarray) -> np.ndarray:
    """Read a spreadsheet's counts of days, or digits like 20240131, from 1950 to 2100."""
    numbers = pd.Series(values)
    serial = numbers.where(numbers.between(18_264, 73_051))
    packed = numbers.where(numbers.between(1950_01_01, 2100_01_01))
    days = pd.to_datetime(serial, unit="D", origin="1899-12-30").dt.round("s").dt.as_unit("us")
    digits = pd.to_datetime(packed.map("{:.0f}".format), format="%Y%m%d", errors="coerce")
    return days.fillna(digits.dt.as_unit("us")).to_numpy()
