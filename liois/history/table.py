"""Describe each file at a moment, and label it by what happened to it next."""

import numpy as np
import pandas as pd

from liois.history.commits import DAY
from liois.history.log import Log

YEAR = 365 * DAY
# The risk is the product of (feature + offset) ** power. The powers are the rounded coefficients of
# one logistic regression on the earlier years of six repositories: the study history_powers.
RISK = {
    "lines": (1, 0.2),
    "branches": (1, 0.3),
    "recent_commits": (0.3, 0.4),
    "recent_fixes": (0.3, 0.5),
    "folder_fixes": (0.3, 0.6),
    "months_idle": (1, -0.3),
    "months_old": (1, -0.2),
}
FEWEST_DAYS, FEWEST_WINDOWS, FIXES_WANTED = 180, 3, 30


def describe(log: Log, moment: float) -> pd.DataFrame:
    """Return the features of each source file, from what had landed by a moment."""
    files = log.files(moment)[0]
    past = log.changes[log.changes["landed"] <= moment]
    years = (moment - past["dated"]) / YEAR
    weight = 0.5**years
    is_new = years < 1

    def each(values: pd.Series, how: str = "sum", default: float = 0) -> pd.Series:
        return files["file"].map(values.groupby(past["file"]).agg(how)).fillna(default)

    files["fixes_last_year"] = each(is_new & past["fix"]).astype(int)
    files["commits_last_year"] = each(is_new).astype(int)
    files["authors_last_year"] = each(past["author"][is_new], "nunique").astype(int)
    files["recent_commits"] = each(weight)
    # A fix that touches several files says less about each.
    files["recent_fixes"] = each(weight * past["fix"] / np.sqrt(past["width"]))
    # The mean over the folder's other files, and one average file for those that are alone.
    own = np.log1p(each(weight * past["fix"]))
    folder = own.groupby([path.rpartition("/")[0] for path in files["path"]])
    others = (folder.transform("sum") - own + own.mean()) / folder.transform("size")
    files["folder_fixes"] = np.expm1(others)
    files["months_old"] = 12 * (moment - files.pop("born")) / YEAR
    files["months_idle"] = each(12 * years, "min", np.nan).fillna(files["months_old"])
    return with_scores(files)


def with_scores(files: pd.DataFrame) -> pd.DataFrame:
    """Add the two fixed formulas that sum up a file's features."""
    hotspot = files["recent_commits"] * np.sqrt(files["lines"])
    factors = [(files[name] + offset) ** power for name, (offset, power) in RISK.items()]
    return files.assign(hotspot=hotspot, risk=np.prod(factors, axis=0))


def labeled(log: Log, moment: float, window: float) -> pd.DataFrame:
    """Describe the files at a moment, and say which a fix touched in the window after it."""
    fixed = log.changes.query("fix and @moment < landed <= @moment + @window")["file"]
    return describe(log, moment).assign(fixed=lambda t: t["file"].isin(fixed), moment=moment)


def choose_window(log: Log) -> int:
    """Look a year ahead, or a third of a younger history, so that a backtest fits in."""
    if (days := int(np.ptp(log.mainline.index)) // DAY) < FEWEST_DAYS:
        raise ValueError(f"the history is too short: it spans {days} days, not {FEWEST_DAYS}")
    return min(YEAR, days // 3 * DAY)


def past_windows(log: Log, moment: float, window: float) -> pd.DataFrame:
    """Label the last few windows before a moment, and more of them while fixes are few."""
    tables: list[pd.DataFrame] = []
    for start in np.arange(moment - window, log.mainline.index[0] - 1, -window):
        tables.append(labeled(log, start, window))
        if len(tables) >= FEWEST_WINDOWS and sum(t["fixed"].sum() for t in tables) >= FIXES_WANTED:
            break
    return pd.concat(tables, ignore_index=True)
