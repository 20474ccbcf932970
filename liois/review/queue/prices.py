"""Forecast how many more checks it would take to prove a recall. A forecast promises nothing."""

import numpy as np
from scipy.special import gammaln

from liois.review.queue.progress import Progress
from liois.review.queue.sample import RISK

#: The goals that every report puts a price on.
GOALS = (0.8, 0.9, 0.95)
#: What the bets are expected to lose, in log evidence, for not knowing the true count.
REGRET = 1.0
_DEPTHS, _SHARES = np.linspace(0, 1, 41)[:-1], np.linspace(0, 1, 201)[1:-1]


def price(progress: Progress, chances: np.ndarray, goal: float) -> int:
    """Return the fewest checks, down the list and then at random, that would prove the goal.

    ``chances`` are those of the open rows, in the list's order.
    """
    n_open, total = len(chances), progress.n_found + chances.sum()
    depths = (_DEPTHS * n_open).astype(int)[:, None]
    left = chances.sum() - np.r_[0, np.cumsum(chances)][depths]
    left = left.clip(min=0)
    finds, unfound = left * _SHARES, left * (1 - _SHARES)
    # At the end, this many more positives than there are must have been ruled out.
    excess = (total - unfound) * (1 - goal) / goal + 0.5 - unfound
    possible = excess > 0
    excess = excess.clip(min=0)

    # The log likelihood ratio of the true count against that one, for a sample of each share.
    evidence = -excess * np.log1p(-_SHARES) - REGRET
    evidence -= gammaln(left + excess + 1) - gammaln(left + excess - finds + 1)
    evidence += gammaln(left + 1) - gammaln(unfound + 1)
    ruled_out = round(chances.sum() + total * (1 - goal) / goal)
    evidence += max(progress.sample.evidence(ruled_out), 0)

    checks = depths + _SHARES * (n_open - depths)
    return int(np.ceil(checks[possible & (evidence >= -np.log(RISK))].min(initial=n_open)))
