"""Audits of the field tables: the count, the bound on recall, and the figures around them."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import hypergeom, norm

from liois.auto import AutoLIoISClassifier
from liois.datasets import FIELD_TABLES
from liois.experiments.field import SELECTIONS, FieldSplit, field_split
from liois.experiments.study import Study, grid, note_margin
from liois.metrics import audit_interval
from liois.metrics.audit import log_evidence
from liois.ranking.audit import RISK, Audit, Tally, answers_of, read_audit
from liois.ranking.counts import count_rows

LABELED, LISTED, AUDITED, TOP, REPEATS, UNSEEN = 600, 200, 150, 100, 200, 0.3
MISSED, LOOKS, TAIL = (0, 0.25, 0.5), np.arange(20, 601, 20), 0.05


def audit_table(dataset: str, selection: str, seed: int) -> list[dict[str, Any]]:
    """Check the top of the list, then audit. Grade what each of the three fits states.

    Each row grades one statement in per cent: whether it held, whether the truth was above it,
    and its width. The miss rates take turns.
    """
    turn = sum(map(ord, dataset)) + SELECTIONS.index(selection) + seed
    data = field_split(dataset, selection, LABELED, seed, missed=MISSED[turn % len(MISSED)])
    check, own = np.full(len(data.truth), np.nan), np.arange(len(data.truth))
    draft = read_audit(pd.DataFrame(), data.observed, check, own, seed)
    grades, order, chances = _report(data, check, draft, seed, "before")

    check[order[:LISTED]] = data.truth[order[:LISTED]]
    rng, truth = np.random.default_rng([seed, turn]), data.truth[order[LISTED:]]
    unseen = truth.copy()
    extra = round(truth.sum() * UNSEEN / (1 - UNSEEN))
    unseen[rng.choice(np.flatnonzero(~truth), extra, replace=False)] = True
    for stage, classes in {"audits": truth, "audits, unseen": unseen}.items():
        repeated = _many_audits(classes, chances[order[LISTED:]], rng)
        grades += [{"stage": stage} | each for each in repeated]

    audit = read_audit(pd.DataFrame(), data.observed, check, own, seed)
    grades += _report(data, check, audit, seed, "listed")[0]
    check[audit.to_check[:AUDITED]] = data.truth[audit.to_check[:AUDITED]]
    audit = read_audit(audit.columns, data.observed, check, own, seed)
    return grades + _report(data, check, audit, seed, "after")[0]


def _report(
    data: FieldSplit, check: np.ndarray, audit: Audit, seed: int, stage: str
) -> tuple[list[dict[str, Any]], np.ndarray, np.ndarray]:
    """Grade the report's ranges. Return them, the open rows in order, and every row's chance."""
    model = AutoLIoISClassifier(random_state=seed).fit(data.X, data.observed, verified=check)
    chances, is_open = model.positive_proba_, np.isnan(answers_of(data.observed, check))
    note_margin(chances, data.truth)
    order = np.flatnonzero(is_open)[np.argsort(-chances[is_open], kind="stable")]
    counts = count_rows(model, data.observed, check, {"next": order}, audit, lengths=[TOP])
    left, (top,) = counts.summary["left"], counts.summary["forecasts"]["next"]
    grades = [
        _grade("left", left["low"], left["high"], data.truth[order].sum(), len(order)),
        _grade("top", top["low"], top["high"], data.truth[order[:TOP]].sum(), TOP),
    ]
    if quality := counts.summary["quality"]:
        right = ((counts.adjust(chances) > 0.5) == data.truth)[is_open & data.unlabeled].mean()
        accuracy = quality["model"]["accuracy"]
        grades.append(_grade("accuracy", accuracy["low"], accuracy["high"], right, 1))
    return [{"stage": stage} | each for each in grades], order, chances


def _many_audits(
    truth: np.ndarray, chances: np.ndarray, rng: np.random.Generator
) -> list[dict[str, Any]]:
    """Grade three intervals after one batch, and two bounds that are looked at again and again."""
    rows, total = len(truth), int(truth.sum())
    looks = LOOKS[rows > LOOKS]
    orders = np.array([rng.choice(rows, max(looks[-1], AUDITED), False) for _ in range(REPEATS)])
    answers, scores = truth[orders[:, :AUDITED]], chances[orders[:, :AUDITED]]
    intervals = {
        "ours": [_ours(int(found), AUDITED, rows) for found in answers.sum(axis=1)],
        "plain": [_equal_tails(int(found), AUDITED, rows) for found in answers.sum(axis=1)],
        "ppi": [_prediction_powered(*each, chances) for each in zip(answers, scores, strict=True)],
    }
    ends = {name: np.transpose(each) for name, each in intervals.items()}
    grades = [_grade(name, low, high, total, rows) for name, (low, high) in ends.items()]

    @cache
    def rules_out(found: int, drawn: int) -> bool:
        return log_evidence(found, drawn, rows, total)[-1] >= -np.log(Tally(1, rows).risk)

    finds = truth[orders].cumsum(axis=1)[:, looks - 1]
    tails = hypergeom.cdf(np.arange(finds.max() + 1)[:, None], rows, total, looks)
    wrong = {
        "our bound": np.vectorize(rules_out)(finds, looks),
        "plain bound": np.take_along_axis(tails, finds, axis=0) <= RISK,
    }
    shares = {name: 100 * each.any(axis=1).mean() for name, each in wrong.items()}
    return grades + [{"figure": name, "held": 100 - s, "above": s} for name, s in shares.items()]


_ours = cache(audit_interval)


@cache
def _equal_tails(found: int, drawn: int, rows: int) -> tuple[int, int]:
    totals = np.arange(rows + 1)
    chances = np.exp(hypergeom.logpmf(np.arange(found + 1)[:, None], rows, totals, drawn))
    below = chances.sum(axis=0)
    fitting = totals[(below > TAIL) & (1 - below + chances[-1] > TAIL)]
    return int(fitting[0]), int(fitting[-1])


def _prediction_powered(answers: np.ndarray, scores: np.ndarray, all_scores: np.ndarray) -> Any:
    """Return the normal interval of PPI++, with the correction for a finite table."""
    weight = max(np.cov(answers, scores)[0, 1] / max(all_scores.var(), 1e-12), 0)
    errors, rows = answers - weight * scores, len(all_scores)
    spread = errors.std(ddof=1) * np.sqrt(1 / len(errors) - 1 / rows)
    share = errors.mean() + weight * all_scores.mean() + spread * norm.ppf([TAIL, 1 - TAIL])
    return rows * share.clip(0, 1)


def _grade(figure: str, low: Any, high: Any, true: float, whole: int) -> dict[str, Any]:
    grades = {"held": (low <= true) & (true <= high), "above": true > high}
    grades["width"] = (high - low) / whole
    return {"figure": figure} | {key: round(100 * np.mean(each), 3) for key, each in grades.items()}


COUNT = Study(
    "Audits of the field tables, and the report's ranges before and after one, against the truth",
    audit_table,
    grid(dataset=FIELD_TABLES, selection=SELECTIONS, seed=[0])
    + grid(dataset=["diabetes"], selection=["random"], seed=[0]),  # the live check
    settings={"labeled": LABELED, "listed": LISTED, "audited": AUDITED, "repeats": REPEATS},
)
