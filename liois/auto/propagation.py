"""Expectation propagation for a probit model whose positives are sometimes labeled negative."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import dtrtri
from scipy.special import ndtr

ROUNDS = 10
DAMPING = 0.6
# The likelihood of a negative is not log-concave; a floor keeps every site a proper Gaussian.
MIN_PRECISION = 1e-3
# Without this floor under Pr[+1], one freak positive would rule out every simple boundary.
STRAY = 0.01


@dataclass(frozen=True, eq=False)
class GaussianFit:
    """A Gaussian approximation to the posterior of the score ``f = features @ coef``.

    A row's *cavity* is the posterior of its score with its own label divided out.
    """

    coef: np.ndarray
    cavity_mean: np.ndarray
    cavity_variance: np.ndarray
    log_evidence: float


def propagate(features: np.ndarray, labels: np.ndarray, hardness: float) -> GaussianFit:
    """Infer ``coef ~ N(0, I)`` from ±1 labels with ``Pr[+1] = (1 - hardness) p(f)``.

    Here ``p(f) = STRAY + (1 - STRAY) Phi(f)``. Each label's likelihood is replaced by a Gaussian
    site in ``f``. All sites are updated together, for a fixed number of damped rounds.
    """
    precision = np.full(len(labels), MIN_PRECISION)
    shift = np.zeros(len(labels))
    for remaining in range(ROUNDS, -1, -1):
        scaled = features * np.sqrt(precision)[:, None]
        root = cholesky(scaled.T @ scaled + np.eye(features.shape[1]), check_finite=False)
        inverse_root = dtrtri(root)[0]
        whitened = features @ inverse_root
        whitened_mean = shift @ whitened
        mean = whitened @ whitened_mean
        variance = np.einsum("ij,ij->i", whitened, whitened)

        # The cavity: each row's posterior with its own site divided out.
        kept = 1 - precision * variance
        m = (mean - variance * shift) / kept
        v = variance / kept
        spread = np.sqrt(1 + v)
        labeled_positive = (1 - hardness) * (STRAY + (1 - STRAY) * ndtr(m / spread))
        likelihood = np.where(labels > 0, labeled_positive, 1 - labeled_positive) + 1e-300
        if not remaining:
            break

        # The first two derivatives of log(likelihood) in m give the moments to match.
        density = np.exp(-((m / spread) ** 2) / 2) / np.sqrt(2 * np.pi)
        slope = labels * (1 - hardness) * (1 - STRAY) * density / (likelihood * spread)
        curvature = slope * (slope + m / spread**2)
        matched = np.maximum(curvature / (1 - v * curvature), MIN_PRECISION)
        shift += DAMPING * (matched * (m + v * slope) + slope - shift)
        precision += DAMPING * (matched - precision)

    # The evidence: the Gaussian integral, corrected by each true likelihood over its site's.
    exponent = (2 * m * shift + v * shift**2 - precision * m**2) * kept / 2
    site_mass = exponent + np.log(kept) / 2
    gaussian = whitened_mean @ whitened_mean / 2 - np.log(np.diag(root)).sum()
    log_evidence = gaussian + np.sum(np.log(likelihood) - site_mass)
    return GaussianFit(inverse_root @ whitened_mean, m, v, float(log_evidence))
