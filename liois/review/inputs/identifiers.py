"""Recognise columns that name or order a row rather than describe it."""

import numpy as np
import pandas as pd

from liois.tables.kinds import Typed
from liois.tables.spelling import mean_words, name_words

# With fewer values than this, being all different says little.
MIN_DISTINCT = 20
# A measurement would show a repeat all but once in e^7, about a thousand, such columns.
MANY_REPEATS = 7
# Names of people and places seldom average more words than this.
MAX_WORDS_IN_A_NAME = 3.5
# An id with more rows than this for each value names a shop or a region, and not a case.
MAX_ROWS_IN_A_CASE = 30
# A week's number or a room's takes fewer values than this.
MIN_NUMBERED_CASES = 100

_ID_WORDS = {"id", "uuid", "guid", "identifier"}
_NUMBER_WORDS = {"#", "№", "no", "nr", "number", "key"}
_COUNTER_WORDS = _NUMBER_WORDS | {"num", "code", "index", "row", "serial", "unnamed"}
_RANK_WORDS = {"rank", "ranking", "rang", "position", "place", "order", "percentile"}


def has_identifier_name(name: str, typed: Typed) -> bool:
    """Tell whether a column is called an id, or is called a number and has the values of one."""
    words = name_words(name)
    if _ID_WORDS.isdisjoint(words[:1] + words[-1:]) and _NUMBER_WORDS.isdisjoint(words[-1:]):
        return False
    values = typed.values[typed.filled]
    n_distinct = len(pd.unique(values))
    if not _ID_WORDS.isdisjoint(words):
        # A yes or no, as under has_id, identifies nothing.
        return n_distinct > 2 or n_distinct == len(typed.values)
    whole = typed.kind == "categories" or (typed.kind == "numbers" and not (values % 1).any())
    enough = min(len(values) / 2, max(MIN_NUMBERED_CASES, len(values) / MAX_ROWS_IN_A_CASE))
    return whole and n_distinct > max(enough, MIN_DISTINCT)


def has_identifier_values(name: str, typed: Typed, sorted_by_label: bool) -> bool:
    """Tell whether a column holds names or codes that seldom repeat, or numbers the rows."""
    distinct, n_filled = pd.unique(values := typed.values[typed.filled]), len(values)
    if typed.kind in ("categories", "text"):
        prose = typed.kind == "text" and mean_words(distinct) >= MAX_WORDS_IN_A_NAME
        return not prose and len(distinct) > max(n_filled / 2, min(MIN_DISTINCT, n_filled - 1))
    if typed.kind == "dates" or len(distinct) < max(MIN_DISTINCT, len(typed.values)):
        return False
    expected_repeats, in_order = n_filled * (n_filled - 1) / (2 * np.ptp(values)), _in_order(values)
    return bool(np.isfinite(values).all() and not (values % 1).any()) and bool(
        np.ptp(values) < 2 * n_filled
        or expected_repeats > (1 if in_order else MANY_REPEATS)
        or (in_order and sorted_by_label)
        or not _COUNTER_WORDS.isdisjoint(name_words(name)[-1:])
    )


def is_rank(name: str, values: np.ndarray) -> bool:
    """Tell whether numbers, which may tie or skip, give the order that the rows stand in."""
    if not _in_order(values) or len(np.unique(values)) < MIN_DISTINCT:
        return False
    # Under any name, a rank gives each row a place within its own run of ties.
    ascending = np.sort(values)
    first, last = (np.searchsorted(ascending, ascending, side) for side in ("left", "right"))
    placed = ((first <= ascending) & (ascending <= last)).all()
    return bool(placed) or not _RANK_WORDS.isdisjoint(name_words(name))


def _in_order(values: np.ndarray) -> bool:
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())
