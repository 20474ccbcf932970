"""Measure how closely one typed column goes with something else, without fitting a model."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from liois.tables.spelling import WORD

QUANTILES = np.linspace(0, 1, 11)[1:-1]


def is_text(column: pd.Series) -> bool:
    """Tell free text from numbers, dates and categories."""
    return column.dtype != "category" and column.dtype.kind not in "biufM"


def levels(column: pd.Series) -> np.ndarray:
    """Number the column's distinct values from 0, an empty cell being one of them."""
    return pd.factorize(column, use_na_sentinel=False)[0]


def bins(column: pd.Series) -> np.ndarray:
    """Number the categories, or the tenths of any other column by size."""
    if column.dtype != "category":
        ranks = (column.str.len() if is_text(column) else column).rank(pct=True)
        column = pd.Series(np.where(ranks.isna(), -1, np.digitize(ranks, QUANTILES)))
    return levels(column)


def explained(column: pd.Series, target: np.ndarray) -> float:
    """Return the share of the target's variance that the column explains, beyond chance.

    >>> explained(pd.Series(["a", "a", "b", "b"], dtype="category"), np.array([0, 0, 1, 1]))
    1.0
    """
    groups = bins(column)
    sizes = np.bincount(groups)
    if len(sizes) == len(groups) or not np.ptp(target := target.astype(float)):
        return 0.0
    residuals = target - (np.bincount(groups, target) / sizes)[groups]
    return float(1 - (residuals @ residuals) / (len(groups) - len(sizes)) / target.var(ddof=1))


def word_matrix(texts: pd.Series) -> tuple[sparse.csr_array, np.ndarray]:
    """Return which rows hold which words, and the words, in lower case."""
    counter = CountVectorizer(binary=True, token_pattern=WORD.pattern)
    try:
        return sparse.csr_array(counter.fit_transform(texts)), counter.get_feature_names_out()
    except ValueError:  # no text has a word
        return sparse.csr_array((len(texts), 0)), np.array([])
