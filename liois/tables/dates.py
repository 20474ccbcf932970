"""Read a column of dates, and never guess the order of day, month and year."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

_PART = r"(\d{4}|\d\d?|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:(?<!\d)[a-z]*)?"
_GAP = r"(?:st|nd|rd|th)?(?:[-/.年月]|[.,]? )"
# A zone's name, as in 10:00 EST, means several offsets, so the clock's own time is kept.
_DATE = re.compile(
    rf"(?!\d+ \d)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{_PART}{_GAP}{_PART}{_GAP}{_PART}日?"
    r"(?:[ t,:]+(\d\d?:\d\d[\d:.]*(?: ?[ap]m| ?[-+][\d:]+)?) ?[a-z]*)?"
)
# These read alike whatever the order of the other dates in their column.
_CERTAIN = ["%Y %m %d", "%Y %b %d", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %d %y"]
# What a spreadsheet stores for the first days of 1950 and 2100.
_DAY_COUNTS = 18_264, 73_051
_ORDERS = {"dmy": ["%d %m %Y", "%d %m %y"], "mdy": ["%m %d %Y", "%m %d %y"], "ymd": ["%y %m %d"]}


def count_dates(folded: Sequence[str]) -> int:
    """Count the folded cells that are calendar dates in some order."""
    days = [match.groups()[:3] for match in map(_DATE.fullmatch, folded) if match]
    return len(_readings(days)) if days else 0


def _readings(days: list[tuple[str, ...]]) -> pd.DataFrame:
    """Tabulate the date that three parts make in each order, where they make one in any."""
    cells, table = [" ".join(day) for day in days], {}
    for order, forms in _ORDERS.items():
        tried = (pd.to_datetime(cells, format=form, errors="coerce") for form in _CERTAIN + forms)
        table[order] = np.fmin.reduce([dates.to_numpy("datetime64[s]") for dates in tried])
    return pd.DataFrame(table, days).dropna(how="all")


def read_dates(
    folded: Sequence[str], like: tuple[str, int] | None = None
) -> tuple[np.ndarray, tuple[str, int]] | None:
    """Return times in UTC and their form, or None if the order is open. Other cells are NaT.

    The form is the order, and the first of the hundred years that two digits can mean. That of
    an earlier column, ``like``, settles what this one leaves open.
    """
    matches = [match and match.groups("") for match in map(_DATE.fullmatch, folded)]
    days = list({match[:3] for match in matches if match})
    found = _readings(days).dropna(axis="columns")
    if not (order := _settle_order(found, folded, like[0] if like else None)):
        return None
    iso = dict(zip(found.index, np.datetime_as_string(found[order], "D"), strict=True))
    short = {day: int(date[2:4]) for day, date in iso.items() if max(map(len, day)) < 4}
    start = like[1] if like else _first_year(list(short.values()))
    for day, year in short.items():
        iso[day] = f"{start + (year - start) % 100}{iso[day][4:]}"

    def in_iso(match: tuple[str, ...] | None) -> str | None:
        if not match or match[:3] not in iso:
            return None
        day, clock = match[:3], match[3]
        return f"{iso[day]} {clock}".rstrip()

    times = pd.to_datetime(
        [in_iso(match) for match in matches], format="mixed", errors="coerce", utc=True
    )
    return times.tz_localize(None).as_unit("us").to_numpy(), (order, start)


def _settle_order(found: pd.DataFrame, folded: Sequence[str], earlier: str | None) -> str | None:
    """Return an order that fits every cell, unless another fits too and gives other dates."""
    orders = [earlier] if earlier and earlier in found else list(found)
    # Years repeat more than days do, which settles 13/03/24 but not 24-03-13.
    firsts, lasts = ({day[part] for day in found.index} for part in (0, 2))
    if len(lasts) < len(firsts) and len(orders) > 1:
        orders = [order for order in orders if order != "ymd"]
    # No country writes the month first between points.
    if "dmy" in orders and not any(re.match(r"\D*\d\d?[-/]", cell) for cell in folded):
        orders = [order for order in orders if order != "mdy"]
    if not orders or not all(found[order].equals(found[orders[0]]) for order in orders):
        return None
    return orders[0]


def _first_year(short: list[int]) -> int:
    """Cut the century in the years' widest gap, so that they stay together and end by 2049."""
    years = np.unique(short or [0])
    gaps = np.diff(years, append=years[0] + 100)
    last = int(years[gaps.argmax()])
    last += 2000 if last < 50 else 1900
    middle_of_gap = last + int(gaps.max() + 1) // 2
    return middle_of_gap - 99


def numbered_dates(values: np.ndarray) -> np.ndarray:
    """Read a spreadsheet's counts of days, or digits like 20240131, from 1950 to 2100."""
    numbers = pd.Series(values)
    serial = numbers.where(numbers.between(*_DAY_COUNTS))
    packed = numbers.where(numbers.between(1950_01_01, 2100_01_01))
    days = pd.to_datetime(serial, unit="D", origin="1899-12-30").dt.round("s").dt.as_unit("us")
    digits = pd.to_datetime(packed.map("{:.0f}".format), format="%Y%m%d", errors="coerce")
    return days.fillna(digits.dt.as_unit("us")).to_numpy()
