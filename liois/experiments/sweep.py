"""Solve equation (9) along a path of trade-offs, estimating its two terms only once."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from liois import risks
from liois.experiments.methods import REPAIRED
from liois.experiments.protocol import Split, fit_method
from liois.paper.pu_step import minimise_unbiased


def fit_terms(data: Split, seed: int, method: str = REPAIRED, **settings: Any) -> Any:
    """Fit LIoIS for the sake of its features and its two risks, which do not depend on gamma."""
    return fit_method(method, data, seed, gamma=0.0, solver="fast", **settings)


def sweep(
    model: Any, data: Split, gammas: Iterable[float], ois: risks.Risk | None = None
) -> list[dict[str, float]]:
    """Score a fitted LIoIS at each gamma, with its own oIS term or with the one given."""
    training = model.feature_map(data.X[model.rows_])
    scored = model.feature_map(data.X[data.unlabeled])
    rows, solution = [], model.solution_
    for gamma in gammas:
        risk = risks.liois(model.ois_risk_ if ois is None else ois, model.pu_risk_, gamma)
        solution = minimise_unbiased(risk, training, model.loss, model.penalty_, start=solution)
        rows.append({"gamma": gamma, **data.accuracies(solution.scores(scored))})
    return rows


def ois_with_weights(
    model: Any, data: Split, sigma_plus: np.ndarray, sigma_minus: np.ndarray
) -> risks.Risk:
    """Build the oIS term from given weights, one of each for every row of the split."""
    kept = model.rows_
    positives, negatives = data.observed[kept] == 1, data.observed[kept] == 0
    observed_prior = positives.sum() / (positives.sum() + negatives.sum())
    return risks.ois(positives, negatives, observed_prior, sigma_plus[kept], sigma_minus[kept])
