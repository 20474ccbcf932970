"""Can weights mend the order of the rows? The paper's noise, and a review with a blind spot.

True labels reach the noise, and the last three of `weightings`, which are oracles and no methods.
"""

from functools import cache
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import minmax_scale

from liois import risks
from liois.datasets import BUNDLED_BENCHMARKS
from liois.experiments.methods import REPAIRED, VERSIONS
from liois.experiments.protocol import (
    SEEDS,
    Split,
    draw_split_by_hardness,
    fit_method,
    load_benchmark,
    split,
)
from liois.experiments.studies.gap import exact_weights
from liois.experiments.study import Study, grid
from liois.experiments.sweep import ois_with_weights
from liois.solvers import minimise

MISSED = 0.7


@cache
def regions(dataset: str) -> np.ndarray:
    """Divide the rows between the two clusters that k-means finds among the positives."""
    X, truth = load_benchmark(dataset)
    scaled = minmax_scale(X)
    region = KMeans(2, n_init=10, random_state=0).fit(scaled[truth]).predict(scaled)
    return region == region[truth][0]  # so that the clusters' numbering does not matter


def blind_split(dataset: str, seed: int) -> Split:
    """Miss positives in one region only; even and odd seeds take the two in turn."""
    hardness = MISSED * (regions(dataset) == seed % 2)
    return draw_split_by_hardness(*load_benchmark(dataset), seed, hardness)


def weightings(model: Any, data: Split) -> dict[str, risks.Risk]:
    """Weight the labeled rows of a fitted LIoIS in six ways."""
    rows = model.rows_
    yes, no, positive = data.observed[rows] == 1, data.observed[rows] == 0, data.truth[rows]
    labeled, (sigma_plus, sigma_minus) = yes | no, exact_weights(data)
    trusting = risks.supervised(yes, no, yes.sum() / labeled.sum())
    # Each yes stands for 1 / (1 - h) positives, of which the others are taken back out of the noes.
    hidden = trusting.positive * (sigma_plus[rows] - 1)
    return {
        "No weights": trusting,
        "Balanced weights": risks.supervised(yes, no, 0.5),
        "Estimated weights": model.ois_risk_,
        "Known hardness": risks.Risk(trusting.positive + hidden, trusting.negative - hidden),
        "True weights": ois_with_weights(model, data, sigma_plus, sigma_minus),
        "Clean labels": risks.supervised(labeled & positive, labeled & ~positive, 0.5),
    }


def order_trial(dataset: str, noise: str, seed: int) -> list[dict[str, Any]]:
    """Score four methods, and each weighting of the repaired LIoIS's kernel logistic model."""
    data = blind_split(dataset, seed) if noise == "blind" else split(dataset, seed)
    unlabeled = data.X[data.unlabeled]
    models = {
        "Default SVM": fit_method("Default SVM", data, seed),
        "Balanced SVM": fit_method("Weighted SVM", data, seed, prior=0.5),
        **{name: fit_method(name, data, seed, solver="fast") for name in VERSIONS},
    }
    scores = {name: model.decision_function(unlabeled) for name, model in models.items()}

    repaired = models[REPAIRED]
    training, scored = map(repaired.feature_map, [data.X[repaired.rows_], unlabeled])
    for name, risk in weightings(repaired, data).items():
        solution = minimise(risk, training, "logistic", repaired.penalty_, solver="fast")
        scores[name] = solution.scores(scored)
    flipped = np.sum(data.truth & (data.observed == 0))
    return [{"method": name, "flipped": flipped, **data.measures(g)} for name, g in scores.items()]


ORDER = Study(
    "The order of the rows under the paper's noise, and when the review has a blind spot",
    order_trial,
    grid(dataset=BUNDLED_BENCHMARKS, noise=["graded", "blind"], seed=SEEDS),
    settings={"graded rate": 0.2, "missed in the blind spot": MISSED, "solver": "fast"},
)
