"""The audit: a random order of the open rows, which the written table carries between rounds.

``audit_state`` gives each row's place in that order, and ``audit_rank`` numbers the same order
with each set of copies once. An order is a *draft* until the checks follow it, and is drawn afresh
whenever other rows are checked. From then on it is kept, until the user deletes ``audit_rank``.
"""

import zlib
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from liois.metrics.audit import audit_bound, audit_interval

AUDIT_COLUMNS = ("audit_rank", "audit_state")
STATE = r"^\s*(draft|audit) ([1-9]\d{0,3}): ([1-9]\d{0,7}) of ([1-9]\d{0,7})\s*$"
MIN_CHECKS, RISK = 20, 0.05
# Checks follow the order if checks made without regard to it would this seldom lie so early in it.
BY_CHANCE = 1e-4


@dataclass(frozen=True)
class Tally:
    """The counts that an audit's statements rest on."""

    number: int
    """Which audit of this table it is."""
    size: int
    """The rows that were open when its order was drawn."""
    drawn: int = 0
    """The sample: the rows before the first one with no answer."""
    hits: int = 0
    found: int = 0
    """The finds among all its rows, in the sample or not."""
    missing: int = 0
    added: int = 0

    @property
    def risk(self) -> float:
        """This audit's part of the risk. The parts of all audits add up to ``RISK``."""
        return RISK * (1 / self.number**2 - 1 / (self.number + 1) ** 2)

    @property
    def overtaken(self) -> bool:
        """Whether later finds have passed the interval, which is then known to be wrong."""
        return self.interval()[1] < self.added

    def interval(self) -> tuple[int, int]:
        """Return the 90% interval for the positives that are left."""
        low, high = audit_interval(self.hits, self.drawn, self.size)
        return max(low - self.found - self.missing, 0), high - self.found + self.added

    def log_likelihood(self, left: np.ndarray) -> np.ndarray:
        """Say how well each number of positives left explains the sample."""
        totals = self.found + left * self.size / (self.size + self.added)
        totals = np.minimum(totals.round(), self.size - self.drawn + self.hits)
        return hypergeom.logpmf(self.hits, self.size, totals, self.drawn)

    def most_left(self) -> int:
        """Return the bound on them that survives looking after every batch."""
        most = audit_bound(self.hits, self.drawn, self.size, 1 - self.risk)
        return max(most - self.found + self.added, self.interval()[1])


@dataclass(frozen=True, eq=False)
class Audit:
    """An audit as one round finds it."""

    columns: pd.DataFrame
    to_check: np.ndarray
    """The positions of its listed rows that have no answer, in its order."""
    tally: Tally
    begun: bool = False
    fair: bool = False
    """Whether the sample is large enough, and came of following the order."""
    gap: int | None = None
    """The rank of a row that was passed over."""
    blocked: bool = False
    """Whether the next row in its order is gone from the table, or has lost its rank."""
    only_finds: bool = False
    lost: bool = False
    """Whether an earlier audit's state was deleted or spoilt."""


def answers_of(label: np.ndarray, check: np.ndarray) -> np.ndarray:
    """Return 1 for the positives found, 0 for the rows checked as negative, NaN for open rows."""
    return np.where(np.isnan(check) & (label == 1), 1, check)


def read_audit(
    earlier: pd.DataFrame, label: np.ndarray, check: np.ndarray, first_copy: np.ndarray, seed: int
) -> Audit:
    """Carry on the audit that the ``earlier`` result columns hold, or draw a new order."""
    answers = answers_of(label, check)
    cells = earlier.reset_index(drop=True).reindex(index=range(len(label)), columns=AUDIT_COLUMNS)
    ranks = pd.to_numeric(cells["audit_rank"], errors="coerce").round().astype("Int64")
    state = cells["audit_state"].astype("string").str.extract(STATE).dropna()
    headings = state[[0, 1, 3]].drop_duplicates()
    if len(headings) != 1 or state[2].astype(int).max() > int(headings.iat[0, 2]):
        # What became of earlier audits is unknown, so one more is counted as spent.
        lost = not earlier.columns.empty and not np.isnan(check).all()
        number = max(headings[1].astype(int), default=1) + lost
        return replace(_draw(answers, first_copy, number, seed), lost=lost)

    stage, number, size = headings.iloc[0]
    places = state[2].astype(int).drop_duplicates()
    order = np.full(int(size), -1)
    order[places - 1] = places.index
    audit = _follow(order, ranks, answers, first_copy, int(number), stage == "audit")
    untouched = np.array_equal(np.sort(order), np.flatnonzero(np.isnan(answers)))
    if ranks.notna().any() and (audit.begun or untouched):
        return audit
    return _draw(answers, first_copy, int(number) + audit.begun, seed)


def _draw(answers: np.ndarray, first_copy: np.ndarray, number: int, seed: int) -> Audit:
    is_open = np.isnan(answers)
    rng = np.random.default_rng([seed, number, zlib.crc32(is_open.tobytes())])
    order = rng.permutation(np.flatnonzero(is_open))
    # A row whose first copy is closed stands for itself.
    listed = pd.unique(np.where(is_open[first_copy[order]], first_copy[order], order))
    ranks = pd.Series(np.arange(len(listed)) + 1, listed, "Int64").reindex(range(len(answers)))
    return _follow(order, ranks, answers, first_copy, number, begun=False)


def _follow(
    order: np.ndarray,
    ranks: pd.Series,
    answers: np.ndarray,
    first_copy: np.ndarray,
    number: int,
    begun: bool,
) -> Audit:
    """Read the answers along an order of row positions, in which -1 is a row that is gone."""
    present = order >= 0
    along = np.where(present, answers[order], np.nan)
    answered = ~np.isnan(along)
    drawn = int(np.argmin(np.r_[answered, False]))
    hits, found = int(np.sum(along[:drawn])), int(np.nansum(along))
    added = np.isnan(answers).sum() - (present & ~answered).sum()
    tally = Tally(number, len(order), drawn, hits, found, int((~present).sum()), int(added))

    # Deleted rows may have been the ones checked, so they count as neither.
    heeded = _heeds_order(answered[present])
    begun = bool(begun or heeded.any())
    passed_over = bool(_heeds_order(answered[drawn:][present[drawn:]]).any())
    only_finds = bool(passed_over and drawn == hits and found == answered.sum())
    fair = bool(drawn >= MIN_CHECKS and heeded[drawn - 1] and not only_finds)

    stage = "audit" if begun else "draft"
    text = [f"{stage} {number}: {place + 1} of {len(order)}" for place in np.flatnonzero(present)]
    columns = pd.DataFrame(
        {"audit_rank": ranks, "audit_state": pd.Series(text, order[present], "string")}
    )
    waiting = ranks[np.isnan(answers)].dropna().sort_values()
    blocked = drawn < len(order) and not (
        present[drawn] and first_copy[order[drawn]] in first_copy[waiting.index]
    )
    gap = int(waiting.iloc[0]) if passed_over and len(waiting) and not blocked else None
    return Audit(columns, waiting.index.to_numpy(), tally, begun, fair, gap, blocked, only_finds)


def _heeds_order(answered: np.ndarray) -> np.ndarray:
    """Tell for each answer whether the answers up to it lie too early in the order for chance."""
    ends = np.flatnonzero(answered) + 1
    counts, total = np.arange(len(ends)) + 1, len(ends)
    chance = np.exp(hypergeom.logpmf(counts, len(answered), total, ends))
    early = counts * len(answered) > total * ends
    return early & (chance < BY_CHANCE) | (ends == total) & (counts == total)
