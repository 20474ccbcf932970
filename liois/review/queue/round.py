"""One round: a fit, the lists that follow from it, and the record's next order."""

from dataclasses import dataclass

import numpy as np

from liois.review.inputs.rows import LabeledRows
from liois.review.job.record import Record
from liois.review.queue.counts import Counts
from liois.review.queue.fit import Fit, likely_rows, ranked_lists
from liois.review.queue.order import hand_out, queue, random_order, working_count
from liois.review.queue.progress import Progress


@dataclass(frozen=True, eq=False)
class Round:
    """All that reports are made from."""

    record: Record
    rows: LabeledRows
    fit: Fit
    progress: Progress
    counts: Counts
    lists: dict[str, np.ndarray]
    """The rows of each list, in the order to check them."""


def begin_round(record: Record, rows: LabeledRows, fit: Fit) -> Round:
    """Give the record a new order by this fit, which may be a few answers behind it."""
    progress = Progress(record)
    counts = Counts(fit, progress, working_count(progress, fit.chances))
    lists = ranked_lists(record, fit, rows.values)
    hand_out(record, progress, likely_rows(record, fit, rows.values), counts.working)
    lists |= {"queue": queue(record), "audit": random_order(record)}
    return Round(record, rows, fit, progress, counts, lists)
