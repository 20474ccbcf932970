"""Bring columns in any units, with gaps and heavy tails, to a common scale."""

import numpy as np
from scipy.stats import skew

HEAVY_TAIL_SKEW = 1.5
MAX_Z_SCORE = 3.0
# Values this many interquartile ranges outside the quartiles are far out.
FENCE = 3.0
# A long right tail is ordinary, and a logarithm is enough for it up to this length.
HIGH_FENCE = 1000.0


class ColumnScaler:
    """Fill gaps with the median and flag them, log the heavy tails, and scale to [0, 1].

    The result does not depend on a column's unit or origin. Constant columns become 0.
    """

    def __init__(self, X: np.ndarray) -> None:
        missing = np.isnan(X)
        self.flagged = missing.any(axis=0)
        self.medians = np.nanmedian(np.where(missing.all(axis=0), 0, X), axis=0)
        filled = self._fill(X)
        # Quartiles of the distinct values, which neither a common code nor many zeros can move.
        lower, upper = np.transpose([np.quantile(np.unique(c), [0.25, 0.75]) for c in filled.T])
        below = lower - filled.min(axis=0)
        above = filled.max(axis=0) - upper
        self.fenced = np.maximum(below / FENCE, above / HIGH_FENCE) > upper - lower
        self.quartiles = lower[self.fenced], upper[self.fenced]
        filled = self._draw_in(filled)
        self.low = filled.min(axis=0)
        span = np.ptp(filled, axis=0)
        # A spread at the level of rounding error is no spread.
        self.span = np.where(span > 1e-13 * np.abs(self.low), span, np.inf)
        knees = np.array([_knee(column) for column in ((filled - self.low) / self.span).T])
        self.logged = knees > 0
        self.knees = knees[knees > 0]
        unit = self.unit_range(X)
        self.mean = unit.mean(axis=0)
        self.deviation = np.maximum(unit.std(axis=0), 1e-12)

    def unit_range(self, X: np.ndarray) -> np.ndarray:
        """Return the columns on [0, 1]; new rows may overshoot by at most 1."""
        unit = (self._draw_in(self._fill(X)) - self.low) / self.span
        tails = unit[:, self.logged]
        unit[:, self.logged] = (
            np.sign(tails) * np.log1p(np.abs(tails) / self.knees) / np.log1p(1 / self.knees)
        )
        return np.clip(unit, -1, 2)

    def z_scores(self, unit: np.ndarray) -> np.ndarray:
        """Standardise the output of ``unit_range``, so that no rare value dominates a distance."""
        return np.clip((unit - self.mean) / self.deviation, -MAX_Z_SCORE, MAX_Z_SCORE)

    def _draw_in(self, filled: np.ndarray) -> np.ndarray:
        """Shorten both tails of the columns with far-out values, such as a code of -9999."""
        (lower, upper), columns = self.quartiles, filled[:, self.fenced]
        width = upper - lower
        inside = np.clip(columns, lower - FENCE * width, upper + FENCE * width)
        beyond = (columns - inside) / width
        shortened = np.log1p(np.log1p(np.abs(beyond)))
        filled[:, self.fenced] = inside + width * np.sign(beyond) * shortened
        return filled

    def _fill(self, X: np.ndarray) -> np.ndarray:
        missing = np.isnan(X)
        return np.hstack([np.where(missing, self.medians, X), missing[:, self.flagged]])


def _knee(column: np.ndarray) -> float:
    """Return where a heavy tail's logarithm sets in (for counts, near 1), or 0 for no tail."""
    above_floor = column[column > 0]
    if above_floor.size < 3 or np.ptp(above_floor) < 1e-9 or skew(above_floor) < HEAVY_TAIL_SKEW:
        return 0.0
    return max(float(np.quantile(above_floor, 0.1)), 1e-300)
