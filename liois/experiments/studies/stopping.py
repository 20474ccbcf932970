"""When a job may stop: how often that is wrong, and how much reading it costs on real tables."""

from typing import Any

import numpy as np
from scipy.stats import hypergeom

from liois.datasets import SCREENING_TABLES, load_table
from liois.experiments.jobs import USERS, QuickJob, RealJob
from liois.experiments.study import Study, grid
from liois.review.queue.order import BATCH, queue
from liois.review.queue.round import Round
from liois.review.queue.sample import RISK
from liois.review.report.status import outlook_of, status_of

ROWS, POSITIVES, SIMULATED_GOAL, LOOK, JOBS = 500, 100, 0.9, 20, 50
GOAL, KNOWN_PAPERS, FIRST_READ, TEST_EVERY = 0.95, 5, 30, 5


def simulate_stops(user: str, hidden: int, seed: int) -> dict[str, float]:
    """Play jobs whose list leaves ``hidden`` positives at random places, and stop when told to.

    The user looks after every few rows. All figures are in per cent.
    """
    outcomes = []
    for rng in np.random.default_rng([seed, hidden]).spawn(JOBS):
        easy = POSITIVES - hidden
        truth = np.arange(ROWS) < easy
        truth[easy + rng.choice(ROWS - easy, hidden, replace=False)] = True
        # The model knows nothing of the hidden ones.
        chances = np.r_[np.full(easy, 0.95), np.linspace(0.02, 0.001, ROWS - easy)]
        job, misled = (
            QuickJob(chances, truth, recall=SIMULATED_GOAL, seed=rng.integers(2**31)),
            False,
        )
        while not job.progress.finished and job.work(user, LOOK):
            misled |= job.progress.sample.most_left < job.left
        stopped = bool(job.progress.may_stop)
        too_soon = stopped and job.progress.n_found < SIMULATED_GOAL * POSITIVES
        outcomes.append([stopped, too_soon, misled, job.seen.mean()])
    shares = (100 * np.mean(outcomes, axis=0)).round(3)
    return dict(zip(["stopped", "wrong_stop", "wrong_bound", "read"], shares, strict=True))


def screen(dataset: str, way: str, seed: int) -> list[dict[str, Any]]:
    """Screen a shuffled table from a few known papers, and return a row for each report.

    By the ``queue``, the job ends when its report says so. By the ``list`` of likely rows alone it
    ends when Callaghan and Müller-Hansen's test would, and two rows of hindsight follow.
    """
    papers, truth = load_table(dataset)
    papers = papers[["title", "abstract"]].sample(frac=1, random_state=seed)
    papers, truth = papers.reset_index(drop=True), truth[papers.index]
    known = np.union1d(np.flatnonzero(truth)[:KNOWN_PAPERS], np.arange(FIRST_READ))
    labels = np.where(np.isin(np.arange(len(truth)), known), truth, np.nan)
    job = RealJob(papers, labels, truth, recall=GOAL, missed=0, seed=seed)

    def row(stage: str, read: int) -> dict[str, Any]:
        found = int(truth[order[:read]].sum())
        return {"stage": stage, "rows": len(truth), "read": read, "found": found, "total": total}

    rows, total = [], int(truth.sum())
    while True:
        this = job.fit()
        order = np.array(list(dict.fromkeys([*known.tolist(), *job.checked])))
        said = _said(this)
        rows.append(row("report", len(order)) | said)
        if way == "queue":
            if this.progress.finished:
                return [*rows, row("stop", len(order))]
            job.check(queue(job.record)[: said["batch"]])
            continue
        answers = truth[order]
        stop = first_pass(answers, len(truth), len(known))
        if stop is not None and answers.sum() >= GOAL * total:
            enough = int(np.argmax(answers.cumsum() >= GOAL * total)) + 1
            least = least_reading(answers, len(truth), enough)
            return [*rows, row("stop", stop), row("hindsight", enough), row("least", least)]
        job.check(job.record.order.likely[:BATCH])


def _said(this: Round) -> dict[str, Any]:
    """Return what a report states about the positives left, and the price of the goal."""
    status = status_of(this.progress, this.rows, outlook_of(this, ""))
    left, said = status["left"], {"batch": status["batch"]}
    for price in status["prices"]:
        if price["recall"] == GOAL:
            said |= {"price": price["checks"], "cheapest": price["low"], "dearest": price["high"]}
    kind = "measured" if left["measured"] else "left out" if left["too_wide"] else "assumed"
    return said | {"range": kind, "low": left["low"], "high": left["high"]}


def first_pass(answers: np.ndarray, rows: int, start: int = 0) -> int | None:
    """Return the reading at which Callaghan and Müller-Hansen's test first rejects a missed goal.

    It takes each last stretch of the list as if it were a random sample of the rows then unread,
    and uses the smallest p-value. The best stretches begin just after a find, or at ``start``.
    """
    finds = np.r_[0, answers.cumsum()]
    for read in range(start + TEST_EVERY, len(answers) + 1, TEST_EVERY):
        begins = np.r_[start, start + 1 + np.flatnonzero(answers[start : read - 1])]
        too_many = np.floor(finds[read] / GOAL + 1e-9) + 1 - finds[begins]
        unread, hits = rows - begins, finds[read] - finds[begins]
        chances = hypergeom.cdf(hits, unread, too_many, read - begins)
        if np.where(too_many > unread, 0, chances).min() < RISK:
            return read
    return rows if len(answers) == rows else None


def least_reading(answers: np.ndarray, rows: int, enough: int) -> int:
    """Return the least that a uniform audit could need: the best depth, one look, and no find."""
    totals = []
    for depth in range(enough, len(answers) + 1, TEST_EVERY):
        too_many = int(answers[:depth].sum() * (1 - GOAL) / GOAL + 1e-9) + 1
        unread = np.arange(rows - depth, 0, -1)
        all_missed = np.cumprod((1 - too_many / unread).clip(min=0))
        totals.append(depth + int(np.sum(all_missed > RISK)) + 1)
    return min([rows, *totals])


STOPS = Study(
    "Simulated jobs that stop at the first success, by users with good habits and bad ones",
    simulate_stops,
    grid(user=USERS, hidden=[11, 30], seed=range(10)),
    settings={"rows": ROWS, "positives": POSITIVES, "goal": SIMULATED_GOAL, "jobs": JOBS},
)
SCREENING = Study(
    "Whole screening jobs down the queue, and down the likely rows alone",
    screen,
    grid(way=["queue", "list"], seed=range(2), dataset=SCREENING_TABLES),
    settings={"goal": GOAL, "known papers": KNOWN_PAPERS, "first read": FIRST_READ},
)
