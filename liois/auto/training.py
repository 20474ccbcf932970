"""Choose and encode the rows that Auto learns from: all that are known, and some blanks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from liois.auto.cases import first_copies, number_cases
from liois.auto.encoding import Encoded, Encoder
from liois.auto.members import Task
from liois.features.sampling import deal_folds, subsample
from liois.labels import take_rows

FOLDS = 5
# The most rows in the graph, and the fewest blanks that the members get if there are so many.
MAX_NODES, BLANKS = 8000, 3000
# Where blanks stand in for the noes, this many are taken.
BORROWED_PER_YES, MIN_BORROWED = 4, 100


@dataclass(frozen=True, eq=False)
class Training:
    """The rows with a label or a check, and a fair sample of those that began blank; no copies.

    For each row of the table, ``cases`` gives its case, and ``place`` its position here, or that of
    its copy, or -1. ``fair`` marks the sampled blanks, checked or not. ``nodes`` holds more.
    """

    encoder: Encoder
    cases: np.ndarray
    place: np.ndarray
    rows: Encoded
    nodes: Encoded
    label: np.ndarray
    check: np.ndarray
    case: np.ndarray
    fair: np.ndarray
    folds: np.ndarray
    seed: int

    def task(self, target: np.ndarray, used: np.ndarray) -> Task:
        """Ask a member to tell ``target`` from the other rows in ``used``."""
        return Task(self.rows, target & used, used, self.case, self.folds, self.seed)

    def borrow_noes(self, rng: np.random.RandomState) -> np.ndarray:
        """Return labels that keep the yeses, with some unchecked blanks standing in as the noes."""
        label = np.maximum(self.label, 0)
        found = int(np.sum((self.label > 0) | (self.check > 0)))
        unchecked = np.flatnonzero(self.fair & (self.check == 0))
        label[subsample(unchecked, max(BORROWED_PER_YES * found, MIN_BORROWED), rng)] = -1
        return label


def choose_training(
    X: Any,
    label: np.ndarray,
    check: np.ndarray,
    groups: ArrayLike | None,
    max_blanks: int,
    rng: np.random.RandomState,
) -> Training:
    """Keep every known row, and at most ``max_blanks`` blanks. A case lies in one fold."""
    seed = rng.randint(2**31 - 1)
    known = (label != 0) | (check != 0)
    copies = first_copies(X, known)
    cases = number_cases(copies, groups)
    if groups is not None and (count := len(np.unique(cases[known]))) < FOLDS:
        raise ValueError(f"The labeled rows lie in {count} groups, and {FOLDS} are needed.")
    speaker = _speakers(copies, label, check)
    speaks = speaker == np.arange(len(label))

    known &= speaks
    wanted = min(max_blanks, max(MAX_NODES, known.sum()))
    blanks = subsample(np.flatnonzero(speaks & (label == 0)), wanted, rng)
    pool = np.union1d(np.flatnonzero(known), blanks)
    encoder = Encoder(X, pool, seed)
    rows = encoder.transform(take_rows(X, pool))
    fair = np.isin(pool, subsample(blanks, max(BLANKS, known.sum()), rng))
    kept = np.flatnonzero(fair | known[pool])
    nodes = rows[subsample(np.arange(len(pool)), MAX_NODES, rng)]

    place = np.full(len(label), -1)
    place[pool[kept]] = np.arange(len(kept))
    label, check = label[pool[kept]], check[pool[kept]]
    case = np.unique(cases[pool[kept]], return_inverse=True)[1]
    return Training(
        encoder=encoder,
        cases=cases,
        place=place[speaker],
        rows=rows[kept],
        nodes=nodes,
        label=label,
        check=check,
        case=case,
        fair=fair[kept],
        folds=_deal_cases(case, label, check, rng),
        seed=seed,
    )


def _speakers(copies: np.ndarray, label: np.ndarray, check: np.ndarray) -> np.ndarray:
    """Name for each row the copy that speaks for all: a checked one, else a yes, else a no."""
    best_first = np.lexsort((label == 0, label <= 0, check == 0))
    originals, first = np.unique(copies[best_first], return_index=True)
    return best_first[first][np.searchsorted(originals, copies)]


def _deal_cases(
    case: np.ndarray, label: np.ndarray, check: np.ndarray, rng: np.random.RandomState
) -> np.ndarray:
    """Return each row's fold. A case is dealt as its best row, so each fold gets its yeses."""
    known = np.where(check, check, label)
    # Positives come above negatives above blanks, and within each a label above a check alone.
    grade = 4 * (known > 0) + 2 * (known < 0) + (label != 0)
    kinds = np.zeros(case.max() + 1, dtype=int)
    np.maximum.at(kinds, case, grade)
    return deal_folds(kinds, FOLDS, rng)[case]
