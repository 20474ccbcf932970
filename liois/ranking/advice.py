"""Plan the checks to come. Plans rest on the model; no guarantee rests on a plan."""

from bisect import bisect_left
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from liois.metrics.audit import log_evidence
from liois.ranking.audit import MIN_CHECKS, Audit, Tally

BATCH, PLANNED = 100, (50, 100, 200, 400)
# A new audit is advised only if it needs at most this share of the reading, or of the width.
WORTH_RESTARTING = 0.8


def advise(
    audit: Audit,
    outlooks: np.ndarray,
    listed: int,
    left: dict[str, Any],
    at_least: float | None,
    target: float | None,
) -> dict[str, Any]:
    """Describe the audit, and choose the next step.

    ``outlooks`` has the open rows' chances, likeliest first, in a line for each scenario. The
    last is the working one. Only ``listed`` of those rows need a check; the others are copies.
    """
    tally, n_open, likely = audit.tally, outlooks.shape[1], (left["low"] + left["high"]) / 2
    may_stop = None if target is None else (at_least or 0) >= target
    name, checks, then = "next", BATCH, 0
    if may_stop or not n_open:
        name, checks = "", 0
    elif audit.gap or (audit.begun and not audit.blocked and tally.drawn < MIN_CHECKS):
        name, checks = "audit", 1 if audit.gap else MIN_CHECKS - tally.drawn
    elif target is not None:
        name, *rows = _shortest_way(audit, outlooks, left["found"], target)
        checks, then = (int(np.ceil(each * listed / n_open)) for each in rows)
    step = {"list": name or None, "checks": min(checks, listed), "then_audit": then}

    sizes = [size for size in PLANNED if tally.drawn < size < tally.size and n_open]
    plan = [{"checks": size, "margin": -(-_width(tally, likely, size) // 2)} for size in sizes]
    new_pays = bool(name and audit.begun) and _new_audit_is_closer(audit, outlooks[-1])
    state = {"number": tally.number, "begun": audit.begun, "plan": plan, "new_would_pay": new_pays}
    state |= {"checked": tally.drawn * audit.begun, "found": tally.hits * audit.begun}
    state |= {"gap": audit.gap, "only_finds": audit.only_finds, "lost": audit.lost}
    state |= {"missing": tally.missing, "added": tally.added}
    return {"audit": state, "next_step": step | {"target": target, "may_stop": may_stop}}


def _new_audit_is_closer(audit: Audit, chances: np.ndarray) -> bool:
    """Tell whether one more batch would count more closely in a new audit than in this one."""
    old, new, left = audit.tally, Tally(audit.tally.number + 1, len(chances)), chances.sum()
    if audit.blocked or (audit.fair and old.overtaken):
        return True
    return _width(new, left, BATCH) < WORTH_RESTARTING * _width(old, left, old.drawn + BATCH)


def _shortest_way(
    audit: Audit, outlooks: np.ndarray, found: int, target: float
) -> tuple[str, float, float]:
    """Return the list to begin with, its checks, and the audit's after it: the fewest in all."""
    n_open, old, ways = outlooks.shape[1], audit.tally, []
    depths = {0, *np.geomspace(min(BATCH / 2, n_open), n_open, 12).round().astype(int)}
    for listed, anew in product(depths, {True, audit.blocked or not audit.begun}):
        rest, reading = n_open - listed, 0.0
        for outlook in outlooks:
            won, left = outlook[:listed].sum(), outlook[listed:].sum()
            carried_on = replace(old, found=old.found + round(won))
            tally = Tally(old.number + audit.begun, rest) if anew else carried_on
            reading += rest * _share_needed(tally, left, found + won, target) / len(outlooks)
        ways.append((listed + reading * (1 if anew else WORTH_RESTARTING), listed, anew, reading))
    _, listed, anew, reading = min(ways)
    name = "new_audit" if anew and audit.begun else "audit"
    return ("next", listed, reading) if listed else (name, reading, 0)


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
