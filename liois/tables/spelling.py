"""Spell, compare and split names and cells the way a person reads them."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

# Packed strings take about a third of the memory of Python's.
TEXT = np.dtypes.StringDType()
#: A column: an array of ``TEXT`` from a text file, and a Series from any source that has types.
Cells: TypeAlias = np.ndarray | pd.Series

# What programs write for "no value".
NO_VALUE = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"})

# The apostrophe that kept +ve from being run as a formula stays if another program reads the file.
_GUARD = re.compile(r"^'+ ?(?=[-+=@])")
_INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\u200b\u200e\u200f\u2060\ufeff"))
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0003ffff"
# Accents and vowel signs, at which Python's \w would cut a Hindi or Arabic word.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_SPACED = rf"(?:[^\W{_UNSPACED}]++|[{_MARKS}])++"
#: Its group is a word or, in a script with no spaces, each pair of neighbouring characters.
WORD = re.compile(rf"(?=({_SPACED}|[{_UNSPACED}]{{2}}|(?<![{_UNSPACED}])\w))(?:{_SPACED}|.)")
_TEXTS_SAMPLED = 500
_COLLECTIONS = (list, tuple, dict, np.ndarray, pd.Series)


def mean_words(texts: Sequence[str]) -> float:
    """Count the words with letters in a typical text; two characters make one without spaces."""
    sample = texts[:: len(texts) // _TEXTS_SAMPLED + 1]
    text = " ".join(sample)
    spaced, n_unspaced = re.subn(f"[{_UNSPACED}]", " ", text)
    n_spaced = sum(any(map(str.isalpha, word)) for word in spaced.split())
    return (n_spaced + n_unspaced / 2) / max(len(sample), 1)


def as_text(cells: Cells) -> np.ndarray:
    """Spell each cell in full, with "" for a missing value."""
    if isinstance(cells, np.ndarray):
        return cells
    plain = isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "fM"
    values = cells.astype(str if plain else object).tolist()
    written = [spell(value) for value in values]
    return np.where(cells.isna(), "", np.array(written, TEXT))


def spell(value: Any) -> str:
    """Spell one value in full, where ``str`` would cut an array short and round its numbers.

    >>> spell({"at": np.array([0.123456789012, 2])})
    "{'at': [0.123456789012, 2.0]}"
    """
    if isinstance(value, timedelta):
        return _clock(value)
    return str(_built_in(value) if isinstance(value, _COLLECTIONS) else value)


def _built_in(value: Any) -> Any:
    """Replace NumPy's and pandas' objects by Python's, however deeply they are nested."""
    if isinstance(value, dict):
        return {key: _built_in(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        parts = [_built_in(part) for part in value]
        return parts if isinstance(value, list) else tuple(parts)
    if not isinstance(value, np.ndarray | np.generic | pd.Series):
        return value
    array = np.asarray(value)
    if array.dtype.kind in "mM":
        return array.astype(str).tolist()
    if array.dtype == np.float32:
        # Widened as it is, a single-precision 0.13 would show as 0.12999999523.
        return array.astype(str).astype(float).tolist()
    return _built_in(array.tolist()) if array.dtype == object else array.tolist()


def _clock(duration: timedelta) -> str:
    """Spell a duration as a spreadsheet does, such as 36:00:00."""
    hours, rest = divmod(abs(duration), timedelta(hours=1))
    sign = "-" if duration.days < 0 else ""
    minutes_and_seconds = str(rest).split(":", 1)[1]
    return f"{sign}{hours}:{minutes_and_seconds}"


def fold(text: str) -> str:
    """Remove differences of letter case, spacing and Unicode form, and a formula's guard.

    >>> fold(" No  Bug "), fold("'+VE")
    ('no bug', '+ve')
    """
    visible = text if text.isprintable() else text.translate(_INVISIBLE)
    folded = " ".join(unicodedata.normalize("NFKC", visible).casefold().split())
    return _GUARD.sub("", folded) if folded.startswith("'") else folded


def fold_name(name: str) -> str:
    """Fold a column's name, in which an underscore also stands for a space."""
    return fold(name.replace("_", " "))


def distinct_values(cells: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Return each cell's index into the column's distinct folded values, and those values."""
    written_codes, written = pd.factorize(cells.astype(object))
    folded_codes, folded = pd.factorize(np.array([fold(text) for text in written], dtype=object))
    return folded_codes[written_codes], list(folded)


def printable(text: str) -> str:
    """Show control characters as their escapes, so that a terminal does not obey them."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def shorten(text: str, width: int = 40) -> str:
    """Fit a cell on one line of a terminal, without control characters."""
    line = "".join(char if char.isprintable() else " " for char in text).strip()
    return line if len(line) <= width else f"{line[: width - 3]}..."


def list_names(names: Sequence[str], most: int = 20) -> str:
    """List names on one line, counting those that do not fit."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(shorten(name) for name in names[:most]) + rest


def name_words(name: str) -> list[str]:
    """Split the names customer_id, Customer ID and customerId alike."""
    return re.findall(r"[^\W\d_]+|[#№]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
