"""Ranked tables without stamps: those of formats 1 to 3, scored tables, and spoilt ones."""

import numpy as np
import pandas as pd

from liois.review.job.columns import numbered
from liois.tables.table import Table

#: Only a round of a job wrote these.
ROUND_COLUMNS = ("queue_rank", "next_rank", "audit_rank", "check_round", "audit_state")
_UNMISTAKABLE = ("suspect_rank", "blank_rank", "doubt_rank", "probability_given_label")
# A user's column may have any of the other names, so a column is ours only beside a companion.
_COMPANIONS = {
    **{name: {name} for name in _UNMISTAKABLE},
    **{name: set(ROUND_COLUMNS) - {name} for name in ROUND_COLUMNS},
    "probability": {"suspect_rank", "probability_given_label"},
    "reasons": {"blank_rank", "probability_given_label"},
}
_FORMAT_3 = r"^\s*(?:draft|audit) ([1-9]\d{0,3}): ([1-9]\d{0,7}) of ([1-9]\d{0,7})\s*$"


def old_results(table: Table) -> dict[str, list[int]]:
    """Find the results of earlier runs, the latest first. Format 2 added a set in every run."""
    found = {name: list(numbered(table, name).values()) for name in _COMPANIONS}
    ours = {
        name: found[name][::-1][: max(len(found[companion]) for companion in companions)]
        for name, companions in _COMPANIONS.items()
    }
    # Results were written side by side after the user's columns, with at most `probability` ahead.
    plain = {"probability": 1, "reasons": 0}
    start = min((c for name in ours.keys() - plain for c in ours[name]), default=0)
    for name, lead in plain.items():
        ours[name] = [column for column in ours[name] if column >= start - lead]
    ours = {name: columns for name, columns in ours.items() if columns}
    # No run ever wrote a single column.
    return ours if len(ours) > 1 else {}


def old_audit(states: np.ndarray) -> tuple[np.ndarray, int] | None:
    """Read format 3's ``audit_state``: the rows in the audit's order, and how many it had."""
    parts = pd.Series(states.astype(object), dtype="string").str.extract(_FORMAT_3).dropna()
    parts = parts.astype(int).set_axis(["audit", "place", "size"], axis="columns")
    if len(parts[["audit", "size"]].drop_duplicates()) != 1:
        return None
    places = parts["place"][parts["place"] <= parts["size"]].drop_duplicates()
    return places.sort_values().index.to_numpy(), int(parts["size"].iloc[0])
