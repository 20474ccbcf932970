"""Read the label column as yes, no or blank, and refuse anything that could be either."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np

from liois.tables.numbers import read_number
from liois.tables.spelling import NO_VALUE, distinct_values, fold, shorten
from liois.tables.table import Table

YES_WORDS = frozenset({"yes", "y", "true", "t", "1", "positive", "pos"})
NO_WORDS = frozenset({"no", "n", "false", "f", "0", "negative", "neg"})


@dataclass(frozen=True)
class LabelColumn:
    """The labels as the estimator takes them, and the cell values behind each kind."""

    y: np.ndarray
    """1 for yes, 0 for no and NaN for blank."""
    spellings: dict[str, list[str]]
    verified: np.ndarray
    """The outcome of a second check, coded alike."""
    words: dict[str, str]
    """The table's own word for "yes" and for "no", each of which reads back as such."""
    vocabulary: dict[str, str]
    """The kind of each accepted value."""

    @property
    def known(self) -> np.ndarray:
        """The labels, overridden by the checks."""
        return np.where(self.checked, self.verified, self.y)

    @property
    def checked(self) -> np.ndarray:
        """The mask of the checked rows."""
        return ~np.isnan(self.verified)

    @property
    def rows(self) -> dict[str, np.ndarray]:
        """The mask of each kind of row that has not been checked."""
        return {kind: rows & ~self.checked for kind, rows in self.first_rows.items()}

    @property
    def first_rows(self) -> dict[str, np.ndarray]:
        """The mask of each kind of row, by its first label."""
        return {"yes": self.y == 1, "no": self.y == 0, "blank": np.isnan(self.y)}

    def read(self, table: Table, column: int, *, strict: bool = True) -> np.ndarray:
        """Read any column in the label's words. Unless ``strict``, other words count as blank."""
        codes, folded = distinct_values(table.text(column))
        kinds = np.array([self.vocabulary.get(_canonical(value), "") for value in folded])
        if strict and (unknown := (kinds == "")[codes]).any():
            raise ValueError(
                f"{table.quote_cell(int(np.argmax(unknown)), column)}, which is not spelled like "
                "the label; enter the row's true label or nothing, or list the value under "
                "--positive, --negative or --unlabeled"
            )
        return _coded(kinds)[codes]


def read_label_column(
    table: Table,
    column: int,
    positive: Sequence[str] = (),
    negative: Sequence[str] = (),
    unlabeled: Sequence[str] = (),
    verified: int | None = None,
) -> LabelColumn:
    """Read a column of labels and, in the same words, the column ``verified`` of checks.

    Values declared as positive or negative replace the usual words for that kind, so that
    ``--negative -1`` does not leave 0 meaning "no" as well. Empty cells are always blank.
    """
    codes, folded = distinct_values(table.text(column))
    values = [_canonical(value) for value in folded]
    counts = np.bincount(codes)
    kind_of = _vocabulary({"yes": positive, "no": negative, "blank": unlabeled})

    present = {kind_of.get(value) for value in values}
    unknown = [code for code, value in enumerate(values) if value not in kind_of]
    if len({values[code] for code in unknown}) == 1 and present == {"yes", "blank", None}:
        # "No" is the only meaning left, unless the value may be a slip of the pen.
        value = values[unknown[0]]
        resembles_yes = get_close_matches(value, list(map(fold, positive)), cutoff=0.85)
        other_class = positive and counts[unknown].sum() > 1 and not resembles_yes
        if not negative and (value == "-1" or other_class):
            kind_of[value], unknown = "no", []
    if unknown:
        row = int(np.argmax(codes == unknown[0]))
        advice = _advice(values[unknown[0]], set(values), int(counts[unknown].sum()))
        raise ValueError(f"{table.quote_cell(row, column)}, {advice}")

    kinds = np.array([kind_of[value] for value in values])
    spellings = {
        kind: sorted({shorten(value) for value in values if kind_of[value] == kind} - {""})
        for kind in ("yes", "no", "blank")
    }
    words = {}
    for kind, declared in {"yes": positive, "no": negative}.items():
        rows = np.flatnonzero(codes == np.argmax(counts * (kinds == kind)))[: int(kind in kinds)]
        options = [*map(str.strip, table.text(column, rows)), *declared, kind, *sorted(kind_of)]
        words[kind] = next(word for word in options if kind_of.get(_canonical(fold(word))) == kind)
    labels = LabelColumn(
        _coded(kinds)[codes], spellings, np.full(len(table), np.nan), words, kind_of
    )
    if verified is not None:
        labels = replace(labels, verified=labels.read(table, verified))
    if 1 not in labels.y and 1 not in labels.verified:
        wanted = " or ".join(map(repr, positive)) or "yes"
        raise ValueError(
            f"{table.name}: no row of column {table.names[column]!r} says {wanted}; "
            "the method needs known positives (--positive names their value)"
        )
    return labels


def _coded(kinds: np.ndarray) -> np.ndarray:
    return np.select([kinds == "yes", kinds == "no"], [1.0, 0.0], np.nan)


def _canonical(folded: str) -> str:
    """Spell 1, 1.0, +1 and 1,0 alike, and drop a closing full stop."""
    number, _, unit = read_number(folded.replace(",", "."))
    if number.is_integer() and not unit and any(map(str.isdigit, folded)):
        return str(int(number))
    return folded.removesuffix(".") or folded


def _vocabulary(declared: dict[str, Sequence[str]]) -> dict[str, str]:
    """Map every accepted value to its kind."""
    chosen: dict[str, str] = {}
    for kind, values in declared.items():
        for value in values:
            earlier = chosen.setdefault(_canonical(fold(value)), kind)
            if earlier != kind:
                raise ValueError(f"the label {value!r} is declared as both {earlier} and {kind}")
    usual = dict.fromkeys(NO_VALUE, "blank")
    for kind, words in [("yes", YES_WORDS), ("no", NO_WORDS)]:
        if not declared[kind]:
            usual |= dict.fromkeys(words, kind)
    return usual | chosen


def _advice(value: str, values: set[str], n_unknown: int) -> str:
    if value in {"0", "-1"} and {"0", "-1"} <= values:
        return (
            "and both 0 and -1 occur; pass --unlabeled -1 if -1 means blank, "
            "or --unlabeled 0 if -1 means no"
        )
    if value == "-1":
        return "which could mean blank or no; pass --unlabeled -1 or --negative -1"
    others = f" (unknown labels in all: {n_unknown:,})" if n_unknown > 1 else ""
    return (
        f"which is not yes, no or blank{others}; correct it, or list the column's values "
        "under --positive, --negative and --unlabeled"
    )
