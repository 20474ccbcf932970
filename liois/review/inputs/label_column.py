"""Read the label column as yes, no or blank, and refuse anything that could be either."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from liois.review.job.answers import NO, UNANSWERED, UNSURE, YES
from liois.review.job.options import Options
from liois.tables.numbers import read_number
from liois.tables.spelling import NO_VALUE, distinct_values, fold, shorten
from liois.tables.table import Table

YES_WORDS = frozenset({"yes", "y", "true", "t", "1", "positive", "pos"})
NO_WORDS = frozenset({"no", "n", "false", "f", "0", "negative", "neg"})
UNSURE_WORDS = frozenset({"unsure", "?"})


@dataclass(frozen=True)
class LabelColumn:
    """The labels as the estimator takes them, and the cell values behind each kind."""

    column: int
    y: np.ndarray
    """1 for yes, 0 for no and NaN for blank."""
    spellings: dict[str, list[str]]
    words: dict[str, str]
    """The table's own word for "yes" and for "no", each of which reads back as such."""
    vocabulary: dict[str, str]
    """The kind of each accepted value."""
    no_is_assumed: bool
    """Whether a value was taken for "no" only because it was the one left."""

    def verdicts(self, table: Table, column: int, *, strict: bool = True) -> np.ndarray:
        """Read a column of checks in the label's words. Unless ``strict``, others are blank."""
        meanings = {word: UNSURE for word in UNSURE_WORDS}
        for word, kind in self.vocabulary.items():
            meanings[word] = meanings.get(word, UNANSWERED) if kind == "blank" else kind
        codes, folded = distinct_values(table.text(column))
        values = [_canonical(value) for value in folded]
        unknown = np.array([value not in meanings for value in values])[codes]
        if strict and unknown.any():
            raise ValueError(
                f"{table.quote_cell(int(np.argmax(unknown)), column)}, which is not spelled like "
                f"the label; enter the row's true label, {UNSURE!r} or nothing, or list the value "
                "under --positive, --negative or --unlabeled"
            )
        return np.array([meanings.get(value, UNANSWERED) for value in values])[codes]

    @staticmethod
    def coded(kinds: np.ndarray) -> np.ndarray:
        """Return 1 for each yes, 0 for each no, and NaN for anything else."""
        return np.select([kinds == YES, kinds == NO], [1.0, 0.0], np.nan)


def read_labels(table: Table, options: Options) -> LabelColumn:
    """Read the label column.

    Values declared as positive or negative replace the usual words for that kind, so that
    ``--negative -1`` does not leave 0 meaning "no" as well. Empty cells are always blank.
    """
    column = table.find(str(options.label))
    if options.verified is not None and table.matches(options.verified) == [column]:
        raise ValueError(f"{options.label!r} is the label, so it cannot be --verified")
    positive, negative, unlabeled = options.positive, options.negative, options.unlabeled
    codes, folded = distinct_values(table.text(column))
    values = [_canonical(value) for value in folded]
    counts = np.bincount(codes)
    kind_of = _vocabulary({"yes": positive, "no": negative, "blank": unlabeled})

    present = {kind_of.get(value) for value in values}
    unknown = [code for code, value in enumerate(values) if value not in kind_of]
    no_is_assumed = False
    if len({values[code] for code in unknown}) == 1 and present == {"yes", "blank", None}:
        # "No" is the only meaning left, unless the value may be a slip or a kind of yes.
        value = values[unknown[0]]
        other_class = positive and counts[unknown].sum() > 1 and not _resembles(value, positive)
        if not negative and (value == "-1" or other_class):
            kind_of[value], unknown, no_is_assumed = "no", [], True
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
        candidates = [*declared, kind, *sorted(kind_of)]
        if kind in kinds:
            commonest = np.argmax(counts * (kinds == kind))
            candidates.insert(0, table.cell(int(np.argmax(codes == commonest)), column).strip())
        words[kind] = next(
            each for each in candidates if kind_of.get(_canonical(fold(each))) == kind
        )
    y = LabelColumn.coded(kinds)[codes]
    return LabelColumn(column, y, spellings, words, kind_of, no_is_assumed)


def _resembles(value: str, positive: Sequence[str]) -> bool:
    """Tell whether a value is nearly one of the yeses, or contains one."""
    yeses = [fold(each) for each in positive]
    # A single letter or digit is inside many a word by chance.
    contains = any(yes in value for yes in yeses if len(yes) > 2)
    return contains or bool(get_close_matches(value, yeses, cutoff=0.85))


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
