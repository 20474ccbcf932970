"""The report's ranges on the field tables: before any check, down the list, and measured."""

from functools import cache
from typing import Any

import numpy as np
from scipy.stats import hypergeom, norm

from liois.datasets import FIELD_TABLES
from liois.experiments.field import SELECTIONS, field_split
from liois.experiments.jobs import QuickJob, RealJob
from liois.experiments.study import Study, grid
from liois.metrics import audit_interval
from liois.review.queue.order import BATCH
from liois.review.queue.round import Round

LABELED, LISTED, AUDITED, TOP, REPEATS, UNSEEN = 600, 200, 150, 100, 200, 0.3
QUEUED, QUEUE_REPEATS = 500, 10
MISSED, TAIL = (0, 0.25, 0.5), 0.05


def audit_table(dataset: str, selection: str, seed: int) -> list[dict[str, Any]]:
    """Check the top of the list, then random rows. Grade what each of the three fits states.

    Each row grades one statement in per cent: whether it held, whether the truth was above it,
    and its width. The miss rates take turns.
    """
    turn = sum(map(ord, dataset)) + SELECTIONS.index(selection) + seed
    data = field_split(dataset, selection, LABELED, seed, missed=MISSED[turn % len(MISSED)])
    job = RealJob(data.X, data.observed, data.truth, seed=seed)
    first = job.fit()
    grades = _report(first, data.truth, "before")

    order, rng = first.lists["next"], np.random.default_rng([seed, turn])
    truth, chances = data.truth[order], first.fit.chances[order]
    unseen = truth.copy()
    extra = round(truth[LISTED:].sum() * UNSEEN / (1 - UNSEEN))
    unseen[LISTED + rng.choice(np.flatnonzero(~truth[LISTED:]), extra, replace=False)] = True
    for stage, classes in {"audits": truth, "audits, unseen": unseen}.items():
        repeated = _many_audits(classes[LISTED:], chances[LISTED:], rng)
        repeated.append(_many_queues(classes, chances, rng))
        grades += [{"stage": stage} | each for each in repeated]

    job.check(order[:LISTED])
    second = job.fit()
    grades += _report(second, data.truth, "listed")
    job.check(second.lists["audit"][:AUDITED])
    return grades + _report(job.fit(), data.truth, "after")


def _report(this: Round, truth: np.ndarray, stage: str) -> list[dict[str, Any]]:
    """Grade the report's ranges."""
    counts, order = this.counts, this.lists["next"]
    left, (top,) = counts.left(), counts.forecast(order, [TOP]).values()
    grades = [
        _grade("left", left.low, left.high, truth[order].sum(), len(order)),
        _grade("top", top.low, top.high, truth[order[:TOP]].sum(), TOP),
    ]
    if quality := counts.quality():
        right = ((counts.adjust(counts.chances) > 0.5) == truth)[counts.blanks].mean()
        grades.append(_grade("accuracy", quality.accuracy.low, quality.accuracy.high, right, 1))
    return [{"stage": stage} | each for each in grades]


def _many_audits(
    truth: np.ndarray, chances: np.ndarray, rng: np.random.Generator
) -> list[dict[str, Any]]:
    """Grade three intervals on samples that are drawn in one run."""
    rows, total = len(truth), int(truth.sum())
    samples = np.array([rng.choice(rows, AUDITED, replace=False) for _ in range(REPEATS)])
    answers, scores = truth[samples], chances[samples]
    intervals = {
        "ours": [_ours(int(found), AUDITED, rows) for found in answers.sum(axis=1)],
        "plain": [_equal_tails(int(found), AUDITED, rows) for found in answers.sum(axis=1)],
        "ppi": [_prediction_powered(*each, chances) for each in zip(answers, scores, strict=True)],
    }
    ends = {name: np.transpose(each) for name, each in intervals.items()}
    return [_grade(name, low, high, total, rows) for name, (low, high) in ends.items()]


def _many_queues(truth: np.ndarray, chances: np.ndarray, rng: np.random.Generator) -> dict:
    """Grade the interval after checks down the queue, whose draws have list checks between them."""
    outcomes = []
    for seed in rng.integers(2**31, size=QUEUE_REPEATS):
        job = QuickJob(chances, truth, seed=seed)
        for _ in range(min(QUEUED, len(truth) // 2) // BATCH):
            job.work("follows the queue", BATCH)
        ends = job.progress.measured or (0, job.progress.n_open)
        outcomes.append([*ends, job.left, job.progress.n_open])
    return _grade("queue", *np.transpose(outcomes))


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


def _grade(figure: str, low: Any, high: Any, true: Any, whole: Any) -> dict[str, Any]:
    grades = {"held": (low <= true) & (true <= high), "above": true > high}
    grades["width"] = (high - low) / whole
    return {"figure": figure} | {key: round(100 * np.mean(each), 3) for key, each in grades.items()}


COUNT = Study(
    "The report's ranges on the field tables, before and after random checks, against the truth",
    audit_table,
    grid(dataset=FIELD_TABLES, selection=SELECTIONS, seed=[0])
    + grid(dataset=["diabetes"], selection=["random"], seed=[0]),  # the live check
    settings={"labeled": LABELED, "listed": LISTED, "audited": AUDITED, "repeats": REPEATS},
)
