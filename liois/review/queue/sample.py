"""What the random draws prove, whatever the model got wrong. :ref:`ch-count` has the proofs."""

from functools import cached_property

import numpy as np

from liois.metrics.audit import audit_interval, log_evidence, most_left
from liois.review.job.draws import NEVER, Draws

#: The risk of a wrong bound, for the whole job.
RISK = 0.05
#: With fewer answered draws than this, an interval is too wide to be called a measurement.
MIN_DRAWS = 20
# A 90% interval is about this many standard deviations wide.
_DEVIATIONS = 3.3
_MAX_ENDS, _GRID = 50, 200


class Sample:
    """The draws, and what is known now of every row: ``found``, checked as ``negative``, ``open``.

    A draw that is not known to be negative counts as a find, and an open row that was outside a
    draw's pool counts as a positive. Both can only weaken what is claimed.
    """

    def __init__(
        self, draws: Draws, found: np.ndarray, negative: np.ndarray, open: np.ndarray
    ) -> None:
        self.draws, self.found, self.open = draws, found, open
        self.n_open = int(open.sum())
        self.finds = ~negative[draws.rows]
        self.settled = (found | negative)[draws.rows]
        self.pools = draws.in_pool(np.ones_like(open))
        self.outside = self.n_open - draws.in_pool(open)
        self.found_since = draws.in_pool(found)

    @cached_property
    def most_left(self) -> int:
        """The bound on the positives left, which holds at every look."""
        known = self.found_since - self.outside
        return most_left(self.finds, self.pools, known, self.draws.ratios, self.n_open, 1 - RISK)

    def evidence(self, left: int) -> float:
        """Return the log of the evidence, as it stands, against this many positives being left."""
        shares = (left + self.found_since - self.outside) / self.pools
        evidence = log_evidence(self.finds, shares, self.draws.ratios)[self.settled]
        return float(evidence[-1]) if len(evidence) else 0.0

    def likely_left(self, guess: float | None = None) -> float:
        """Return the median of a posterior for the positives left. It plans, and proves nothing.

        The prior is wide, and a ``guess`` decides only where the draws say little.
        """
        left = np.unique(np.geomspace(1, self.n_open + 1, _GRID).round()) - 1
        if len(left) == 1:
            return 0.0
        # Open rows outside a pool are taken to hold their part of what is left.
        inside = left[:, None] * (1 - self.outside / self.n_open)
        shares = ((inside + self.found_since) / self.pools).clip(1e-9, 1 - 1e-9)
        log_weights = np.log(np.where(self.finds, shares, 1 - shares)) @ self.settled
        log_weights += np.log(np.gradient(left) / np.sqrt(left + 1))
        if guess is not None:
            distance = np.log1p(left) - np.log1p(guess)
            log_weights -= np.log1p(distance**2) + np.log1p(left) / 2
        weights = np.exp(log_weights - log_weights.max())
        return float(np.quantile(left, 0.5, weights=weights, method="inverted_cdf"))

    @cached_property
    def window(self) -> tuple[int, int]:
        """The run of at least ``MIN_DRAWS`` answered draws that promises the closest count.

        Draws from a pool that the list has since emptied of positives add more noise than news.
        The promise uses the working count and the rows never drawn, but no single run's finds.
        """
        undrawn = ~self.draws.drawn
        positives = self.likely_left() + 1 + self.draws.in_pool(self.found & undrawn)
        shares = (positives / (self.draws.in_pool(undrawn) + 2)).clip(max=0.5)
        gaps = np.flatnonzero(~self.settled)
        starts = np.arange(len(self.draws))[:, None]
        ends = np.r_[gaps[:: len(gaps) // _MAX_ENDS + 1], self._last_settled + 1]

        def total(values: np.ndarray) -> np.ndarray:
            sums = np.r_[0, np.cumsum(values)]
            return np.maximum(sums[ends] - sums[starts], 0)

        reached = np.maximum(-np.expm1(-total(self._hazards)), 1e-12)
        spread = _DEVIATIONS * np.sqrt(total(shares * (1 - shares)) * (1 - reached))
        widths = (spread + 1 - reached + total(~self.settled)) / reached + self.outside[starts]
        widths[total(self.settled) < MIN_DRAWS] = np.inf
        start, end = np.unravel_index(np.argmin(widths), widths.shape)
        return int(start), int(ends[end])

    @cached_property
    def interval(self) -> tuple[int, int]:
        """The 90% interval for the positives left.

        The window's draws are taken as one sample from one pool. A positive that left the pool
        meanwhile belongs to it in part, by the odds that the window would have drawn it.
        """
        (start, end), draws = self.window, self.draws
        hazard = np.r_[0, np.cumsum(self._hazards)]
        whole = hazard[end] - hazard[start]
        pool = max(round((end - start) / -np.expm1(-whole)), end - start)

        sampled = np.zeros_like(self.open)
        sampled[draws.rows[start:end]] = True
        others = self.found & ~sampled & (draws.joined != NEVER)
        joined, left = (times[others].clip(start, end) for times in (draws.joined, draws.left))
        taken = round(np.sum(np.expm1(hazard[left] - hazard[joined]) / np.expm1(whole)), 6)
        throughout = (draws.joined <= start) & (draws.left >= end) & ~sampled
        unseen = int(np.sum(self.open & ~throughout))

        fewest, most = int(self.found[sampled].sum()), int(self.finds[start:end].sum())
        low = audit_interval(fewest, end - start, pool)[0] - fewest - taken
        high = audit_interval(most, end - start, pool)[1] - most - taken
        # Later finds may eat up the interval. It never claims more than a sample with no finds.
        high = max(high, audit_interval(0, end - start, pool)[1])
        high = min(int(np.ceil(high)) + unseen, self.n_open)
        return int(np.clip(np.floor(low), 0, high)), high

    @property
    def _last_settled(self) -> int:
        return int(np.flatnonzero(self.settled)[-1])

    @cached_property
    def _hazards(self) -> np.ndarray:
        """Minus the log of the chance that each draw passes a given row by."""
        return -np.log1p(-1 / np.maximum(self.pools, 1 + 1e-9))
