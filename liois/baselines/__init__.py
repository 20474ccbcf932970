"""The comparison methods, each behind the same interface as the library's own classifiers."""

from liois.baselines.default_svm import DefaultSVM, PriorSVM, WeightedSVM
from liois.baselines.iw import IW
from liois.baselines.lssc import LSSC
from liois.baselines.pnu import PNU
from liois.baselines.pu import PUClassifier
from liois.baselines.puiw import PUIW
from liois.baselines.ramp_svm import RampSVM
from liois.baselines.random_forest import RandomForest
from liois.baselines.rossel import ROSSEL
from liois.baselines.s4vm import S4VM
from liois.baselines.siis import SIIS
from liois.baselines.tuned_svm import TunedSVM
from liois.baselines.uuiw import UUIW

__all__ = [
    "IW",
    "LSSC",
    "PNU",
    "PUIW",
    "ROSSEL",
    "S4VM",
    "SIIS",
    "UUIW",
    "DefaultSVM",
    "PUClassifier",
    "PriorSVM",
    "RampSVM",
    "RandomForest",
    "TunedSVM",
    "WeightedSVM",
]
