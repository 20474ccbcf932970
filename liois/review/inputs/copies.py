"""Which rows are copies of each other. It is settled once, when a row joins the job."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from liois.auto.cases import first_copies
from liois.tables.table import Table


def find_copies(
    table: Table, columns: Sequence[int], verdicts: Sequence[np.ndarray], known: dict[int, int]
) -> np.ndarray:
    """Point each row to its first copy, or to itself. ``known`` has the rows settled before.

    Copies agree in every cell of these columns, and in none of the ``verdicts`` does a 1 stand
    against a 0. Equal rows that could meet by chance, as among a few categories, are no copies.
    """
    first = np.arange(len(table))
    if len(known) < len(table) and columns:
        # A settled row goes first, so that a new copy points to it and not the other way round.
        order = np.argsort(~np.isin(first, list(known)), kind="stable")
        cells = pd.DataFrame({c: table.text(c)[order].astype(object) for c in columns})
        first[order] = order[first_copies(cells, ~np.isnan(verdicts[0][order]))]
        for verdict in verdicts:
            differ = pd.Series(verdict).groupby(first).transform("nunique") > 1
            first = np.where(differ, np.arange(len(table)), first)
    first[list(known)] = list(known.values())
    return first[first]


def shared_labels(labels: np.ndarray, first_copy: np.ndarray) -> np.ndarray:
    """Give all copies of a row the label that any of them has."""
    return pd.Series(labels).groupby(first_copy).transform("max").to_numpy()
