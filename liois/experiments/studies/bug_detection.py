"""The paper's Table 3 and its Figures 4 and 5: bugs at the top of each method's list.

One fit serves both figures. ``hits_K`` counts the buggy rows among the top K test rows, and
``later_K`` those with a bug in the next release among the top K rows recorded as clean.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd
from sklearn.metrics import roc_auc_score

from liois.base import FallbackWarning
from liois.datasets import BUG_SETS
from liois.experiments.bugs import (
    SETTINGS,
    SUPERVISED,
    bug_split,
    hits,
    load_code,
    most_checked,
    rank_code,
)
from liois.experiments.methods import PRINTED, VERSIONS
from liois.experiments.protocol import SEEDS
from liois.experiments.studies.benchmarks import describe
from liois.experiments.study import Study, grid

TABLE3 = Study("Table 3: the size of each bug set", describe, grid(dataset=BUG_SETS))


def profile(dataset: str) -> list[dict[str, Any]]:
    """Give each group's median size and history, and count its rows in the next release."""
    code = load_code(dataset)
    groups = {"buggy": code.buggy, "clean": ~code.buggy, "most checked": most_checked(code)}
    return [
        {
            "group": group,
            **code.facts[mask][["lines", "modifications"]].median(),
            "rows": mask.sum(),
            "fixed_before": (code.facts["fixes"][mask] > 0).sum(),
            "followed_up": code.facts["later_bugs"][mask].count(),
            "buggy_later": (code.facts["later_bugs"][mask] > 0).sum(),
        }
        for group, mask in groups.items()
    ]


BUG_PROFILES = Study(
    "Size, history and fate of the bug sets' rows", profile, grid(dataset=BUG_SETS)
)


TOP_KS = range(5, 51, 5)
READINGS = ["random", "most checked"]
PAPERS_METHODS = [*VERSIONS, "LSSC", "SIIS"]
RANKERS = [*PAPERS_METHODS, "Auto", *SUPERVISED, "Size", "Chance"]
WITHHELD = {"no unlabeled": "unlabeled", "no clean": "clean"}
CHANGES: dict[str, dict[str, Any]] = {
    "raw metrics": {"logged": False},
    "gamma up to 1": {"gamma": "cv"},
}


def rank(dataset: str, reading: str, variant: str, method: str, seed: int) -> dict[str, float]:
    """Fit one method on one split and count the bugs at the top of its two lists."""
    code = load_code(dataset)
    split = bug_split(code, seed, most_checked(code) if reading == "most checked" else None)
    split = split.without(WITHHELD.get(variant, "nothing"))
    with warnings.catch_warnings():
        if variant in WITHHELD:  # the fallback is what these variants measure
            warnings.simplefilter("ignore", FallbackWarning)
        scores, model = rank_code(method, code, split, seed, **CHANGES.get(variant, {}))

    tested, buggy = scores[split.test], code.buggy[split.test]
    row = {"auc": roc_auc_score(buggy, tested)}
    row |= {f"hits_{k}": hits(tested, buggy, k) for k in TOP_KS}
    if code.followed_up.any():
        buggy_later = code.facts["later_bugs"].to_numpy()[code.followed_up] > 0
        row |= {f"later_{k}": hits(scores[code.followed_up], buggy_later, k) for k in TOP_KS}
    if method in VERSIONS:
        row["gamma"] = model.gamma_
    return {column: round(value, 4) for column, value in row.items()}


def plan(sets: Sequence[str], readings: list[str], variant: str, methods: list[str]) -> list[Any]:
    """List one variant's trials."""
    return grid(dataset=sets, reading=readings, variant=[variant], method=methods, seed=SEEDS)


BUG_RANKING = Study(
    "Figures 4 and 5: bugs at the top of each method's list",
    rank,
    plan(BUG_SETS, READINGS, "standard", RANKERS)
    + plan(BUG_SETS, READINGS, "raw metrics", PAPERS_METHODS)
    # Do the unlabeled rows make up for a biased choice of clean rows, or can they replace it?
    + plan(BUG_SETS, ["most checked"], "no unlabeled", [*PAPERS_METHODS, "Auto"])
    + plan(BUG_SETS, ["most checked"], "no clean", [*VERSIONS, "Auto", *SUPERVISED])
    + plan(BUG_SETS, ["most checked"], "gamma up to 1", [PRINTED])
    + plan(["kc1"], ["random"], "standard", RANKERS),
    settings=SETTINGS,
)


def suspects(dataset: str, method: str, seed: int) -> pd.DataFrame:
    """List the top ten rows among those that still exist in the next release."""
    code = load_code(dataset)
    scores = rank_code(method, code, bug_split(code, seed), seed).scores
    top = code.facts.assign(score=scores)[code.followed_up].nlargest(10, "score")
    return top.assign(rank=range(1, len(top) + 1))[["rank", *code.facts.columns]]


BUG_SUSPECTS = Study(
    "Figure 5: the top suspects by name",
    suspects,
    grid(dataset=BUG_SETS, method=[*VERSIONS, "Auto"], seed=[0]),
    settings=SETTINGS,
)
