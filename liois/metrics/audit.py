"""What a random sample proves about the number of positives. :ref:`ch-count` has the proofs."""

from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln
from scipy.stats import hypergeom

from liois._internal.arguments import check_number

# Smaller values stop sooner when the sample holds no positive, and later when it holds many.
LEAN = 1 / 3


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
    evidence = log_evidence(found, drawn, rows, rows - drawn + found)
    return found + int(np.flatnonzero(evidence < -np.log1p(-level))[-1])


def log_evidence(found: int, drawn: int, rows: int, most: int) -> np.ndarray:
    """For each total from ``found`` to ``most``, say how much better smaller totals fit."""
    totals = np.arange(found, most + 1)
    chances = _log_chance(found, drawn, rows, totals)
    smaller = np.logaddexp.accumulate(chances + np.log((totals + 1) ** LEAN - totals**LEAN))
    return np.r_[-np.inf, smaller[:-1] - LEAN * np.log(totals[1:]) - chances[1:]]


def _log_chance(found: ArrayLike, drawn: int, rows: int, total: ArrayLike) -> np.ndarray:
    """Return the log chance of one particular sequence of answers."""
    return _log_choose(rows - drawn, np.subtract(total, found)) - _log_choose(rows, total)


def _log_choose(n: int, k: ArrayLike) -> np.ndarray:
    return gammaln(n + 1) - gammaln(np.add(k, 1)) - gammaln(np.subtract(n + 1, k))


def _check(found: int, drawn: int, rows: int, level: float) -> None:
    check_number(level, "level", 0, 1)
    if not 0 <= found <= drawn <= rows or rows < 1:
        raise ValueError(f"{found} found in {drawn} drawn from {rows} rows is impossible.")
