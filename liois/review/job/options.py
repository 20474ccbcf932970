"""What the user has declared about a job. `rank_table` describes each option."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from liois._internal.arguments import check_choice, check_count, check_number
from liois.auto.selection import SELECTIONS

_COLUMNS = ("label", "verified", "id", "group", "value")
_LISTS = ("positive", "negative", "unlabeled", "drop", "keep")


@dataclass(frozen=True)
class Options:
    """The options that outlast a run, as plain data."""

    label: str | None = None
    verified: str | None = None
    positive: Sequence[str] = ()
    negative: Sequence[str] = ()
    unlabeled: Sequence[str] = ()
    id: str | None = None
    group: str | None = None
    value: str | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    recall: float | None = None
    missed: float | None = None
    prior: float | None = None
    selection: str = "auto"
    doubt_yes: bool = False
    seed: int = 0
    top: int = 10
    quality: bool = True
    decimal: str | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            value = _plain(field.name, getattr(self, field.name))
            object.__setattr__(self, field.name, value)
        check_count(self.top, "top", 0)
        check_count(self.seed, "seed", 0)
        check_choice(self.selection, "selection", ("auto", *SELECTIONS))
        for name in "recall", "prior":
            if (share := getattr(self, name)) is not None:
                check_number(share, name, 0, 1)
        if self.missed not in (None, 0):
            check_number(self.missed, "missed", 0, 1)

    def given(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        values = {field: getattr(self, field.name) for field in fields(self)}
        return {field.name: value for field, value in values.items() if value != field.default}

    def updated(self, newer: "Options") -> Self:
        """Return these options, overruled by those that ``newer`` gives."""
        return replace(self, **newer.given())

    def after_answers(self) -> Self:
        """Drop the prior, which is a share among the rows that were unchecked when it was given."""
        return replace(self, prior=None)


def _plain(name: str, value: Any) -> Any:
    """Spell names and values as a cell would, and turn NumPy's numbers into Python's."""
    if name in _LISTS:
        if isinstance(value, Iterable) and not isinstance(value, str):
            return tuple(map(str, value))
        return () if value is None else (str(value),)
    if name in _COLUMNS and value is not None:
        return str(value)
    return value.item() if isinstance(value, np.generic) else value
