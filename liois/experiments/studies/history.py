"""Section 5.3 from the source: label files from a history, and count next year's fixes."""

from functools import lru_cache
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from liois.datasets.repository import example_commits
from liois.experiments.bugs import hits
from liois.experiments.clones import MAIN, REPOSITORIES, open_clone
from liois.experiments.methods import PRINTED, build_method
from liois.experiments.study import Study, grid
from liois.history.forecast import LEARNED_FROM, backtest, chances, scores
from liois.history.git import Git
from liois.history.log import Log
from liois.history.rank import as_moment
from liois.history.rules import Rules
from liois.history.table import (
    RISK,
    YEAR,
    choose_window,
    describe,
    labeled,
    past_windows,
    with_scores,
)

FIGURE_5A = "/OCreateRecordTask.java"
FEATURES = {"code": ["lines", "branches"], "seven": list(RISK), "scores": LEARNED_FROM}
RULES = ["Chance", "Size", "Recent commits", "bugspots", "Hotspot", "Risk"]
LEARNERS = {
    "LIoIS": {"solver": "fast"},
    "LIoIS, linear": {"solver": "fast", "kernel": "linear"},
    "Auto": {"selection": "auto"},
    "Logistic regression": {},
}


class Case:
    """A repository at a date: its ``files``, its labeled ``past``, and what was ``fixed`` next."""

    def __init__(self, dataset: str, date: str) -> None:
        if dataset == "example":
            self._folder = TemporaryDirectory(prefix="liois-")
            example_commits().write(self._folder.name)
        git = Git(self._folder.name) if dataset == "example" else open_clone(dataset)
        # Two readings, so that nothing after the date can reach a feature.
        self.log, later = (Log(git, Rules(), as_moment(date) + ahead) for ahead in (0, YEAR))
        self.now, self.window = self.log.mainline.index[-1], choose_window(self.log)
        self.files = describe(self.log, self.now)
        self.past = past_windows(self.log, self.now, self.window)
        fixed = labeled(later, as_moment(date), YEAR).query("fixed")
        self.fixed = self.files["path"].isin(fixed["path"]).to_numpy()

    def versions(self) -> list[pd.DataFrame]:
        """Return each fixed file of the past just before and just after its window's first fix.

        Only the contents differ. The history stays that of the window's start, or the fix itself
        would give the clean version away.
        """
        fixes = self.past.merge(self.log.changes.query("fix"), on="file")
        fixes = fixes[(fixes["landed"] - fixes["moment"]).between(0, self.window, "right")]
        fixed = fixes.drop_duplicates(["file", "moment"]).query("before != ''")
        sizes = self.log.sizes({*fixed["before"], *fixed["after"]})
        sizes = {blob: size for blob, size in sizes.items() if isinstance(size, tuple)}
        fixed = fixed[fixed["before"].isin(sizes) & fixed["after"].isin(sizes)]
        before, after = fixed.copy(), fixed.copy()
        before[FEATURES["code"]] = [sizes[blob] for blob in fixed["before"]]
        after[FEATURES["code"]] = [sizes[blob] for blob in fixed["after"]]
        return [with_scores(before), with_scores(after)]

    def label(self, labels: str) -> pd.DataFrame:
        """Give the past rows a column ``y`` of 1, 0 and NaN, by one of the three labellings."""
        past, y = self.past, self.past["fixed"].astype(float)
        if labels == "windows":
            return past.assign(y=y)
        before, after = self.versions()
        first = past.assign(y=y.where(past["fixed"]) if labels == "versions, blank" else y)
        return pd.concat([first, before.assign(y=1.0), after.assign(y=0.0)])

    def by_rule(self, method: str) -> np.ndarray:
        """Score the files by a formula that learns nothing from this repository."""
        files, fixes = self.files, self.log.changes.query("fix")
        age = (self.now - fixes["dated"]) / (self.now - fixes["dated"].min())
        spots = (1 / (1 + np.exp(12 * age))).groupby(fixes["file"]).sum()
        rules = {
            "Chance": 0 * files["lines"],
            "Size": files["lines"],
            "Recent commits": files["recent_commits"],
            "bugspots": files["file"].map(spots).fillna(0),
            "Hotspot": files["hotspot"],
            "Risk": files["risk"],
        }
        return rules[method].to_numpy(float)

    def by_learner(self, labels: str, features: str, method: str) -> np.ndarray:
        """Fit on the labeled past, with today's files as blanks, and score those."""
        rows = pd.concat([self.files, self.label(labels)])
        X, y = np.log(rows[FEATURES[features]] + 0.1).to_numpy(), rows["y"].to_numpy()
        if method == "Logistic regression":
            known = ~np.isnan(y)
            model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[known], y[known])
            return model.decision_function(X[: len(self.files)])
        # The paper takes the prior as known. The past share of fixed files stands in for it.
        name, prior = method.partition(",")[0], self.past["fixed"].mean()
        model = build_method(name, prior=prior, random_state=0, **LEARNERS.get(method, {}))
        return model.fit(X, y).decision_function(X[: len(self.files)])


load_case = lru_cache(maxsize=1)(Case)


def finds_within(score: np.ndarray, fixed: np.ndarray, lines: np.ndarray, budget: float) -> float:
    """Count the fixed files among the first `budget` lines read, sharing ties and the last file.

    >>> finds_within(np.array([3, 2, 1]), np.array([1, 1, 1]), np.array([10, 40, 5]), budget=30)
    1.5
    """
    read = pd.DataFrame({"lines": lines, "fixed": fixed}).groupby(-score).sum().cumsum()
    return float(np.interp(budget, [0, *read["lines"]], [0, *read["fixed"]]))


def rank(dataset: str, date: str, labels: str, features: str, method: str) -> dict[str, float]:
    """Rank the files as of a date, and count those that a fix touched in the next year."""
    case, row = load_case(dataset, date), {}
    files, fixed, lines = case.files, case.fixed, case.files["lines"].to_numpy()
    if method == "Default":
        score = scores(case.past, files)
        if test := backtest(case.log, case.now - case.window, case.window):
            chance = chances(score, test)
            row["promised_20"] = np.sort(chance)[-20:].sum()
            row["per_line_fifth"] = finds_within(chance / lines, fixed, lines, lines.sum() / 5)
    else:
        score = (
            case.by_rule(method) if method in RULES else case.by_learner(labels, features, method)
        )

    row["ap"] = average_precision_score(fixed, score)
    row |= {f"hits_{k}": hits(score, fixed, k) for k in (20, 50)}
    row["hits_fifth"] = finds_within(score, fixed, lines, lines.sum() / 5)
    if date == "2013-12-10":
        named = files["path"].str.endswith(FIGURE_5A).to_numpy()
        row |= {"figure5_rank": rankdata(-score)[named].item(), "figure5_fixed": fixed[named][0]}
    return {column: round(float(value), 4) for column, value in row.items()}


EVERYWHERE = [
    *grid(labels=["none"], features=["none"], method=RULES),
    *grid(labels=["windows"], features=["scores"], method=[*LEARNERS, "Default"]),
]
ON_THE_SIX = [
    *grid(labels=["windows"], features=["seven"], method=LEARNERS),
    *grid(labels=["versions", "versions, blank"], features=["code", "scores"], method=LEARNERS),
    *grid(labels=["versions", "versions, blank"], features=["scores"], method=[PRINTED]),
]
ON_THE_EXAMPLE = [
    {
        "dataset": "example",
        "date": "2023-12-01",
        "labels": labels,
        "features": "scores",
        "method": m,
    }
    for labels, m in [("windows", "Default"), ("versions", "LIoIS")]
]
HISTORY_RANKING = Study(
    "Section 5.3 from git histories: next year's fixes at the top of each list",
    rank,
    ON_THE_EXAMPLE
    + [
        {"dataset": name, "date": date, **variant}
        for name, (_, _, dates) in REPOSITORIES.items()
        for date in dates
        for variant in EVERYWHERE + ON_THE_SIX * (name in MAIN)
    ],
    settings={"commits": {name: commit for name, (_, commit, _) in REPOSITORIES.items()}},
    live=ON_THE_EXAMPLE,
)


def profile(dataset: str, date: str) -> dict[str, float]:
    """Count the files, and see how well size tells a version before a fix from one after."""
    case = load_case(dataset, date)
    before, after = case.versions()
    is_after = np.repeat([False, True], len(before))
    return {
        "files": len(case.files),
        "lines": case.files["lines"].sum(),
        "fixed": case.fixed.sum(),
        "versions_auc": round(roc_auc_score(is_after, np.r_[before["lines"], after["lines"]]), 4),
        "fixed_again": round(case.fixed[case.files["fixes_last_year"] > 0].mean(), 4),
        "fixed_first": round(case.fixed[case.files["fixes_last_year"] == 0].mean(), 4),
    }


HISTORY_PROFILES = Study(
    "The files of each repository, and their fixes",
    profile,
    [key for name, (*_, dates) in REPOSITORIES.items() for key in grid(dataset=[name], date=dates)],
)


def fit_powers(dataset: str) -> dict[str, float]:
    """Fit the risk's powers to the six repositories, up to a year after their earlier dates.

    Every window has its own intercept and the same weight. `dataset` only names the row.
    """
    windows = []
    for name, (_, _, dates) in MAIN.items():
        case = load_case(name, dates[0])
        windows += [case.files.assign(fixed=case.fixed)]
        windows += [rows for _, rows in case.past.groupby("moment")]
    rows = pd.concat(windows)
    window = np.repeat(range(len(windows)), [len(each) for each in windows])
    logs = [np.log(rows[name] + offset) for name, (offset, _) in RISK.items()]
    # Large indicators all but escape the ridge.
    X = np.column_stack([*logs, 10 * np.eye(len(windows))[window]])
    weight = len(rows) / len(windows) / np.bincount(window)[window]
    model = LogisticRegression(max_iter=5000, tol=1e-6).fit(X, rows["fixed"], weight)
    return dict(zip(RISK, model.coef_[0].round(3), strict=False))


HISTORY_POWERS = Study(
    "The powers in the risk of a file, from the earlier dates", fit_powers, grid(dataset=["six"])
)


#: The cases, from those that the design leaned on most to those that it never saw.
PARTS = ["six, earlier", "six, later", "four others"]


def with_parts(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the stored rows of the real repositories, and name each one's ``part``."""
    rows = rows[rows["dataset"].isin(list(REPOSITORIES))]
    is_later = rows["date"] > rows.groupby("dataset")["date"].transform("min")
    part = np.where(rows["dataset"].isin(list(MAIN)), is_later, 2)
    return rows.assign(part=np.array(PARTS)[part])
