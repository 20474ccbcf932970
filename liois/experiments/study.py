"""What a stored experiment is, and how the experiments are found."""

import itertools
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from numbers import Real
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from liois.base import CapWarning, OneClassWarning
from liois.experiments.studies import CHAPTERS

Row = Mapping[str, Any]

# Bundled sets that no method comes near to solving, in order of preference.
UNSATURATED = ("diabetes", "kc1", "letter7vs9")
_MARGINS: ContextVar[list[float]] = ContextVar("margins")


def note_margin(scores: np.ndarray, truth: np.ndarray) -> None:
    """Give the running trial a value that any change of its scores moves, unlike a count."""
    _MARGINS.get([]).append(float(np.nanmean(np.where(truth, scores, -scores))))


def grid(**axes: Iterable[Any]) -> list[dict[str, Any]]:
    """List a key for every combination of the columns' values, the last varying fastest.

    Add two lists to join two grids.

    >>> grid(dataset=["house"], seed=range(2))
    [{'dataset': 'house', 'seed': 0}, {'dataset': 'house', 'seed': 1}]
    """
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


@dataclass(frozen=True)
class Study:
    """An experiment made of independent trials, each named by a few key columns.

    Parameters
    ----------
    description : str
        One line, shown by ``liois reproduce --list``.
    trial : callable
        Called as ``trial(**key)``. It returns the measured columns: one dict, a list of dicts or
        a DataFrame. All its randomness must come from the key.
    keys : sequence of dict
        One per trial, all with the same columns; see `grid`. The command's filters act on the
        columns named ``dataset``, ``method`` and ``seed``.
    settings : dict, optional
        Constants that shape every trial, shown by ``liois reproduce NAME --list``.
    alone : bool, default=False
        Run one trial at a time on this machine, whatever parallelism is asked for. For timings.
    live : sequence of dict, optional
        The trials whose continuous values are stored for `check_live`. They must need no download.
        `get_study` chooses them for a study that names none.
    """

    description: str
    trial: Callable[..., Any]
    keys: Sequence[Row]
    settings: Row = field(default_factory=dict)
    alone: bool = False
    live: Sequence[Row] = ()

    def __post_init__(self) -> None:
        if not self.keys:
            raise ValueError("A study needs at least one trial.")
        if any(set(key) != set(self.key_columns) for key in self.keys):
            raise ValueError(f"Every trial must have the key columns {self.key_columns}.")
        if len(self.planned) < len(self.keys):
            raise ValueError("Two trials of the study have the same key.")

    @cached_property
    def key_columns(self) -> list[str]:
        """The names of the columns that identify a trial."""
        return list(self.keys[0])

    @cached_property
    def planned(self) -> dict[tuple[str, ...], Row]:
        """The keys, by their `identify`."""
        return {self.identify(key): key for key in self.keys}

    def identify(self, row: Row) -> tuple[str, ...]:
        """Spell a row's key as the results file does, so that stored and planned trials match."""
        return tuple(as_text(row.get(column)) for column in self.key_columns)

    def select(self, **wanted: Any) -> list[Row]:
        """List the keys that have the wanted value, or one of the wanted values, in each column."""
        unknown = sorted(set(wanted) - set(self.key_columns))
        if unknown:
            raise ValueError(f"{unknown} is not among the key columns {self.key_columns}.")
        allowed = {column: _spellings(values) for column, values in wanted.items()}
        return [
            key
            for key in self.keys
            if all(as_text(key[column]) in values for column, values in allowed.items())
        ]

    def rows(self, key: Row) -> list[dict[str, Any]]:
        """Run one trial and return its rows, key columns first."""
        result = self.trial(**key)
        if hasattr(result, "to_dict"):
            result = result.to_dict("records")
        measured = [result] if isinstance(result, Mapping) else list(result)
        if not measured:
            raise ValueError("The trial returned no rows.")
        # The key comes first for the column order, and last so that a trial cannot rename itself.
        return [{**key, **row, **key} for row in measured]

    def measure(self, key: Row) -> tuple[list[dict[str, Any]], list[float]]:
        """Return a trial's `rows`, and the mean margins of its scores or else its numbers."""
        margins: list[float] = []
        token = _MARGINS.set(margins)
        try:
            # One thread: trials do not fight for cores, and sums are taken in one order.
            with threadpool_limits(1), warnings.catch_warnings():
                for expected in (CapWarning, OneClassWarning):  # no news to a study of many fits
                    warnings.simplefilter("ignore", expected)
                rows = self.rows(key)
        finally:
            _MARGINS.reset(token)
        numbers = [value for row in rows for value in self.numbers(row).values()]
        return rows, list(dict.fromkeys(margins)) or numbers

    def numbers(self, row: Row) -> dict[str, float]:
        """Return the finite numbers that a row measures, less its timings."""
        return {
            column: float(value)
            for column, value in row.items()
            if column not in self.key_columns and "seconds" not in column
            if isinstance(value, Real) and np.isfinite(float(value))
        }


def as_text(value: Any) -> str:
    """Spell a value for the results file: ten significant digits, and nothing for a blank."""
    if hasattr(value, "item"):
        value = value.item()
    if value is None or value != value:
        return ""
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _spellings(values: Any) -> set[str]:
    several = isinstance(values, Collection) and not isinstance(values, str)
    return {as_text(value) for value in (values if several else [values])}


def _live_trials(study: Study) -> list[Row]:
    first = study.keys[0]
    if "dataset" not in first:
        return [first]
    seed = {"seed": first["seed"]} if "seed" in first else {}
    return next(filter(None, (study.select(dataset=name, **seed) for name in UNSATURATED)), [])


def study_names() -> list[str]:
    """List the names that ``liois reproduce`` accepts, without importing any study."""
    return sorted(name for names in CHAPTERS.values() for name in names)


def get_study(name: str) -> Study:
    """Import one of `study_names`: that constant, in capitals, of its chapter's module.

    Unless it names its live trials, they are those with its first seed on diabetes, kc1 or
    letter7vs9, or its first trial if it has no data sets. A study of timings has none.
    """
    for chapter, names in CHAPTERS.items():
        if name in names:
            study = getattr(import_module(f"liois.experiments.studies.{chapter}"), name.upper())
            return study if study.live or study.alone else replace(study, live=_live_trials(study))
    raise ValueError(f"Unknown experiment {name!r}. Choose from: {', '.join(study_names())}.")
