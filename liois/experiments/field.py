"""The field protocol: labels on a raw table as they arise in practice, and a method's grades."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from liois.datasets import CATALOGUE, TEXT_TABLES, load, load_table
from liois.experiments.protocol import Split
from liois.experiments.study import note_margin

__all__ = ["PLAIN_MODELS", "SELECTIONS", "FieldSplit", "FieldTable", "field_split", "field_table"]

SELECTIONS = ("random", "flagged", "balanced", "rule", "mixed", "rounds")
MAX_ROWS = 12_000
FLAG_STRENGTH = 4
OLDER_MODEL_ROWS, ROUNDS = 500, 3
# At 2 / (1 - level), the best expected score is that of the true 90% interval.
MISS_PENALTY = 20

#: What one would fit to the labels taken at face value, each built from a seed.
PLAIN_MODELS: dict[str, Callable[[int], Any]] = {
    "Logistic regression": lambda seed: make_pipeline(
        StandardScaler(),
        LogisticRegression(class_weight={0: 0.1, 1: 0.1}, max_iter=1000),  # the same as C = 0.1
    ),
    "Boosting": lambda seed: HistGradientBoostingClassifier(
        learning_rate=0.05, max_leaf_nodes=8, min_samples_leaf=10, random_state=seed
    ),
    "Random forest": lambda seed: RandomForestClassifier(
        150, min_samples_leaf=2, random_state=seed
    ),
}


@dataclass(frozen=True)
class FieldSplit(Split):
    """A `Split` whose `X` is a DataFrame of raw columns.

    Parameters
    ----------
    numbers : ndarray or sparse matrix
        The same rows encoded, for methods that need numbers.
    """

    X: pd.DataFrame
    numbers: Any

    def grade(
        self,
        scores: np.ndarray,
        share: float | None = None,
        interval: tuple[float, float] | None = None,
    ) -> dict[str, float]:
        """Compare what a method says with the truth.

        Parameters
        ----------
        scores : ndarray of shape (n_rows,)
            Each row's chance of being positive, or NaN for a kind of row that was not scored.
        share : float, optional
            The estimated share of positives among the blanks. Without it the scores are taken
            to be a mere ranking.
        interval : pair of float, optional
            An interval for that share.

        Returns
        -------
        dict
            In per cent, as far as they apply. ``blanks``, ``suspects`` and ``wrong_yes`` are the
            average precision for the positives among the blanks, for those among the noes, and for
            the negatives among the yeses. ``share_error`` is the estimate less the truth,
            ``brier`` the blanks' Brier score over the best constant's, ``covered`` whether the
            interval holds the truth, ``width`` its width, and ``interval_score`` the width plus 20
            times the distance by which it misses.
        """
        note_margin(scores, self.truth)
        searches = {
            "blanks": (self.unlabeled, self.truth, scores),
            "suspects": (self.observed == 0, self.truth, scores),
            "wrong_yes": (self.observed == 1, ~self.truth, -scores),
        }
        grades = {
            name: average_precision_score(sought[rows], ranking[rows])
            for name, (rows, sought, ranking) in searches.items()
            if sought[rows].any() and not np.isnan(ranking[rows]).all()
        }
        if share is not None:
            errors = (scores - self.truth)[self.unlabeled]
            grades["share_error"] = share - self.prior
            grades["brier"] = np.mean(errors**2) / (self.prior * (1 - self.prior))
        if interval is not None:
            low, high = interval
            miss = max(low - self.prior, self.prior - high, 0)
            grades |= {"covered": miss == 0, "width": high - low}
            grades["interval_score"] = high - low + MISS_PENALTY * miss
        return {name: 100 * float(value) for name, value in grades.items()}

    def grade_model(self, model: Any, X: Any = None) -> dict[str, float]:
        """`grade` one of this library's estimators, fitted on the raw columns or else on `X`."""
        scores = np.where(self.observed == 0, model.hidden_positive_proba_, np.nan)
        if (doubt := getattr(model, "false_positive_proba_", None)) is not None:
            scores = np.where(self.observed == 1, 1 - doubt, scores)
        blanks = (self.X if X is None else X)[self.unlabeled]
        scores[self.unlabeled] = model.predict_proba(blanks)[:, 1]
        return self.grade(scores, model.prior_, getattr(model, "prior_interval_", None))


@dataclass(frozen=True, eq=False)
class FieldTable:
    """A table with known classes, from which any number of labellings can be drawn cheaply.

    Parameters
    ----------
    X : DataFrame
        The raw columns.
    truth : ndarray of shape (n_rows,)
        Whether each row is positive, as booleans.
    text : bool, default=False
        Whether the columns are free text.
    """

    X: pd.DataFrame
    truth: np.ndarray
    text: bool = False

    @cached_property
    def numbers(self) -> Any:
        """Categories one-hot and empty cells at the median, or the TF-IDF of a row's text."""
        if self.text:
            documents = self.X.fillna("").agg(" ".join, axis=1)
            return TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(documents)
        columns = pd.get_dummies(self.X).astype(float)
        return columns.fillna(columns.median()).to_numpy()

    @cached_property
    def flag(self) -> np.ndarray:
        """Each row's rank in the most telling numeric column, signed to rise with the class."""
        ranks = self.X.select_dtypes("number").rank(pct=True).fillna(0.5)
        ranks = ranks.loc[:, ranks.std() > 0]
        if ranks.empty:
            raise ValueError("Flagging rows needs a numeric column that varies.")
        correlations = ranks.corrwith(pd.Series(self.truth, self.X.index, dtype=float))
        column = correlations.abs().idxmax()
        return np.sign(correlations[column]) * ranks[column].to_numpy()

    def split(
        self,
        selection: str,
        labeled: int,
        seed: int,
        missed: float = 0.25,
        false_yes: float = 0,
        graded: bool = True,
    ) -> FieldSplit:
        """Label some rows, and get some of them wrong.

        Parameters
        ----------
        selection : {"random", "flagged", "balanced", "rule", "mixed", "rounds"}
            Which rows are looked at: any; those high in `flag` more often; as many positives as
            negatives (but half of all positives at most); only the top third in `flag`; half at
            random and half from the top of an older model's list; or a random quarter, and then
            three times the top of a list refitted on the true classes of the rows so far.
        labeled : int
            How many, up to half of the table.
        seed : int
            Chooses the rows and the mistakes.
        missed : float, default=0.25
            The share of the labeled positives that is labeled no.
        false_yes : float, default=0
            The negatives that are labeled yes, for each right yes.
        graded : bool, default=True
            Whether the mistakes fall on the unclear rows more often, or on all alike.

        Returns
        -------
        FieldSplit
            The table with these labels.
        """
        if selection not in SELECTIONS:
            raise ValueError(f"Unknown selection {selection!r}; choose from {SELECTIONS}.")
        if not (0 <= missed <= 1 and false_yes >= 0):
            raise ValueError("missed must lie between 0 and 1, and false_yes cannot be negative.")
        rng = np.random.default_rng(seed)
        rows = self._choose(selection, min(labeled, len(self.X) // 2), rng)
        rows = rows[np.argsort(-self._judge(rows)[rows], kind="stable")]
        positives, negatives = rows[self.truth[rows]], rows[~self.truth[rows]][::-1]

        observed = np.full(len(self.X), np.nan)
        observed[positives], observed[negatives] = 1, 0
        observed[_mistaken(positives, missed * len(positives), graded, rng)] = 0
        observed[_mistaken(negatives, false_yes * (1 - missed) * len(positives), graded, rng)] = 1
        return FieldSplit(self.X, observed, self.truth, self.numbers)

    def _judge(self, seen: np.ndarray) -> np.ndarray:
        """Score every row by a linear model of the true classes of the rows seen."""
        if len(set(self.truth[seen])) < 2:
            return np.zeros(len(self.X))
        judge = LogisticRegression() if self.text else PLAIN_MODELS["Logistic regression"](0)
        return judge.fit(self.numbers[seen], self.truth[seen]).decision_function(self.numbers)

    def _follow_lists(self, count: int, rounds: bool, rng: np.random.Generator) -> np.ndarray:
        """Begin with a random batch, and add equal batches from the top of a model's list."""
        shuffled = rng.permutation(len(self.X))  # which also breaks ties
        rows, *later = np.array_split(shuffled[:count], ROUNDS + 1 if rounds else 2)
        for batch in later:
            seen = rows if rounds else rng.permutation(len(self.X))[:OLDER_MODEL_ROWS]
            left = shuffled[~np.isin(shuffled, rows)]
            listed = left[np.argsort(-self._judge(seen)[left], kind="stable")]
            rows = np.r_[rows, listed[: len(batch)]]
        return rows

    def _choose(self, selection: str, count: int, rng: np.random.Generator) -> np.ndarray:
        if selection in ("mixed", "rounds"):
            return self._follow_lists(count, selection == "rounds", rng)
        if selection == "balanced":
            n_positives = min(count, self.truth.sum()) // 2
            return np.r_[
                rng.choice(np.flatnonzero(self.truth), n_positives, replace=False),
                rng.choice(np.flatnonzero(~self.truth), count - n_positives, replace=False),
            ]
        odds = np.ones(len(self.X)) if selection == "random" else np.exp(FLAG_STRENGTH * self.flag)
        if selection == "rule":
            odds = 1.0 * (odds >= np.quantile(odds, 2 / 3))
        count = min(count, int(np.count_nonzero(odds)))
        return rng.choice(len(odds), count, replace=False, p=odds / odds.sum())


def _mistaken(
    clearest_first: np.ndarray, count: float, graded: bool, rng: np.random.Generator
) -> np.ndarray:
    """Draw rows, if `graded` with odds proportional to their place in the list."""
    odds = np.arange(1.0, len(clearest_first) + 1) ** graded
    if not len(odds):
        return clearest_first
    return rng.choice(clearest_first, round(count), replace=False, p=odds / odds.sum())


@lru_cache(maxsize=1)  # consecutive trials mostly share their table
def field_table(dataset: str) -> FieldTable:
    """Load a raw table in a fixed shuffled order, cut to 12,000 rows.

    Parameters
    ----------
    dataset : str
        A name that `liois.datasets.load_table` or `liois.datasets.load` knows.

    Returns
    -------
    FieldTable
        Shared between calls, so do not change it.
    """
    if dataset in CATALOGUE:
        tidy = load(dataset)
        X, truth = pd.DataFrame(tidy.data, columns=tidy.feature_names), tidy.target > 0
    else:
        X, truth = load_table(dataset)
    X = X.sample(min(len(X), MAX_ROWS), random_state=0)
    return FieldTable(X.reset_index(drop=True), truth[X.index], dataset in TEXT_TABLES)


def field_split(
    dataset: str, selection: str, labeled: int, seed: int, **mistakes: Any
) -> FieldSplit:
    """Draw the labels of one trial on a raw table.

    Parameters
    ----------
    dataset : str
        See `field_table`.
    selection : str
        See `FieldTable.split`.
    labeled, seed : int
        See `FieldTable.split`.
    **mistakes : float or bool
        ``missed``, ``false_yes`` and ``graded``.

    Returns
    -------
    FieldSplit
        The table with these labels.
    """
    return field_table(dataset).split(selection, labeled, seed, **mistakes)
