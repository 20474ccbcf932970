"""Refuse a bad argument by name, in the same words everywhere."""

from numbers import Integral, Real
from typing import Any

import numpy as np


def check_number(value: Any, name: str, low: float, high: float = np.inf) -> None:
    """Refuse anything but a number strictly between the bounds."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low < float(value) < high:
        span = f"above {low}" if high == np.inf else f"strictly between {low} and {high}"
        raise ValueError(f"{name} must be a number {span}, not {value!r}.")


def check_shares(low: float = 0, **shares: float) -> None:
    """Refuse any of the named values that is not from ``low`` to 1, ends included."""
    for name, value in shares.items():
        if not low <= value <= 1:
            raise ValueError(f"{name} must lie between {low} and 1, not {value}.")


def check_count(value: Any, name: str, least: int) -> None:
    """Refuse anything but a whole number of at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_choice(value: Any, name: str, choices: tuple[Any, ...]) -> None:
    """Refuse anything but one of the choices."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
