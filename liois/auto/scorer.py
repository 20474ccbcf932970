"""Give every row two numbers: how positive it looks, and how far it is from those looked at."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.stats import rankdata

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
        known = np.where(training.check, training.check, training.label)
        score = stack.held_out()
        self.origin = score[known > 0].mean() - KNEE
        score = score - self.origin
        everyone = np.ones(len(known), dtype=bool)
        self.focus = None if known.all() else Focus(training.task(known != 0, everyone), score)
        beyond = self.focus.held_out if self.focus else np.zeros_like(score)
        shares = case_shares(training.case)
        self.held_out = Scored(score, beyond, training.label, training.check, shares)

    def first_focus(self, training: Training) -> Focus | None:
        """Tell the labeled rows from those that began blank, whether checked since or not."""
        labeled = training.label != 0
        if not training.check[~labeled].any():
            return self.focus
        task = training.task(labeled, labeled | training.fair)
        return Focus(task, self.held_out.score) if training.fair.any() else None

    def score_new(self, X: Any) -> Scored:
        """Score rows as blanks, a block at a time so that memory stays small."""
        size = X.shape[0]
        score, beyond, none = np.zeros((3, size))
        for block in np.split(np.arange(size), range(BLOCK_ROWS, size, BLOCK_ROWS)):
            rows = self.encoder.transform(take_rows(X, block))
            score[block] = self.stack(rows) - self.origin
            beyond[block] = self.focus(rows, score[block]) if self.focus else 0
        return Scored(score, beyond, none, none, np.ones(size))

    def score_table(
        self, X: Any, label: np.ndarray, check: np.ndarray, place: np.ndarray
    ) -> tuple[Scored, Scored]:
        """Score the table with its known rows out of fold, and again with its noes reordered."""
        new = self.score_new(X)
        held = self.held_out[place]
        known = (label != 0) | (check != 0)
        score = np.where(known, held.score, new.score)
        beyond = np.where(known, held.beyond, new.beyond)
        held_out = Scored(score, beyond, label, check, new.count)

        # Members that saw the noes score them too low, but put them in a better order.
        noes = (label < 0) & (check == 0)
        order = rankdata(new.score[noes].round(6)).astype(int) - 1
        dealt = score.copy()
        dealt[noes] = np.sort(score[noes])[order]
        return held_out, replace(held_out, score=dealt)
