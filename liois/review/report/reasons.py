"""Say why a row scores as it does: put typical values in one column, and see what it loses."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from liois.features.sampling import subsample
from liois.review.inputs.association import bins, is_text, word_matrix
from liois.review.inputs.rows import Rows
from liois.tables.spelling import WORD, shorten

MAX_SAMPLE, MAX_WEIGHED = 1000, 200
# So many columns are weighed, and so many of the most important are tried as reasons.
MAX_COLUMNS, MAX_TRIED = 20, 10
TYPICAL_VALUES, MAX_REASONS = 2, 3
# So many words are named as a reason.
MAX_WORDS = 3
# A word must lean this far, and this share of what the best one does, in some rows but not most.
MIN_LEANING, MIN_WORD_SHARE, MIN_WORD_ROWS, MAX_WORD_ROWS = 2.0, 0.3, 3, 0.5
# Markup, a single letter and the pieces of "didn't" tell a reader nothing.
NO_WORD = re.compile(r"</?\w+ ?/?>|&#?\w+;|\b[a-z]+['’]t\b|['’](ve|ll|re)\b|\b[a-z\d]\b", re.I)
FILLER = ENGLISH_STOP_WORDS | {"did", "does", "got", "just"}
# A reason must move the log odds by this much, and by this share of what the best one does.
MIN_LOSS, MIN_SHARE = 0.02, 0.1
NO_REASON = "nothing stands out"


@dataclass(frozen=True, eq=False)
class Explainer:
    """Explains any score, such as a model's log odds, against a sample of the table."""

    score: Callable[[pd.DataFrame], np.ndarray]
    rows: Rows
    seed: int = 0

    @cached_property
    def importance(self) -> dict[str, float]:
        """Share out among the columns how much the rows differ in what they owe to each."""
        # Only some columns are worth the predictions: text, and those that go with the score.
        scores, closeness = pd.Series(self._scores), pd.Series(np.inf, self._sample.columns)
        for name in (name for name in self._sample if not is_text(self._sample[name])):
            closeness[name] = scores.groupby(bins(self._sample[name])).transform("mean").var()
        names = closeness.nlargest(MAX_COLUMNS).index
        spread = self._losses(self._sample.head(MAX_WEIGHED), names).std(ddof=0)
        return (spread[spread > 0] / spread.sum()).sort_values(ascending=False).to_dict()

    def reasons(self, rows: Rows, positions: np.ndarray, signs: np.ndarray) -> list[str]:
        """Name what raises each of these rows most or, where its sign is -1, what lowers it."""
        tried = list(self.importance)[:MAX_TRIED]
        if not tried or not len(positions):
            return [NO_REASON] * len(positions)
        X = rows.X.iloc[positions].reset_index(drop=True)
        losses = self._losses(X, tried).mul(signs, axis="index")

        def spell(row: int, name: str) -> str:
            cell = _cell(rows, positions[row], name)
            if not cell:
                return f"{name} is empty"
            if is_text(X[name]):
                words = self.telling_words(name, X[name][row], signs[row] < 0)
                return f"{name}: " + (", ".join(f'"{word}"' for word in words) or "its wording")
            if X[name].dtype == "category":
                return f"{name}: {cell}"
            said = f"{name}: {cell}" if X[name].dtype.kind == "M" else f"{cell} {name}"
            return f"{said} (typical: {self._middles[name]})"

        return [
            "; ".join(spell(row, losses.columns[each]) for each in _greatest(loss)) or NO_REASON
            for row, loss in enumerate(losses.to_numpy())
        ]

    def telling_words(self, name: str, text: str, against: bool = False) -> list[str]:
        """Return the words of a cell that go most clearly with high scores, or with low ones."""
        leanings, sign = self._leanings.get(name, {}), -1 if against else 1
        words = {word: sign * leanings.get(word, 0) for word in WORD.findall(text.lower())}
        least = max(MIN_LEANING, MIN_WORD_SHARE * max(words.values(), default=0))
        telling = [word for word in words if words[word] >= least]
        return sorted(telling, key=words.__getitem__, reverse=True)[:MAX_WORDS]

    @cached_property
    def _leanings(self) -> dict[str, dict[str, float]]:
        """For each word of each text column, how far its rows' scores stand out, as a z-score."""
        standard = (self._scores - self._scores.mean()) / (self._scores.std() or 1)
        leanings = {}
        for name in (name for name in self.importance if is_text(self._sample[name])):
            holds, words = word_matrix(self._sample[name].map(partial(NO_WORD.sub, " ")))
            counts = holds.sum(axis=0)
            z_scores = pd.Series(standard @ holds / np.sqrt(counts), words)
            usable = (counts >= MIN_WORD_ROWS) & (counts <= MAX_WORD_ROWS * len(standard))
            leanings[name] = z_scores[usable & ~z_scores.index.isin(FILLER)].to_dict()
        return leanings

    @cached_property
    def _middles(self) -> dict[str, str]:
        """The median cell of each column that has an order."""
        ordered = self.rows.X[list(self.importance)].select_dtypes(["number", "datetime"])
        orders = {name: column.dropna().sort_values().index for name, column in ordered.items()}
        return {name: _cell(self.rows, at[len(at) // 2], name) for name, at in orders.items()}

    @cached_property
    def _sample(self) -> pd.DataFrame:
        rng = np.random.RandomState(self.seed)
        rows = rng.permutation(subsample(np.arange(len(self.rows.X)), MAX_SAMPLE, rng))
        return self.rows.X.iloc[rows].reset_index(drop=True)

    @cached_property
    def _scores(self) -> np.ndarray:
        return self.score(self._sample)

    def _losses(self, X: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
        """Return what each row's score loses when each of these columns is made typical."""
        typical = [(name, *each) for name in names for each in _typical(self._sample[name])]
        copies = [X.copy() for _ in typical]
        for copy, (name, value, _) in zip(copies, typical, strict=True):
            copy[name] = pd.Series(value, X.index, X[name].dtype)
        scores = self.score(pd.concat([X, *copies], ignore_index=True)).reshape(-1, len(X))
        columns, _, weights = zip(*typical, strict=True)
        losses = pd.DataFrame((scores[0] - scores[1:]) * np.c_[list(weights)])
        return losses.groupby(np.array(columns)).sum().T


def _typical(column: pd.Series) -> list[tuple[object, float]]:
    """Return a few values that stand for the column, with weights that sum to 1."""
    if column.dtype != "category":
        order = (column.str.len() if is_text(column) else column).sort_values().index
        middles = (np.arange(TYPICAL_VALUES) + 0.5) / TYPICAL_VALUES
        column = column[order[(middles * len(order)).astype(int)]]
    counts = column.value_counts(dropna=False).head(TYPICAL_VALUES)
    return list((counts / counts.sum()).items())


def _greatest(losses: np.ndarray) -> np.ndarray:
    """Return the places of the losses that are worth naming, the largest first."""
    largest = np.argsort(-losses, kind="stable")[:MAX_REASONS]
    return largest[losses[largest] >= max(MIN_LOSS, MIN_SHARE * losses.max())]


def _cell(rows: Rows, position: int, name: str) -> str:
    """Spell a cell as the user did, but for the endless digits of a computed number."""
    cell = rows.table.cell(position, rows.sources[name])
    if re.fullmatch(r"-?\d+\.(\d{7,}(e-\d+)?|0)", cell):
        number = float(cell)
        cell = np.format_float_positional(number, 4, fractional=abs(number) >= 1, trim="-")
    return shorten(cell)
