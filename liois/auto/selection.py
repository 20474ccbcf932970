"""How the labeled rows were chosen, judged by how well each way predicts who has a label."""

from dataclasses import replace

import numpy as np
from scipy.special import log_expit, logit
from scipy.stats import mannwhitneyu

from liois.auto.cases import case_shares
from liois.auto.encoding import Encoded
from liois.auto.label_model import Scored
from liois.auto.members import Task, boosted

SELECTIONS = ("random", "features", "class")
# The rows that were looked at lie within their edge, but for this share, or this many if more.
STRAGGLERS, MIN_STRAGGLERS = 0.03, 10
# In log odds. Further out, the trees have too few labeled rows to tell one distance from another.
MAX_BEYOND = 3.0
# Blanks that score this far along from the noes to the yeses discredit noes that stand apart.
LIKE_YESES = 0.75
# A forest is worse than chance at this level of significance only if the noes are twins of yeses.
TWINS_LEVEL = 1e-4
# In the log odds of having a label, noes stand apart if they lead the blanks by this much, and the
# yeses by this many standard errors and by this share of their lead on the blanks.
APART_FROM_BLANKS, APART_ERRORS, APART_SHARE = 0.5, 2.5, 0.15


class Focus:
    """Shallow trees that tell some rows from the blanks: where did people look?

    They see the score beside the columns, since rows are often picked from the top of a list.
    ``gain`` is their log likelihood out of fold, less that of a constant.
    """

    def __init__(self, task: Task, score: np.ndarray) -> None:
        # A split must be too good for chance, so that a fair sample leaves the trees empty.
        shape = {"num_leaves": 3, "min_data_in_leaf": 20, "lambda_l2": 5, "min_gain_to_split": 6}
        scored = replace(task, rows=_with_score(task.rows, score))
        self.trees = boosted(scored, 25, learning_rate=0.25, **shape)
        chosen, held_out = task.target[task.used], self.trees.held_out[task.used]
        sign = np.where(chosen, 1, -1)
        gains = log_expit(sign * held_out) - log_expit(sign * logit(chosen.mean()))
        self.gain = float(gains @ case_shares(task.case[task.used]))
        outside = np.clip(MIN_STRAGGLERS / chosen.sum(), STRAGGLERS, 0.5)
        self.edge = np.quantile(held_out[chosen], outside)
        self.held_out = self._beyond(self.trees.held_out)

    def __call__(self, rows: Encoded, score: np.ndarray) -> np.ndarray:
        """Return how far each row lies beyond the edge of the chosen ones, in log odds."""
        return self._beyond(self.trees(_with_score(rows, score)))

    def _beyond(self, log_odds: np.ndarray) -> np.ndarray:
        return np.clip(self.edge - log_odds, 0, MAX_BEYOND)


def _with_score(rows: Encoded, score: np.ndarray) -> Encoded:
    return replace(rows, unit=np.column_stack([rows.unit, score]))


def class_log_evidence(
    on_labeled: np.ndarray,
    labeled: Scored,
    on_blanks: np.ndarray,
    blanks: Scored,
    shift: np.ndarray,
) -> np.ndarray:
    """Compare with a constant the chance of having a label that a draw by class implies.

    The probabilities are those that hold among the labeled rows, one line for each scenario.
    """
    blanks_per_label = blanks.count.sum() / labeled.count.sum()
    growth = np.expm1(shift)
    # The blanks' density over the labeled rows' is linear in the probability.
    at_labeled, at_blanks = (
        (1 + p * growth) / (1 + labeled.mean(on_labeled) * growth) for p in (on_labeled, on_blanks)
    )
    for_labeled = np.log((1 + blanks_per_label) / (1 + blanks_per_label * at_labeled))
    for_blanks = np.log((1 + blanks_per_label) * at_blanks / (1 + blanks_per_label * at_blanks))
    return for_labeled @ labeled.count + for_blanks @ blanks.count


def noes_mislead(focus: Focus, rows: Scored, by_forest: np.ndarray) -> bool:
    """Tell whether only the noes were picked by their columns, so that they teach nonsense.

    Twins of the yeses make a forest far worse than chance out of fold. Other such noes differ from
    the blanks more than the yeses do, and make the blanks score much like the yeses.
    """
    yeses, noes, blanks = rows.label > 0, rows.label < 0, rows.label == 0
    if not (yeses.any() and noes.any() and blanks.any()):
        return False
    if mannwhitneyu(by_forest[yeses], by_forest[noes], alternative="less").pvalue < TWINS_LEVEL:
        return True
    yes, no, blank = (rows.score[kind].mean() for kind in (yeses, noes, blanks))
    if blank - no <= LIKE_YESES * (yes - no):
        return False
    chosen = focus.trees.held_out
    over_blanks = chosen[noes].mean() - chosen[blanks].mean()
    over_yeses = chosen[noes].mean() - chosen[yeses].mean()
    error = chosen[~blanks].std() * np.sqrt(1 / yeses.sum() + 1 / noes.sum())
    needed = max(APART_ERRORS * error, APART_SHARE * over_blanks)
    return bool(over_blanks > APART_FROM_BLANKS and over_yeses > needed)
