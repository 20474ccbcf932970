"""The whole job: read a history, rank its files, test that on the past, and write."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, date, datetime
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from liois.auto import AutoLIoISClassifier
from liois.history.git import Git
from liois.history.log import DAY, Log, day
from liois.history.report import page, reasons, text
from liois.history.rules import Rules
from liois.history.table import YEAR, describe, labeled, logged, past_windows
from liois.progress import steps
from liois.tables.destinations import check_destinations, whole_or_nothing
from liois.tables.table import Table
from liois.tables.writing import output_format, write_table

LEARNED_FROM = ["risk", "hotspot"]
FEWEST_DAYS, FEWEST_FIXED, TOP = 180, 8, 20


class TooFewLabelsError(ValueError):
    """The history cannot teach which files get fixed."""


@dataclass(frozen=True, eq=False, repr=False)
class FileRanking:
    """What :func:`rank_history` found. It prints as the report of ``liois history``.

    Attributes
    ----------
    table : pandas.DataFrame
        One row for each source file, likeliest to need a fix first: its ``path``, ``rank``,
        ``probability``, ``reasons`` and features.
    summary : dict
        What was read, and the ``backtest``, which is None if the history is too thin for one.
    """

    table: pd.DataFrame
    summary: dict[str, Any]

    def __repr__(self) -> str:
        return text(self.table, self.summary)


def rank_history(
    repository: str | PathLike[str],
    *,
    at: str | date | None = None,
    fix: str | None = None,
    not_fix: str | None = None,
    include: str | Sequence[str] = (),
    exclude: str | Sequence[str] = (),
    max_files: int = 30,
    out: str | PathLike[str] | None = None,
    report: str | PathLike[str] | None = None,
    progress: bool = False,
) -> FileRanking:
    """List a git repository's source files, likeliest to need a fix first.

    This is ``liois history``. It needs git, and only reads the repository.

    Parameters
    ----------
    repository : str or path
        A checkout or a bare repository. The history is that of its current branch.
    at : str, date or datetime, optional
        Use nothing that landed later. A date such as ``"2024-01-31"`` means its start, in UTC.
    fix : str, optional
        A regular expression. A commit is a fix if its subject matches, in any case. By default,
        English words such as "fix", "bug" and "crash".
    not_fix : str, optional
        A match of this overrules ``fix``. With the default ``fix``, it defaults to words such as
        "typo", "docs" and "test".
    include : str or list of str, optional
        Folders or patterns, such as ``"src/*.c"``, that are source; ``*`` also matches a slash.
        By default, files in common languages that are not tests, examples or vendored.
    exclude : str or list of str, optional
        Folders or patterns to leave out as well.
    max_files : int, default=30
        A commit that changes more source files is a sweep, and counts for none of them.
    out : str or path, optional
        Write the table as CSV, TSV, xlsx or Parquet, as the name says.
    report : str or path, optional
        Write the report as one HTML page.
    progress : bool, default=False
        Show the current step on standard error, once a run has become long.

    Returns
    -------
    FileRanking
        The table and the report.
    """
    rules, until = Rules(fix, not_fix, include, exclude, max_files), as_moment(at)
    out, report = Path(out) if out else None, Path(report) if report else None
    check_destinations([path for path in (out, report) if path], [])
    if out:
        output_format(out)
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise ValueError("the name of the report must end in .html")

    with Git(repository) as git, steps(3, show=progress) as step:
        step("reading the history")
        log = Log(git, rules, until)
        now = log.mainline.index[-1]
        window = choose_window(log, now)
        step(f"ranking the files from {log.n_commits:,} commits")
        files = describe(log, now)
        if files.empty:
            raise ValueError(
                f"found no source files on {day(now)}; --include and --exclude choose them, "
                "by their paths from the top of the repository"
            )
        files = forecast(past_windows(log, now, window), files)
        step("testing the method on the last window")
        summary = {
            "repository": git.path.resolve().name,
            "commit": log.mainline.iloc[-1],
            "date": day(now),
            "window_days": window // DAY,
            "commits": log.n_commits,
            "fixes": log.changes["commit"][log.changes["fix"]].nunique(),
            "backtest": backtest(log, now - window, window),
        }
    ranking = FileRanking(_present(files), summary)
    _write(ranking, out, report)
    return ranking


def as_moment(at: str | date | None) -> float:
    """Read a date as seconds since 1970."""
    if at is None:
        return np.inf
    try:
        moment = datetime.fromisoformat(str(at).strip())
    except ValueError:
        raise ValueError(f"--at takes a date such as 2024-01-31, not {at!r}") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def choose_window(log: Log, now: float) -> int:
    """Look a year ahead, or a third of a younger history, so that a backtest fits in."""
    days = int(now - log.mainline.index[0]) // DAY
    if days < FEWEST_DAYS:
        raise ValueError(
            f"the history is too short: it spans {days} days up to {day(now)}, "
            f"and {FEWEST_DAYS} are needed"
        )
    return min(YEAR, days // 3 * DAY)


def forecast(past: pd.DataFrame, files: pd.DataFrame) -> pd.DataFrame:
    """Learn from the labeled past, and sort today's files, the blanks, by their probability."""
    if (n_fixed := past["fixed"].sum()) < FEWEST_FIXED:
        raise TooFewLabelsError(
            f"too few fixes to learn from: they label {n_fixed} files, and {FEWEST_FIXED} are "
            "needed; --fix sets which commits count, and --include which files"
        )
    if len(past) - n_fixed < FEWEST_FIXED:
        raise TooFewLabelsError(
            f"too few files to learn from: only {len(past) - n_fixed} went without a fix for long, "
            f"and {FEWEST_FIXED} are needed; see --include and --fix"
        )
    rows = pd.concat([files, past], ignore_index=True)
    table = logged(rows[LEARNED_FROM]).assign(fixed=rows["fixed"])
    model = AutoLIoISClassifier(selection="random", random_state=0)
    model.fit(table[LEARNED_FROM], table["fixed"].astype(float))
    # A few hundred fixes make a noisy model, so the fixed formula gets an equal say.
    score = (logit(model.held_out_proba_.clip(1e-6, 1 - 1e-6)) + table["risk"]).to_frame()
    # The model also counts bugs that no fix will name. Forecast those that a backtest can check.
    scale = LogisticRegression().fit(score[len(files) :], past["fixed"])
    ranked = files.assign(probability=scale.predict_proba(score[: len(files)])[:, 1])
    if scale.coef_[0, 0] <= 0:  # The past shows no order, which is no reason to reverse it.
        ranked["probability"] = past["fixed"].mean()
    return ranked.sort_values(["probability", "risk"], ascending=False, ignore_index=True)


def backtest(log: Log, moment: float, window: float) -> dict[str, Any] | None:
    """Rank the files as of an earlier moment, and count those that were fixed afterwards."""
    files = labeled(log, moment, window)
    if files["fixed"].nunique() < 2:
        return None
    try:
        ranked = forecast(past_windows(log, moment, window), files.rename(columns={"fixed": "hit"}))
    except TooFewLabelsError:
        return None
    hit, top = ranked["hit"], min(TOP, len(files))
    # From the order of the paths, so that the rule's ties are not broken by our ranking.
    by_rule = files.nlargest(top, "hotspot")["fixed"]
    return {
        "date": day(moment),
        "top": top,
        "expected": float(ranked["probability"][:top].mean()),
        "precision": {"liois": hit[:top].mean(), "hotspot": by_rule.mean(), "chance": hit.mean()},
        "average_precision": {
            "liois": average_precision_score(hit, -ranked.index),
            "hotspot": average_precision_score(hit, ranked["hotspot"]),
            "chance": hit.mean(),
        },
    }


def _present(files: pd.DataFrame) -> pd.DataFrame:
    first = files[["path"]].assign(
        rank=files.index + 1, probability=files["probability"], reasons=reasons(files)
    )
    return first.join(files.drop(columns=["path", "file", "blob", "probability"]).round(3))


def _write(ranking: FileRanking, table_path: Path | None, page_path: Path | None) -> None:
    with ExitStack() as stack:
        if table_path:
            file = stack.enter_context(whole_or_nothing(table_path))
            paths, rest = ranking.table[["path"]], ranking.table.drop(columns="path")
            write_table(file, output_format(table_path), Table.from_frame(paths), rest)
        if page_path:
            file = stack.enter_context(whole_or_nothing(page_path))
            file.write(page(ranking.table, ranking.summary).encode())
