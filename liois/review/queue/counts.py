"""The figures that need the model. Each is a range, agrees with the draws, or is withheld.

Every range comes from `Counts.finds`, so that they agree with one another.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import expit, logit

from liois.auto.label_model import shift_to_prior
from liois.base import MIN_UNLABELED
from liois.metrics.quality import Quality, quality_from_hits
from liois.review.queue.fit import Fit
from liois.review.queue.prices import price
from liois.review.queue.progress import LATEST, Progress

LEVEL, MIN_YES, MAX_UNFAMILIAR = 0.9, 5, 0.5
#: Once the latest likely rows yield less than this, they no longer show that any positive is left.
THIN_YIELD = 0.1
QUALITY_ASSUMES = "Assumes what the range of positives among the blank rows does."


@dataclass(frozen=True)
class Range:
    """A working value, and the ends between which the truth probably lies."""

    value: float
    low: float
    high: float

    def array(self) -> np.ndarray:
        """Return the three, for arithmetic on all at once."""
        return np.array([self.value, self.low, self.high])


class Counts:
    """How many positives there are among any rows, by the model and by the draws.

    ``working`` is the working count of the positives left.
    """

    def __init__(self, fit: Fit, progress: Progress, working: float) -> None:
        self.fit, self.progress, self.working = fit, progress, working
        self.chances, self.open_rows = fit.chances, np.flatnonzero(progress.open)
        self.auc, self.yes_rows, self.beats_chance = fit.held_out_test()
        self.measured = progress.measured if progress.n_open else None
        if self.measured:
            self.working = float(np.clip(working, *self.measured))
            self._shifts = self._shifts_to([self.working, *self.measured])
        listed = progress.latest(drawn=False)
        self._is_thin = listed.checks >= LATEST and listed.finds < THIN_YIELD * listed.checks

    def adjust(self, chances: np.ndarray) -> np.ndarray:
        """Move open rows' chances so that they agree with the measured count, if there is one."""
        return expit(_log_odds(chances) + self._shifts[0]) if self.measured else chances

    def finds(self, rows: np.ndarray) -> Range:
        """Return the finds among some unchecked rows, which are all open or all yeses.

        Among the yeses, a find is a negative.
        """
        if not len(rows):
            return Range(0, 0, 0)
        chances, (low, high) = self.chances[rows], self.fit.count_interval(rows)
        if not self.progress.open[rows].any():
            return Range(len(rows) - chances.sum(), len(rows) - high, len(rows) - low)
        # Late in a search the model's low end rests on a tail that no check has reached.
        low = 0 if self._is_thin else low
        if not self.measured:
            return Range(chances.sum(), low, high)

        # The draws give the total, and the model may still be wrong about where it lies.
        working, least, most = expit(_log_odds(chances) + self._shifts[:, None]).sum(axis=1)
        moved = working - chances.sum()
        rest_low, rest_high = self.fit.count_interval(np.setdiff1d(self.open_rows, rows))
        rest_low = 0 if self._is_thin else rest_low
        low = max(low + min(moved, 0), self.measured[0] - rest_high, 0)
        high = min(high + max(moved, 0), self.measured[1] - rest_low, len(rows))
        return Range(working, round(min(low, least)), round(max(high, most)))

    def left(self) -> Range:
        """Return the positives among all open rows."""
        return Range(self.working, *self.measured) if self.measured else self.finds(self.open_rows)

    def forecast(self, order: np.ndarray, lengths: Iterable[int]) -> dict[int, Range]:
        """Give the finds among a list's first rows. An unproven order promises none."""
        whole = self.finds(order).array() * [1, self.beats_chance, 1]
        points = {}
        for rows in sorted({min(length, len(order)) for length in lengths} - {0}):
            expected, low, high = np.minimum(self.finds(order[:rows]).array(), whole)
            points[rows] = Range(float(np.clip(expected, low, high)), low, high)
        return points

    def price(self, order: np.ndarray, goal: float) -> Range:
        """Forecast the checks that prove a goal, at the working count and the ends of its range."""
        if (self.progress.recall_at_least or 0) >= goal or not len(order):
            return Range(0, 0, 0)
        left = self.left()
        log_odds = _log_odds(self.chances[order])
        shifts = self._shifts_to([self.working, left.low, left.high])
        checks = [price(self.progress, expit(log_odds + shift), goal) for shift in shifts]
        return Range(checks[0], min(checks), max(checks))

    def shares(self) -> dict[str, Range | None]:
        """Give the share of positives among the blanks, and the rates of both mistakes."""
        record, checks = self.progress.record, self.progress.checks
        labels, unchecked = record.labels, record.counted & np.isnan(checks)
        blanks = np.flatnonzero(unchecked & np.isnan(labels))
        noes = np.flatnonzero(unchecked & (labels == 0))
        yeses = np.flatnonzero(unchecked & (labels == 1) & ~self.progress.open)

        hidden, false = self.finds(noes).array(), self.finds(yeses).array()
        missed = hidden + np.sum(checks[labels == 0] == 1)
        seen = len(yeses) - false + np.sum(checks[labels == 1] == 1)
        return {
            "prior": _share(self.finds(blanks).array(), len(blanks)),
            "hidden_share": _share(hidden, len(noes)),
            "noise_rate": _share(missed, missed + seen) if len(noes) else None,
            "false_yes_share": _share(false, len(yeses)) if record.options.doubt_yes else None,
        }

    @property
    def blanks(self) -> np.ndarray:
        """The open rows that have no label."""
        return self.open_rows[np.isnan(self.progress.record.labels[self.open_rows])]

    @property
    def unfamiliar_share(self) -> float | None:
        """The share of those that are unlike any labeled row."""
        unfamiliar = self.fit.model.unfamiliar_[self.fit.place[self.blanks]]
        return round(float(unfamiliar.mean()), 6) if len(unfamiliar) else None

    def quality(self) -> Quality | None:
        """Grade the rule that calls a blank positive above one half, by the finds on each side."""
        blanks = self.blanks
        flagged = self.adjust(self.chances[blanks]) > 0.5
        enough = len(blanks) >= MIN_UNLABELED and self.yes_rows >= MIN_YES and flagged.any()
        if not (enough and self.beats_chance and (self.unfamiliar_share or 0) <= MAX_UNFAMILIAR):
            return None
        above, below = self.finds(blanks[flagged]), self.finds(blanks[~flagged])
        ends = product([above.low, above.high], [below.low, below.high])
        hits, misses = np.transpose([(above.value, below.value), *ends]) / len(blanks)
        return quality_from_hits(flagged.mean(), hits + misses, hits, LEVEL, QUALITY_ASSUMES)

    def _shifts_to(self, totals: list[float]) -> np.ndarray:
        """For each total, return the shift of the open rows' log odds that adds up to it."""
        log_odds = _log_odds(self.chances[self.open_rows])
        shares = np.clip(totals, 0.01, len(log_odds) - 0.01) / len(log_odds)
        return np.array([shift_to_prior(log_odds, share) for share in shares])


def _share(part: np.ndarray, whole: int | np.ndarray) -> Range | None:
    """Divide a count and its ends, unless they leave the share entirely open."""
    value, low, high = (part / np.maximum(whole, 1)).round(6).tolist()
    if not np.any(whole) or (low, high) == (0, 1):
        return None
    return Range(float(np.clip(value, low, high)), low, high)


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return logit(np.clip(chances, 1e-9, 1 - 1e-9))
