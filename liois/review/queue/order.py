"""The queue: likely rows mixed with random ones. No guarantee rests on the choices made here."""

from dataclasses import replace

import numpy as np

from liois.review.job.answers import DISPUTED, UNSURE
from liois.review.job.draws import NEVER
from liois.review.job.record import Record
from liois.review.queue.progress import LATEST, Progress
from liois.review.queue.sample import RISK

BATCH, LEAST_BATCH = 100, 20
#: The stakes of a job with no goal are set for this one.
USUAL_GOAL = 0.95
#: The share of random rows until the count has ``COUNTING_DRAWS``, after that, and once the list
#: is dry. Even then some likely rows remain, to notice if the model has learned something new.
COUNTING, FINDING, PROVING = 0.2, 0.1, 0.95
COUNTING_DRAWS = 100
# The list is dry when its yield, times the open rows, is below these multiples of the positives
# left and of those that the goal can spare. A likely row then shortens the proof by less than one.
DRY_LEFT, DRY_SPARE = 1.5, 3.0
#: This many finds among the last ``LEAST_BATCH`` likely rows show that the list is not dry.
REVIVAL = 3
#: The open rows are guessed to yield at most this share of what the latest likely rows did.
DECAY = 0.3
#: A drawn row that is never settled costs a bet at most this ratio.
LEAST_RATIO = 0.1


def working_count(progress: Progress, chances: np.ndarray) -> float:
    """Guess the positives left from the draws, the model's ``chances`` and the list's yield."""
    guess, listed = float(chances[progress.open].sum()), progress.latest(drawn=False)
    if listed.checks >= LATEST:
        guess = min(guess, DECAY * progress.n_open * (listed.finds + 0.5) / listed.checks)
    if not progress.sample.settled.any():
        return guess
    return progress.sample.likely_left(guess)


def hand_out(record: Record, progress: Progress, likely: np.ndarray, left: float) -> None:
    """Give the record its next order: these ``likely`` rows, and the pool shuffled anew.

    ``left`` is the working count. The best ratio is the true count over the one to be ruled out.
    """
    goal = record.options.recall or USUAL_GOAL
    spare = (progress.n_found + left) * (1 - goal) / goal + 0.5
    share = _random_share(progress, left, spare)
    record.shuffle(ratio=round(max(left / (left + spare), LEAST_RATIO), 3))
    phase = len(record.log) * share % 1
    record.order = replace(record.order, likely=likely, random_share=share, phase=phase)


def _random_share(progress: Progress, left: float, spare: float) -> float:
    if progress.record.flaw:
        return FINDING
    listed = progress.latest(drawn=False)
    newest = progress.latest(drawn=False, at_least=LEAST_BATCH)
    # With no goal there is no proof to shorten, so a weak list is still better than none.
    worth = DRY_SPARE * spare + (DRY_LEFT * left if progress.record.options.recall else 0)
    is_poor = listed.finds * progress.n_open < worth * listed.checks
    has_revived = newest.finds * LEAST_BATCH >= REVIVAL * newest.checks
    if listed.checks >= LATEST and is_poor and not has_revived:
        return PROVING
    return COUNTING if progress.sample.settled.sum() < COUNTING_DRAWS else FINDING


def random_order(record: Record) -> np.ndarray:
    """Return the unanswered rows in the order of drawing, those drawn already coming first."""
    rows = np.r_[record.draws.rows, record.order.random]
    return rows[record.unanswered[rows]]


def queue(record: Record) -> np.ndarray:
    """Return the open rows in the order to check them.

    Disputed rows come first, then those whose answer was taken back, and unsure ones last.
    """
    order, draws, states = record.order, record.draws, record.log.states()
    # Rows keep their places while others are answered, so that the mix holds row by row.
    random = np.r_[draws.rows[np.isin(draws.rows, order.likely)], order.random]
    places = np.full(len(record), float(2 * NEVER))
    places[order.likely] = (np.arange(len(order.likely)) + 1) / (1 - order.random_share)
    if order.random_share:
        turns = (np.arange(len(random)) + 1 - order.phase) / order.random_share
        places[random] = np.minimum(places[random], turns)

    # No draw can reach a row that has left the pool, so the bound must assume the worst of it.
    out_of_reach = draws.left != NEVER
    out_of_reach[random] = False
    places[out_of_reach] = -1
    places[states == DISPUTED] = -2
    places[states == UNSURE] = 3 * NEVER
    rows = np.flatnonzero(record.open)
    return rows[np.argsort(places[rows], kind="stable")]


def batch_size(progress: Progress) -> int:
    """Return how many rows to answer before the next fit: fewer when the proof may be near."""
    record, size = progress.record, BATCH
    if progress.finished:
        return 0
    if record.options.recall and record.order.random_share == PROVING:
        too_many = progress.too_many(record.options.recall)
        lacking = -np.log(RISK) - progress.sample.evidence(too_many)
        soonest = progress.n_open * -np.expm1(-max(lacking, 0) / too_many) / PROVING
        size = int(np.clip(np.ceil(soonest), LEAST_BATCH, BATCH))
    return min(size, len(queue(record)))
