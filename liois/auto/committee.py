"""The kernel committee: the noisy-label posterior, averaged over kernels and amplitudes."""

from itertools import chain

import numpy as np
from scipy.special import softmax

from liois.auto.encoding import Encoded
from liois.auto.members import Task
from liois.auto.propagation import propagate
from liois.auto.views import Views
from liois.features.sampling import subsample, subsample_by_kind

Kernel = tuple[str, ...]

# A kernel is one of the feature maps in `Views`, or several side by side.
KERNELS: tuple[Kernel, ...] = (
    ("principal",),
    ("wide",),
    ("narrow",),
    ("graph",),
    ("linear", "narrow"),
    ("column", "wide"),
    ("two columns",),
    ("four columns",),
    ("linear", "narrow", "graph"),
    ("principal", "wide", "narrow", "graph"),
)
# A kernel keeps this many directions, and is tried under each of these prior variances.
MAX_RANK = 120
AMPLITUDES = (1.5, 5.0, 16.0)
# The miss rate assumed here. It shapes only the score; the label model has its own.
HARDNESS = 0.2
# The logistic curve with this slope is close to the normal distribution function.
PROBIT_TO_LOGIT = 1.7
# With more labels than this the trees find the columns that matter, and two kernels are enough.
MANY_LABELS = 500
FEW_KERNELS = (("wide",), ("linear", "narrow"))
SMALL_GRAPH = 1600
# A process with less than this share of the leading one's weight is dropped.
MIN_VOTE = 0.01


class Committee:
    """Weigh each Gaussian process by its evidence, and average their log odds.

    ``held_out`` scores each row without its own label, and ``votes`` is each kernel's weight.
    """

    def __init__(
        self,
        nodes: Encoded,
        max_labeled: int,
        kernels: tuple[Kernel, ...],
        rng: np.random.RandomState,
        task: Task,
    ) -> None:
        rows = task.rows
        labels = task.used * np.where(task.target, 1, -1)
        fitted = subsample_by_kind(labels, max_labeled, 0, rng)
        kernels = FEW_KERNELS if len(fitted) > MANY_LABELS else kernels
        self.views = Views(rows, labels, rng)
        self.votes: dict[Kernel, float] = dict.fromkeys(kernels, 0.0)
        few = nodes[subsample(np.arange(len(nodes)), SMALL_GRAPH, rng)]
        maps = {n: self.views.learn(n, rows, few, rng) for n in dict.fromkeys(chain(*kernels))}
        self._convene(maps, fitted, labels[fitted])
        # A graph on all the nodes is slow, so it is built only where a small one wins the vote.
        if len(nodes) > len(few) and sum(v for k, v in self.votes.items() if "graph" in k) > 0.5:
            maps["graph"] = self.views.learn("graph", rows, nodes, rng)
            self._convene(maps, fitted, labels[fitted])

    def __call__(self, rows: Encoded) -> np.ndarray:
        parts = (self.views.transform(name, rows) @ coef for name, coef in self.coefs.items())
        return self.intercept + np.sum(list(parts), axis=0)

    def _convene(self, maps: dict[str, np.ndarray], fitted: np.ndarray, labels: np.ndarray) -> None:
        """Fit each kernel under each amplitude, and sum them into one linear score of the maps."""
        members, log_weights = [], []
        # The intercept's prior is wide enough to reach the labels' own balance.
        balance = np.log(np.mean(labels > 0) / np.mean(labels < 0))
        ones = np.full(len(labels), 1 + abs(balance))
        for kernel in self.votes:
            features = np.hstack([maps[name][fitted] for name in kernel]) / np.sqrt(len(kernel))
            basis = _leading_directions(features)
            reduced = features @ basis
            # Columns picked by looking at the labels flatter their own evidence.
            charge = self.views.log_choices(kernel) / 2
            for amplitude in AMPLITUDES:
                scale = np.sqrt(amplitude)
                fit = propagate(np.column_stack([scale * reduced, ones]), labels, HARDNESS)
                # One typical variance for all rows keeps the probit linear in the features.
                unit = PROBIT_TO_LOGIT / np.sqrt(1 + fit.cavity_variance.mean())
                coef = unit * scale * basis @ fit.coef[:-1] / np.sqrt(len(kernel))
                intercept = unit * ones[0] * fit.coef[-1]
                members.append((kernel, coef, intercept, unit * fit.cavity_mean))
                log_weights.append(fit.log_evidence - charge)

        weights = softmax(log_weights)
        weights[weights < MIN_VOTE * weights.max()] = 0
        self.votes = dict.fromkeys(self.votes, 0.0)
        self.coefs: dict[str, np.ndarray] = {}
        self.intercept, cavities = 0.0, np.zeros(len(labels))
        for weight, member in zip(weights / weights.sum(), members, strict=True):
            kernel, coef, intercept, cavity = member
            self.votes[kernel] += float(weight)
            self.intercept += weight * intercept
            cavities += weight * cavity
            ends = np.cumsum([maps[name].shape[1] for name in kernel])
            for name, part in zip(kernel, np.split(coef, ends[:-1]), strict=True):
                if weight:
                    self.coefs[name] = self.coefs.get(name, 0) + weight * part
        self.held_out = self.intercept + np.sum([maps[n] @ c for n, c in self.coefs.items()], 0)
        self.held_out[fitted] = cavities


def _leading_directions(features: np.ndarray) -> np.ndarray:
    """Return a map to few features whose Gram matrix is nearly the same on these rows."""
    if len(features) >= features.shape[1]:
        return np.linalg.eigh(features.T @ features)[1][:, -MAX_RANK:]
    values, vectors = np.linalg.eigh(features @ features.T)
    return features.T @ vectors[:, -MAX_RANK:] / np.sqrt(values[-MAX_RANK:].clip(1e-6))
