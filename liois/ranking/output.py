"""The columns that a ranking adds to a table: how they are named, and how they are known again."""

import re
from itertools import chain

import pandas as pd

from liois.ranking.audit import AUDIT_COLUMNS
from liois.tables.spelling import fold_name
from liois.tables.table import Table
from liois.tables.writing import as_frame

CHECKS = "checked"
#: The column with the places of each list.
RANKS = {
    "next": "next_rank",
    "suspects": "suspect_rank",
    "likeliest_blanks": "blank_rank",
    "doubted": "doubt_rank",
}
ROUND_COLUMNS = ("next_rank", "check_round", *AUDIT_COLUMNS)
_UNMISTAKABLE = ("suspect_rank", "blank_rank", "doubt_rank", "probability_given_label")
# A user's column may have any of the other names, so a column is ours only beside a companion.
_COMPANIONS = {
    **{name: {name} for name in _UNMISTAKABLE},
    **{name: set(ROUND_COLUMNS) - {name} for name in ROUND_COLUMNS},
    "probability": {"suspect_rank", "probability_given_label"},
    "reasons": {"blank_rank", "probability_given_label"},
}


def free_name(table: Table, name: str) -> str:
    """Return the name, with a number above those of the table's columns that have it."""
    taken = _numbered(table, name)
    return f"{name}_{max(taken) + 1}" if taken else name


def split_results(table: Table) -> tuple[Table, pd.DataFrame]:
    """Return the table without the results of earlier runs, and the latest results as text."""
    found = {name: list(_numbered(table, name).values()) for name in _COMPANIONS}
    ours = {
        name: found[name][::-1][: max(len(found[companion]) for companion in companions)]
        for name, companions in _COMPANIONS.items()
    }
    latest = {name: table.text(each[0]).astype(object) for name, each in ours.items() if each}
    own = sorted(set(range(len(table.names))) - set(chain(*ours.values())))
    return table.select(own), pd.DataFrame(latest, index=range(len(table)))


def last_checks(table: Table) -> int | None:
    """Find the column with the name that a run gives its checks, and the highest number."""
    return next(reversed(_numbered(table, CHECKS).values()), None)


def named_for(table: Table, results: pd.DataFrame) -> pd.DataFrame:
    """Give the results names that the table lacks."""
    return results.rename(columns=lambda name: free_name(table, name))


def with_results(table: Table, results: pd.DataFrame) -> pd.DataFrame:
    """Return the table's rows and their results, on the caller's index."""
    frame = as_frame(table).copy()
    for name, values in named_for(table, results).items():
        frame[name] = values.array
    return frame


def _numbered(table: Table, name: str) -> dict[int, int]:
    """Find the columns called ``name``, ``name_2`` and so on, by rising number."""
    pattern = re.compile(rf"{fold_name(name)}(?: (\d{{1,2}}))?")
    matches = enumerate(pattern.fullmatch(fold_name(each)) for each in table.names)
    return dict(sorted((int(match[1] or 1), column) for column, match in matches if match))
