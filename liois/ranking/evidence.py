"""What the labels themselves show: whether the scores beat chance, and which rows are copies."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from liois.auto.cases import first_copies
from liois.metrics.simulation import SINGLE_ROWS
from liois.ranking.association import levels

SIGNIFICANCE, MIN_NOES = 0.01, 5


@dataclass(frozen=True, eq=False)
class Evidence:
    """How well held-out scores put the yes rows above the others, counting each case once."""

    cases: np.ndarray
    """For each row, the position of the row that it is a copy of, or its own."""
    auc: float
    p_value: float
    n_yes: int

    @property
    def beats_chance(self) -> bool:
        """Whether columns of noise would seldom do as well."""
        return self.p_value < SIGNIFICANCE


def weigh_evidence(X: pd.DataFrame, y: np.ndarray, held_out: np.ndarray) -> Evidence:
    """Set the yes rows against the "no" rows or, if those are very few, against the blanks too."""
    cases, blanks = np.arange(len(X)), np.flatnonzero(np.isnan(y))
    # Among the blanks, copies matter only at the top of the list.
    top = np.sort(blanks[np.argsort(-held_out[blanks], kind="stable")[:SINGLE_ROWS]])
    for rows in filter(len, [np.flatnonzero(~np.isnan(y)), top]):
        values = np.column_stack([levels(column) for _, column in X.iloc[rows].items()])
        cases[rows] = rows[first_copies(values, np.nan_to_num(y[rows]) + 1)]
    once = cases == np.arange(len(X))
    yes, others = once & (y == 1), once & (y == 0)
    if others.sum() < MIN_NOES:
        others = once & (y != 1)
    test = mannwhitneyu(held_out[yes], held_out[others], alternative="greater", method="asymptotic")
    auc = test.statistic / (yes.sum() * others.sum())
    return Evidence(cases, float(auc), float(test.pvalue), int(yes.sum()))
