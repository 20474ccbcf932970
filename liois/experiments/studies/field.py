"""Auto beside plain models and peers, on raw tables with labels as they arise."""

import time
import warnings
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from liois.auto import AutoLIoISClassifier
from liois.baselines.peers import import_peer
from liois.datasets import FIELD_TABLES, TEXT_TABLES
from liois.experiments.field import PLAIN_MODELS, SELECTIONS, FieldSplit, field_split
from liois.experiments.study import Study, grid
from liois.paper import LIoISClassifier

FOLDS = 5
LABELED, MISSED = [200, 2000], [0, 0.25, 0.5]
#: Marks a ceiling: the same learner on the same rows, with no label wrong.
CLEAN = ", clean labels"
#: What a user who knew the selection would tell Auto.
DECLARED = dict.fromkeys(SELECTIONS, "features") | {"random": "random", "balanced": "class"}
#: A bundled set, whose trials serve the live check and enter no average.
LIVE: dict[str, list[Any]] = {"dataset": ["diabetes"], "selection": ["flagged"], "labeled": [200]}
#: Logistic regressions on the terms, with the inverse ridge of each.
TEXT_MODELS = {"TF-IDF, C = 1": 1, "TF-IDF, C = 10": 10}


class FieldCase(NamedTuple):
    """One labelling of a table, as the arguments of `field_split`."""

    dataset: str
    selection: str
    labeled: int
    seed: int
    missed: float
    false_yes: float
    graded: bool


@lru_cache(maxsize=1)
def _split(case: FieldCase) -> FieldSplit:
    return field_split(**case._asdict())


def _learner(name: str, seed: int) -> Any:
    if name == "CatBoost":
        quiet = {"verbose": False, "allow_writing_files": False, "thread_count": 1}
        return import_peer("catboost").CatBoostClassifier(random_seed=seed, **quiet)
    if name in TEXT_MODELS:
        return LogisticRegression(
            class_weight=dict.fromkeys((0, 1), TEXT_MODELS[name]), max_iter=1000
        )
    return PLAIN_MODELS[name](seed)


@lru_cache(maxsize=1)  # cleanlab's trial follows the forest's, and starts from the same scores
def _held_out(name: str, case: FieldCase) -> np.ndarray:
    """Score each labeled row with a learner that has not seen it."""
    data, seed = _split(case), case.seed
    rows, folds = ~data.unlabeled, StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
    return cross_val_predict(
        _learner(name, seed),
        data.numbers[rows],
        data.observed[rows],
        cv=folds,
        method="predict_proba",
    )


def _face_value(
    learner: Any, data: FieldSplit, held_out: Any = np.nan, dropped: Any = ()
) -> dict[str, float]:
    """Fit on the labels as they stand, and take the blanks' mean score for their share."""
    rows, scores = np.flatnonzero(~data.unlabeled), np.full(len(data.truth), np.nan)
    kept = np.delete(rows, dropped) if len(dropped) else rows
    learner.fit(data.numbers[kept], data.observed[kept])
    scores[rows] = held_out
    scores[data.unlabeled] = learner.predict_proba(data.numbers[data.unlabeled])[:, 1]
    return data.grade(scores, scores[data.unlabeled].mean())


def _cleanlab(case: FieldCase, data: FieldSplit, trust_yes: bool) -> dict[str, float]:
    """Refit the forest without the labels that confident learning suspects."""
    held_out, labels = _held_out("Random forest", case), data.observed[~data.unlabeled].astype(int)
    issues = import_peer("cleanlab.filter").find_label_issues(labels, held_out, n_jobs=1)
    dropped = np.flatnonzero(issues & (labels == 0) if trust_yes else issues)
    return _face_value(_learner("Random forest", case.seed), data, held_out[:, 1], dropped)


def _pu_bagging(data: FieldSplit, seed: int) -> dict[str, float]:
    """Set the yeses against draws of all other rows, and rank those out of bag."""
    yes = data.observed == 1
    # On raw tables, with development seeds, trees did far better than the benchmarks' SVMs.
    tree = DecisionTreeClassifier(max_features="sqrt", min_samples_leaf=2)
    bagging = import_peer("pulearn").BaggingPuClassifier(
        tree, n_estimators=100, max_samples=int(yes.sum()), random_state=seed
    )
    with warnings.catch_warnings(action="ignore"):  # that no yes is ever out of bag
        scores = bagging.fit(data.numbers, yes.astype(int)).oob_decision_function_[:, 1]
    return data.grade(np.where(yes, np.nan, scores))


def _auto(name: str, case: FieldCase, data: FieldSplit) -> dict[str, Any]:
    options: dict[str, dict[str, Any]] = {
        "Auto": {},
        "Auto, doubting": {"trust_yes": False},
        "Auto, declared": {"selection": DECLARED[case.selection], "missed": case.missed},
    }
    model = AutoLIoISClassifier(random_state=case.seed, **options[name]).fit(data.X, data.observed)
    weights = {f"weight_{kind}": 100 * each for kind, each in model.selection_weights_.items()}
    return data.grade_model(model) | weights | {"share_high": 100 * model.prior_interval_[1]}


def _grades(method: str, case: FieldCase, data: FieldSplit) -> dict[str, Any]:
    name, seed = method.removesuffix(CLEAN), case.seed
    if method.endswith(CLEAN):
        data = replace(data, observed=data.clean)
    if name.startswith("Auto"):
        return _auto(name, case, data)
    if name.startswith("cleanlab"):
        return _cleanlab(case, data, trust_yes=name == "cleanlab")
    if name == "PU bagging":
        return _pu_bagging(data, seed)
    if name == "LIoIS":
        model = LIoISClassifier(solver="fast", random_state=seed)
        return data.grade_model(model.fit(data.numbers, data.observed), data.numbers)
    # Clean labels leave no suspects, and boosted trees' five more fits are kept for false yeses.
    if method.endswith(CLEAN) or (name in ("Boosting", "CatBoost") and not case.false_yes):
        return _face_value(_learner(name, seed), data)
    return _face_value(_learner(name, seed), data, _held_out(name, case)[:, 1])


def field_trial(
    dataset: str,
    selection: str,
    labeled: int,
    seed: int,
    method: str,
    false_yes: float = 0,
    missed: float = 0.25,
    graded: bool = True,
) -> dict[str, Any]:
    """Grade one method on one labelling. With fewer yeses than folds, the grades stay empty."""
    case = FieldCase(dataset, selection, labeled, seed, missed, false_yes, graded)
    data = _split(case)
    row = {"true_share": 100 * data.prior, "yes_rows": np.sum(data.observed == 1)}
    if row["yes_rows"] < FOLDS:
        return row
    start = time.process_time()
    row |= _grades(method, case, data)
    return row | {"cpu_seconds": round(time.process_time() - start, 3)}


def _field_keys() -> list[dict[str, Any]]:
    """Cross tables, selections and miss rates, while the size and the kind of miss take turns.

    The seed numbers a table's cases, so that each has its own draw. The dearer methods get a
    sixth of the cases: one for each table and miss rate, spread over the selections and sizes.
    """
    keys = []
    for i, dataset in enumerate(FIELD_TABLES):
        for seed, (selection, missed) in enumerate(product(SELECTIONS, MISSED)):
            dear = (i + 3 * (i // 2) + 2 * MISSED.index(missed)) % len(SELECTIONS)
            in_subset = selection == SELECTIONS[dear]
            methods = ["Auto", *PLAIN_MODELS]
            if in_subset:
                methods += PEERS + ["Auto" + CLEAN] * (missed > 0)
            if in_subset or selection == "random":
                methods += ["Auto, declared"]
            turn = i + seed
            case = {"dataset": dataset, "selection": selection, "labeled": LABELED[turn % 2]}
            case |= {"missed": missed, "graded": turn // 2 % 2 == 0, "seed": seed}
            keys += [case | {"method": method} for method in methods]
    return keys


def _in_turn(**axes: Any) -> list[dict[str, Any]]:
    """List each table under three selections, with few and many labels in turn."""
    return [
        key
        for i, dataset in enumerate(FIELD_TABLES)
        for j, selection in enumerate(["random", "flagged", "balanced"])
        for key in grid(
            dataset=[dataset], selection=[selection], labeled=[LABELED[(i + j) % 2]], **axes
        )
    ]


PEERS = ["cleanlab", "CatBoost", "PU bagging", "LIoIS"]
DOUBTING = ["cleanlab, doubting", "Auto, doubting"]
SETTINGS = {"missed": 0.25, "folds": FOLDS}

FIELD = Study(
    "Auto, plain models and peers on nine raw tables, under six selections and three miss rates",
    field_trial,
    _field_keys()
    + grid(**LIVE, missed=[0.25], graded=[True], seed=[0], method=["Auto", *PLAIN_MODELS]),
    settings={"folds": FOLDS},
)

FIELD_TEXT = Study(
    "Auto and logistic regression on TF-IDF, on two tables of free text",
    field_trial,
    grid(
        dataset=TEXT_TABLES,
        selection=["random", "balanced"],
        labeled=LABELED,
        seed=[0],
        method=["Auto", *TEXT_MODELS],
    ),
    settings=SETTINGS,
)

FALSE_YES = Study(
    "Auto doubting the yeses, plain models and cleanlab, as more yeses are false",
    field_trial,
    _in_turn(seed=[0], false_yes=[0.2, 0.5], method=[*PLAIN_MODELS, *DOUBTING])
    + grid(**LIVE, seed=[0], false_yes=[0.2], method=DOUBTING),
    settings=SETTINGS,
)
