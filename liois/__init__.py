"""Learn from a few trusted positives, unreliable negatives and many unlabeled rows."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from liois.auto import AutoLIoISClassifier
    from liois.base import CapWarning, FallbackWarning, OneClassWarning
    from liois.experiments import Comparison, compare
    from liois.history import FileRanking, rank_history
    from liois.paper import LIISPClassifier, LIoISClassifier
    from liois.review import Job, Ranking, rank_table

__version__ = "0.3.0"
__all__ = [
    "AutoLIoISClassifier",
    "CapWarning",
    "Comparison",
    "FallbackWarning",
    "FileRanking",
    "Job",
    "LIISPClassifier",
    "LIoISClassifier",
    "OneClassWarning",
    "Ranking",
    "compare",
    "rank_history",
    "rank_table",
]

# Each name is imported on first use, so that `liois --help` does not wait for scikit-learn.
_HOMES = {
    "AutoLIoISClassifier": "auto",
    "CapWarning": "base",
    "Comparison": "experiments",
    "compare": "experiments",
    "FallbackWarning": "base",
    "FileRanking": "history",
    "rank_history": "history",
    "OneClassWarning": "base",
    "LIISPClassifier": "paper",
    "LIoISClassifier": "paper",
    "Job": "review",
    "Ranking": "review",
    "rank_table": "review",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"liois.{_HOMES[name]}"), name)
    if name.isidentifier() and find_spec(f"liois.{name}"):
        return import_module(f"liois.{name}")
    raise AttributeError(f"module 'liois' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
