"""Read a label column that says yes, no or nothing."""

import warnings
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.exceptions import DataConversionWarning

__all__ = ["Labels", "is_blank", "read_labels"]

# Codings whose trusted value needs no declaring, as (untrusted, trusted).
KNOWN_PAIRS: tuple[tuple[Any, Any], ...] = ((0, 1), (-1, 1), ("no", "yes"), ("false", "true"))
# A column with more distinct values than this is no label column, and is refused later.
MAX_SPELLINGS = 10


@dataclass(frozen=True, eq=False)
class Labels:
    """A label column, decoded.

    Parameters
    ----------
    observed : ndarray of shape (n_rows,)
        +1 for the trusted class, -1 for the other, 0 for unlabeled rows.
    classes : ndarray of shape (2,)
        The user's two values, sorted.
    trusted_index : int
        Where the trusted class stands in ``classes``.
    """

    observed: np.ndarray
    classes: np.ndarray
    trusted_index: int


def as_column(y: ArrayLike) -> np.ndarray:
    """Return the labels as a vector, without turning a NaN among strings into text."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    column = np.asarray(y)
    if column.dtype.kind in "US" and not isinstance(y, np.ndarray):
        column = np.asarray(y, dtype=object)
    if column.ndim == 2 and column.shape[1] == 1:
        warnings.warn(
            "A column-vector y was passed when a 1d array was expected.",
            DataConversionWarning,
            stacklevel=3,
        )
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(f"y should be a 1d array with one label per row, not {column.shape}.")
    return column


def take_rows(table: Any, rows: np.ndarray) -> Any:
    """Select rows by position, keeping a DataFrame's names and a sparse matrix sparse."""
    if hasattr(table, "iloc"):
        return table.iloc[rows]
    return (table.tocsr() if issparse(table) else np.asarray(table))[rows]


def is_blank(y: ArrayLike, unlabeled: Any = None) -> np.ndarray:
    """Mask the rows of ``y`` that hold NaN, None or the marker ``unlabeled``.

    A marker that is a number matches its text too.
    """
    column = as_column(y)
    blank = np.array(pd.isna(column))
    if not pd.isna(unlabeled):
        blank[~blank] = column[~blank] == unlabeled
    # NumPy turns the -1 or the NaN among strings into text, and so does reading a file.
    for value in pd.unique(column[~blank])[:MAX_SPELLINGS]:
        if isinstance(value, str | bytes) or isinstance(unlabeled, str):
            number = _as_number(value)
            if number is not None and (np.isnan(number) or number == _as_number(unlabeled)):
                blank[~blank] = column[~blank] == value
    return blank


def _as_number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError):
        return None


def read_labels(y: ArrayLike, pos_label: Any = None, unlabeled: Any = None) -> Labels:
    """Decode labels of any type, never guessing which value means unlabeled.

    Parameters
    ----------
    y : array-like of shape (n_rows,)
        Two classes, and NaN or None for unlabeled rows.
    pos_label : object, optional
        The trusted class. It is inferred for 0 / 1, -1 / +1, booleans and yes / no. For other
        values the greater is taken, with a warning.
    unlabeled : object, optional
        A further marker for unlabeled rows, such as -1.

    Returns
    -------
    Labels
        The decoded column.

    Examples
    --------
    >>> read_labels(["yes", None, "no"]).observed.tolist()
    [1, 0, -1]
    """
    column = as_column(y)
    blank = is_blank(column, unlabeled)
    values = _distinct(column[~blank], unlabeled)
    pair = _known_pair(values, unlabeled)
    if len(values) == 1 and pair is None:
        raise ValueError(
            f"y holds one class only, {values[0]!r}, and the other cannot be named. "
            "Label rows of both classes, or use 1 / 0 or yes / no."
        )
    untrusted, trusted = pair or values
    if pos_label is None and pair is None:
        warnings.warn(
            f"Taking {trusted!r} as the trusted class and {untrusted!r} as the one that may hide "
            "it. Pass pos_label to choose.",
            UserWarning,
            stacklevel=4,
        )
    elif pos_label is not None and pos_label != trusted:
        if pos_label != untrusted:
            raise ValueError(f"pos_label={pos_label!r} is not among the labels {values}.")
        untrusted, trusted = trusted, untrusted

    observed = np.zeros(len(column), dtype=np.int8)
    observed[~blank] = np.where(column[~blank] == trusted, 1, -1)
    ordered = sorted([untrusted, trusted])
    keep_objects = column.dtype == object and isinstance(trusted, str)
    classes = np.array(ordered, dtype=object if keep_objects else None)
    return Labels(observed, classes, ordered.index(trusted))


def refuse_renumbered(y: ArrayLike, unlabeled: Any) -> None:
    """Refuse the labels that ``cross_val_predict`` makes of two classes and the marker 0 or 1.

    It renumbers them 0, 1, 2 before each fit. The marker may then name a class, and column 1 of
    its result is not the positive class.
    """
    column = np.asarray(y)
    if (
        column.dtype == np.intp
        and _as_number(unlabeled) in (0, 1)
        and set(column.flat) == {0, 1, 2}
    ):
        raise ValueError(
            f"y holds 0, 1, 2 with unlabeled={unlabeled!r}. If cross_val_predict renumbered it, "
            "the classes are mixed up: use liois.model_selection.out_of_fold_scores. "
            "If these are your own codes, pass y.astype(float)."
        )


def read_checks(verified: ArrayLike | None, labels: Labels, unlabeled: Any = None) -> np.ndarray:
    """Decode the outcomes of a second check, spelled like the labels, as +1, -1 or 0 for none."""
    checks = np.zeros(len(labels.observed), dtype=np.int8)
    if verified is None:
        return checks
    if len(column := as_column(verified)) != len(checks):
        raise ValueError(f"verified has {len(column)} rows, and y has {len(checks)}.")
    filled, classes = ~is_blank(column, unlabeled), labels.classes.tolist()
    if unknown := set(column[filled].tolist()) - set(classes):
        shown = ", ".join(sorted(map(repr, unknown))[:6])
        raise ValueError(f"verified holds {shown}. Spell it like y: {classes}, or leave it blank.")
    checks[filled] = np.where(column[filled] == classes[labels.trusted_index], 1, -1)
    return checks


def _distinct(labels: np.ndarray, unlabeled: Any) -> list[Any]:
    """Return the one or two sorted classes, or explain why there are not."""
    found = [v.item() if isinstance(v, np.generic) else v for v in pd.unique(labels).tolist()]
    if not found:
        raise ValueError("y holds no labels: every row is unlabeled.")
    if any(isinstance(v, complex) for v in found):
        raise ValueError("Complex data not supported in y.")
    if any(isinstance(v, float) and np.isinf(v) for v in found):
        raise ValueError("y contains infinity. Mark unlabeled rows with NaN or None.")
    shown = ", ".join(map(repr, found[:6])) + (", ..." if len(found) > 6 else "")
    if len(found) > 2:
        if any(isinstance(v, float) and not v.is_integer() for v in found):
            raise ValueError(f"Unknown label type: continuous. y holds {shown}, not two classes.")
        advice = (
            "If one of them marks unlabeled rows, declare it, as in unlabeled=-1."
            if unlabeled is None
            else f"That is besides the marker unlabeled={unlabeled!r}."
        )
        raise ValueError(
            f"Only binary classification is supported. y holds {len(found)} values: {shown}. "
            + advice
        )
    try:
        return sorted(found)
    except TypeError:
        raise ValueError(f"y mixes labels of different types: {shown}.") from None


def _known_pair(values: list[Any], unlabeled: Any) -> tuple[Any, Any] | None:
    """Return (untrusted, trusted) in the user's spelling if the coding is a usual one."""
    spelled = {v.lower() if isinstance(v, str) else v: v for v in values}
    if len(spelled) < len(values):
        return None
    if len(values) == 1 and values[0] is True:
        return False, True  # no third boolean exists, so False is "no" even if it marked blanks
    for pair in KNOWN_PAIRS:
        if set(spelled) <= set(pair) and (pd.isna(unlabeled) or unlabeled not in pair):
            untrusted, trusted = (spelled.get(v, _spell_like(v, values[0])) for v in pair)
            return untrusted, trusted
    return None


def _spell_like(value: Any, model: Any) -> Any:
    if isinstance(model, Real):
        return type(model)(value)  # type: ignore[call-arg]
    if isinstance(model, str) and not model.islower():
        return value.upper() if model.isupper() else value.title()
    return value
