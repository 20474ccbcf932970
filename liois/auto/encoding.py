"""From a raw table to numbers: dense columns for every member, and sparse terms for one."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import binom
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MaxAbsScaler, OneHotEncoder

from liois.features.scaling import ColumnScaler
from liois.labels import take_rows
from liois.tables.kinds import Typed, type_columns
from liois.tables.spelling import WORD, shorten

# Of a column with more levels than this, only the common ones get a dense column.
MAX_LEVELS, COMMON_LEVEL = 30, 0.03
# A level is a term of this size, where a whole text has length 1.
LEVEL_WEIGHT = 0.3
MAX_TERMS = 50_000
TOPICS = 40
# A sparse matrix with no more columns than this is treated as a dense one.
MAX_DENSE_COLUMNS = 300
# New levels are worth a warning when rows like the learned ones would bring so many this rarely.
SURPRISE = 1e-3


@dataclass(frozen=True, eq=False)
class Encoded:
    """Rows as given, scaled to [0, 1], standardised, and as terms, of which most have none."""

    raw: Any
    unit: np.ndarray
    standard: np.ndarray
    terms: sparse.csr_array

    def __len__(self) -> int:
        return len(self.unit)

    def __getitem__(self, rows: np.ndarray) -> "Encoded":
        return Encoded(*(take_rows(form, rows) for form in vars(self).values()))


class Encoder:
    """Learn from a sample of rows what each column is, and encode any rows the same way.

    Words, the levels of a column that has very many, and the columns of a wide sparse matrix
    become ``terms``. Unless they are all levels, the table is ``wordy``, and their leading
    singular vectors join the dense columns.
    """

    def __init__(self, X: Any, sampled: np.ndarray, seed: int) -> None:
        sample = take_rows(X, sampled)
        self.types: list[Typed] = []
        self.levels: dict[int, tuple[pd.Index, OneHotEncoder]] = {}
        self.terms: dict[int, Any] = {}
        self.level_counts: dict[int, pd.Series] = {}
        self.term_scaler = self.topics = None
        if isinstance(sample, pd.DataFrame):
            for place, column in enumerate(_typed(X)):
                self.types.append(self._learn(place, column, sampled))
                if column.kind == "categories":
                    self.level_counts[place] = _count_levels(column)
        elif sparse.issparse(sample) and sample.shape[1] > MAX_DENSE_COLUMNS:
            self.term_scaler = MaxAbsScaler().fit(sample)
        numbers, terms = self._split(sample)
        self.wordy = self.term_scaler is not None or any(t.kind == "text" for t in self.types)
        if self.wordy and min(terms.shape) > 2:
            rank = min(TOPICS, min(terms.shape) - 1)
            self.topics = TruncatedSVD(rank, n_iter=3, random_state=seed).fit(terms).components_
        self.scaler = ColumnScaler(self._with_topics(numbers, terms))

    def transform(self, X: Any) -> Encoded:
        """Encode rows that have the sample's columns."""
        numbers, terms = self._split(X)
        unit = self.scaler.unit_range(self._with_topics(numbers, terms))
        return Encoded(X, unit, self.scaler.z_scores(unit), terms)

    def warn_of_new_levels(self, X: Any) -> None:
        """Name each column that has more new levels than chance explains, as a renamed one does."""
        for place, learned in self.level_counts.items():
            name = X.columns[place]
            (column,) = type_columns([name], [X.iloc[:, place]], like=[self.types[place]])
            counts = _count_levels(column)
            new = counts[~counts.index.isin(learned.index)]
            # Good and Turing: a new row has a new level about as often as a level was seen once.
            expected = (np.sum(learned == 1) + 1) / (learned.sum() + 1)
            if binom.sf(new.sum() - 1, counts.sum(), expected) < SURPRISE:
                warnings.warn(
                    f"Column {name!r} of X has values that fit did not see, such as "
                    f"{new.idxmax()!r}, on {new.sum():,} of {len(X):,} rows. They tell the model "
                    "nothing. Was a category renamed?",
                    stacklevel=4,
                )

    def _with_topics(self, numbers: np.ndarray, terms: sparse.csr_array) -> np.ndarray:
        return numbers if self.topics is None else np.hstack([numbers, terms @ self.topics.T])

    def _learn(self, place: int, column: Typed, sampled: np.ndarray) -> Typed:
        """Learn a column's words or levels, and return its type without its values."""
        kind, cells = column.kind, column.values[sampled]
        if kind == "text" and not any(map(WORD.search, cells)):
            kind = "categories"
        if kind == "text":
            self.terms[place] = TfidfVectorizer(
                sublinear_tf=True, max_features=MAX_TERMS, token_pattern=WORD.pattern
            ).fit(cells)
        elif kind == "categories":
            # Levels are numbered as they appear, so that their spelling changes nothing.
            codes, names = pd.factorize(np.asarray(cells, object))
            values = codes[:, None]
            common = OneHotEncoder(
                min_frequency=COMMON_LEVEL if len(names) > MAX_LEVELS else None,
                handle_unknown="infrequent_if_exist",
                sparse_output=False,
            )
            self.levels[place] = pd.Index(names), common.fit(values)
            if len(names) > MAX_LEVELS:
                self.terms[place] = OneHotEncoder(handle_unknown="ignore").fit(values)
        return replace(column, kind=kind, values=None)

    def _split(self, X: Any) -> tuple[np.ndarray, sparse.csr_array]:
        """Return the dense columns, and the sparse ones of words and of rare categories."""
        numbers = [np.zeros((X.shape[0], 0))]
        terms = [sparse.csr_array((X.shape[0], 0))]
        if self.term_scaler is not None:
            terms.append(sparse.csr_array(self.term_scaler.transform(X)))
        elif not self.types:
            numbers.append(X.toarray() if sparse.issparse(X) else X)
        for place, column in enumerate(_typed(X, self.types) if self.types else []):
            if column.kind == "numbers":
                numbers.append(column.values[:, None])
            elif column.kind == "dates":
                numbers.append(_date_parts(column.values))
            elif column.kind == "text":
                terms.append(self.terms[place].transform(column.values))
                numbers.append(np.log1p([[len(cell)] for cell in column.values]))
            else:
                names, common = self.levels[place]
                values = names.get_indexer(column.values.categories)[column.values.codes, None]
                levels = common.transform(values)
                numbers.append(levels[:, 1:] if levels.shape[1] == 2 else levels)
                if place in self.terms:
                    terms.append(LEVEL_WEIGHT * self.terms[place].transform(values))
        return np.hstack(numbers), sparse.csr_array(sparse.hstack(terms, format="csr"))


def _count_levels(column: Typed) -> pd.Series:
    return pd.Series(np.asarray(column.values[column.filled], object)).value_counts()


def _date_parts(values: np.ndarray) -> np.ndarray:
    times = pd.DatetimeIndex(values)
    days = (values - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    return np.column_stack([days, times.month, times.day_of_week, times.hour])


def _typed(X: pd.DataFrame, like: Sequence[Typed] = ()) -> list[Typed]:
    """Type the columns as the command does, and name a cell that stands in the way."""
    typed = type_columns(list(X), [column for _, column in X.items()], like=like)
    for place, (name, each) in enumerate(zip(X, typed, strict=True)):
        cell = shorten(repr(X.iloc[each.at, place]), 60) if each.doubt else ""
        if like and each.kind != like[place].kind:
            found = f", but has {cell}" if each.doubt else ""
            raise ValueError(f"Column {name!r} of X must hold {like[place].kind} as before{found}.")
        if each.doubt:
            warnings.warn(
                f"Column {name!r} of X {each.doubt}, as in {cell}, so it is used as {each.kind}. "
                "Convert it to the type that you mean.",
                stacklevel=2,
            )
        if each.kind == "numbers" and np.isinf(each.values).any():
            raise ValueError(f"Column {name!r} of X contains infinity.")
    return typed
