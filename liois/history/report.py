"""Put a ranking of files into words, and write it."""

from pathlib import Path
from textwrap import fill, indent
from typing import Any

import pandas as pd

from liois._internal.templates import render
from liois.tables.destinations import check_destinations, whole_or_nothing
from liois.tables.table import Table
from liois.tables.writing import output_format, write_table

NAMES = {"liois": "this list", "commits": "recent commits", "hotspot": "hotspot rule"}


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


def _findings(table: pd.DataFrame, summary: dict[str, Any]) -> tuple[list[str], pd.DataFrame]:
    """Say what was read and measured, and tabulate what the list gained over simpler orders."""
    left_out = [f"{number:,} {why}" for why, number in summary["left_out"].items()]
    said = [
        *(f"Git said: {warning!r}" for warning in summary["warnings"]),
        f"{_count(len(table), 'source file')} as of the commit of {summary['date']}, likeliest to "
        f"get a fix in the next {summary['window_days']} days first. Of {summary['commits']:,} "
        f"commits, merges apart, {summary['fixes']:,} count as fixes to source files.",
        f"Files left out: {'; '.join(left_out) or 'none'}.",
    ]
    if not (test := summary["backtest"]):
        return [*said, "No backtest: too few files were fixed, or left unfixed."], pd.DataFrame()
    top = test["top"]
    orders = pd.DataFrame(test).loc[list(test["precision"])].rename(NAMES)
    fixed = top * orders["precision"]
    per_line = 1000 * fixed / orders["lines"]
    columns = {
        "fixed": fixed.map("{:.3g}".format),
        "gain": (fixed.iloc[0] - fixed[1:]).map("{:+z.0f}".format),
        "per 1,000 lines": per_line.map("{:.2f}".format),
        "gain ": (per_line.iloc[0] - per_line[1:]).map("{:+z.2f}".format),
        "average precision": orders["average_precision"].map("{:.2f}".format),
    }
    said.append(
        f"Backtest: ranked as of {test['date']}, {test['precision']['liois']:.0%} of the top {top} "
        f"got a fix in the next {summary['window_days']} days. A gain is this list's lead over "
        "another order; the hotspot rule's is recent commits times the root of the lines. A fix to "
        "come does not show that a file has a bug today."
    )
    return said, pd.DataFrame(columns, orders.index).fillna("").rename_axis(columns=f"top {top} by")


def _printable(text: str) -> str:
    """Spell out a line break, a terminal's control codes, or a byte that is not UTF-8."""
    return text if text.isprintable() else repr(text)


def text(table: pd.DataFrame, summary: dict[str, Any]) -> str:
    """Return the report for a terminal."""
    lines = []
    for rank, path, why in table[["rank", "path", "reasons"]].head(20).to_numpy():
        facts = fill(why.replace(" ", "_").replace(";_", "; "), 72)  # no break inside a fact
        lines += [f"{rank:4}  {_printable(path)}", indent(facts.replace("_", " "), " " * 8)]
    said, orders = _findings(table, summary)
    tested = [orders.to_string()] if len(orders) else []
    return "\n\n".join(["\n".join(lines), *(fill(each, 80) for each in said), *tested])


def check_outputs(out: Path | None, page: Path | None) -> None:
    """Refuse, before any work is done, a name that cannot be written."""
    check_destinations([path for path in (out, page) if path], [])
    if out:
        output_format(out)
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise ValueError("the name of the report must end in .html")


def write(table: pd.DataFrame, facts: dict[str, Any], out: Path | None, page: Path | None) -> None:
    """Write the table, and the report for a browser."""
    if out:
        with whole_or_nothing(out) as file:
            paths, rest = table[["path"]], table.drop(columns="path")
            write_table(file, output_format(out), Table.from_frame(paths), rest)
    if page:
        values = {"repository": _printable(facts["repository"]), "said": _findings(table, facts)}
        with whole_or_nothing(page) as file:
            file.write(render("history/page.html", table=table, **values).encode())
