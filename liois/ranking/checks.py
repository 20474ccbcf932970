"""Read a table with all its checks: those typed into it, those in files, and their copies'."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from liois.auto.cases import first_copies
from liois.ranking.answers import AnswerFiles
from liois.ranking.inputs import LabeledRows, read_labeled
from liois.ranking.output import CHECKS, ROUND_COLUMNS, free_name, last_checks, split_results
from liois.tables.reading import Source
from liois.tables.spelling import fold_name
from liois.tables.table import Table


@dataclass(frozen=True, eq=False)
class Round:
    """A table as one round of the job finds it."""

    rows: LabeledRows
    """The user's own columns, and one with every check."""
    earlier: pd.DataFrame
    """The last round's results, as text."""
    first_copy: np.ndarray
    answer_files: AnswerFiles
    check_round: pd.Series
    """For each checked row, the round in which its check came in, from 1."""


def read_round(
    table: Table, answers: Sequence[Source], label: str, verified: str | None, **options: Any
) -> Round:
    """Set the earlier results aside, read the rest with ``options``, and gather the checks."""
    table, earlier = split_results(table)
    added = last_checks(table) if set(earlier) & set(ROUND_COLUMNS) else None
    table, name = _with_checks(table, added, verified and str(verified))
    rows = read_labeled(table, label, verified=name, ranked_before=not earlier.empty, **options)
    first_copy = _first_copies(rows)
    files = AnswerFiles(rows, first_copy)
    checks = files.merge(answers)

    if (new := ~np.isnan(checks) & ~rows.labels.checked).any():
        words = np.where(checks == 1, rows.labels.words["yes"], rows.labels.words["no"])
        cells = np.where(new, words.astype(object), table.text(table.find(name)).astype(object))
        table = rows.table.with_column(name, pd.Series(cells, dtype=object).mask(cells == ""))
        rows = replace(rows, table=table, labels=replace(rows.labels, verified=checks))
    rounds = pd.to_numeric(earlier.reindex(columns=["check_round"]).squeeze(axis=1), "coerce")
    rounds = rounds.fillna(np.inf).where(rows.labels.checked).rank(method="dense")
    return Round(rows, earlier, first_copy, files, rounds.astype("Int64"))


def typed_into_label(earlier: pd.DataFrame, label: np.ndarray) -> np.ndarray:
    """Mark the listed rows that were given a label, or a "yes", since they were ranked."""
    listed = earlier.reindex(columns=["blank_rank", "suspect_rank"], fill_value="") != ""
    return (listed["blank_rank"] & ~np.isnan(label) | listed["suspect_rank"] & (label == 1)).values


def _first_copies(rows: LabeledRows) -> np.ndarray:
    """Point each row to its first copy. Rows whose ids or checks differ are no copies."""
    ids = [] if rows.id_column is None else [rows.table.text(rows.id_column).astype(object)]
    records = pd.concat([rows.X, *map(pd.Series, ids)], axis="columns", ignore_index=True)
    first = first_copies(records, np.ones(len(records), bool))
    agreed = pd.Series(rows.labels.verified).groupby(first).transform("nunique") < 2
    return np.where(agreed, first, np.arange(len(first)))


def _with_checks(table: Table, added: int | None, verified: str | None) -> tuple[Table, str]:
    """Name the column of checks, and add it if need be; ``added`` is an earlier run's."""
    empty = pd.Series([None] * len(table), dtype=object)
    if verified is None:
        name = free_name(table, CHECKS) if added is None else table.names[added]
        return table if added is not None else table.with_column(name, empty), name

    # A near miss is taken for a slip, which `find` explains.
    if not get_close_matches(fold_name(verified), map(fold_name, table.names), cutoff=0.8):
        table = table.with_column(verified, empty)
    column = table.find(verified)
    if added not in (None, column) and table.filled(added).any():
        raise ValueError(
            f"{table.name} has checks in {table.names[added]!r}, which --verified {verified} would "
            "ignore; move all checks to one column"
        )
    if added is None and last_checks(table) not in (None, column):
        # Without this, a run that lacks --verified would take the user's own column for ours.
        table = table.with_column(free_name(table, CHECKS), empty)
    return table, verified
