"""Spell, compare and split names and cells the way a person reads them."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import timedelta
from typing import TypeAlias

import numpy as np
import pandas as pd

# Packed strings take about a third of the memory of Python's.
TEXT = np.dtypes.StringDType()
#: A column: an array of ``TEXT`` from a text file, and a Series from any source that has types.
Cells: TypeAlias = np.ndarray | pd.Series

# What programs write for "no value".
NO_VALUE = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"})

_INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\u200b\u200e\u200f\u2060\ufeff"))
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0003ffff"
# Accents and vowel signs, at which Python's \w would cut a Hindi or Arabic word.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_SPACED = rf"(?:[^\W{_UNSPACED}]++|[{_MARKS}])++"
#: Its group is a word or, in a script with no spaces, each pair of neighbouring characters.
WORD = re.compile(rf"(?=({_SPACED}|[{_UNSPACED}]{{2}}|(?<![{_UNSPACED}])\w))(?:{_SPACED}|.)")


def mean_words(texts: Sequence[str]) -> float:
    """Count the words with letters in a typical text; two characters make one without spaces."""
    text = " ".join(sample := texts[:: len(texts) // 500 + 1])
    spaced, n_unspaced = re.subn(f"[{_UNSPACED}]", " ", text)
    n_spaced = sum(any(map(str.isalpha, word)) for word in spaced.split())
    return (n_spaced + n_unspaced / 2) / max(len(sample), 1)


def as_text(cells: Cells) -> np.ndarray:
    """Spell each cell in full, with "" for a missing value."""
    if isinstance(cells, np.ndarray):
        return cells
    plain = isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "fM"
    values = cells.astype(str if plain else object).tolist()
    written = [_clock(value) if isinstance(value, timedelta) else str(value) for value in values]
    return np.where(cells.isna(), "", np.array(written, TEXT))


def _clock(duration: timedelta) -> str:
    """Spell a duration as a spreadsheet does, such as 36:00:00."""
    hours, rest = divmod(abs(duration), timedelta(hours=1))
    return f"{'-' * (duration.days < 0)}{hours}:{str(rest).split(':', 1)[1]}"


def fold(text: str) -> str:
    """Remove differences of letter case, spacing and Unicode form.

    >>> fold(" No  Bug ") == fold("no bug")
    True
    """
    visible = text if text.isprintable() else text.translate(_INVISIBLE)
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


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
