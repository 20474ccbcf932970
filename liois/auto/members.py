"""The ordinary learners among Auto's members, each scoring every row without its own label."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any

import lightgbm
import numpy as np
from scipy.special import logit
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from liois.auto.encoding import Encoded
from liois.labels import take_rows

MAX_ROWS_PER_TREE = 10_000
# Keeps the log odds of a unanimous forest finite.
VOTE_FLOOR = 0.02
LIGHTGBM = {
    "objective": "binary",
    "max_bin": 63,
    "min_data_in_bin": 1,
    "feature_pre_filter": False,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
RANDOMISED = {"feature_fraction_bynode": 0.3, "bagging_fraction": 0.7, "bagging_freq": 1}

Score = Callable[[Any], Any]


@dataclass(frozen=True, eq=False)
class Task:
    """Tell ``target`` from the other rows in ``used``, and hold each of the ``folds`` out."""

    rows: Encoded
    target: np.ndarray
    used: np.ndarray
    case: np.ndarray
    folds: np.ndarray
    seed: int


class Folded:
    """One model for each fold, fitted without it. New rows get the mean of their log odds.

    ``inputs`` names the form of the rows that the models take, or is empty for all forms.
    """

    def __init__(self, task: Task, inputs: str, learn: Callable[[np.ndarray], Score]) -> None:
        self.inputs = attrgetter(inputs) if inputs else copy
        self.models = []
        self.held_out = np.zeros(len(task.rows))
        for fold in np.unique(task.folds):
            train = task.used & (task.folds != fold)
            # A lone row of its class cannot be held out.
            if len(np.unique(task.target[train])) < 2:
                train = task.used
            self.models.append(learn(np.flatnonzero(train)))
            held = np.flatnonzero(task.folds == fold)
            self.held_out[held] = self.models[-1](self.inputs(task.rows[held]))

    def __call__(self, rows: Encoded) -> np.ndarray:
        return np.mean([model(self.inputs(rows)) for model in self.models], axis=0)


def by_case(task: Task, learn: Callable[[Task], Any]) -> Any:
    """Fit a member that leaves one row out at a time, unless another row would give it away."""
    if len(np.unique(task.case[task.used])) == task.used.sum():
        return learn(task)
    places = np.arange(len(task.used))
    return Folded(task, "", lambda train: learn(replace(task, used=np.isin(places, train))))


class Forest:
    """A random forest, which holds a row out by asking the trees that did not draw it."""

    def __init__(self, task: Task, random_cuts: bool = False) -> None:
        X, y = task.rows.unit[task.used], task.target[task.used]
        if random_cuts:
            kind, column_share, row_share = ExtraTreesClassifier, 0.6, 1.0
            shape = {"n_estimators": 80, "min_samples_leaf": 2}
        else:
            kind, column_share, row_share = RandomForestClassifier, 0.3, 0.6
            shape = {"n_estimators": 150, "min_samples_leaf": 3}
        # Beyond a hundred columns, the work of a split grows only as their root.
        columns = min(X.shape[1], 10 * np.sqrt(X.shape[1]))
        self.model = kind(
            **shape,
            criterion="entropy",
            max_features=max(1, int(column_share * columns)),
            bootstrap=True,
            max_samples=min(int(row_share * len(X)), MAX_ROWS_PER_TREE),
            oob_score=True,
            random_state=task.seed,
        ).fit(X, y)
        # Where positives are rare, the full floor would hide the differences among low votes.
        self.floor = VOTE_FLOOR * min(1, 4 * y.mean())
        self.held_out = np.zeros(len(task.rows))
        self.held_out[task.used] = self._log_odds(self.model.oob_decision_function_[:, 1])
        if not task.used.all():
            self.held_out[~task.used] = self(task.rows[~task.used])

    def __call__(self, rows: Encoded) -> np.ndarray:
        return self._log_odds(self.model.predict_proba(rows.unit)[:, 1])

    def _log_odds(self, votes: np.ndarray) -> np.ndarray:
        return np.log((votes + self.floor) / (1 + VOTE_FLOOR - votes))


def boosted(task: Task, rounds: int, **settings: Any) -> Folded:
    """Fit LightGBM with these settings."""
    settings = LIGHTGBM | settings | {"seed": task.seed}
    binned = lightgbm.Dataset(task.rows.unit, task.target, params=settings)

    def learn(train: np.ndarray) -> Score:
        booster = lightgbm.train(settings, binned.subset(train.tolist()), rounds)
        return partial(booster.predict, raw_score=True, num_threads=1)

    return Folded(task, "unit", learn)


def boosting(task: Task) -> Folded:
    """Boost slowly, with larger trees and steps where there are many labels."""
    growth = max(1, task.used.sum() / 2000)
    leaves = min(int(12 * growth**0.5), 64)
    rate = min(0.05 * growth**0.3, 0.15)
    shape = {"num_leaves": leaves, "min_data_in_leaf": 5, "lambda_l2": 3}
    return boosted(task, 100, learning_rate=rate, **shape, **RANDOMISED)


def light_boosting(task: Task) -> Folded:
    """Boost a few small trees."""
    shape = {"num_leaves": 6, "min_data_in_leaf": 5, "lambda_l2": 5}
    return boosted(task, 40, learning_rate=0.12, **shape, **RANDOMISED)


def logistic(task: Task, weight: float, inputs: str = "standard") -> Folded:
    """Fit a logistic regression in which each row has this weight against the ridge."""
    model = LogisticRegression(class_weight={0: weight, 1: weight}, max_iter=500)
    return _folded(task, inputs, model)


def supplied(task: Task, estimator: Any) -> Folded:
    """Fit the user's classifier, on the table as given if it begins by choosing columns."""
    raw = isinstance(estimator, Pipeline) and isinstance(estimator[0], ColumnTransformer)
    model = clone(estimator)
    unseeded = [
        k for k, v in model.get_params().items() if k.endswith("random_state") and v is None
    ]
    model.set_params(**dict.fromkeys(unseeded, task.seed))
    return _folded(task, "raw" if raw else "standard", model)


def _folded(task: Task, inputs: str, model: Any) -> Folded:
    X, y = getattr(task.rows, inputs), task.target.astype(int)
    return Folded(
        task, inputs, lambda train: partial(_score, clone(model).fit(take_rows(X, train), y[train]))
    )


def _score(model: Any, X: Any) -> np.ndarray:
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    proba = model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else model.predict(X)
    return logit(0.01 + 0.98 * proba)
