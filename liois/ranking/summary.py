"""Collect a run's findings as plain data: the content of the reports and of the JSON."""

from typing import Any

import numpy as np
import pandas as pd

from liois.metrics.simulation import Outcomes
from liois.ranking.association import explained
from liois.ranking.evidence import Evidence
from liois.ranking.fit import Fit
from liois.ranking.forecast import forecast, interval
from liois.ranking.inputs import LabeledRows, Rows
from liois.ranking.results import entries
from liois.tables.kinds import KINDS
from liois.tables.table import distinct_names

Summary = dict[str, Any]

FORECAST_ROWS = (10, 50, 100)
MAX_SAMPLE, MIN_EXPLAINED = 20_000, 0.02


def describe_table(rows: LabeledRows) -> Summary:
    """Say how the table was understood."""
    table, labels, columns = rows.table, rows.labels, rows.columns
    names = distinct_names([name or f"column {i + 1}" for i, name in enumerate(table.names)])
    used = sorted(columns.features, key=lambda feature: feature.column)
    return {
        "table": table.name,
        "label": table.names[rows.label],
        "verified": None if rows.verified is None else table.names[rows.verified],
        "counts": {kind: int(mask.sum()) for kind, mask in labels.rows.items()},
        "checked": {
            kind: {
                "positive": int(np.sum(labels.verified[mask] == 1)),
                "negative": int(np.sum(labels.verified[mask] == 0)),
            }
            for kind, mask in labels.first_rows.items()
        },
        "label_values": labels.spellings,
        "columns_used": {kind: [each.name for each in used if each.kind == kind] for kind in KINDS},
        "columns_left_out": {names[column]: why for column, why in columns.left_out.items()},
    }


def describe_fit(
    rows: LabeledRows, fit: Fit, evidence: Evidence, outcomes: dict[str, Outcomes], top: int
) -> Summary:
    """Give the shares and the forecasts, and what they rest on."""
    model, blanks = fit.model, fit.lists["likeliest_blanks"]
    given, lengths = model.prior is not None, [*FORECAST_ROWS, top]
    return {
        "selection": {
            "kind": model.selection_,
            "is_estimated": model.selection == "auto",
            "weights": {kind: _rounded(share) for kind, share in model.selection_weights_.items()},
            "noes_apart": False,
            "column": _picking_column(rows) if model.selection_ == "features" else None,
        },
        "unfamiliar_share": _rounded(model.unfamiliar_[blanks].mean()) if len(blanks) else None,
        "held_out": {
            "auc": _rounded(evidence.auc),
            "yes_rows": evidence.n_yes,
            "beats_chance": evidence.beats_chance,
        },
        "prior": _rounded(model.prior_),
        "prior_interval": None if given else [_rounded(end) for end in model.prior_interval_],
        "prior_is_estimated": not given,
        **_mistakes(rows, fit, outcomes),
        "forecasts": {name: forecast(each, lengths) for name, each in outcomes.items()},
    }


def describe_scored(rows: Rows, results: pd.DataFrame, top: int) -> Summary:
    """Describe the second table and its likeliest rows."""
    return {
        "table": rows.table.name,
        "rows": len(results),
        "mean_probability": _rounded(results.probability.mean()),
        "likeliest": entries(rows, results, "likeliest_blanks", top),
    }


def _mistakes(rows: LabeledRows, fit: Fit, outcomes: dict[str, Outcomes]) -> Summary:
    """Estimate the shares of wrong labels, each with its interval."""
    chances, labels = fit.model.positive_proba_, rows.labels
    shares: dict[str, tuple[float, np.ndarray]] = {}
    if yeses := outcomes.get("doubted"):
        shares["false_yes_share"] = 1 - chances[fit.lists["doubted"]].mean(), yeses.share()
    if noes := outcomes.get("suspects"):
        shares["hidden_share"] = chances[fit.lists["suspects"]].mean(), noes.share()
        missed = noes.finds.sum(axis=1) + np.sum(labels.verified[labels.y == 0] == 1)
        positives = np.maximum(missed + chances[labels.y == 1].sum(), 1)
        shares["noise_rate"] = fit.model.noise_rate_, missed / positives
    summary: Summary = {}
    for name in "noise_rate", "hidden_share", "false_yes_share":
        summary[name] = summary[f"{name}_interval"] = None
    for name, (value, draws) in shares.items():
        low, high = interval(draws)
        summary[name] = _rounded(value)
        summary[f"{name}_interval"] = [_rounded(min(low, value)), _rounded(max(high, value))]
    return summary


def _picking_column(rows: LabeledRows) -> str | None:
    """Name the column that best tells the labeled rows from the blank ones, if one does at all."""
    some = np.random.default_rng(0).permutation(len(rows.X))[:MAX_SAMPLE]
    closeness = rows.X.iloc[some].apply(explained, target=np.isnan(rows.labels.y[some]))
    return closeness.idxmax() if closeness.max() >= MIN_EXPLAINED else None


def _rounded(value: float) -> float:
    return round(float(value), 6)
