"""LIoIS with one of the choices that the paper leaves open changed at a time."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from liois.datasets import BENCHMARKS, BUNDLED_BENCHMARKS, NOISES
from liois.experiments import protocol
from liois.experiments.methods import PRINTED, VERSIONS
from liois.experiments.protocol import fit_method, split
from liois.experiments.study import Study, grid
from liois.experiments.sweep import fit_terms, ois_with_weights, sweep
from liois.paper import TO_THE_LETTER, LIoISClassifier, pu_step
from liois.paper.mixture import GAMMAS

CORRECTIONS: dict[str, dict[str, Any]] = {
    "default": {},
    "priors aligned": {"align_priors": True},
    "PU term corrected": {"correct_pu": True},
    "both corrections": {"align_priors": True, "correct_pu": True},
    "single split": {"swap_halves": False},
    "all weights 1": {},
    "as printed": {"method": PRINTED},
    "as printed, all weights 1": {"method": PRINTED},
}


def gamma_trial(dataset: str, variant: str, seed: int) -> list[dict[str, float]]:
    """Score one variant at every gamma."""
    data = split(dataset, seed)
    model = fit_terms(data, seed, **CORRECTIONS[variant])
    ones = np.ones(len(data.X))
    ois = ois_with_weights(model, data, ones, ones) if variant.endswith("all weights 1") else None
    return sweep(model, data, GAMMAS, ois)


GAMMA_SWEEP = Study(
    "LIoIS as gamma goes from 0 to 1, as printed, repaired, and with the two corrections",
    gamma_trial,
    grid(dataset=BENCHMARKS, variant=CORRECTIONS, seed=protocol.SEEDS),
    settings={"noise": "graded", "rate": 0.2, "solver": "fast", "variants": CORRECTIONS},
)


SEEDS = range(5)
SETTINGS: dict[str, dict[str, Any]] = {
    **{f"{loss} loss": {"loss": loss} for loss in ("ramp", "squared", "double_hinge")},
    "prior estimated": {"prior": None},
}


def trial(dataset: str, method: str, variant: str, seed: int) -> dict[str, float]:
    """Score a method under one kind of noise, or LIoIS with one setting changed."""
    data = split(dataset, seed, noise=variant if variant in NOISES else "graded")
    settings = {"solver": "fast", **SETTINGS.get(variant, {})} if method == "LIoIS" else {}
    model = fit_method(method, data, seed, **settings)
    row = data.accuracies(model.decision_function(data.X[data.unlabeled]))
    if method in VERSIONS:
        row |= {"gamma": model.gamma_, "prior_error": model.prior_ - data.prior}
    return row


SENSITIVITY = Study(
    "LIoIS under four kinds of noise, three other losses and an estimated prior",
    trial,
    grid(
        dataset=BUNDLED_BENCHMARKS,
        method=[*VERSIONS, "LIBSVM", "Default SVM", "SVM + prior"],
        variant=NOISES,
        seed=SEEDS,
    )
    + grid(dataset=BUNDLED_BENCHMARKS, method=["LIoIS"], variant=SETTINGS, seed=SEEDS),
    settings={"rate": 0.2, "LIoIS solver": "fast", "variants": SETTINGS},
)


LETTER = {"letter, ramp": {**TO_THE_LETTER, "loss": "ramp"}, "letter, logistic": TO_THE_LETTER}
# The default, with one of its departures undone at a time.
UNDONE = {
    switch: {switch: value}
    for switch, value in TO_THE_LETTER.items()
    if value != LIoISClassifier().get_params()[switch]
}
READINGS = LETTER | UNDONE


def departure_trial(dataset: str, variant: str, seed: int) -> dict[str, float]:
    """Score one reading of equation (9), with gamma cross-validated and with its PU term alone."""
    data = split(dataset, seed)
    model = fit_method("LIoIS", data, seed, solver="fast", **READINGS[variant])
    return {
        "gamma": model.gamma_,
        **data.accuracies(model.decision_function(data.X[data.unlabeled])),
        "accuracy_pu_alone": sweep(model, data, [1.0])[0]["accuracy"],
    }


DEPARTURES = Study(
    "Equation (9) to the letter, and what each of the default's departures from it is worth",
    departure_trial,
    grid(dataset=BENCHMARKS, variant=LETTER, seed=protocol.SEEDS)
    + grid(dataset=BENCHMARKS, variant=UNDONE, seed=SEEDS),
    settings={"noise": "graded", "rate": 0.2, "solver": "fast", "variants": READINGS},
)


DEVELOPMENT_SEEDS = range(100, 105)
# The last two reach past the corner of the grid at which the best setting lay.
WIDTHS_AND_RIDGES = [*product((0.5, 0.7, 1.0), (0.5, 1, 2)), (1.0, 0.25), (1.4, 0.25)]
CANDIDATES: dict[str, dict[str, Any]] = {
    **{
        f"width {width:g}, ridge x{ridge:g}": {"width": width, "ridge": ridge}
        for width, ridge in WIDTHS_AND_RIDGES
    },
    **{f"{name} divergence": {"divergence": name} for name in ("least_squares", "kl")},
}
# Cross-validation costs ten sweeps, so only the best of the candidates gets it.
CROSS_VALIDATED = "width 1.4, ridge x0.25"


def settings_trial(dataset: str, variant: str, seed: int) -> list[dict[str, float]]:
    """Score the paper's method at every gamma, with one choice of what the paper leaves open."""
    data = split(dataset, seed)
    settings = {**TO_THE_LETTER, "loss": "ramp", "solver": "fast", **CANDIDATES[variant]}
    default = pu_step.default_penalty("ramp", int(np.sum(data.observed == 1)))
    settings["penalty"] = settings.pop("ridge", 1) * default
    settings["gamma"] = GAMMAS if variant == CROSS_VALIDATED else 0.0
    model = fit_method("LIoIS", data, seed, **settings)
    return [
        {
            "gamma": row["gamma"],
            "accuracy": row["accuracy"],
            "validation": model.gamma_scores_.get(row["gamma"], np.nan),
        }
        for row in sweep(model, data, GAMMAS)
    ]


def accuracy_by_largest_gamma(rows: pd.DataFrame) -> pd.Series:
    """Return the mean accuracy if cross-validation may choose among the gammas up to each one."""
    rows = rows[rows["variant"] == CROSS_VALIDATED]

    def chosen_up_to(largest: float) -> float:
        allowed = rows[rows["gamma"] <= largest].groupby(["dataset", "seed"])
        return rows.loc[allowed["validation"].idxmin(), "accuracy"].mean()

    return pd.Series({largest: chosen_up_to(largest) for largest in GAMMAS})


PRINTED_SETTINGS = Study(
    "The choice of the settings that the paper leaves open, on the development seeds",
    settings_trial,
    grid(dataset=BENCHMARKS, variant=CANDIDATES, seed=DEVELOPMENT_SEEDS),
    settings={"noise": "graded", "rate": 0.2, "solver": "fast", "variants": CANDIDATES},
)
