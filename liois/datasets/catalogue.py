"""What each real data set is, which file holds it, and whom to credit."""

from dataclasses import dataclass

from liois.datasets.cache import read_registry


@dataclass(frozen=True)
class Entry:
    """The description of one data set."""

    file: str  #: Its name, inside the package or in the cache folder.
    positive: str  #: What the label +1 means.
    origin: str  #: The original data set, and what was done to it.
    credit: str  #: The people who collected or labeled it.

    @property
    def bundled(self) -> bool:
        """Whether the set ships with the package, and so needs no download."""
        return self.file.endswith(".csv.gz")


_SETS = read_registry("catalogue.csv")

#: Every set that ``load`` knows, by name.
CATALOGUE = {
    name: Entry(row["file"], row["positive"], row["origin"], row["credit"])
    for name, row in _SETS.items()
}
#: The twelve sets of the paper's Table 1, in its order.
BENCHMARKS = tuple(name for name, row in _SETS.items() if row["kind"] == "benchmark")
#: The eight benchmarks that need no download.
BUNDLED_BENCHMARKS = tuple(name for name in BENCHMARKS if CATALOGUE[name].bundled)
#: The four sets of the paper's Table 3, in its order.
BUG_SETS = tuple(name for name, row in _SETS.items() if row["kind"] == "bugs")
