"""The stored experiments, the runner that fills them, and the paper's benchmark protocol."""

from liois.experiments.comparing import compare
from liois.experiments.comparison import Comparison
from liois.experiments.methods import METHODS, build_method
from liois.experiments.protocol import SEEDS, Split, benchmark_trial, fit_method, split
from liois.experiments.results import check_live, load_results, store_live
from liois.experiments.runner import Report, run_study
from liois.experiments.study import Study, get_study, grid, study_names

__all__ = [
    "METHODS",
    "SEEDS",
    "Comparison",
    "Report",
    "Split",
    "Study",
    "benchmark_trial",
    "build_method",
    "check_live",
    "compare",
    "fit_method",
    "get_study",
    "grid",
    "load_results",
    "run_study",
    "split",
    "store_live",
    "study_names",
]
