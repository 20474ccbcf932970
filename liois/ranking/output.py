"""The columns that a ranking adds to a table, which must never come back as features."""

import re
from collections.abc import Sequence
from itertools import chain, count

import pandas as pd

from liois.tables.spelling import fold_name
from liois.tables.table import Table
from liois.tables.writing import as_frame

RESULT_COLUMNS = (
    "probability",
    "suspect_rank",
    "probability_given_label",
    "blank_rank",
    "doubt_rank",
    "reasons",
)
# A user's own column may bear one of these names, so it counts as ours only beside another.
COMMON_WORDS = ("probability", "reasons")

_RESULT = re.compile(rf"({'|'.join(map(fold_name, RESULT_COLUMNS))})(?: (\d+))?")


def result_names(table: Table, names: Sequence[str]) -> list[str]:
    """Name the new columns, numbering them all if the table has one of the first two already."""

    def free_ending(names: Sequence[str], first: str = "") -> str:
        endings = chain([first], (f"_{number}" for number in count(2)))
        return next(end for end in endings if not any(table.matches(name + end) for name in names))

    shared = free_ending(names[:2])
    return [name + free_ending([name], shared) for name in names]


def earlier_result_columns(table: Table) -> list[int]:
    """Find the columns that earlier runs added."""
    matches = enumerate(_RESULT.fullmatch(fold_name(name)) for name in table.names)
    found = sorted((int(match[2] or 1), match[1], column) for column, match in matches if match)
    runs = {number for number, name, _ in found if name not in COMMON_WORDS}
    ours = [column for number, name, column in found if number in runs and name != "reasons"]
    # Each run that ranked the blanks gave reasons, under a higher number than the user's own.
    n_reasons = sum(name == "blank rank" for _, name, _ in found)
    reasons = [column for _, name, column in reversed(found) if name == "reasons"]
    return sorted(ours + reasons[:n_reasons])


def without_earlier_results(table: Table) -> Table:
    """Drop the ranks of the last round, which list rows that have since been checked."""
    kept = sorted(set(range(len(table.columns))) - set(earlier_result_columns(table)))
    return table.select(kept)


def results_for(table: Table, **columns: object) -> pd.DataFrame:
    """Gather result columns, given in the table's row order, under names that it lacks."""
    return pd.DataFrame(columns).set_axis(result_names(table, list(columns)), axis="columns")


def with_results(table: Table, results: pd.DataFrame) -> pd.DataFrame:
    """Return the table's rows and their results, on the caller's index."""
    frame = as_frame(table).copy()
    for name, values in results.items():
        frame[name] = values.array
    return frame
