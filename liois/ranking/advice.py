"""Plan the checks to come. Plans rest on the model; no guarantee rests on a plan."""

from bisect import bisect_left
from dataclasses import replace
from typing import Any

import numpy as np

from liois.metrics.audit import log_evidence
from liois.ranking.audit import MIN_CHECKS, Audit, Tally

BATCH, PLANNED = 100, (50, 100, 200, 400)
# A new audit is advised only if it needs at most this share of the reading, or of the width.
WORTH_RESTARTING = 0.8


def margins(tally: Tally, left: float) -> list[dict[str, int]]:
    """Say how closely samples of a few sizes would count, if this many positives are left."""
    sizes = [size for size in PLANNED if tally.drawn < size < tally.size]
    return [{"checks": size, "margin": -(-_width(tally, left, size) // 2)} for size in sizes]


def new_audit_is_closer(audit: Audit, n_open: int, left: float) -> bool:
    """Tell whether one more batch would count more closely in a new audit than in this one."""
    old, new = audit.tally, Tally(audit.tally.number + 1, n_open)
    carried_on = _width(old, left, old.drawn + BATCH * (not audit.blocked))
    return _width(new, left, BATCH) < WORTH_RESTARTING * carried_on


def shortest_way(
    audit: Audit, chances: np.ndarray, found: int, target: float
) -> tuple[dict[str, Any], bool]:
    """Split the reading between the ranked list and an audit, so as to prove the target soonest.

    ``chances`` has a line for each scenario, with the open rows in the order of the list.
    Return the next step, and whether a new audit would now end sooner than the one begun.
    """
    n_open, old = chances.shape[1], audit.tally
    gains, ways = np.pad(chances.cumsum(axis=1), [(0, 0), (1, 0)]), []
    for listed in np.unique(np.r_[0, np.geomspace(min(BATCH / 2, n_open), n_open, 12).round()]):
        rest, gain = n_open - int(listed), gains[:, int(listed)]
        outlooks = list(zip(gain, gains[:, -1] - gain, strict=True))
        new = Tally(old.number + audit.begun, rest)
        share = np.mean([_share_needed(new, left, found + won, target) for won, left in outlooks])
        cost, name = share * rest, "new_audit" if audit.begun else "audit"
        if audit.begun and not audit.blocked:
            shares = [
                _share_needed(replace(old, found=old.found + round(won)), left, found + won, target)
                for won, left in outlooks
            ]
            if WORTH_RESTARTING * np.mean(shares) <= share:
                cost, name = np.mean(shares) * rest, "audit"
        ways.append((listed + cost, listed, cost, name))
    _, listed, cost, name = min(ways)
    step = ("next", listed, cost) if listed else (name, cost, 0)
    return dict(zip(("list", "checks", "then_audit"), step, strict=True)), ways[0][3] == "new_audit"


def _ahead(tally: Tally, left: float, drawn: int) -> Tally:
    """Return the tally to expect once the sample has grown to ``drawn`` rows."""
    drawn = min(drawn, tally.size)
    share = (drawn - tally.drawn) / max(tally.size - tally.drawn, 1)
    hits = tally.hits + min(round(share * (tally.found - tally.hits + left)), drawn - tally.drawn)
    return replace(tally, drawn=drawn, hits=hits, found=tally.found + round(share * left))


def _width(tally: Tally, left: float, drawn: int) -> int:
    low, high = _ahead(tally, left, drawn).interval()
    return max(high - low, 0)


def _share_needed(tally: Tally, left: float, found: float, target: float) -> float:
    """Return the share of the open rows that this audit must check to prove the target."""

    def proves(drawn: int) -> bool:
        then = _ahead(tally, left, drawn)
        allowed = int((found + then.found - tally.found) * (1 / target - 1)) - then.added
        too_many = then.found + allowed + 1
        if allowed < 0 or too_many <= then.hits:
            return False
        return too_many > then.size - drawn + then.hits or bool(
            log_evidence(then.hits, drawn, then.size, too_many)[-1] >= -np.log(then.risk)
        )

    least = max(MIN_CHECKS, tally.drawn + 1)
    drawn = least + bisect_left(range(least, tally.size), True, key=proves)
    return min((drawn - tally.drawn) / max(tally.size - tally.drawn, 1), 1)
