"""Spell counts, ranges and shares for people."""

import math


def quoted(word: str) -> str:
    """Put one of the table's words in quotation marks."""
    return f'"{word}"'


def count(number: int, noun: str = "row") -> str:
    """Spell a number of things.

    >>> count(1), count(1200, "check")
    ('1 row', '1,200 checks')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rough(number: float) -> str:
    """Round a forecast to two digits.

    >>> rough(1249), rough(7)
    ('1,200', '7')
    """
    return f"{int(float(f'{number:.2g}')):,}"


def span(low: int, high: int, rows: int) -> str:
    """Spell a range of finds among some rows. An upper end that is all of them is no finding.

    >>> span(3, 3, 9), span(0, 4, 9), span(2, 9, 9)
    ('3', '0 to 4', '2 or more')
    """
    if low == high:
        return f"{low:,}"
    return f"{low:,} or more" if low and high == rows else f"{low:,} to {high:,}"


def goal(share: float) -> str:
    """Spell a share that the user gave."""
    return f"{100 * share:g}%"


def percent(share: float, *, up: bool = False) -> str:
    """Spell a bound, rounded to its safe side, with a decimal near either end.

    >>> percent(0.919), percent(0.9599), percent(0.0004, up=True), percent(0.29, up=True)
    ('91%', '95.9%', '0.1%', '29%')
    """
    steps = 100 if 0.05 < share < 0.95 else 1000
    return f"{100 * (math.ceil if up else math.floor)(round(share * steps, 6)) / steps:g}%"


def percents(low: float, high: float) -> str:
    """Spell a range of shares, rounded outwards."""
    return f"{percent(low)} to {percent(high, up=True)}"


def amount(number: float) -> str:
    """Spell a sum of values, with cents only while they matter."""
    return f"{number:,.0f}" if abs(number) >= 1000 or number.is_integer() else f"{number:,.2f}"
