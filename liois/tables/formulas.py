"""Keep a spreadsheet from running a text file's cells, in a way that can be undone."""

import re

from liois.tables.numbers import is_number
from liois.tables.spelling import fold

# A leading sign opens a formula unless a plain number, or nothing, follows it.
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@]|[-+](?![\d.,]*(?:[eE][-+]?\d+)?\s*\Z))")
_LETTER_OTHER_THAN_E = re.compile(r"[^\W\deE]")


def keep_as_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    A formula behind apostrophes of its own gains one too, so ``unguard`` is an exact inverse.

    >>> keep_as_text("=1+1"), keep_as_text("'=1+1"), keep_as_text("-2.5"), keep_as_text("'tis")
    ("'=1+1", "''=1+1", '-2.5', "'tis")
    """
    return f"'{cell}" if _is_formula(cell.lstrip("'")) else cell


def unguard(cell: str) -> str:
    """Undo ``keep_as_text``.

    >>> unguard("'+ve"), unguard("'007")
    ('+ve', "'007")
    """
    return cell[1:] if cell.startswith("'") and _is_formula(cell.lstrip("'")) else cell


def _is_formula(cell: str) -> bool:
    if not _FORMULA.match(cell):
        return False
    # A signed amount is harmless, unless its unit could be a name, as in -2 abs.
    return not is_number(fold(cell)) or bool(_LETTER_OTHER_THAN_E.search(cell))
