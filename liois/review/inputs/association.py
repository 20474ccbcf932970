"""Sort a typed column's rows into groups: by value, by size or by word."""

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


def word_matrix(texts: pd.Series) -> tuple[sparse.csr_array, np.ndarray]:
    """Return which rows hold which words, and the words, in lower case."""
    counter = CountVectorizer(binary=True, token_pattern=WORD.pattern)
    try:
        return sparse.csr_array(counter.fit_transform(texts)), counter.get_feature_names_out()
    except ValueError:  # no text has a word
        return sparse.csr_array((len(texts), 0)), np.array([])
