"""The protocol of the paper's section 5.3: rank code by suspicion, and count bugs at the top."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from liois.datasets import BUG_SETS, load, load_next_release, observe
from liois.datasets.bugs import FIXES, MODIFICATIONS
from liois.experiments.methods import build_method
from liois.experiments.study import note_margin

#: The methods that learn from the labeled rows alone.
SUPERVISED = ("Logistic regression", "Random forest")
#: The final fit of LIoIS skips cvxpy here: it is the same program, solved hundreds of times.
#: Auto is not told that the labels are a fair draw by class: the most checked rows are not.
SETTINGS = {"LIoIS": {"solver": "fast"}, "Auto": {"selection": "auto"}}


@dataclass(frozen=True, eq=False)
class Code:
    """The files, classes or modules of one release: raw metrics ``X``, and which are ``buggy``.

    ``facts`` has each row's ``lines`` and, for the GitHub sets, its ``name``, its file's previous
    ``fixes`` and ``modifications``, and its ``later_bugs``. What is not known is NaN.
    """

    X: np.ndarray
    buggy: np.ndarray
    facts: pd.DataFrame

    @property
    def followed_up(self) -> np.ndarray:
        """The mask of the rows recorded as clean that still exist in the next release."""
        return ~self.buggy & self.facts["later_bugs"].notna().to_numpy()


@dataclass(frozen=True, eq=False)
class BugSplit:
    """The numbers of the ``train`` rows, shuffled, and of the ``test`` rows, which no fit sees.

    ``observed`` labels the training rows: 1 for buggy, 0 for clean, NaN for unlabeled. ``prior``
    is the true share of buggy rows among the unlabeled ones.
    """

    train: np.ndarray
    observed: np.ndarray
    test: np.ndarray
    prior: float

    def without(self, kind: str) -> "BugSplit":
        """Withhold the ``"unlabeled"`` or the ``"clean"`` training rows, or ``"nothing"``."""
        masks = {
            "nothing": np.ones(len(self.train), dtype=bool),
            "unlabeled": ~np.isnan(self.observed),
            "clean": self.observed != 0,
        }
        if kind not in masks:
            raise ValueError(f"Cannot withhold {kind!r}. Choose from: {', '.join(masks)}.")
        return replace(self, train=self.train[masks[kind]], observed=self.observed[masks[kind]])


class Suspicion(NamedTuple):
    """A method's ``scores``, higher for a more suspect row, and its fitted ``model`` if any."""

    scores: np.ndarray
    model: Any = None


@lru_cache(maxsize=1)  # consecutive trials mostly share their data set
def load_code(dataset: str) -> Code:
    """Load ``"kc1"`` or one of ``BUG_SETS``, in the order of the published table."""
    if dataset not in (*BUG_SETS, "kc1"):
        raise ValueError(f"{dataset!r} is not a defect set. Choose kc1 or {', '.join(BUG_SETS)}.")
    table = load(dataset)
    size = table.feature_names.index("loc" if dataset == "kc1" else "LLOC")
    facts = pd.DataFrame({"lines": table.data[:, size]})
    if dataset in BUG_SETS:
        files = load(dataset.replace("_class", "_file"))
        history = pd.DataFrame(files.data, files.row_names, files.feature_names)
        facts["name"] = table.row_names
        facts[["fixes", "modifications"]] = (
            history[[FIXES, MODIFICATIONS]].reindex(table.paths).to_numpy()
        )
        facts["later_bugs"] = load_next_release(dataset).later_bugs
    columns = ["name", "lines", "fixes", "modifications", "later_bugs"]
    return Code(table.data, table.target > 0, facts.reindex(columns=columns))


def most_checked(code: Code) -> np.ndarray:
    """Mask the clean rows in the quarter with the most previous fixes, then modifications.

    Rows whose history is unknown come last, and ties keep the table's order.
    """
    if code.facts["fixes"].isna().all():
        raise ValueError("This data set records no history, so no row is the most checked.")
    ranked = code.facts.sort_values(["fixes", "modifications"], ascending=False).index
    return code.facts.index.isin(ranked[: len(ranked) // 4]) & ~code.buggy


def bug_split(code: Code, seed: int, pool: np.ndarray | None = None) -> BugSplit:
    """Label 50 buggy and 50 clean rows, and halve the rest into unlabeled and test rows.

    The labeled clean rows come from the mask `pool`, if given; the buggy ones do not depend on it.
    No label is flipped: whatever is wrong with a clean label was so in the table.
    """
    eligible = code.buggy | (True if pool is None else pool)
    observed = np.full(len(code.X), np.nan)
    truth = np.where(code.buggy[eligible], 1, -1)
    observed[eligible] = observe(code.X[eligible], truth, rate=0, seed=seed)

    shuffled = np.random.default_rng([seed, 1]).permutation(len(observed))
    unlabeled, test = np.array_split(shuffled[np.isnan(observed[shuffled])], 2)
    train = shuffled[~np.isin(shuffled, test)]
    return BugSplit(train, observed[train], test, float(code.buggy[unlabeled].mean()))


def rank_code(
    method: str, code: Code, split: BugSplit, seed: int, *, logged: bool = True, **settings: Any
) -> Suspicion:
    """Fit a method on the training rows, and score every row of the release.

    `method` is ``"Chance"``, ``"Size"``, ``"Logistic regression"``, or a key of `METHODS`. One that
    takes a prior is given the true one, and a supervised one that is given no clean row takes the
    unlabeled rows in their place. `logged` replaces each metric x by log(1 + x), except for Auto,
    which takes logs itself. `settings` replace those of a key of `METHODS`.
    """
    if method == "Chance":
        return Suspicion(np.zeros(len(code.X)))
    if method == "Size":
        return Suspicion(code.facts["lines"].to_numpy())
    if method in SUPERVISED:
        has_clean = np.any(split.observed == 0)
        split = split.without("unlabeled" if has_clean else "nothing")
        split = replace(split, observed=np.nan_to_num(split.observed))
    if method == "Logistic regression":
        model = make_pipeline(MinMaxScaler(), LogisticRegression(max_iter=1000))
    else:
        settings = SETTINGS.get(method, {}) | settings
        model = build_method(method, prior=split.prior, random_state=seed, **settings)
    X = np.log1p(code.X) if logged and method != "Auto" else code.X
    model.fit(X[split.train], split.observed)
    return Suspicion(model.decision_function(X), model)


def hits(scores: np.ndarray, buggy: np.ndarray, k: int) -> float:
    """Count the buggy rows among the `k` highest scores, averaged over all ways to break ties.

    Equal scores throughout give the expectation under chance.

    >>> hits(np.array([3, 2, 2, 1]), np.array([True, True, False, True]), k=2)
    1.5
    """
    if not np.isfinite(scores).all():
        raise ValueError("The scores are not all finite.")
    note_margin(scores, buggy)
    ahead = rankdata(-scores, method="min") - 1
    tied = rankdata(-scores, method="max") - ahead
    return float(np.clip((k - ahead) / tied, 0, 1) @ buggy)
