"""Risks as weight vectors.

Every risk here is ``sum_i w+_i loss(g_i) + w-_i loss(-g_i) + constant`` over one table of rows.
The functions below return it as a :class:`Risk`, and name their arguments alike.

- ``positives``, ``negatives`` and ``unlabeled`` are *samples*. Each is a boolean mask over the
  rows or a vector of non-negative masses, so the same functions give empirical risks, exact risks
  on a finite population, and quadrature. It is never a list of row numbers.
- ``prior`` is the true share of positives where the risk is wanted, which for a PU risk is among
  the unlabeled rows. ``observed_prior`` is the share of the labels that say positive.
- A ``sigma`` or a ``ratio`` is one number, or one for each row of the table.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from liois._internal.arguments import check_shares
from liois.losses import Loss, get_loss

__all__ = [
    "Risk",
    "inas",
    "liois",
    "ois",
    "pnu",
    "pu_symmetric",
    "pu_unbiased",
    "relabelling",
    "supervised",
    "uu",
]


@dataclass(frozen=True, eq=False)
class Risk:
    """A weighted sum of losses, which can be scaled, added and evaluated.

    Parameters
    ----------
    positive : ndarray of shape (n_rows,)
        The weight of each row's loss against the label +1.
    negative : ndarray of shape (n_rows,)
        The weight of each row's loss against the label -1.
    constant : float, default=0
        A term that does not depend on the scores.

    Examples
    --------
    >>> risk = supervised([True, False], [False, True], prior=0.25)
    >>> risk([-1.0, -1.0], "zero_one"), (2 * risk + risk)([-1.0, -1.0], "zero_one")
    (0.25, 0.75)
    """

    positive: np.ndarray
    negative: np.ndarray
    constant: float = 0.0

    # Lets ``numpy_scalar * risk`` reach __rmul__.
    __array_ufunc__ = None

    def __post_init__(self) -> None:
        for name in ("positive", "negative"):
            object.__setattr__(self, name, np.asarray(getattr(self, name), dtype=float))
        if self.positive.ndim != 1 or self.positive.shape != self.negative.shape:
            raise ValueError(
                "A risk needs two weight vectors of one length, not shapes "
                f"{self.positive.shape} and {self.negative.shape}."
            )
        if not (np.isfinite(self.positive).all() and np.isfinite(self.negative).all()):
            raise ValueError("The weights of a risk must be finite.")

    def __len__(self) -> int:
        return len(self.positive)

    def __add__(self, other: "Risk") -> "Risk":
        if len(other) != len(self):
            raise ValueError(f"Cannot add risks over {len(self)} and {len(other)} rows.")
        return Risk(
            self.positive + other.positive,
            self.negative + other.negative,
            self.constant + other.constant,
        )

    def __mul__(self, factor: float) -> "Risk":
        return Risk(factor * self.positive, factor * self.negative, factor * self.constant)

    __rmul__ = __mul__

    def __call__(self, scores: ArrayLike, loss: str | Loss) -> float:
        """Evaluate the risk of one score per row."""
        g, ell = np.asarray(scores, dtype=float), get_loss(loss)
        if g.shape != self.positive.shape:
            raise ValueError(f"Expected {len(self)} scores, one per row, not shape {g.shape}.")
        return float(self.positive @ ell(g) + self.negative @ ell(-g) + self.constant)


def _means(**samples: ArrayLike) -> list[np.ndarray]:
    """Return for each sample the weights that average over it."""
    arrays = {name: np.asarray(sample) for name, sample in samples.items()}
    means = []
    for name, values in arrays.items():
        mass = values.astype(float)
        if mass.ndim != 1 or not np.isfinite(mass).all() or (mass < 0).any():
            raise ValueError(f"{name} must be a boolean mask or a vector of non-negative masses.")
        if not mass.any():
            raise ValueError(f"{name} selects no rows.")
        if _are_row_numbers(values, [other for key, other in arrays.items() if key != name]):
            raise ValueError(
                f"{name} looks like a list of row numbers. Pass a mask with one entry for each "
                "row, such as np.isin(np.arange(n_rows), rows); or, if these are masses, floats."
            )
        means.append(mass / mass.sum())
    return means


def _are_row_numbers(values: np.ndarray, others: list[np.ndarray]) -> bool:
    """Spot distinct whole numbers that could hardly be counts: many, or in no other sample."""
    if values.dtype.kind not in "iu" or values.max() < 2 or len(np.unique(values)) < len(values):
        return False
    apart = any(o.shape != values.shape or not np.isin(values, o).any() for o in others)
    return apart or len(values) >= 10


def _weighted(mean: np.ndarray, weight: ArrayLike) -> np.ndarray:
    """Multiply a sample's rows by a weight, which may be undefined on the other rows."""
    per_row = np.asarray(weight, dtype=float)
    if per_row.ndim and per_row.shape != mean.shape:
        raise ValueError(
            f"A sigma or ratio needs one value for each of the table's {len(mean)} rows, not shape "
            f"{per_row.shape}. A fitted model has them as row_sigma_plus_ and row_sigma_minus_."
        )
    return mean * np.where(mean > 0, per_row, 0)


def supervised(positives: ArrayLike, negatives: ArrayLike, prior: float) -> Risk:
    """Return the risk that trusts its labels: the paper's equations (1) and (2).

    It is ``prior E_P loss(g) + (1 - prior) E_N loss(-g)``.
    """
    return inas(positives, negatives, prior, 1.0, 1.0)


def ois(
    positives: ArrayLike,
    negatives: ArrayLike,
    observed_prior: float,
    sigma_plus: ArrayLike,
    sigma_minus: ArrayLike,
) -> Risk:
    """Return the risk for one-sided inaccurate supervision: the paper's equation (7).

    The observed positives are reweighted by ``sigma_plus = 1 / (1 - h(x))``, and the observed
    negatives by ``sigma_minus``, the probability that such a row is negative.
    """
    check_shares(observed_prior=observed_prior)
    return inas(positives, negatives, observed_prior, sigma_plus, sigma_minus)


def relabelling(
    positives: ArrayLike, negatives: ArrayLike, observed_prior: float, sigma_minus: ArrayLike
) -> Risk:
    """Return the risk that counts an observed negative as a positive by ``1 - sigma_minus``.

    Unlike :func:`ois`, it equals the true risk even where every positive is hidden.
    """
    trusting = ois(positives, negatives, observed_prior, 1.0, 1.0)
    truly_negative = ois(positives, negatives, observed_prior, 1.0, sigma_minus).negative
    return Risk(trusting.positive + (trusting.negative - truly_negative), truly_negative)


def pu_symmetric(
    positives: ArrayLike, unlabeled: ArrayLike, prior: float, ratio: ArrayLike = 1.0
) -> Risk:
    """Return the paper's PU risk, equation (4), which is unbiased for a symmetric loss alone.

    It is ``2 prior E_P[ratio loss(g)] + E_U loss(-g) - prior``, with ``ratio`` as in
    :func:`pu_unbiased`.
    """
    check_shares(prior=prior)
    P, U = _means(positives=positives, unlabeled=unlabeled)
    return Risk(2 * prior * _weighted(P, ratio), U, constant=-prior)


def pu_unbiased(
    positives: ArrayLike, unlabeled: ArrayLike, prior: float, ratio: ArrayLike = 1.0
) -> Risk:
    """Return the PU risk that is unbiased for every loss, at the price of negative weights.

    It is ``prior E_P[ratio (loss(g) - loss(-g))] + E_U loss(-g)``, where ``ratio`` is the density
    of all positives over that of the sample ``positives``.
    """
    check_shares(prior=prior)
    P, U = _means(positives=positives, unlabeled=unlabeled)
    refund = prior * _weighted(P, ratio)
    return Risk(refund, U - refund)


def pnu(
    positives: ArrayLike, negatives: ArrayLike, unlabeled: ArrayLike, prior: float, eta: float
) -> Risk:
    """Return the PNU risk of Sakai and others (2017), which trusts both labels.

    It mixes the supervised risk with the PU risk, or with its mirror image, NU. ``eta`` runs
    from -1 (NU alone) through 0 (supervised) to 1 (PU alone).
    """
    check_shares(low=-1, eta=eta)
    trusting = supervised(positives, negatives, prior)
    if eta >= 0:
        return (1 - eta) * trusting + eta * pu_unbiased(positives, unlabeled, prior)
    mirrored = pu_unbiased(negatives, unlabeled, 1 - prior)
    return (1 + eta) * trusting + -eta * Risk(mirrored.negative, mirrored.positive)


def liois(ois_risk: Risk, pu_risk: Risk, gamma: float) -> Risk:
    """Return the LIoIS risk, the paper's equation (9), of two risks over the same rows.

    It is ``(1 - gamma) ois_risk + gamma pu_risk``, with ``gamma`` from 0 to 1.
    """
    check_shares(gamma=gamma)
    return (1 - gamma) * ois_risk + gamma * pu_risk


def uu(
    first: ArrayLike, second: ArrayLike, first_prior: float, second_prior: float, prior: float
) -> Risk:
    """Return the risk from two unlabeled samples, which is unbiased for every loss.

    ``first_prior`` and ``second_prior`` are their shares of positives. These must differ, and
    either may be the greater. Each class is written as a signed mixture of the two samples, which
    for a symmetric loss gives equation (4) of the journal version.

    Examples
    --------
    >>> risk = uu([0.8, 0.2], [0.3, 0.7], 0.8, 0.3, prior=0.4)  # a positive and a negative row
    >>> round(risk([-1.0, -1.0], "zero_one"), 6), round(risk([1.0, 1.0], "zero_one"), 6)
    (0.4, 0.6)
    """
    check_shares(first_prior=first_prior, second_prior=second_prior, prior=prior)
    if (gap := first_prior - second_prior) == 0:
        raise ValueError(f"The two samples need different priors, but both have {first_prior}.")
    one, two = _means(first=first, second=second)
    positives = ((1 - second_prior) * one - (1 - first_prior) * two) / gap
    negatives = (first_prior * two - second_prior * one) / gap
    return Risk(prior * positives, (1 - prior) * negatives)


def inas(
    positives: ArrayLike,
    negatives: ArrayLike,
    prior: float,
    ratio_plus: ArrayLike,
    ratio_minus: ArrayLike,
) -> Risk:
    """Return the journal version's risk for inaccurate supervision: either label may be wrong.

    It is ``prior E_P[ratio_plus loss(g)] + (1 - prior) E_N[ratio_minus loss(-g)]`` over the
    observed classes. Each ratio is the density of a true class over that of the observed one.
    """
    check_shares(prior=prior)
    P, N = _means(positives=positives, negatives=negatives)
    return Risk(prior * _weighted(P, ratio_plus), (1 - prior) * _weighted(N, ratio_minus))
