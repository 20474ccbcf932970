"""Give every row two numbers: how positive it looks, and how far it is from those looked at."""

from typing import Any

import numpy as np

from liois.auto.cases import case_shares
from liois.auto.label_model import Scored
from liois.auto.selection import Focus
from liois.auto.stack import Stack
from liois.auto.training import Training
from liois.labels import take_rows

BLOCK_ROWS = 4096
# Scores count from this far below that of a typical positive, where the curve of a yes may bend.
KNEE = 0.5


class Scorer:
    """The fitted members and focus, with ``held_out`` scores of the rows that they learned on."""

    def __init__(self, training: Training, stack: Stack) -> None:
        self.encoder, self.stack = training.encoder, stack
        known, score = np.where(training.check, training.check, training.label), stack.held_out()
        self.origin = score[known > 0].mean() - KNEE
        score = score - self.origin
        everyone = np.ones(len(known), dtype=bool)
        self.focus = None if known.all() else Focus(training.task(known != 0, everyone), score)
        beyond = self.focus.held_out if self.focus else 0 * score
        shares = case_shares(training.case)
        self.held_out = Scored(score, beyond, training.label, training.check, shares)

    def first_focus(self, training: Training) -> Focus | None:
        """Tell the labeled rows from those that began blank, whether checked since or not."""
        labeled = training.label != 0
        if not training.check[~labeled].any():
            return self.focus
        task = training.task(labeled, labeled | training.fair)
        return Focus(task, self.held_out.score) if training.fair.any() else None

    def score_new(self, X: Any, chosen: np.ndarray) -> Scored:
        """Score some rows as blanks, a block at a time so that memory stays small."""
        score, beyond = np.zeros((2, len(chosen)))
        for start in range(0, len(chosen), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            rows = self.encoder.transform(take_rows(X, chosen[block]))
            score[block] = self.stack(rows) - self.origin
            beyond[block] = self.focus(rows, score[block]) if self.focus else 0
        none = np.zeros(len(chosen), dtype=np.int8)
        return Scored(score, beyond, none, none, np.ones(len(chosen)))

    def score_table(
        self, X: Any, label: np.ndarray, check: np.ndarray, place: np.ndarray
    ) -> Scored:
        """Score the training table: its known rows out of fold, and the others as new."""
        known, score, beyond = (label != 0) | (check != 0), *np.zeros((2, len(label)))
        parts = self.held_out[place[known]], self.score_new(X, np.flatnonzero(~known))
        for rows, part in zip((known, ~known), parts, strict=True):
            score[rows], beyond[rows] = part.score, part.beyond
        return Scored(score, beyond, label, check, np.ones(len(label)))
