"""Put a ranking of files into words."""

import re
from textwrap import fill, indent
from typing import Any

import pandas as pd

from liois.templates import render

SHOWN, ON_THE_PAGE = 20, 200
CAVEAT = (
    "A probability is the chance that a commit which calls itself a fix touches the file, if "
    "fixes keep their past pace. It does not show that the file has a bug today."
)


def reasons(files: pd.DataFrame) -> list[str]:
    """State the facts that count against each file."""
    tangled, crowded = files[["branches", "folder_fixes"]].quantile(0.75)
    stated = []
    for file in files.to_dict("records"):
        fixes, commits = file["fixes_last_year"], file["commits_last_year"]
        year = f"{_count(commits, 'commit')} by {_count(file['authors_last_year'], 'author')}"
        facts = {
            f"{_count(fixes, 'fix', 'fixes')} in the last year": fixes,
            year if fixes else f"{year} in the last year": commits,
            _count(file["lines"], "line"): True,
            _count(file["branches"], "branch", "branches"): file["branches"] > tangled,
            "under 6 months old": file["months_old"] < 6,
            "in a folder with many fixes": file["folder_fixes"] > max(crowded, 0.5),
        }
        stated.append("; ".join(fact for fact, holds in facts.items() if holds))
    return stated


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _findings(table: pd.DataFrame, summary: dict[str, Any]) -> list[str]:
    days, test = summary["window_days"], summary["backtest"]
    read = (
        f"{_count(len(table), 'source file')} as of the commit of {summary['date']}, ranked by "
        f"their chance of a fix in the next {days} days. Of {summary['commits']:,} commits, "
        f"merges apart, {summary['fixes']:,} count as fixes to source files."
    )
    if not test:
        return [read, "No backtest: too few files were fixed, or left unfixed, to test this list."]
    precision, average = test["precision"], test["average_precision"]
    tested = (
        f"Backtest: ranked as of {test['date']}, the top {test['top']} had a precision of "
        f"{precision['liois']:.0%} over the next {days} days, against {precision['hotspot']:.0%} "
        f"for the hotspot rule and {precision['chance']:.0%} by chance. The probabilities had "
        f"promised {test['expected']:.0%}. Over all files the average precision was "
        f"{average['liois']:.2f}, against the rule's {average['hotspot']:.2f}."
    )
    ours, rule = ((precision[name], round(average[name], 2)) for name in ("liois", "hotspot"))
    better = "The hotspot rule did better on this repository. To use it, sort the table by hotspot."
    useless = "Warning: this ranking did no better than chance on this repository."
    verdicts = {better: rule > ours, useless: average["liois"] <= average["chance"]}
    return [read, tested, *(verdict for verdict, holds in verdicts.items() if holds)]


def text(table: pd.DataFrame, summary: dict[str, Any]) -> str:
    """Return the report for a terminal."""
    read, *tested = (fill(finding, 80) for finding in _findings(table, summary))
    lines = ["rank  chance  file"]
    for file in table.head(SHOWN).to_dict("records"):
        # A name may hold a line break, or a terminal's control codes.
        path = file["path"] if file["path"].isprintable() else repr(file["path"])
        lines.append(f"{file['rank']:4}  {min(file['probability'], 0.99):6.0%}  {path}")
        # Break lines between the facts, never inside one.
        facts = " ".join(fact.replace(" ", "_") for fact in re.split("(?<=;) ", file["reasons"]))
        lines.append(indent(fill(facts, 64).replace("_", " "), " " * 16))
    return "\n\n".join([read, "\n".join(lines), *tested, fill(CAVEAT, 80)])


def page(table: pd.DataFrame, summary: dict[str, Any]) -> str:
    """Return the report for a browser."""
    return render(
        "history/page.html",
        title=f"Files to read in {summary['repository']}",
        findings=[*_findings(table, summary), CAVEAT],
        files=table.head(ON_THE_PAGE).to_dict("records"),
    )
