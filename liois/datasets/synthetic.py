"""The paper's two Gaussians, with every quantity that real data hide known exactly."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit

from liois._internal.arguments import check_count, check_number
from liois.datasets.hardness import Hardness, graded_hardness

Floats = NDArray[np.float64]

# Each class has less than 1e-12 of its mass beyond this distance from the origin.
_RADIUS = 9.0
# A golden-ratio slope keeps the lattice's rows from lining up with a kink or a step in the
# integrand, where their errors would add up instead of cancelling.
_TILT = np.arctan((np.sqrt(5) - 1) / 2)
_LARGEST_BATCH = 1_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows drawn from a :class:`GaussianPopulation`.

    Attributes
    ----------
    X : ndarray of shape (n_rows, 2)
        The points.
    y : ndarray of shape (n_rows,)
        Their true labels, +1 or -1.
    observed : ndarray of shape (n_rows,)
        What a learner sees: 1, 0, or NaN for an unlabeled row.
    """

    X: Floats
    y: NDArray[np.int64]
    observed: Floats

    @property
    def observed_positives(self) -> NDArray[np.bool_]:
        """The mask of the rows labeled positive."""
        return self.observed == 1

    @property
    def observed_negatives(self) -> NDArray[np.bool_]:
        """The mask of the rows labeled negative, rightly or not."""
        return self.observed == 0

    @property
    def unlabeled(self) -> NDArray[np.bool_]:
        """The mask of the unlabeled rows."""
        return np.isnan(self.observed)

    @property
    def flipped(self) -> NDArray[np.bool_]:
        """The mask of the positives that are labeled negative."""
        return self.observed_negatives & (self.y > 0)


@dataclass(frozen=True, eq=False)
class Grid:
    """Quadrature points, with the mass that each of five distributions puts on them.

    Each vector of masses sums to 1, so ``masses @ f(X)`` is an expectation, and it can stand for a
    sample in any risk.

    Attributes
    ----------
    X : ndarray of shape (n_points, 2)
        The points.
    positives, negatives : ndarray of shape (n_points,)
        The masses of the two true classes.
    observed_positives, observed_negatives : ndarray of shape (n_points,)
        The masses of the rows labeled positive and of those labeled negative.
    unlabeled : ndarray of shape (n_points,)
        The masses of the whole population.
    """

    X: Floats
    positives: Floats
    negatives: Floats
    observed_positives: Floats
    observed_negatives: Floats
    unlabeled: Floats


@dataclass(frozen=True)
class GaussianPopulation:
    r"""Classes :math:`\mathcal N(\pm(1, 1), I)` whose positives are sometimes labeled negative.

    Every method that takes ``X`` wants an array of shape (n_rows, 2), and returns one value a row.

    Parameters
    ----------
    prior : float, default=0.4
        The share :math:`\pi` of positives.
    hardness : callable, default=graded_hardness(0.6)
        Maps points to :math:`h(x) = \Pr[\hat y = -1 \mid y = +1, x]`.

    Examples
    --------
    >>> population = GaussianPopulation()
    >>> round(population.observed_prior, 4)
    0.322
    >>> sample = population.sample(40, 60, 800, seed=0)
    >>> sample.X.shape, int(sample.unlabeled.sum())
    ((900, 2), 800)
    """

    prior: float = 0.4
    hardness: Hardness = field(default_factory=graded_hardness)

    def __post_init__(self) -> None:
        check_number(self.prior, "prior", 0, 1)
        if not callable(self.hardness):
            raise TypeError("hardness must be a function, such as constant_hardness(0.2).")
        if self.noise_rate > 1 - 1e-6:
            raise ValueError("This hardness flips every positive, so none can be observed.")

    @cached_property
    def noise_rate(self) -> float:
        r"""The share of positives that are flipped, :math:`\mathbb E_P[h]`, by quadrature."""
        X = _lattice(0.04)
        return float(np.average(self._h(X), weights=self.positive_density(X)))

    @property
    def observed_prior(self) -> float:
        r"""The share :math:`\theta_{\tilde P}` of rows that would be labeled positive."""
        return self.prior * (1 - self.noise_rate)

    def positive_density(self, X: ArrayLike) -> Floats:
        r"""Return :math:`p(x \mid y = +1)`."""
        return _standard_normal(_points(X) - 1)

    def negative_density(self, X: ArrayLike) -> Floats:
        r"""Return :math:`p(x \mid y = -1)`."""
        return _standard_normal(_points(X) + 1)

    def density(self, X: ArrayLike) -> Floats:
        """Return :math:`p(x)`, the density of the unlabeled rows."""
        return self.prior * self.positive_density(X) + (1 - self.prior) * self.negative_density(X)

    def observed_positive_density(self, X: ArrayLike) -> Floats:
        r"""Return :math:`p(x \mid \hat y = +1)`."""
        return self.prior * (1 - self._h(X)) * self.positive_density(X) / self.observed_prior

    def observed_negative_density(self, X: ArrayLike) -> Floats:
        r"""Return :math:`p(x \mid \hat y = -1)`."""
        flipped = self.prior * self._h(X) * self.positive_density(X)
        return (flipped + (1 - self.prior) * self.negative_density(X)) / (1 - self.observed_prior)

    def log_odds(self, X: ArrayLike) -> Floats:
        """Return the log-odds of being positive, whose sign is the optimal classifier."""
        return 2 * _points(X).sum(axis=1) + logit(self.prior)

    def posterior(self, X: ArrayLike) -> Floats:
        r"""Return :math:`\Pr[y = +1 \mid x]`."""
        return expit(self.log_odds(X))

    def sigma_plus(self, X: ArrayLike) -> Floats:
        r"""Return :math:`\sigma_+ = 1 / (1 - h)`, or 0 where no positive is ever observed."""
        kept = 1 - self._h(X)
        return np.divide(1, kept, out=np.zeros_like(kept), where=kept > 0)

    def sigma_minus(self, X: ArrayLike) -> Floats:
        r"""Return :math:`\sigma_- = \Pr[y = -1 \mid \hat y = -1, x]`."""
        with np.errstate(divide="ignore"):  # where h = 0, log h = -inf rightly gives 1
            return expit(-self.log_odds(X) - np.log(self._h(X)))

    def ratio_plus(self, X: ArrayLike) -> Floats:
        r"""Return :math:`r_+ = p(x \mid y = +1) / p(x \mid \hat y = +1)`, or 0 where h = 1."""
        return self.sigma_plus(X) * self.observed_prior / self.prior

    def ratio_minus(self, X: ArrayLike) -> Floats:
        r"""Return :math:`r_- = p(x \mid y = -1) / p(x \mid \hat y = -1)`."""
        return self.sigma_minus(X) * (1 - self.observed_prior) / (1 - self.prior)

    def grid(self, step: float = 0.04) -> Grid:
        """Return a quadrature rule of about ``254 / step**2`` points, ``step`` apart.

        The default gives hinge risks to six decimals; 0.2 is small enough to minimise over.
        """
        if not 0 < step <= 1:
            raise ValueError(f"step must be positive and at most 1, got {step}.")
        X = _lattice(step)
        densities = (
            self.positive_density(X),
            self.negative_density(X),
            self.observed_positive_density(X),
            self.observed_negative_density(X),
            self.density(X),
        )
        return Grid(X, *(density / density.sum() for density in densities))

    def draw(
        self, n_labeled: int, n_unlabeled: int = 0, seed: int | np.random.Generator = 0
    ) -> Sample:
        """Draw independent rows and label the first ones, leaving the classes' sizes to chance."""
        check_count(n_labeled, "n_labeled", 0)
        check_count(n_unlabeled, "n_unlabeled", 0)
        rng = np.random.default_rng(seed)
        n = n_labeled + n_unlabeled
        y = np.where(rng.random(n) < self.prior, 1, -1)
        X = rng.standard_normal((n, 2)) + y[:, None]
        observed = ((y > 0) & (rng.random(n) >= self._h(X))).astype(float)
        observed[n_labeled:] = np.nan
        return Sample(X, y, observed)

    def sample(
        self,
        n_positive: int,
        n_negative: int,
        n_unlabeled: int = 0,
        seed: int | np.random.Generator = 0,
    ) -> Sample:
        """Draw so many observed positives, observed negatives and unlabeled rows, in that order."""
        check_count(n_positive, "n_positive", 0)
        check_count(n_negative, "n_negative", 0)
        rng = np.random.default_rng(seed)
        return _stack(
            [
                self._draw_labeled_as(1, n_positive, rng),
                self._draw_labeled_as(0, n_negative, rng),
                self.draw(0, n_unlabeled, rng),
            ]
        )

    def _draw_labeled_as(self, label: int, n: int, rng: np.random.Generator) -> Sample:
        share = self.observed_prior if label else 1 - self.observed_prior
        parts = [self.draw(0)]
        while n:
            batch = self.draw(min(int(1.2 * n / share) + 16, _LARGEST_BATCH), seed=rng)
            kept = np.flatnonzero(batch.observed == label)[:n]
            parts.append(Sample(batch.X[kept], batch.y[kept], batch.observed[kept]))
            n -= len(kept)
        return _stack(parts)

    def _h(self, X: ArrayLike) -> Floats:
        points = _points(X)
        h = np.asarray(self.hardness(points), dtype=float)
        if h.shape != (len(points),) or not np.all((h >= 0) & (h <= 1)):
            raise ValueError("hardness must return one probability for each row.")
        return h


def _lattice(step: float) -> Floats:
    axis = np.arange(-_RADIUS, _RADIUS + step, step)
    plane = (axis[:, None] + 1j * axis).ravel() * np.exp(1j * _TILT)
    disc = plane[np.abs(plane) < _RADIUS]
    return np.column_stack([disc.real, disc.imag])


def _standard_normal(X: Floats) -> Floats:
    return np.exp(-0.5 * np.einsum("ij,ij->i", X, X)) / (2 * np.pi)


def _points(X: ArrayLike) -> Floats:
    points = np.asarray(X, dtype=float)
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(f"X must have shape (n_rows, 2), got {points.shape}.")
    return points


def _stack(parts: list[Sample]) -> Sample:
    return Sample(
        np.concatenate([part.X for part in parts]),
        np.concatenate([part.y for part in parts]),
        np.concatenate([part.observed for part in parts]),
    )
