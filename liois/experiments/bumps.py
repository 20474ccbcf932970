"""The model and the grid of PNU's authors (Sakai and others, 2017), fitted at every setting.

The score is a sum of Gaussian bumps on unlabeled rows, with no intercept. Under the squared loss
and a ridge on the bumps' heights, every fit and its leave-one-out scores have a closed form.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from liois.experiments.protocol import Split
from liois.features.kernel import squared_distances
from liois.risks import Risk, supervised

CENTRES = 200
WIDTHS = np.logspace(-1, 1, 11)  # times the median distance
PENALTIES = np.logspace(-3, 1, 10)
SETTINGS = {"centres": CENTRES, "widths": WIDTHS.tolist(), "penalties": PENALTIES.tolist()}


class Fits(NamedTuple):
    """For each setting, its call on every row, and its error on the labels that it was given."""

    calls: np.ndarray
    validation: np.ndarray


def ridge_path(risk: Risk, bases: np.ndarray, labeled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the heights, and each labeled row's score without it, one column for each penalty."""
    total, net = risk.positive + risk.negative, risk.positive - risk.negative
    values, vectors = np.linalg.eigh((bases.T * total) @ bases)
    inverse = 1 / (values[:, None] + PENALTIES)
    heights = vectors @ (inverse * (net @ bases @ vectors)[:, None])
    leverage = (bases[labeled] @ vectors) ** 2 @ inverse
    without = bases[labeled] @ heights - net[labeled, None] * leverage
    return heights, without / (1 - total[labeled, None] * leverage)


def fit_grid(
    X: np.ndarray, data: Split, rows: np.ndarray, candidates: Sequence[Risk], seed: int
) -> Fits:
    """Minimise each risk, which is over ``rows``, at every width and penalty.

    The validation score is that of ``LIoISClassifier``, from leave-one-out scores with the risk's
    weights held fixed. The squared loss breaks its many ties.
    """
    centres = np.random.default_rng(seed).permutation(np.flatnonzero(data.unlabeled))[:CENTRES]
    squared = squared_distances(X, X[centres])
    squared /= np.median(squared[data.unlabeled])
    labeled = ~data.unlabeled[rows]
    observed = data.observed[rows][labeled]
    error = supervised(observed == 1, observed == 0, data.prior)

    calls, validation = [], []
    for width in WIDTHS:
        bases = np.exp(squared / (-2 * width**2))
        paths = [ridge_path(risk, bases[rows], labeled) for risk in candidates]
        heights, held_out = (np.hstack(part) for part in zip(*paths, strict=True))
        calls.append((bases @ heights).T > 0)
        validation += [error(g, "zero_one") + 1e-6 * error(g, "squared") for g in held_out.T]
    return Fits(np.vstack(calls), np.array(validation))
