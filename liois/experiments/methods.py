"""Every method of the benchmarks, under the name it has in the results and the figures."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from liois.paper import AS_PRINTED

#: The paper's own method, and our repair of it, which is the library's default.
PRINTED, REPAIRED = "LIoIS as printed", "LIoIS"
VERSIONS = [PRINTED, REPAIRED]
#: Beside the paper's method, the book does not show ours under the bare name.
SHOWN_AS = {REPAIRED: "LIoIS repaired"}


@dataclass(frozen=True)
class Method:
    """Where a method's class lives, and how the benchmarks set it up.

    Parameters
    ----------
    location : str
        ``module:Class``. It is imported on first use, since some peers are optional.
    settings : dict, optional
        Constructor arguments, the same on every data set.
    oracle : bool, default=False
        Whether it is a reference that is given the labels before they were flipped.
    """

    location: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    oracle: bool = False


METHODS = {
    REPAIRED: Method("liois:LIoISClassifier", {"solver": "cvxpy"}),
    # The ramp takes several programs for one fit, so they go to LIBSVM.
    PRINTED: Method("liois:LIoISClassifier", {**AS_PRINTED, "solver": "fast"}),
    "LIBSVM": Method("liois.baselines:TunedSVM"),
    "IW": Method("liois.baselines:IW"),
    "eIW": Method("liois.baselines:IW", {"rates": "estimated"}),
    "S4VM": Method("liois.baselines:S4VM"),
    "LSSC": Method("liois.baselines:LSSC"),
    "ROSSEL": Method("liois.baselines:ROSSEL"),
    "SIIS": Method("liois.baselines:SIIS"),
    "PUIW": Method("liois.baselines:PUIW"),
    "PNU": Method("liois.baselines:PNU"),
    "PU (negatives dropped)": Method("liois.baselines:PUClassifier", {"negatives": "dropped"}),
    "PU (negatives unlabeled)": Method("liois.baselines:PUClassifier", {"negatives": "unlabeled"}),
    "Ramp SVM": Method("liois.baselines:RampSVM"),
    "Default SVM": Method("liois.baselines:DefaultSVM"),
    "SVM + prior": Method("liois.baselines:PriorSVM"),
    "Weighted SVM": Method("liois.baselines:WeightedSVM"),
    "Random forest": Method("liois.baselines:RandomForest"),
    "SVM on clean labels": Method("liois.baselines:DefaultSVM", oracle=True),
    # The paper's protocols draw the labeled rows class by class.
    "Auto": Method("liois:AutoLIoISClassifier", {"selection": "class"}),
    "PU bagging": Method("liois.baselines.peers:PUBagging"),
    "cleanlab": Method("liois.baselines.peers:Cleanlab"),
    "Self-training": Method("liois.baselines.peers:SelfTraining"),
    "Label spreading": Method("liois.baselines.peers:LabelSpreading"),
}

#: Methods for weak labels from other libraries, which the paper does not compare with.
PEERS = ["PU bagging", "cleanlab", "Self-training", "Label spreading"]


def build_method(name: str, *, prior: float | None = None, **settings: Any) -> Any:
    """Make an unfitted estimator from a method's name.

    Parameters
    ----------
    name : str
        A key of `METHODS`.
    prior : float, optional
        The share of positives among the unlabeled rows. A method that takes none is not told.
    **settings : object
        Other constructor arguments, such as ``random_state``.

    Returns
    -------
    estimator
        A classifier that takes labels 1, 0 and NaN.
    """
    if name not in METHODS:
        raise ValueError(f"Unknown method {name!r}. Choose from: {', '.join(METHODS)}.")
    method = METHODS[name]
    estimator = resolve_name(method.location)
    if "prior" in inspect.signature(estimator).parameters:
        settings["prior"] = prior
    return estimator(**{**method.settings, **settings})
