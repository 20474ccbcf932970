"""The report's figures, as plain data. Each is measured, or a range, or withheld.

Every range comes from `Counts.span`, so that they agree with one another.
"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import product
from typing import Any

import numpy as np
from scipy.special import expit, logit, softmax
from scipy.stats import binom, cauchy, mannwhitneyu

from liois.auto import AutoLIoISClassifier
from liois.auto.label_model import shift_to_prior
from liois.base import MIN_UNLABELED
from liois.metrics.quality import quality_from_hits
from liois.ranking import advice
from liois.ranking.audit import MIN_CHECKS, Audit, Tally, answers_of

LEVEL, SIGNIFICANCE, MODEL_DOUBT = 0.9, 0.01, 0.5
MIN_YES, MIN_NOES, MAX_UNFAMILIAR = 5, 5, 0.5
QUALITY_ASSUMES = "Assumes what the range of positives among the blank rows does."


@dataclass(eq=False)
class Counts:
    """How many positives there are among any rows, by the model and by the audit."""

    model: AutoLIoISClassifier
    is_open: np.ndarray
    lists: dict[str, np.ndarray]
    beats_chance: bool
    measured: tuple[int, int] | None = None
    shifts: list[float] = field(default_factory=list)
    """What moves the open rows' log odds to the working count, and to the measured ends."""
    summary: dict[str, Any] = field(default_factory=dict)

    def measure(self, low: int, high: int, tally: Tally) -> int:
        """Take in the audit's interval, and return the working count inside it."""
        odds = _log_odds(self.model.positive_proba_[self.is_open])
        # The model's total decides only where the sample says little: this prior has heavy tails.
        left, own = np.arange(low, high + 1), expit(odds).sum()
        prior = cauchy.logpdf(np.log1p(left), np.log1p(own), MODEL_DOUBT) - np.log1p(left)
        weights = softmax(prior + tally.log_likelihood(left))
        working = np.quantile(left, 0.5, weights=weights, method="inverted_cdf")
        totals = np.clip([working, low, high], 0.01, len(odds) - 0.01)
        self.shifts = [float(shift_to_prior(odds, total / len(odds))) for total in totals]
        self.measured = low, high
        return int(working)

    def adjust(self, chances: np.ndarray) -> np.ndarray:
        """Move open rows' chances so that they agree with the measured count, if there is one."""
        return expit(_log_odds(chances) + self.shifts[0]) if self.measured else chances

    def expected(self, rows: np.ndarray) -> float:
        """Return the working number of positives among some open rows."""
        return float(self.adjust(self.model.positive_proba_[rows]).sum())

    def span(self, rows: np.ndarray) -> tuple[int, int]:
        """Return the range of positives among some open rows."""
        if not len(rows):
            return 0, 0
        low, high = self.model.count_interval(rows)
        if self.measured:
            # The audit gives the total, and the model may still be wrong about where it lies.
            rest = np.setdiff1d(np.flatnonzero(self.is_open), rows, assume_unique=True)
            fewest, most = self.model.count_interval(rest) if len(rest) else (0, 0)
            odds = _log_odds(self.model.positive_proba_[rows])
            least, utmost = (round(expit(odds + shift).sum()) for shift in self.shifts[1:])
            moved = round(self.expected(rows) - expit(odds).sum())
            low, high = max(low + min(moved, 0), 0), min(high + max(moved, 0), len(rows))
            low = min(max(low, self.measured[0] - most), least)
            high = max(min(high, self.measured[1] - fewest), utmost)
        return int(low), int(high)

    def forecast(self, name: str, lengths: Iterable[int]) -> list[dict[str, float]]:
        """Give the finds among a list's first rows. Among the doubted, a find is a negative."""
        order, points = self.lists[name], []
        fewest, most = self.finds(order, name == "doubted")[1:]
        for rows in sorted({min(length, len(order)) for length in lengths} - {0}):
            expected, low, high = self.finds(order[:rows], name == "doubted")
            if not self.beats_chance:
                low = min(low, int(binom.ppf((1 - LEVEL) / 2, rows, fewest / len(order))))
            low, high = min(low, fewest), min(high, most)
            expected = round(float(np.clip(expected, low, high)), 1)
            points.append({"rows": rows, "low": low, "high": high, "expected": expected})
        return points

    def finds(self, rows: np.ndarray, doubted: bool = False) -> tuple[float, int, int]:
        """Return the working number of finds among some rows, and its range."""
        if not (doubted and len(rows)):
            return self.expected(rows), *self.span(rows)
        low, high = self.model.count_interval(rows)
        right = self.model.positive_proba_[rows].sum()
        return len(rows) - right, len(rows) - int(high), len(rows) - int(low)


def count_rows(
    model: AutoLIoISClassifier,
    label: np.ndarray,
    check: np.ndarray,
    lists: dict[str, np.ndarray],
    audit: Audit,
    recall: float | None = None,
    lengths: Iterable[int] = (10, 50, 100),
    quality: bool = True,
) -> Counts:
    """Work out every figure of the report. ``label`` and ``check`` hold 1, 0 or NaN."""
    answers, tally = answers_of(label, check), audit.tally
    is_open, held_out = np.isnan(answers), _held_out(model, label, check)
    counts, n_open = Counts(model, is_open, lists, held_out["beats_chance"]), int(is_open.sum())
    found = int(np.sum((answers if model.trust_yes else check) == 1))

    estimate, most = (None, None) if n_open else (0, 0)
    # An interval that later finds have overtaken is known to be wrong.
    if n_open and audit.fair and (ends := tally.interval())[1] >= tally.added:
        low, high = (min(end, n_open) for end in ends)
        estimate, most = counts.measure(low, high, tally), max(tally.most_left(), high)
    low, high = counts.measured or counts.span(np.flatnonzero(is_open))
    at_least = None if most is None else found / max(found + min(most, n_open), 1)

    blanks = np.flatnonzero(is_open & np.isnan(label))
    unfamiliar = round(float(model.unfamiliar_[blanks].mean()), 6) if len(blanks) else None
    obstacle = _obstacle(len(blanks), held_out, unfamiliar) if quality else None
    counts.summary = {
        "left": {"measured": most is not None, "low": low, "high": high, "estimate": estimate}
        | {"rows": n_open, "found": found},
        "recall_at_least": None if at_least is None else float(np.floor(1e6 * at_least) / 1e6),
        **_advise(counts, audit, (low, high), found, at_least, recall),
        **_shares(counts, label, check),
        "forecasts": {name: counts.forecast(name, lengths) for name in lists if len(lists[name])},
        "quality": _quality(counts, blanks) if quality and not obstacle else None,
        "quality_withheld": obstacle,
        "held_out": held_out,
        "unfamiliar_share": unfamiliar,
    }
    return counts


def _advise(
    counts: Counts,
    audit: Audit,
    left: tuple[int, int],
    found: int,
    at_least: float | None,
    target: float | None,
) -> dict[str, Any]:
    """Describe the audit, and choose the next step."""
    order, n_open, tally = counts.lists["next"], int(counts.is_open.sum()), audit.tally
    chances = np.sort(counts.model.positive_proba_[counts.is_open])[::-1]
    working = float(counts.adjust(chances).sum())
    may_stop = None if target is None else not n_open or (at_least or 0) >= target
    refuted = audit.fair and not counts.measured
    new_pays = bool(n_open and audit.begun and not may_stop) and (
        refuted or audit.blocked or advice.new_audit_is_closer(audit, n_open, working)
    )
    step: dict[str, Any] = {"list": "next", "checks": advice.BATCH, "then_audit": 0}
    if may_stop or not n_open:
        step = {"list": None, "checks": 0, "then_audit": 0}
    elif audit.gap or (audit.begun and not audit.blocked and tally.drawn < MIN_CHECKS):
        step |= {"list": "audit", "checks": 1 if audit.gap else MIN_CHECKS - tally.drawn}
    elif target is not None:
        totals = np.clip([left[0], (left[0] + working) / 2, working], 0.01, n_open - 0.01)
        odds = _log_odds(chances)
        outlooks = [expit(odds + shift_to_prior(odds, total / n_open)) for total in totals]
        step, new_pays = advice.shortest_way(audit, np.array(outlooks), found, target)
        for key in "checks", "then_audit":
            step[key] = int(np.ceil(step[key] * len(order) / n_open))
    step["checks"] = min(step["checks"], len(order))
    state = {"number": tally.number, "begun": audit.begun, "min_checks": MIN_CHECKS}
    state |= {"checked": tally.drawn * audit.begun, "found": tally.hits * audit.begun}
    state |= {"gap": audit.gap, "only_finds": audit.only_finds, "lost": audit.lost}
    state |= {"missing": tally.missing, "added": tally.added, "new_would_pay": new_pays}
    plan = advice.margins(tally, working if counts.measured else sum(left) / 2) if n_open else []
    return {
        "audit": state | {"plan": plan},
        "next_step": step | {"target": target, "may_stop": may_stop},
    }


def _shares(counts: Counts, label: np.ndarray, check: np.ndarray) -> dict[str, Any]:
    """Give the share of positives among the blanks, and the rates of both mistakes."""
    model, unchecked = counts.model, np.isnan(check)
    blanks, noes, yeses = (
        np.flatnonzero(unchecked & kind) for kind in (np.isnan(label), label == 0, label == 1)
    )
    figures = {}
    if len(blanks):
        figures["prior"] = np.array(counts.finds(blanks)) / len(blanks)
    if len(yeses) and not model.trust_yes:
        figures["false_yes_share"] = np.array(counts.finds(yeses, doubted=True)) / len(yeses)
    if len(noes):
        hidden = np.array(counts.finds(noes))
        figures["hidden_share"] = hidden / len(noes)
        missed = hidden + np.sum(check[label == 0] == 1)
        false = figures.get("false_yes_share", np.zeros(3))
        seen = np.sum(check[label == 1] == 1) + len(yeses) * (1 - false)
        figures["noise_rate"] = missed / np.maximum(missed + seen, 1)

    shares: dict[str, Any] = {"prior_is_estimated": model.prior is None}
    for name in "prior", "hidden_share", "noise_rate", "false_yes_share":
        value, low, high = figures.get(name, np.array([0, 0, 1])).round(6).tolist()
        told = (low, high) != (0, 1)
        shares[name] = float(np.clip(value, low, high)) if told else None
        shares[f"{name}_interval"] = [low, high] if told else None
    if shares["prior"] is None or (model.prior is not None and not counts.measured):
        shares["prior"], shares["prior_interval"] = round(float(model.prior_), 6), None
    return shares


def _held_out(model: AutoLIoISClassifier, label: np.ndarray, check: np.ndarray) -> dict[str, Any]:
    """Test whether held-out scores put the yeses above the noes, counting each case once."""
    known, scores = np.where(np.isnan(check), label, check), model.held_out_proba_
    yes, no = known == 1, known == 0
    kinds = yes, no if len(np.unique(model.cases_[no])) >= MIN_NOES else ~yes
    above, below = (scores[m][np.unique(model.cases_[m], return_index=True)[1]] for m in kinds)
    test = mannwhitneyu(above, below, alternative="greater", method="asymptotic")
    auc = round(float(test.statistic / (len(above) * len(below))), 6)
    return {"auc": auc, "yes_rows": len(above), "beats_chance": bool(test.pvalue < SIGNIFICANCE)}


def _obstacle(n_blanks: int, held_out: dict[str, Any], unfamiliar: float | None) -> str | None:
    """Return the reason to say nothing of the model's quality, if there is one."""
    if n_blanks < MIN_UNLABELED:
        return f"that needs {MIN_UNLABELED} blank rows"
    if held_out["yes_rows"] < MIN_YES:
        return f"that needs {MIN_YES} yes rows"
    if not held_out["beats_chance"]:
        return "the labels do not show that the model beats chance"
    if (unfamiliar or 0) > MAX_UNFAMILIAR:
        return "most blank rows are unlike any labeled row, so the data cannot tell"
    return None


def _quality(counts: Counts, blanks: np.ndarray) -> dict[str, Any]:
    """Grade the rule that calls a blank positive above one half, by the positives on each side."""
    flagged = counts.adjust(counts.model.positive_proba_[blanks]) > 0.5
    above, below = blanks[flagged], blanks[~flagged]
    pairs = [(counts.expected(above), counts.expected(below))]
    pairs += product(counts.span(above), counts.span(below))
    hits, misses = np.transpose(pairs) / len(blanks)
    quality = quality_from_hits(flagged.mean(), hits + misses, hits, LEVEL, QUALITY_ASSUMES)
    return {"model": asdict(quality)}


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return logit(np.clip(chances, 1e-9, 1 - 1e-9))
