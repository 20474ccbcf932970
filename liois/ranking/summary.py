"""Collect a run's findings as plain data: the content of the reports and of the JSON."""

import math
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pandas as pd

from liois._internal.templates import passages
from liois.auto.inference import MAX_FALSE
from liois.ranking import leaks
from liois.ranking.advice import BATCH
from liois.ranking.checks import Round, typed_into_label
from liois.ranking.inputs import Rows
from liois.ranking.scores import Scores
from liois.tables.kinds import KINDS
from liois.tables.spelling import list_names
from liois.tables.table import distinct_names

Summary = dict[str, Any]

FORECAST_ROWS = (10, 50, 100)
CONTENTS = {"out": "the ranked rows", "plot": "the scores by kind of row", "report": "the page"}


def summarise(scores: Scores, top: int, files: dict[str, Path], handover: Summary) -> Summary:
    """Describe the table, the model, the counts, and the ``top`` rows of each list."""
    rows, counts = scores.job.rows, scores.counts
    summary = _describe_table(scores.job) | _describe_model(scores) | counts.summary
    summary["batch"] = min(summary["next_step"]["checks"], BATCH)
    lengths = [*FORECAST_ROWS, top, summary["batch"]]
    summary["forecasts"] = {name: counts.forecast(name, lengths) for name in summary["forecasts"]}
    for name, order in scores.lists.items():
        summary[name] = _entries(rows, scores.results, order[:top], name)
    summary |= {"handover": handover, "notes": [*rows.notes]}
    summary["written"] = {str(path): CONTENTS[name] for name, path in files.items()}
    if scores.scored:
        other, results = scores.scored
        summary["scored"] = {
            "table": other.table.name,
            "rows": len(results),
            "mean_probability": round(float(results["probability"].mean()), 6),
            "likeliest": _entries(other, results, results["blank_rank"].nsmallest(top).index, ""),
        }
        summary["notes"] += [f"{other.table.name}: {note}" for note in other.notes]
    return summary | sentences(summary)


def sentences(summary: Summary) -> Summary:
    """Put a summary into the words that the terminal and the page share."""
    tools = {"percent": _percent, "names": list_names, "path": PurePath, "leaks": leaks}
    said = passages("ranking/wording.txt", summary=summary, most_false=MAX_FALSE, **tools)
    opening: Summary = {part: " ".join(said[part]) for part in ("found", "left", "next")}
    return {
        "title": said["title"][0],
        "opening": opening | {"command": summary["handover"]["commands"].get("".join(said["way"]))},
        "notes": said["notes"] + summary["notes"],
        "assumption": said["assumption"][0],
        "reading": said["reading"],
        "estimates": said["estimates"],
    }


def _percent(share: float, up: bool = False) -> str:
    """Spell a bound, rounded to its safe side, with a decimal near either end.

    >>> _percent(0.919), _percent(0.9599), _percent(0.0004, up=True), _percent(0.29, up=True)
    ('91%', '95.9%', '0.1%', '29%')
    """
    steps = 100 if 0.05 < share < 0.95 else 1000
    return f"{100 * (math.ceil if up else math.floor)(round(share * steps, 6)) / steps:g}%"


def _describe_table(job: Round) -> Summary:
    """Say how the table was understood, and what its checks have found."""
    rows = job.rows
    table, labels, used = rows.table, rows.labels, sorted(rows.typed)
    names = distinct_names([name or f"column {i + 1}" for i, name in enumerate(table.names)])
    roles = {
        "label": rows.label,
        "verified": rows.verified,
        "id": rows.id_column,
        "group": rows.group,
    }
    rounds = pd.Series(labels.verified).groupby(job.check_round).agg(checks="size", finds="sum")
    return {
        "table": table.name,
        "rows": len(table),
        "words": labels.words,
        "label_values": labels.spellings,
        **{key: None if at is None else table.names[at] for key, at in roles.items()},
        "counts": {kind: int(mask.sum()) for kind, mask in labels.rows.items()},
        "checked": {
            kind: {
                "positive": int(np.sum(labels.verified[mask] == 1)),
                "negative": int(np.sum(labels.verified[mask] == 0)),
            }
            for kind, mask in labels.first_rows.items()
        },
        "rounds": rounds.astype(int).to_dict("records"),
        "typed_into_label": int(np.sum(typed_into_label(job.earlier, labels.y) & ~labels.checked)),
        "copies": len(table) - len(np.unique(job.first_copy)),
        "columns_used": {k: [names[c] for c in used if rows.typed[c].kind == k] for k in KINDS},
        "columns_left_out": {names[column]: why for column, why in rows.left_out.items()},
    }


def _describe_model(scores: Scores) -> Summary:
    """Say what the model's ranges assume, and which columns it leans on."""
    model, importance = scores.model, scores.explainer.importance
    weights = {kind: round(float(share), 6) for kind, share in model.selection_weights_.items()}
    return {
        "missed": model.missed,
        "selection": {
            "kind": model.selection_,
            "is_estimated": model.selection == "auto",
            "weights": weights,
        },
        "importance": {name: round(share, 6) for name, share in importance.items()},
    }


def _entries(rows: Rows, results: pd.DataFrame, positions: np.ndarray, name: str) -> list[Summary]:
    """Describe some rows of the list with this name."""
    table, given_label = rows.table, results["probability_given_label"]
    scores = {"probability": results["probability"]}
    if name == "suspects":
        scores["hidden"] = given_label
    elif name == "doubted":
        scores["false"] = 1 - given_label
    return [
        {
            "row": table.row(row),
            "id": None if rows.id_column is None else table.cell(row, rows.id_column).strip(),
            **{key: round(float(values[row]), 6) for key, values in scores.items()},
            "reasons": results["reasons"][row],
        }
        for row in positions.tolist()
    ]
