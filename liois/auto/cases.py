"""Which rows are one case: exact copies of each other, or members of one group."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.stats import entropy

from liois.tables.spelling import spell

# A column is too fine for rows to meet by chance if it has this many values, and a value of its own
# for this share of the distinct rows.
MIN_FINE_LEVELS, MIN_FINE_SHARE = 30, 0.8
# Among n rows, chance makes no pair once the columns allow n to this power of combinations.
CHANCE_FREE_POWER = 3
# A row that occurs more than this many times as often as is typical is a common kind of row.
MAX_COPIES = 10


def first_copies(X: Any, observed: np.ndarray) -> np.ndarray:
    """Return for each row the number of the first row that it is a copy of, or its own.

    Equal rows are copies only where they could not meet by chance, as the labeled rows or the whole
    table show. In a table of a few categories they are separate observations, and so are the many
    rows of one common kind, such as those that are all zero.
    """
    if sparse.issparse(X):
        X = X @ np.random.default_rng(0).normal(size=(X.shape[1], 2))
    table = _hashable(pd.DataFrame(X))
    own = np.arange(len(table))
    hashes = pd.util.hash_pandas_object(table, index=False, categorize=False).to_numpy()
    _, first, kind, sizes = np.unique(
        hashes, return_index=True, return_inverse=True, return_counts=True
    )
    typical = max(_copies_per_row(table.iloc[r], kind[r]) for r in (own, np.flatnonzero(observed)))
    return np.where(sizes[kind] <= MAX_COPIES * typical, first[kind], own)


def _hashable(table: pd.DataFrame) -> pd.DataFrame:
    """Spell out the columns that hold lists."""
    table = table.copy(deep=False)
    for place, (_, cells) in enumerate(table.items()):
        may_nest = cells.dtype == object or isinstance(cells.dtype, pd.ArrowDtype)
        if may_nest and any(map(pd.api.types.is_list_like, cells)):
            table.isetitem(place, [spell(cell) for cell in cells])
    return table


def _copies_per_row(table: pd.DataFrame, kind: np.ndarray) -> int:
    """Return how often a row typically occurs, or 0 if chance explains the repeats."""
    _, first, sizes = np.unique(kind, return_index=True, return_counts=True)
    if len(sizes) == len(kind):
        return 0
    hashed = (pd.util.hash_array(c.to_numpy(), categorize=False) for _, c in table.items())
    levels = [pd.Series(column[first]).value_counts() for column in hashed]
    usual = np.bincount(sizes).argmax()
    # Chance gives rows all sorts of counts, and never the same count to most of them.
    stamped = usual > 1 and len(sizes) >= MIN_FINE_LEVELS and np.mean(sizes == usual) > 0.5
    fine = usual == 1 and max(map(len, levels)) >= max(MIN_FINE_LEVELS, MIN_FINE_SHARE * len(sizes))
    mostly_repeats = np.sum(sizes == 1) < len(kind) / 2
    varied = mostly_repeats and sum(map(entropy, levels)) > CHANCE_FREE_POWER * np.log(len(kind))
    return int(np.median(sizes)) if stamped or fine or varied else 0


def number_cases(copies: np.ndarray, groups: ArrayLike | None) -> np.ndarray:
    """Give the same number to rows that a chain of copies and groups connects."""
    if groups is None:
        return np.unique(copies, return_inverse=True)[1]
    size = len(copies)
    if np.ndim(groups) != 1 or np.shape(groups)[0] != size:
        raise ValueError(f"groups must hold one value for each of the {size} rows.")
    own = np.arange(size)
    codes = pd.factorize(pd.Series(groups))[0]
    # A row with no group stands alone.
    codes = np.where(codes < 0, -1 - own, codes)
    _, first, group = np.unique(codes, return_index=True, return_inverse=True)
    # Each row is linked to its first copy, and to the first row of its group.
    ends = np.tile(own, 2), np.r_[copies, first[group]]
    links = sparse.coo_array((np.ones(2 * size), ends), shape=(size, size))
    return connected_components(links, directed=False)[1]


def case_shares(cases: np.ndarray) -> np.ndarray:
    """Weigh some rows so that each of their cases counts once."""
    _, case, sizes = np.unique(cases, return_inverse=True, return_counts=True)
    return 1 / sizes[case]
