"""The tables of the GitHub Bug Dataset: one row per Java file or class of one release."""

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from liois.datasets.cache import fetch
from liois.datasets.catalogue import BUG_SETS, CATALOGUE

BUGS = "Number of bugs"
FIXES = "Number of previous fixes"
MODIFICATIONS = "Number of previous modifications"
# The two projects order these columns differently; this is OrientDB's order.
FILE_METRICS = [
    *("McCC", "CLOC", "LLOC", FIXES, MODIFICATIONS),
    *("Number of committers", "Number of developer commits"),
]
# A Class table opens with ten columns that only name and locate the class.
CLASS_IDENTIFIERS = 10

NEXT_RELEASES = {
    "orientdb_file": "orientdb-2014.06.04-File.csv",
    "orientdb_class": "orientdb-2014.06.04-Class.csv",
    "elasticsearch_file": "elasticsearch-2014.08.13-File.csv",
    "elasticsearch_class": "elasticsearch-2014.08.13-File.csv",  # no later Class table exists
}


def read_bug_table(file: str) -> Bunch:
    """Return a table's metrics and labels, with each row's name and the path of its file."""
    # Without the flag, a class called NA or None would lose its name.
    table = pd.read_csv(fetch(file), keep_default_na=False)
    if _lists_classes(file):
        metrics = list(table.columns[CLASS_IDENTIFIERS:].drop(BUGS))
        paths = table["Path"].str.replace("\\", "/")
    else:
        metrics, paths = FILE_METRICS, table["LongName"]
    return Bunch(
        data=table[metrics].to_numpy(float),
        target=np.where(table[BUGS] > 0, 1, -1),
        feature_names=list(metrics),
        row_names=table["LongName"].to_numpy(str),
        paths=paths.to_numpy(str),
        bugs=table[BUGS].to_numpy(int),
    )


def load_next_release(name: str) -> Bunch:
    """Load the release that follows one of ``BUG_SETS``, as :func:`load` would.

    In place of the set's description it has ``later_bugs``: for each row of ``load(name)``, its
    number of bugs in the later release, or NaN if no row there has its full name. Elasticsearch has
    no later Class table, so each of its classes is matched to its file.
    """
    if name not in BUG_SETS:
        raise ValueError(f"{name!r} has no next release; choose from {', '.join(BUG_SETS)}.")
    current = read_bug_table(CATALOGUE[name].file)
    later = read_bug_table(NEXT_RELEASES[name])
    keys = current.row_names if _lists_classes(NEXT_RELEASES[name]) else current.paths
    later["later_bugs"] = pd.Series(later.bugs, later.row_names).reindex(keys).to_numpy(float)
    return later


def _lists_classes(file: str) -> bool:
    return file.endswith("-Class.csv")
