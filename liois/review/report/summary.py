"""One summary of a round, as plain data: the content of the reports and of the JSON."""

from collections.abc import Callable
from typing import NotRequired, TypedDict

import numpy as np
import pandas as pd

from liois.review.inputs.rows import Rows
from liois.review.queue.round import Round
from liois.review.report import remarks
from liois.review.report.figures import Figures
from liois.review.report.handover import Files, Handover, hand_over
from liois.review.report.headlines import headlines, methods
from liois.review.report.status import Status, outlook_of, status_of
from liois.review.report.wording import count, quoted

_CONTENTS = {"out": "the ranked rows", "plot": "the scores by kind of row", "report": "the page"}


class Entry(TypedDict):
    """A row of a list."""

    row: int | str
    id: str | None
    probability: float
    hidden: NotRequired[float]
    false: NotRequired[float]
    reasons: str


class Scored(TypedDict):
    """A second table."""

    table: str
    rows: int
    mean_probability: float
    likeliest: list[Entry]


class Opening(TypedDict):
    """The sentences that every report begins with. An empty one is left out."""

    found: str
    left: str
    latest: str
    proof: str
    next: str
    command: str | None


class Summary(Status, Figures):
    """All that a report says."""

    title: str
    opening: Opening
    actions: list[str]
    """Those of the notes that the user should act on."""
    notes: list[str]
    reading: list[str]
    estimates: list[str]
    methods: str
    next: list[Entry]
    suspects: list[Entry]
    likeliest_blanks: list[Entry]
    doubted: NotRequired[list[Entry]]
    scored: NotRequired[Scored]
    handover: Handover
    written: dict[str, str]


def summarise(this: Round, figures: Figures, results: pd.DataFrame, files: Files) -> Summary:
    """Put a round's figures together, and into words."""
    options = this.record.options
    status = status_of(this.progress, this.rows, outlook_of(this, remarks.assumption(this)))
    handover, said = hand_over(files, options), headlines(status)
    actions = remarks.actions(status) + remarks.table_actions(this, figures)

    def top(name: str) -> list[Entry]:
        rows = this.lists[name][: options.top]
        return _entries(this.rows, results, rows, this.record.row_name, name)

    summary: Summary = {
        **status,
        **figures,
        "title": title(status["label"], status["words"]["yes"], figures["file"]),
        "opening": {
            "found": _joined(said["found"], remarks.taken_for_no(this.rows)),
            "left": said["left"],
            "latest": said["latest"],
            "proof": said["proof"],
            "next": _joined(said["verdict"], _instruction(status, figures, handover, files)),
            "command": handover["command"] if status["next_step"]["list"] else None,
        },
        "actions": actions,
        "notes": list(dict.fromkeys([*actions, *this.rows.notes])),
        "reading": remarks.reading(this, status, figures),
        "estimates": remarks.estimates(status, figures),
        "methods": methods(status, options),
        "next": top("next"),
        "suspects": top("suspects"),
        "likeliest_blanks": top("likeliest_blanks"),
        "handover": handover,
        "written": {str(getattr(files, n)): _CONTENTS[n] for n in _CONTENTS if getattr(files, n)},
    }
    if options.doubt_yes:
        summary["doubted"] = top("doubted")
    return summary


def add_scored(summary: Summary, other: Rows, results: pd.DataFrame, top: int) -> None:
    """Add a second table to the summary."""
    likeliest = results["blank_rank"].nsmallest(top).index.to_numpy()
    summary["scored"] = {
        "table": other.table.name,
        "rows": len(results),
        "mean_probability": round(float(results["probability"].mean()), 6),
        "likeliest": _entries(other, results, likeliest, other.table.row, "scored"),
    }
    summary["notes"] += [f"{other.table.name}: {note}" for note in other.notes]
    summary["reading"].append(
        f"The rows of {other.table.name} were scored, and are not part of the job. To check and "
        "count them too, give that table to --add in place of --score."
    )


def title(label: str, yes: str, file: str) -> str:
    """Name the job."""
    return f"Finding {label} = {quoted(yes)} in {file}"


def _instruction(status: Status, figures: Figures, handover: Handover, files: Files) -> str:
    """Say how to check the next rows or, at the end, where the finds are."""
    yes, no = quoted(status["words"]["yes"]), quoted(status["words"]["no"])
    table, checks, rows = handover["table"], figures["verified"], count(status["batch"])
    if not status["next_step"]["list"]:
        where = f"under {checks!r} or, where that is empty, under {status['label']!r}"
        return f"In {table}, the finds have {yes} {where}." if table else ""
    if page := handover["page"]:
        return (
            f"On the page {page}, check the next {rows}. Save the answers, put their files beside "
            "the page, and run:"
        )
    if table:
        return (
            f"In {table}, sort by queue_rank and check the first {rows}. Enter {yes}, {no} or "
            f'"unsure" under {checks!r}, and run:'
        )
    if files.is_job:
        return "To check the next rows of the queue in your browser, run:"
    return f"For a page and a table on which to check the queue's first {rows}, run:"


def _entries(
    rows: Rows,
    results: pd.DataFrame,
    positions: np.ndarray,
    row_name: Callable[[int], int | str],
    list_name: str,
) -> list[Entry]:
    entries = []
    for row in positions.tolist():
        entry = Entry(
            row=row_name(row),
            id=None if rows.id_column is None else rows.table.cell(row, rows.id_column).strip(),
            probability=round(float(results["probability"][row]), 6),
            reasons=results["reasons"][row],
        )
        given_label = float(results["probability_given_label"][row])
        if list_name == "suspects":
            entry["hidden"] = round(given_label, 6)
        elif list_name == "doubted":
            entry["false"] = round(1 - given_label, 6)
        entries.append(entry)
    return entries


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
