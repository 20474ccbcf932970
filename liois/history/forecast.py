"""Order the files by what the past teaches, and measure that order on the last window."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from scipy.special import expit, logit
from sklearn.metrics import average_precision_score

from liois.auto import AutoLIoISClassifier
from liois.base import FallbackWarning, OneClassWarning
from liois.history.log import Log, day
from liois.history.table import labeled, past_windows

LEARNED_FROM = ["risk", "hotspot"]
ORDERS = {"liois": "score", "size": "lines", "commits": "recent_commits", "hotspot": "hotspot"}
# A model needs this many past rows with a fix, and as many without.
FEWEST = 8
# The backtest grades this many files at the head of each order.
TOP = 20


def can_teach(past: pd.DataFrame) -> bool:
    """Tell whether enough files were fixed, and enough were not."""
    return FEWEST <= past["fixed"].sum() <= len(past) - FEWEST


def scores(past: pd.DataFrame, files: pd.DataFrame) -> np.ndarray:
    """Learn from the labeled past, and score today's files, which are the blanks."""
    if not can_teach(past):
        raise ValueError(
            f"too few fixes or files to learn from: {past['fixed'].sum()} of {len(past)} past rows "
            f"have a fix, and {FEWEST} with and without are needed; see --fix and --include"
        )
    X = np.log(pd.concat([files, past], ignore_index=True)[LEARNED_FROM] + 0.1)
    y = np.r_[np.full(len(files), np.nan), past["fixed"]]
    with warnings.catch_warnings():
        # Only the order is used, and neither warning casts doubt on that.
        warnings.simplefilter("ignore", FallbackWarning)
        warnings.simplefilter("ignore", OneClassWarning)
        model = AutoLIoISClassifier(selection="random", random_state=0).fit(X, y)
    # A few hundred fixes make a noisy model, so the fixed formula gets an equal say.
    learned = logit(model.held_out_proba_.clip(1e-6, 1 - 1e-6))
    return (learned + X["risk"].to_numpy())[: len(files)]


def backtest(log: Log, moment: float, window: float) -> dict[str, Any] | None:
    """Order the files as of an earlier moment in several ways, and see which were then fixed."""
    files, past = labeled(log, moment, window), past_windows(log, moment, window)
    fixed = files["fixed"]
    top = min(TOP, len(files) // 2)
    if fixed.nunique() < 2 or not can_teach(past):
        return None
    files["score"] = scores(past, files)
    lists = {name: files.nlargest(top, key) for name, key in ORDERS.items()} | {"chance": files}
    average = {name: average_precision_score(fixed, files[key]) for name, key in ORDERS.items()}
    return {
        "date": day(moment),
        "top": top,
        "below": fixed.drop(lists["liois"].index).mean(),
        "precision": {name: each["fixed"].mean() for name, each in lists.items()},
        "lines": {name: top * each["lines"].mean() for name, each in lists.items()},
        "average_precision": average | {"chance": fixed.mean()},
    }


def chances(score: np.ndarray, test: dict[str, Any] | None) -> np.ndarray:
    """Turn scores into chances that average the backtest's rates, at the top and below it."""
    if not test or len(score) < 2:
        return np.full(len(score), np.nan)
    parts = np.split(np.sort(score)[::-1], [min(test["top"], len(score) - 1)])
    # Twenty of twenty is no certainty.
    rates = np.clip([test["precision"]["liois"], test["below"]], 0.001, 0.98)

    def misses(line: np.ndarray) -> np.ndarray:
        level, slope = line
        return np.array([expit(level + slope * part).mean() for part in parts]) - rates

    # A backtest that shows no order is no reason to reverse it.
    level, slope = least_squares(misses, [0, 0.5], bounds=([-np.inf, 0], np.inf)).x
    return expit(level + slope * score)
