"""How the table was read and what the model makes of it, as plain data."""

from dataclasses import asdict
from pathlib import PurePath
from typing import Any, TypedDict

import numpy as np

from liois.review.queue.counts import Range
from liois.review.queue.round import Round
from liois.tables.kinds import KINDS
from liois.tables.table import distinct_names

FORECAST_ROWS = (10, 50, 100)
_FORECAST_LISTS = ("next", "suspects", "likeliest_blanks", "doubted")


class Forecast(TypedDict):
    """The finds among a list's first rows."""

    rows: int
    low: int
    high: int
    expected: float


class Figures(TypedDict):
    """The figures that change only with a fit."""

    table: str
    file: str
    label_values: dict[str, list[str]]
    verified: str
    id: str | None
    group: str | None
    counts: dict[str, int]
    """The unchecked rows, by their label."""
    checked: dict[str, dict[str, int]]
    typed_into_label: int
    columns_used: dict[str, list[str]]
    columns_left_out: dict[str, str]
    importance: dict[str, float]
    missed: float | None
    selection: dict[str, Any]
    held_out: dict[str, Any]
    unfamiliar_share: float | None
    prior: float | None
    prior_interval: list[float] | None
    prior_is_estimated: bool
    given_prior: float | None
    hidden_share: float | None
    hidden_share_interval: list[float] | None
    noise_rate: float | None
    noise_rate_interval: list[float] | None
    false_yes_share: float | None
    false_yes_share_interval: list[float] | None
    forecasts: dict[str, list[Forecast]]
    quality: dict[str, Any] | None


def figures_of(this: Round, importance: dict[str, float], typed_into_label: int = 0) -> Figures:
    """Describe the table and the model."""
    record, rows, counts, model = this.record, this.rows, this.counts, this.fit.model
    table, checks = rows.table, this.progress.checks
    names = distinct_names([name or f"column {i + 1}" for i, name in enumerate(table.names)])
    labeled = {
        "yes": record.labels == 1,
        "no": record.labels == 0,
        "blank": np.isnan(record.labels),
    }
    unchecked = record.counted & np.isnan(checks)

    shares = counts.shares()
    prior = shares["prior"] if model.prior is None or counts.measured else None
    quality = counts.quality() if record.options.quality else None
    return {
        "table": table.name,
        "file": PurePath(table.name).name,
        "label_values": rows.labels.spellings,
        "verified": record.checks,
        "id": None if rows.id_column is None else table.names[rows.id_column],
        "group": None if rows.group is None else table.names[rows.group],
        "counts": {kind: int(np.sum(mask & unchecked)) for kind, mask in labeled.items()},
        "checked": {
            kind: {
                "positive": int(np.sum(checks[mask] == 1)),
                "negative": int(np.sum(checks[mask] == 0)),
            }
            for kind, mask in labeled.items()
        },
        "typed_into_label": typed_into_label,
        "columns_used": {
            kind: [
                names[column] for column in sorted(rows.typed) if rows.typed[column].kind == kind
            ]
            for kind in KINDS
        },
        "columns_left_out": {names[column]: why for column, why in rows.left_out.items()},
        "importance": {names[rows.sources[n]]: round(share, 6) for n, share in importance.items()},
        "missed": model.missed,
        "selection": {
            "kind": model.selection_,
            "is_estimated": model.selection == "auto",
            "weights": {kind: round(share, 6) for kind, share in model.selection_weights_.items()},
        },
        "held_out": {
            "auc": counts.auc,
            "yes_rows": counts.yes_rows,
            "beats_chance": counts.beats_chance,
        },
        "unfamiliar_share": counts.unfamiliar_share,
        "prior": prior.value if prior else round(float(model.prior_), 6),
        "prior_interval": _ends(prior),
        "prior_is_estimated": model.prior is None,
        "given_prior": model.prior,
        "hidden_share": _value(shares["hidden_share"]),
        "hidden_share_interval": _ends(shares["hidden_share"]),
        "noise_rate": _value(shares["noise_rate"]),
        "noise_rate_interval": _ends(shares["noise_rate"]),
        "false_yes_share": _value(shares["false_yes_share"]),
        "false_yes_share_interval": _ends(shares["false_yes_share"]),
        "forecasts": _forecasts(this),
        "quality": None if quality is None else {"model": asdict(quality)},
    }


def _forecasts(this: Round) -> dict[str, list[Forecast]]:
    lengths, forecasts = [*FORECAST_ROWS, this.record.options.top], {}
    for name in _FORECAST_LISTS:
        if len(order := this.lists.get(name, np.zeros(0, int))):
            forecasts[name] = [
                Forecast(rows=n, low=int(f.low), high=int(f.high), expected=round(f.value, 1))
                for n, f in this.counts.forecast(order, lengths).items()
            ]
    return forecasts


def _value(share: Range | None) -> float | None:
    return None if share is None else share.value


def _ends(share: Range | None) -> list[float] | None:
    return None if share is None else [share.low, share.high]
