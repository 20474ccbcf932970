"""Collect a run's findings as plain data: the content of the reports and of the JSON."""

from typing import Any

import numpy as np
import pandas as pd

from liois.ranking.advice import BATCH
from liois.ranking.checks import Round, typed_into_label
from liois.ranking.inputs import Rows
from liois.ranking.scores import Scores
from liois.tables.kinds import KINDS
from liois.tables.table import distinct_names

Summary = dict[str, Any]

FORECAST_ROWS = (10, 50, 100)


def summarise(scores: Scores, scored: tuple[Rows, pd.DataFrame] | None, top: int) -> Summary:
    """Describe the table, the model, the counts, and the ``top`` rows of each list."""
    rows, counts = scores.job.rows, scores.counts
    summary = _describe_table(scores.job) | _describe_model(scores) | counts.summary
    lengths = [*FORECAST_ROWS, top, batch(summary)]
    summary["forecasts"] = {name: counts.forecast(name, lengths) for name in summary["forecasts"]}
    for name, order in scores.lists.items():
        summary[name] = _entries(rows, scores.results, order[:top], name)
    summary["notes"] = [*rows.notes]
    if scored:
        other, results = scored
        summary["scored"] = {
            "table": other.table.name,
            "rows": len(results),
            "mean_probability": round(float(results["probability"].mean()), 6),
            "likeliest": _entries(other, results, results["blank_rank"].nsmallest(top).index, ""),
        }
        summary["notes"] += [f"{other.table.name}: {note}" for note in other.notes]
    return summary


def batch(summary: Summary) -> int:
    """Return how many rows to check before the next run."""
    return min(summary["next_step"]["checks"], BATCH)


def _describe_table(job: Round) -> Summary:
    """Say how the table was understood, and what its checks have found."""
    rows = job.rows
    table, labels, columns = rows.table, rows.labels, rows.columns
    names = distinct_names([name or f"column {i + 1}" for i, name in enumerate(table.names)])
    used = sorted(columns.features, key=lambda feature: feature.column)
    rounds = pd.Series(labels.verified).groupby(job.check_round).agg(checks="size", finds="sum")
    return {
        "table": table.name,
        "rows": len(table),
        "label": table.names[rows.label],
        "words": labels.words,
        "label_values": labels.spellings,
        "verified": None if rows.verified is None else table.names[rows.verified],
        "group": None if rows.group is None else table.names[rows.group],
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
        "columns_used": {kind: [each.name for each in used if each.kind == kind] for kind in KINDS},
        "columns_left_out": {
            names[column]: why
            for column, why in columns.left_out.items()
            if column != rows.verified
        },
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
