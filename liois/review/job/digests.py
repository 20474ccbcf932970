"""Short digests by which a table, or a row, is known again."""

import hashlib
import json
import re
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from liois.tables.spelling import fold, fold_name
from liois.tables.table import Table

# Only so many cells vouch for a row, so that dropping or editing another column does no harm.
WITNESSES = 3
_NOT_A_LETTER = re.compile(r"[\W_]+")


def digest(content: Any) -> str:
    """Return eight hexadecimal digits for any plain data."""
    return hashlib.blake2s(json.dumps(content).encode(), digest_size=4).hexdigest()


def batch_digest(table: Table, label: str, checks: str) -> str:
    """Digest a table's own cells and the question asked of it, so that no two jobs share keys."""
    own = (column for column, name in enumerate(table.names) if name != checks)
    cells = [digest([table.names[column], table.text(column).tolist()]) for column in own]
    return digest([fold_name(label), *cells])


def choose_witnesses(table: Table, columns: Sequence[int]) -> list[int]:
    """Return those of the columns that tell the most rows apart."""
    named = [column for column in columns if table.matches(table.names[column]) == [column]]
    variety = {column: len(pd.unique(table.typed[column].values)) for column in named}
    return sorted(variety, key=variety.__getitem__, reverse=True)[:WITNESSES]


def cell_digests(table: Table, column: int, rows: np.ndarray | None = None) -> list[str]:
    """Digest a column's name with each typed value, which outlasts a change of spelling."""
    values = table.typed[column].values
    digests = []
    for cell in values if rows is None else values[rows]:
        if isinstance(cell, np.datetime64):
            cell = pd.Timestamp(cell)
        spelled = f"{cell:.4g}" if isinstance(cell, float) else str(cell)
        letters = _NOT_A_LETTER.sub("", fold(table.names[column] + spelled))
        digests.append(f"{zlib.crc32(letters.encode()):08x}")
    return digests
