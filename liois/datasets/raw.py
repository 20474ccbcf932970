"""Public tables as they are published, with categories, free text and empty cells."""

import numpy as np
import pandas as pd

from liois.datasets.cache import fetch, read_registry

#: For each table: its ``label`` column, the ``yes`` values and the ``dropped`` columns (both
#: joined by "|"), what ``positive`` means, its ``origin`` and whom to ``credit``.
RAW_TABLES = read_registry("raw_tables.csv")
#: The nine tables of numbers and categories.
FIELD_TABLES = tuple(name for name, row in RAW_TABLES.items() if row["kind"] == "field")
#: The two tables of free text on which models are compared.
TEXT_TABLES = tuple(name for name, row in RAW_TABLES.items() if row["kind"] == "text")
#: Four tables of titles and abstracts that were screened for systematic reviews.
SCREENING_TABLES = ("bannach", "nagtegaal", "antipsychotics", "ace_inhibitors")


def load_table(name: str) -> tuple[pd.DataFrame, np.ndarray]:
    """Return one of ``RAW_TABLES``, and the mask of its positive rows.

    The rows are in their published order, less the label, identifiers, and columns that give the
    label away. The table is downloaded on first use, or `DataUnavailableError` is raised.
    """
    if name not in RAW_TABLES:
        raise ValueError(f"Unknown table {name!r}; choose from {', '.join(RAW_TABLES)}.")
    entry = RAW_TABLES[name]
    table = pd.read_csv(fetch(f"{name}.csv"))
    truth = table.pop(entry["label"]).astype(str).isin(entry["yes"].split("|")).to_numpy()
    return table.drop(columns=entry["dropped"].split("|")), truth
