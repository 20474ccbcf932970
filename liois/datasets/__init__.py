"""Real data sets, the labelling protocol, and a synthetic population whose truth is known."""

from liois.datasets.bugs import load_next_release
from liois.datasets.cache import DataUnavailableError, cache_folder
from liois.datasets.catalogue import BENCHMARKS, BUG_SETS, BUNDLED_BENCHMARKS, CATALOGUE
from liois.datasets.hardness import constant_hardness, cutoff_hardness, graded_hardness
from liois.datasets.labelling import NOISES, observe
from liois.datasets.loading import load
from liois.datasets.raw import FIELD_TABLES, RAW_TABLES, SCREENING_TABLES, TEXT_TABLES, load_table
from liois.datasets.synthetic import GaussianPopulation, Grid, Sample

__all__ = [
    "BENCHMARKS",
    "BUG_SETS",
    "BUNDLED_BENCHMARKS",
    "CATALOGUE",
    "FIELD_TABLES",
    "NOISES",
    "RAW_TABLES",
    "SCREENING_TABLES",
    "TEXT_TABLES",
    "DataUnavailableError",
    "GaussianPopulation",
    "Grid",
    "Sample",
    "cache_folder",
    "constant_hardness",
    "cutoff_hardness",
    "graded_hardness",
    "load",
    "load_next_release",
    "load_table",
    "observe",
]
