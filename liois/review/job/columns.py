"""The columns that a ranking adds to a table, and their names."""

import re

import pandas as pd

from liois.review.job import stamp
from liois.tables.spelling import fold_name
from liois.tables.table import Table
from liois.tables.writing import as_frame

CHECKS = "checked"
#: The column with the places of each list.
RANKS = {
    "queue": "queue_rank",
    "next": "next_rank",
    "audit": "audit_rank",
    "suspects": "suspect_rank",
    "likeliest_blanks": "blank_rank",
    "doubted": "doubt_rank",
}
#: All of them, in the order in which they are written.
RESULTS = (
    "queue_rank",
    "next_rank",
    "audit_rank",
    "probability",
    "probability_given_label",
    "suspect_rank",
    "blank_rank",
    "doubt_rank",
    "reasons",
    "check_round",
    stamp.COLUMN,
)


def claimed_results(table: Table, stamped: stamp.Stamped) -> dict[str, int]:
    """Return the result columns that the stamps claim and the table still has."""
    edition, claimed = stamped.edition, {}
    for result in RESULTS:
        if result == "doubt_rank" and not edition.options.get("doubt_yes"):
            continue
        if (column := exactly(table, edition.renamed.get(result, result))) is not None:
            claimed[result] = column
    return claimed | {stamp.COLUMN: stamped.column}


def exactly(table: Table, name: str) -> int | None:
    """Find the column with exactly this name. One that only looks alike is the user's."""
    columns = [column for column, own in enumerate(table.names) if own == name]
    if len(columns) > 1:
        raise ValueError(f"{table.name} has {len(columns)} columns named {name!r}; rename one")
    return columns[0] if columns else None


def numbered(table: Table, name: str) -> dict[int, int]:
    """Find the columns called ``name``, ``name_2`` and so on, by rising number."""
    pattern = re.compile(rf"{fold_name(name)}(?: (\d{{1,2}}))?")
    matches = enumerate(pattern.fullmatch(fold_name(each)) for each in table.names)
    return dict(sorted((int(match[1] or 1), column) for column, match in matches if match))


def free_name(table: Table, name: str) -> str:
    """Return the name, with a number above those of the table's columns that have it."""
    taken = numbered(table, name)
    return f"{name}_{max(taken) + 1}" if taken else name


def named_for(table: Table, results: pd.DataFrame) -> pd.DataFrame:
    """Give the results names that the table lacks."""
    return results.rename(columns=lambda name: free_name(table, name))


def with_results(table: Table, results: pd.DataFrame) -> pd.DataFrame:
    """Return the table's rows and their results, on the caller's index."""
    frame = as_frame(table).copy()
    for name, values in named_for(table, results).items():
        frame[name] = values.array
    return frame
