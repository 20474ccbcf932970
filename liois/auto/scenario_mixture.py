"""From the label model's scenarios to working probabilities, and to ranges for counts."""

from bisect import bisect_left

import numpy as np
from scipy.special import bdtr

from liois.auto.cases import case_shares
from liois.auto.label_model import Scenarios, Scored

# Each extreme assumption holds in only some scenarios, so the tails are half of a 90% interval's.
TAIL = 0.025
# Rows whose scores differ by less than this are merged.
STEP = 0.1
# A blank this far beyond the rows that were looked at is of a kind that was almost never labeled.
UNFAMILIAR = 1.0


class ScenarioMixture:
    """Equally likely ``scenarios``, and for each selection the middle one, with its weight."""

    def __init__(self, parts: list[Scenarios], weights: dict[str, float]) -> None:
        self.selections = weights
        self.weights = np.array(list(weights.values()))
        counts = np.round(self.weights * len(parts[0].shift)).astype(int)
        self.scenarios = Scenarios.join([p.first(n) for p, n in zip(parts, counts, strict=True)])
        self.middle = Scenarios.join([part.median() for part in parts])

    def hold_to(self, blanks: Scored, share: float) -> None:
        """Make every scenario expect this share of positives among these blanks."""
        self.scenarios = self.scenarios.at_share(blanks.binned(STEP), share)
        self.middle = self.middle.at_share(blanks, share)

    def log_odds(self, rows: Scored) -> np.ndarray:
        """Return the working log odds that each row is positive, given its label."""
        positive, negative = self.middle.joint(rows)
        weights = self.weights[:, None] / (positive + negative)
        with np.errstate(divide="ignore"):  # a trusted yes is certain
            return np.log(np.sum(weights * positive, 0)) - np.log(np.sum(weights * negative, 0))

    def count_range(self, rows: Scored, cases: np.ndarray) -> tuple[int, int]:
        """Bound the positives among unchecked rows. The unfamiliar ones may hold none."""
        if not (size := len(cases)):
            return 0, 0
        familiar = (rows.label != 0) | (rows.beyond < UNFAMILIAR)
        # The rows of a case rise and fall together, so they are fewer and larger coins.
        coins = max(round(size**2 / np.sum(1 / case_shares(cases))), 1)
        low = self._quantile(rows[familiar], size, coins, TAIL) if familiar.any() else 0
        high = self._quantile(rows, size, coins, 1 - TAIL)
        return int(low * size / coins), int(np.ceil(high * size / coins))

    def _quantile(self, rows: Scored, size: int, coins: int, level: float) -> int:
        """Return a quantile of the count of heads, with the coins' chance drawn by scenario."""
        cells = rows.binned(STEP)
        shares = (self.scenarios.positive_proba(cells) @ cells.count / size).clip(0, 1)
        return bisect_left(range(coins), level, key=lambda k: bdtr(k, coins, shares).mean())
