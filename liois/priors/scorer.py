"""Tell positives from other rows, scoring each row by a model that never saw its label."""

import numpy as np

from liois.features import GaussianFeatures

MAX_LANDMARKS = 150
WIDTHS = (0.35, 0.7, 1.4)  # times the median distance
PENALTIES = np.logspace(-4, 0, 9)


def held_out_scores(samples: list[np.ndarray], rng: np.random.RandomState) -> list[np.ndarray]:
    """Score each sample by the kernel ridge model with the least leave-one-out error.

    The first sample is the positive class and has half the weight. The others share the rest.
    """
    rows = np.vstack(samples)
    sizes = [len(sample) for sample in samples]
    target = np.where(np.arange(len(rows)) < sizes[0], 1.0, -1.0)
    weight = np.where(target > 0, 0.5, 0.5 / (len(samples) - 1)) / np.repeat(sizes, sizes)
    maps = [GaussianFeatures(width, MAX_LANDMARKS, rng) for width in WIDTHS]
    scores = np.hstack([leave_one_out(phi.fit_transform(rows), target, weight) for phi in maps])
    errors = weight @ (scores - target[:, None]) ** 2
    return np.split(scores[:, errors.argmin()], np.cumsum(sizes)[:-1])


def leave_one_out(features: np.ndarray, target: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Return weighted ridge regression's leave-one-out predictions, one column per penalty.

    The weights must sum to 1. The intercept is free.
    """
    centred = features - weight @ features
    values, vectors = np.linalg.eigh(centred.T @ (weight[:, None] * centred))
    rotated = centred @ vectors
    inverse = 1 / (values[:, None] + PENALTIES)
    fitted = weight @ target + rotated @ (inverse * (rotated.T @ (weight * target))[:, None])
    leverage = weight[:, None] * (1 + rotated**2 @ inverse)
    return (fitted - leverage * target[:, None]) / (1 - leverage)
