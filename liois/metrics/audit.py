"""What a random sample proves about the number of positives. :ref:`ch-count` has the proofs."""

from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln
from scipy.stats import hypergeom

from liois._internal.arguments import check_number

# The evidence is a weighted mean of bets. One follows the ratio that was planned for each draw.
# In case that plan stakes nothing or is far off, the others keep one ratio throughout.
PLANNED_WEIGHT, FIXED_RATIOS = 0.9, (0.25, 0.5, 0.75, 0.9)
# What `audit_bound` plans for: people try to stop when they believe that little is left.
FEW_LEFT = 0.1


def audit_interval(found: int, drawn: int, rows: int, level: float = 0.9) -> tuple[int, int]:
    """Bound the positives among ``rows``, of which a random sample of ``drawn`` held ``found``.

    This is Blaker's exact interval, which lies inside the usual one with equal tails. Its
    ``level`` holds if the sample's size did not depend on what it held.

    >>> audit_interval(15, 150, 2000)
    (131, 291)
    """
    _check(found, drawn, rows, level)
    risk, totals = 1 - level, range(found, rows - drawn + found + 1)
    ways = _log_choose(drawn, np.arange(drawn + 1))

    def fits(total: int) -> bool:
        chances = np.exp(ways + _log_chance(np.arange(drawn + 1), drawn, rows, total))
        tails = np.minimum(chances.cumsum(), chances[::-1].cumsum()[::-1])
        return chances[tails <= tails[found] * (1 + 1e-7)].sum() > risk

    # No total outside the equal-tailed interval fits, so the search starts at its ends.
    first = bisect_left(totals, risk / 2, key=lambda n: hypergeom.sf(found - 1, rows, n, drawn))
    last = bisect_left(totals, -risk / 2, key=lambda n: -hypergeom.cdf(found, rows, n, drawn))
    totals = totals[first : last + 1]
    return next(filter(fits, totals)), next(filter(fits, reversed(totals)))


def audit_bound(found: int, drawn: int, rows: int, level: float = 0.95) -> int:
    """Return the most positives that ``rows`` can hold, if the first ``drawn`` held ``found``.

    The rows are in a random order. With probability ``level`` the bound is right at every sample
    size at once, so one may look after every row and stop at will.

    >>> audit_bound(0, 300, 1200)
    11
    """
    _check(found, drawn, rows, level)
    # Finds leave the least evidence if they come first.
    times = np.arange(drawn)
    finds, to_come = times < found, np.maximum(found - times, 0)
    ratios = np.full(drawn, FEW_LEFT)
    return found + most_left(finds, rows - times, to_come, ratios, rows - drawn, level)


def most_left(
    finds: np.ndarray,
    pools: np.ndarray,
    known: np.ndarray,
    ratios: np.ndarray,
    open_rows: int,
    level: float = 0.95,
) -> int:
    """Return the most positives among ``open_rows`` that the draws have never ruled out.

    If some number of positives is left, the pool of draw t had ``pools[t]`` rows and at least
    that number plus ``known[t]`` positives. `log_evidence` describes the other arguments.
    """

    def ruled_out(left: int) -> bool:
        evidence = log_evidence(finds, (left + known) / pools, ratios)
        return bool(evidence.max(initial=0) >= -np.log1p(-level))

    return bisect_left(range(1, open_rows + 1), True, key=ruled_out)


def log_evidence(finds: np.ndarray, shares: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """After each draw, weigh the evidence against its pool having held this share of positives.

    A bet with the ratio r says that the share is only r times as large. A find multiplies it by
    r, and a miss by (1 - r share) / (1 - share). So a ratio of 1 stakes nothing.
    """
    bets = np.vstack([ratios, np.outer(FIXED_RATIOS, np.ones(len(ratios)))])
    weights = np.full((len(bets), 1), (1 - PLANNED_WEIGHT) / len(FIXED_RATIOS))
    weights[0] = PLANNED_WEIGHT
    # Just below 1 a miss is still overwhelming, and a smaller share only lowers the evidence.
    shares = np.clip(shares, 0, 1 - 1e-12)
    factors = np.where(finds, bets, (1 - bets * shares) / (1 - shares))
    return np.logaddexp.reduce(np.log(weights) + np.log(factors).cumsum(axis=1), axis=0)


def _log_chance(found: ArrayLike, drawn: int, rows: int, total: ArrayLike) -> np.ndarray:
    """Return the log chance of one particular sequence of answers."""
    return _log_choose(rows - drawn, np.subtract(total, found)) - _log_choose(rows, total)


def _log_choose(n: int, k: ArrayLike) -> np.ndarray:
    return gammaln(n + 1) - gammaln(np.add(k, 1)) - gammaln(np.subtract(n + 1, k))


def _check(found: int, drawn: int, rows: int, level: float) -> None:
    check_number(level, "level", 0, 1)
    if not 0 <= found <= drawn <= rows or rows < 1:
        raise ValueError(f"{found} found in {drawn} drawn from {rows} rows is impossible.")
