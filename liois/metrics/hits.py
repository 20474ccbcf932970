"""What held-out labels say of a model's hits: the share of rows that it flags rightly."""

import numpy as np
from scipy.special import kl_div, ndtr, softmax
from scipy.stats import chi2

from liois.metrics.held_out import HeldOut

MOST_MISSED = 0.5
# The share of rows that may lie anywhere, so that one odd row does not decide the working value.
STRAY = 0.02
# A class counts for this many rows at most, so that sampling error spans a step of the grids.
MOST_ROWS = 1000
# Out-of-fold rows helped to train one another's models, so each counts as less than a row.
ROW_WEIGHT = 0.5
# The grids: the hits between their least and most, the hidden positives that are flagged likewise,
# and the distance between the classes, in deviations of their scores.
_HIT_STEPS, _FLAGGED_STEPS = np.linspace(0, 1, 101), np.linspace(0, 1, 11)
_DISTANCES, _SCORES = np.linspace(-6, 6, 61), np.linspace(-12, 12, 400)


def possible_hits(
    held_out: HeldOut, priors: np.ndarray, missed: float | None, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the pairs of a prior and a share of hits that the labels do not rule out.

    A pair gives the share flagged in each true class. It stands if some way of hiding positives
    among the noes, flagged or not, leaves labeled classes that are flagged about that often.
    """
    yes, flagged, q = held_out.trusted, held_out.flagged, held_out.flagged_share
    prior = np.repeat(priors, len(_HIT_STEPS))
    least = np.maximum(0, prior + q - 1)
    most = np.minimum(prior, q)
    hits = least + (most - least) * np.tile(_HIT_STEPS, len(priors))

    hidden = yes.sum() * _hidden_per_yes(missed)[:, None]
    seen = flagged[~yes].sum()
    unseen = (~flagged[~yes]).sum()
    if yes.all():
        fewest, room = np.zeros_like(hidden), hidden
    else:
        hidden = np.minimum(hidden, seen + unseen)
        fewest = np.maximum(hidden - unseen, 0)
        room = np.minimum(hidden, seen)
        if flagged[yes].mean() >= flagged[~yes].mean():
            # A model that prefers the yeses flags hidden positives no less often than negatives.
            fewest = hidden * flagged[~yes].mean()
    among_flagged = fewest + (room - fewest) * _FLAGGED_STEPS

    def misfit(
        count: np.ndarray, size: np.ndarray, share: np.ndarray, part: np.ndarray
    ) -> np.ndarray:
        """Return the deviance of ``count`` flagged in ``size``, from a rate of share / part."""
        count, size = (each.reshape(-1, 1) for each in np.broadcast_arrays(count, size))
        expected = size * np.clip(share / part, 1e-9, 1 - 1e-9)
        deviance = 2 * (kl_div(count, expected) + kl_div(np.abs(size - count), size - expected))
        # The unlabeled rows are a sample too.
        return deviance / (1 + size / np.minimum(part * held_out.n_unlabeled, MOST_ROWS))

    deviance = misfit(flagged[yes].sum() + among_flagged, yes.sum() + hidden, hits, prior)
    if not yes.all():
        deviance += misfit(seen - among_flagged, seen + unseen - hidden, q - hits, 1 - prior)
    best = ROW_WEIGHT * deviance.min(axis=0)
    stands = best <= best.min() + chi2.ppf(level, 1)
    return prior[stands], hits[stands]


def likeliest_hits(held_out: HeldOut, prior: float, missed: float | None) -> float:
    """Return one working value, from the ranks of the labeled rows.

    It takes the two classes' scores to be Gaussian on some scale, and every positive to be as
    easily missed. It averages over the distance between the classes and over the miss rate.
    """
    yes = held_out.trusted
    hidden = np.minimum(yes.sum() * _hidden_per_yes(missed) / max((~yes).sum(), 1), 1)[:, None]
    widths = np.diff(held_out.ranks)[:, 0]
    fits, hits = [], []
    for distance in _DISTANCES:
        # Below each score lie this share of the positives, and this share of all the blanks.
        below = ndtr(_SCORES - distance)
        ranks = prior * below + (1 - prior) * ndtr(_SCORES)
        # Each class's density at the labeled rows' ranks.
        positive = np.diff(np.interp(held_out.ranks, ranks, below))[:, 0] / widths
        negative = (1 - prior * positive) / (1 - prior)
        densities = np.where(yes, positive, hidden * positive + (1 - hidden) * negative)
        fits.append(np.log(STRAY + (1 - STRAY) * densities).sum(axis=1))
        hits.append(prior * (1 - np.interp(1 - held_out.flagged_share, ranks, below)))
    return float(softmax(ROW_WEIGHT * np.array(fits)).sum(axis=1) @ hits)


def _hidden_per_yes(missed: float | None) -> np.ndarray:
    rates = np.linspace(0, MOST_MISSED, 21) if missed is None else np.array([missed])
    return rates / (1 - rates)
