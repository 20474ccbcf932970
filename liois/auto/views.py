"""Several feature maps of one table, each a different guess at what makes rows alike."""

from math import comb, log
from typing import Any

import numpy as np
from sklearn.utils.extmath import randomized_svd

from liois.auto.encoding import Encoded
from liois.auto.graph import GraphFeatures
from liois.features.kernel import GaussianFeatures

MAX_AXES = 100
GRAPH_AXES = 50
LANDMARKS = 300
WIDTHS = {"wide": 0.7, "narrow": 0.35}
# The maps that see only the columns most correlated with the labels, and how many each sees.
CHOSEN = {"column": 1, "two columns": 2, "four columns": 4}
CHOSEN_LANDMARKS = 40
TREND = 1.0


class Views:
    """Eight feature maps, each centred and scaled to unit mean square.

    Labels only choose the columns of the maps in ``CHOSEN``; the rest learn from all rows.
    """

    def __init__(self, rows: Encoded, labels: np.ndarray, rng: np.random.RandomState) -> None:
        self.n_columns = max(1, int(np.sum(np.ptp(rows.unit, axis=0) > 0)))
        self.unit_axes, self.spreads = _principal_axes(rows.unit, rng)
        self.standard_axes, _ = _principal_axes(rows.standard, rng)
        self.ranked = _by_correlation(rows.standard[labels != 0], labels[labels != 0])
        self.curves: dict[str, Any] = {}
        self.scales: dict[str, tuple[np.ndarray, float]] = {}

    def learn(
        self, name: str, rows: Encoded, nodes: Encoded, rng: np.random.RandomState
    ) -> np.ndarray:
        """Learn one map, the graph on ``nodes``, and return its features of these rows."""
        features = self._inputs(name, rows)
        if name == "graph":
            self.curves[name] = GraphFeatures(self._inputs(name, nodes), rng)
        elif name in WIDTHS:
            self.curves[name] = GaussianFeatures(WIDTHS[name], LANDMARKS, rng).fit(features)
        elif CHOSEN.get(name, 1) > 1:
            self.curves[name] = GaussianFeatures(1.0, CHOSEN_LANDMARKS, rng).fit(features)
        features = self._curved(name, features)
        mean = features.mean(axis=0)
        norm = np.sqrt(features.var(axis=0).sum()) + 1e-9
        self.scales[name] = mean, norm
        return (features - mean) / norm

    def transform(self, name: str, rows: Encoded) -> np.ndarray:
        """Return one map's features."""
        mean, norm = self.scales[name]
        return (self._curved(name, self._inputs(name, rows)) - mean) / norm

    def log_choices(self, names: tuple[str, ...]) -> float:
        """Return the log of the number of ways in which the labels could pick these maps."""
        counts = (min(CHOSEN.get(name, 0), self.n_columns) for name in names)
        return sum(log(comb(self.n_columns, count)) for count in counts)

    def _curved(self, name: str, inputs: np.ndarray) -> np.ndarray:
        if name not in self.curves:
            return inputs
        features = self.curves[name].transform(inputs)
        if name not in CHOSEN:
            return features
        # Bumps alone fade far from the rows, where a trend should carry on.
        return np.hstack([features, inputs * TREND / np.sqrt(inputs.shape[1])])

    def _inputs(self, name: str, rows: Encoded) -> np.ndarray:
        if name in CHOSEN:
            return rows.standard[:, self.ranked[: CHOSEN[name]]]
        if name in ("principal", "wide"):
            return rows.unit @ self.unit_axes * (self.spreads if name == "principal" else 1)
        return rows.standard @ self.standard_axes[:, : GRAPH_AXES if name == "graph" else None]


def _principal_axes(rows: np.ndarray, rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Return the leading axes as columns, and the deviation along each."""
    centred = (rows - rows.mean(axis=0)) / np.sqrt(len(rows))
    if rows.shape[1] > 1000:
        _, spreads, axes = randomized_svd(centred, MAX_AXES, random_state=rng)
        return axes.T, spreads
    variances, axes = np.linalg.eigh(centred.T @ centred)
    return axes[:, ::-1][:, :MAX_AXES], np.sqrt(variances[::-1][:MAX_AXES].clip(0))


def _by_correlation(z: np.ndarray, labels: np.ndarray) -> np.ndarray:
    covariances = (labels - labels.mean()) @ (z - z.mean(axis=0)) / len(z)
    return np.argsort(-(np.abs(covariances) / (z.std(axis=0) + 1e-6)).round(9), kind="stable")
