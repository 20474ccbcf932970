"""Why LIoIS falls short of the paper's Table 2, and what would give the reported figures.

True labels reach much of what is here: the ORACLES of ``shortfall``, and the tunings of ``ladder``
that use hindsight. They bound what a cause could explain, and are never reported as methods.
"""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import minmax_scale, scale
from sklearn.svm import SVC

from liois import risks
from liois.baselines import PNU
from liois.datasets import BENCHMARKS, load, observe
from liois.experiments import bumps
from liois.experiments.methods import PRINTED, VERSIONS
from liois.experiments.protocol import SEEDS, Split, fit_method, split
from liois.experiments.study import Study, grid
from liois.experiments.sweep import fit_terms, ois_with_weights, sweep
from liois.paper import pu_step
from liois.paper.mixture import GAMMAS

LARGER_CAPS = {"max_landmarks": 400, "max_unlabeled": 2500}
# Multiples of the default width and penalty. The default itself is in the gamma sweep.
RESCALINGS = {
    f"width x{width:g}, penalty x{penalty:g}": (width, penalty)
    for width in (0.5, 1, 2)
    for penalty in (0.2, 1, 5)
    if (width, penalty) != (1, 1)
}
ORACLES = ["oracle: exact weights", "oracle: clean labels", "oracle: clean labels, priors aligned"]
CAUSES = [*ORACLES, "other class positive", "larger caps", *RESCALINGS]


def flip_probabilities(n_positives: int, n_flips: int, draws: int = 4000) -> np.ndarray:
    """Simulate the graded noise's hardness h, from the most confident positive to the least."""
    # Drawing without replacement with given odds is a race between exponential clocks.
    odds = np.arange(1, n_positives + 1)
    times = np.random.default_rng(0).exponential(1 / odds, size=(draws, n_positives))
    return np.mean(times.argsort(axis=1).argsort(axis=1) < n_flips, axis=0)


def easiest_first(data: Split) -> np.ndarray:
    """List the labeled positives as the protocol's SVM ranks them, the most confident first."""
    labeled, positives = ~data.unlabeled, np.flatnonzero(data.clean == 1)
    X = minmax_scale(data.X)
    confidence = SVC().fit(X[labeled], data.truth[labeled]).decision_function(X[positives])
    return positives[np.argsort(-confidence)]


def graded_hardness(data: Split) -> np.ndarray:
    """Return the chance with which the graded noise flipped each labeled positive; else 0."""
    positives, hardness = easiest_first(data), np.zeros(len(data.X))
    n_flips = int(np.sum(data.observed[positives] == 0))
    hardness[positives] = flip_probabilities(len(positives), n_flips)
    return hardness


def exact_weights(data: Split) -> tuple[np.ndarray, np.ndarray]:
    """Return sigma_plus = 1 / (1 - h) from the noise's own rule, and sigma_minus = 0 on flips."""
    hardness = graded_hardness(data) if data.hardness is None else data.hardness
    return 1 / (1 - hardness), (~data.truth).astype(float)


def shortfall_trial(dataset: str, variant: str, seed: int) -> list[dict[str, float]]:
    """Score one variant at every gamma."""
    data = split(dataset, seed)
    settings: dict[str, Any] = {}
    if variant.startswith("oracle: clean labels"):
        data = replace(data, observed=data.clean)
        settings = {"align_priors": variant.endswith("aligned")}
    elif variant == "other class positive":
        data = Split(data.X, observe(data.X, np.where(data.truth, -1, 1), seed=seed), ~data.truth)
    elif variant == "larger caps":
        settings = dict(LARGER_CAPS)
    elif variant in RESCALINGS:
        width, penalty = RESCALINGS[variant]
        default = pu_step.default_penalty("logistic", int(np.sum(data.observed == 1)))
        settings = {"width": width * pu_step.WIDTH, "penalty": penalty * default}
    model = fit_terms(data, seed, **settings)
    if variant == "oracle: exact weights":
        return sweep(model, data, GAMMAS, ois_with_weights(model, data, *exact_weights(data)))
    return sweep(model, data, GAMMAS)


SHORTFALL = Study(
    "Possible causes of the gap to the paper's Table 2, some tested with oracles",
    shortfall_trial,
    grid(dataset=BENCHMARKS, variant=CAUSES, seed=SEEDS),
    settings={"noise": "graded", "rate": 0.2, "solver": "fast", "larger caps": LARGER_CAPS},
)


MAX_ROWS = 2500
TEST_SHARE = 0.2
MODELS = {"Default SVM": SVC, "Logistic regression": lambda: LogisticRegression(max_iter=1000)}


def full_labels_trial(dataset: str, method: str, seed: int) -> dict[str, float]:
    """Train on the true labels of four fifths of the rows, and test on the rest."""
    X, y = load(dataset, return_X_y=True)
    rows = np.random.default_rng(seed).permutation(len(y))[:MAX_ROWS]
    X_train, X_test, y_train, y_test = train_test_split(
        minmax_scale(X[rows]), y[rows], test_size=TEST_SHARE, stratify=y[rows], random_state=seed
    )
    accuracy = MODELS[method]().fit(X_train, y_train).score(X_test, y_test)
    return {"labels": len(y_train), "accuracy": 100 * accuracy}


FULL_LABELS = Study(
    "A reference for Table 2: plain classifiers given up to 2,000 true labels",
    full_labels_trial,
    grid(dataset=BENCHMARKS, method=MODELS, seed=range(10)),
    settings={"max rows": MAX_ROWS, "test share": TEST_SHARE},
)


MAX_LABELS = 500
JOURNAL = "flip first"
MORE_LABELS = f"{JOURNAL} + more labels"
Z_SCORES = f"{JOURNAL} + z-scores"


@cache
def easiest_in_whole_set(dataset: str) -> np.ndarray:
    """Rank all the positives by an SVM that is fitted to the true labels of all the rows."""
    data = split(dataset, seed=0)
    return easiest_first(replace(data, observed=data.truth.astype(float)))


def flip_first(dataset: str, seed: int, more_labels: bool = False) -> Split:
    """Flip a fifth of all the positives, then label equally many rows of each *observed* class.

    That is 50, or with ``more_labels`` half of the smaller class, up to `MAX_LABELS`.
    """
    data, ranked = split(dataset, seed), easiest_in_whole_set(dataset)
    rng, odds = np.random.default_rng(seed), np.arange(1, len(ranked) + 1)
    noisy = data.truth.copy()
    noisy[rng.choice(ranked, round(0.2 * len(ranked)), replace=False, p=odds / odds.sum())] = False
    per_class = min(np.bincount(noisy).min() // 2, MAX_LABELS) if more_labels else 50
    observed = np.full(len(noisy), np.nan)
    for label in (1, 0):
        observed[rng.choice(np.flatnonzero(noisy == label), per_class, replace=False)] = label
    return replace(data, observed=observed)


def changed_split(dataset: str, variant: str, seed: int) -> Split:
    """Draw a trial's labels by the reading of the protocol that the variant names."""
    if variant.startswith(JOURNAL):
        return flip_first(dataset, seed, variant == MORE_LABELS)
    return split(dataset, seed)


def both_accuracies(data: Split, calls: np.ndarray) -> dict[str, float]:
    """Score a call for every row against its true class: on the unlabeled rows, and on all."""
    right = 100.0 * (calls == data.truth)
    return {"accuracy": right[data.unlabeled].mean(), "accuracy_all_rows": right.mean()}


def protocol_trial(dataset: str, variant: str, method: str, seed: int) -> dict[str, float]:
    """Score a method of Table 2, unchanged, under a changed protocol."""
    data = changed_split(dataset, variant, seed)
    model = fit_method(method, data, seed, **({"solver": "fast"} if method == "LIoIS" else {}))
    return both_accuracies(data, model.decision_function(data.X) > 0)


PROTOCOLS = Study(
    "Table 2 with all rows scored, and under the journal version's account of the protocol",
    protocol_trial,
    grid(dataset=BENCHMARKS, variant=["ours"], method=VERSIONS, seed=SEEDS)
    + grid(dataset=BENCHMARKS, variant=[JOURNAL], method=[PRINTED], seed=SEEDS)
    + grid(
        dataset=BENCHMARKS, variant=[JOURNAL, MORE_LABELS], method=["LIoIS", "LIBSVM"], seed=SEEDS
    ),
    settings={"noise": "graded", "rate": 0.2, "LIoIS solver": "fast"},
)


def candidate_risks(method: str, data: Split, seed: int) -> tuple[np.ndarray, list[risks.Risk]]:
    """Return the rows that LIoIS trains on, and the method's risk on them at each trade-off."""
    model = fit_terms(data, seed)
    if method == "LIoIS":
        return model.rows_, [risks.liois(model.ois_risk_, model.pu_risk_, g) for g in GAMMAS]
    observed = data.observed[model.rows_]
    samples = observed == 1, observed == 0, np.isnan(observed)
    return model.rows_, [risks.pnu(*samples, data.prior, eta) for eta in PNU.etas]


def choose_settings(validation: np.ndarray, accuracy: np.ndarray) -> dict[str, np.ndarray]:
    """Pick a setting for each seed in four ways, from two tables of seeds by settings."""
    total = accuracy.sum(axis=0).round(9)  # so that a tie goes to the first on every machine
    return {
        "validation": validation.argmin(axis=1),
        "other seeds": (total - accuracy).round(6).argmax(axis=1),
        "each set": np.full(len(accuracy), total.argmax()),
        "each trial": accuracy.argmax(axis=1),
    }


def ladder_trial(
    dataset: str, variant: str, method: str, seeds: range = SEEDS
) -> list[dict[str, Any]]:
    """Fit the model of bumps at every setting on every seed, and score the tunings' choices.

    Z-scores change that model alone: the weights still come from the usual scaling.
    """
    splits = [changed_split(dataset, variant, seed) for seed in seeds]
    X = (scale if variant == Z_SCORES else minmax_scale)(splits[0].X)
    fits = [
        bumps.fit_grid(X, data, *candidate_risks(method, data, seed), seed)
        for seed, data in zip(seeds, splits, strict=True)
    ]
    accuracy = np.array([100 * np.mean(fit.calls == splits[0].truth, axis=1) for fit in fits])
    choices = choose_settings(np.array([fit.validation for fit in fits]), accuracy)
    return [
        {"tuning": tuning, "seed": seed, **both_accuracies(data, fit.calls[setting])}
        for tuning, settings in choices.items()
        for seed, data, fit, setting in zip(seeds, splits, fits, settings, strict=True)
    ]


LADDER = Study(
    "The model of PNU's authors under the risks of LIoIS and PNU, with and without hindsight",
    ladder_trial,
    grid(dataset=BENCHMARKS, variant=["ours"], method=["LIoIS", "PNU"])
    + grid(dataset=BENCHMARKS, variant=[JOURNAL], method=["LIoIS"])
    + grid(dataset=["a5a", "mnist7vs9"], variant=[MORE_LABELS], method=["LIoIS"])
    + grid(dataset=["clean1"], variant=[Z_SCORES], method=["LIoIS"]),
    settings={"noise": "graded", "rate": 0.2, "seeds": list(SEEDS), **bumps.SETTINGS},
)
