"""`rank_history`, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from liois._internal.progress import steps
from liois.history.commits import DAY
from liois.history.forecast import backtest, can_teach, chances, scores
from liois.history.git import Git
from liois.history.log import Log, day
from liois.history.report import check_outputs, reasons, text, write
from liois.history.rules import Rules
from liois.history.table import choose_window, describe, past_windows


@dataclass(frozen=True, eq=False, repr=False)
class FileRanking:
    """What :func:`rank_history` found. It prints as the report of ``liois history``.

    Attributes
    ----------
    table : pandas.DataFrame
        One row for each source file, likeliest to need a fix first: its ``path``, ``rank``,
        ``probability``, ``reasons`` and features. The probabilities average the rates that the
        backtest measured, and are NaN without one.
    summary : dict
        What was read and ``left_out``, and the ``backtest``: None if the history is too thin.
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
        A regular expression. A commit is a fix if a line of its message matches, in any case. By
        default, English words such as "fix", "bug" and "crash" in its first line.
    not_fix : str, optional
        A match in the first line overrules ``fix``. With the default ``fix``, it defaults to words
        such as "typo", "docs" and "test".
    include, exclude : str or list of str, optional
        Folders or patterns, such as ``"src/*.c"``, to take and to leave out; ``*`` also matches a
        slash. By default, take files in common languages that are not tests, examples or vendored.
    max_files : int, default=30
        A commit that changes more source files is a sweep, and counts for none of them.
    out, report : str or path, optional
        Where to write the table (CSV, TSV, xlsx or Parquet, as its name says) and an HTML page.
    progress : bool, default=False
        Show the current step on standard error, once a run has become long.
    """
    rules = Rules(fix, not_fix, include, exclude, max_files)
    until = as_moment(at)
    out = Path(out) if out else None
    report = Path(report) if report else None
    check_outputs(out, report)
    with steps(3, show=progress) as step:
        step("reading the history")
        git = Git(repository)
        log = Log(git, rules, until)
        now = log.mainline.index[-1]
        window = choose_window(log)
        step(f"ranking the files from {log.n_commits:,} commits")
        files = describe(log, now)
        if files.empty:
            raise ValueError(f"no source files on {day(now)}; see --include and --exclude")
        past = past_windows(log, now, window)
        if log.hinted_merges and not can_teach(past):
            raise ValueError(
                f"too few fixes to learn from, but {log.hinted_merges:,} merges speak of a fix "
                "that their commits do not; to count those, pass a pattern such as --fix fix"
            )
        score = scores(past, files)
        step("testing the method on the last window")
        test = backtest(log, now - window, window)
    summary = {
        "repository": git.path.resolve().name,
        "commit": log.mainline.iloc[-1],
        "date": day(now),
        "window_days": window // DAY,
        "commits": log.n_commits,
        "fixes": log.changes["commit"][log.changes["fix"]].nunique(),
        "left_out": dict(log.files(now)[1].most_common()),
        "warnings": sorted(git.warnings),
        "backtest": test,
    }
    files = files.drop(columns="file").assign(
        probability=chances(score, test), reasons=reasons(files)
    )
    table = files.iloc[(-score).argsort(kind="stable")].assign(rank=range(1, len(files) + 1))
    table = table.set_index(["path", "rank", "probability", "reasons"]).round(3).reset_index()
    write(table, summary, out, report)
    return FileRanking(table, summary)


def as_moment(at: str | date | None) -> float:
    """Read a date as seconds since 1970."""
    try:
        moment = datetime.max if at is None else datetime.fromisoformat(str(at).strip())
    except ValueError:
        raise ValueError(f"--at takes a date such as 2024-01-31, not {at!r}") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
