"""The report's figures, as plain data. Each is measured, or a range, or withheld.

Every range comes from `Counts.finds`, so that they agree with one another.
"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import product
from typing import Any

import numpy as np
from scipy.special import expit, logit, softmax
from scipy.stats import cauchy, mannwhitneyu

from liois.auto import AutoLIoISClassifier
from liois.auto.label_model import shift_to_prior
from liois.base import MIN_UNLABELED
from liois.metrics.quality import quality_from_hits
from liois.ranking.advice import advise
from liois.ranking.audit import Audit, Tally, answers_of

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
    shifts: np.ndarray = field(init=False)
    """What moves the open rows' log odds to the working count, and to the measured ends."""
    summary: dict[str, Any] = field(init=False)

    def measure(self, tally: Tally) -> None:
        """Take in the audit's interval, and choose a working count inside it."""
        chances = self.model.positive_proba_[self.is_open]
        low, high = (min(end, len(chances)) for end in tally.interval())
        # The model's total decides only where the sample says little: this prior has heavy tails.
        left, own = np.arange(low, high + 1), chances.sum()
        prior = cauchy.logpdf(np.log1p(left), np.log1p(own), MODEL_DOUBT) - np.log1p(left)
        weights = softmax(prior + tally.log_likelihood(left))
        working = np.quantile(left, 0.5, weights=weights, method="inverted_cdf")
        self.measured, self.shifts = (low, high), _shifts(chances, [working, low, high])

    def adjust(self, chances: np.ndarray) -> np.ndarray:
        """Move open rows' chances so that they agree with the measured count, if there is one."""
        return expit(_log_odds(chances) + self.shifts[0]) if self.measured else chances

    def finds(self, rows: np.ndarray) -> np.ndarray:
        """Return the working number of finds among some unchecked rows, and its range.

        The rows are all open, or all yeses. Among the yeses, a find is a negative.
        """
        if not len(rows):
            return np.zeros(3)
        chances, (low, high) = self.model.positive_proba_[rows], self.model.count_interval(rows)
        if not self.is_open[rows].any():
            return len(rows) - np.array([chances.sum(), high, low])
        if not self.measured:
            return np.array([chances.sum(), low, high])
        # The audit gives the total, and the model may still be wrong about where it lies.
        working, least, most = expit(_log_odds(chances) + self.shifts[:, None]).sum(axis=1)
        moved, rest = working - chances.sum(), np.setdiff1d(np.flatnonzero(self.is_open), rows)
        rest_low, rest_high = self.model.count_interval(rest) if len(rest) else (0, 0)
        low = max(low + min(moved, 0), self.measured[0] - rest_high, 0)
        high = min(high + max(moved, 0), self.measured[1] - rest_low, len(rows))
        return np.array([working, round(min(low, least)), round(max(high, most))])

    def forecast(self, name: str, lengths: Iterable[int]) -> list[dict[str, float]]:
        """Give the finds among a list's first rows. An unproven order promises none."""
        order, points = self.lists[name], []
        whole = self.finds(order) * [1, self.beats_chance, 1]
        for rows in sorted({min(length, len(order)) for length in lengths} - {0}):
            expected, low, high = np.minimum(self.finds(order[:rows]), whole)
            expected = round(float(np.clip(expected, low, high)), 1)
            points.append({"rows": rows, "low": int(low), "high": int(high), "expected": expected})
        return points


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

    at_least = None if n_open else 1.0
    if n_open and audit.fair and not tally.overtaken:
        counts.measure(tally)
        at_least = 10**6 * found // max(found + min(tally.most_left(), n_open), 1) / 10**6
    working, low, high = counts.finds(np.flatnonzero(is_open)).round().astype(int).tolist()
    left = {"measured": at_least is not None, "low": low, "high": high, "rows": n_open}
    left |= {"found": found, "estimate": None if at_least is None else working}

    blanks = np.flatnonzero(is_open & np.isnan(label))
    unfamiliar = round(float(model.unfamiliar_[blanks].mean()), 6) if len(blanks) else None
    quality &= len(blanks) >= MIN_UNLABELED and (unfamiliar or 0) <= MAX_UNFAMILIAR
    quality &= held_out["yes_rows"] >= MIN_YES and held_out["beats_chance"]
    # A plan for the working count alone would read too far down the list if fewer are left.
    chances = np.sort(model.positive_proba_[is_open])[::-1]
    shifts = _shifts(chances, np.linspace(low, working, 3)) if n_open else np.zeros(1)
    outlooks = expit(_log_odds(chances) + shifts[:, None])
    counts.summary = {
        "left": left,
        "recall_at_least": at_least,
        **advise(audit, outlooks, len(lists["next"]), left, at_least, recall),
        **_shares(counts, label, check),
        "forecasts": {name: counts.forecast(name, lengths) for name in lists if len(lists[name])},
        "quality": _quality(counts, blanks) if quality else None,
        "held_out": held_out,
        "unfamiliar_share": unfamiliar,
    }
    return counts


def _shares(counts: Counts, label: np.ndarray, check: np.ndarray) -> dict[str, Any]:
    """Give the share of positives among the blanks, and the rates of both mistakes."""
    model = counts.model
    kinds = np.isnan(label), label == 0, label == 1
    blanks, noes, yeses = (np.flatnonzero(np.isnan(check) & kind) for kind in kinds)
    hidden, false = counts.finds(noes), counts.finds(yeses)
    missed = hidden + np.sum(check[label == 0] == 1)
    seen = len(yeses) - false + np.sum(check[label == 1] == 1)
    fractions = {
        "prior": (counts.finds(blanks), len(blanks)),
        "hidden_share": (hidden, len(noes)),
        "noise_rate": (missed, (missed + seen) * bool(len(noes))),
        "false_yes_share": (false, len(yeses) * (not model.trust_yes)),
    }
    shares: dict[str, Any] = {"prior_is_estimated": model.prior is None, "given_prior": model.prior}
    for name, (part, whole) in fractions.items():
        value, low, high = (part / np.maximum(whole, 1)).round(6).tolist()
        told = np.any(whole) and (low, high) != (0, 1)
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


def _quality(counts: Counts, blanks: np.ndarray) -> dict[str, Any] | None:
    """Grade the rule that calls a blank positive above one half, by the positives on each side."""
    flagged = counts.adjust(counts.model.positive_proba_[blanks]) > 0.5
    above, below = counts.finds(blanks[flagged]), counts.finds(blanks[~flagged])
    pairs = [(above[0], below[0]), *product(above[1:], below[1:])]
    hits, misses = np.transpose(pairs) / len(blanks)
    quality = quality_from_hits(flagged.mean(), hits + misses, hits, LEVEL, QUALITY_ASSUMES)
    return {"model": asdict(quality)} if flagged.any() else None


def _shifts(chances: np.ndarray, totals: Any) -> np.ndarray:
    """For each total, return the shift of the log odds at which the chances add up to it."""
    shares = np.clip(totals, 0.01, len(chances) - 0.01) / len(chances)
    return np.array([shift_to_prior(_log_odds(chances), share) for share in shares])


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return logit(np.clip(chances, 1e-9, 1 - 1e-9))
