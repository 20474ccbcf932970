"""The fixed design of ``AutoLIoISClassifier``, which the ablation study varies."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """The committee's kernels, and the members that are stacked."""

    kernels: tuple[tuple[str, ...], ...] = (
        ("principal",),
        ("wide",),
        ("narrow",),
        ("graph",),
        ("linear", "narrow"),
        ("column", "wide"),
        ("two columns",),
        ("four columns",),
        ("linear", "narrow", "graph"),
        ("principal", "wide", "narrow", "graph"),
    )
    members: tuple[str, ...] = (
        "committee",
        "linear",
        "forest",
        "extra trees",
        "boosting",
        "linear contrast",
        "boosted contrast",
        "terms",
        "levels",
    )
