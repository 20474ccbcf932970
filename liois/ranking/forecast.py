"""Forecast what checking each list would find, from the fitted model's own doubt."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit, logit

from liois.metrics.simulation import Outcomes, runs
from liois.ranking.evidence import Evidence
from liois.ranking.fit import Fit

LEVEL, DRAWS = 0.9, 600
# The label model fits the blanks only roughly. This is its error in log odds, for each standard
# deviation that a row stands out among them; chosen on the field tables with seeds from 100.
MISFIT = 0.2
# A model that doubts the yeses takes some to be false. This is the prior chance that none is.
NONE_FALSE = 0.1


def simulate(fit: Fit, evidence: Evidence, seed: int) -> dict[str, Outcomes]:
    """Draw the finds of every list that has rows. Among the yeses, a find is a negative."""
    rng, outcomes = np.random.default_rng(seed), {}
    for name, order in fit.lists.items():
        if not len(order):
            continue
        places, sizes = runs(len(order))
        chances = fit.model.sample_positive_proba(order[places])
        chances = chances[np.arange(DRAWS) % len(chances)]
        if name == "doubted":
            chances = 1 - chances
        elif name == "likeliest_blanks":
            chances = _loosen(chances, sizes, rng)
        if not evidence.beats_chance:
            # The order may be worth nothing, so half of the draws say that it is.
            chances[::2] = np.average(chances[::2], axis=1, weights=sizes)[:, None]
        if name == "doubted":
            chances[rng.random(DRAWS) < expit(logit(NONE_FALSE) - 0)] = 0
        cases = np.where(sizes == 1, evidence.cases[order[places]], -1 - places)
        _, first, copies = np.unique(cases, return_index=True, return_inverse=True)
        outcomes[name] = Outcomes(rng.binomial(sizes, chances)[:, first[copies]], sizes)
    return outcomes


def _loosen(chances: np.ndarray, sizes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Tilt each draw at random along the list, leaving each row's mean chance nearly as it was."""
    log_odds = logit(chances.clip(1e-6, 1 - 1e-6))
    typical = log_odds.mean(axis=0)
    offsets = typical - np.average(typical, weights=sizes)
    errors = MISFIT * offsets / np.sqrt(np.average(offsets**2, weights=sizes) + 1e-12)
    # Noise in the log odds pulls a mean chance toward a half, by about this factor.
    stretch = np.sqrt(1 + np.pi * errors**2 / 8)
    return expit(stretch * log_odds + errors * rng.normal(size=(len(chances), 1)))


def interval(draws: np.ndarray) -> np.ndarray:
    """Return the ends of the central interval, along the first axis."""
    return np.quantile(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0, method="nearest")


def forecast(outcomes: Outcomes, lengths: Iterable[int]) -> list[dict[str, float]]:
    """Give the finds among the first rows, for each of the lengths that the list can fill."""
    rows = sorted({min(length, int(outcomes.sizes.sum())) for length in lengths} - {0})
    finds, share = outcomes.top(rows), outcomes.share().mean()
    return [
        {
            "rows": length,
            "expected": round(float(mean), 1),
            "low": int(np.floor(min(low, mean + 0.5))),
            "high": int(np.ceil(max(high, mean - 0.5))),
            "at_random": round(float(length * share), 1),
        }
        for length, mean, low, high in zip(rows, finds.mean(axis=0), *interval(finds), strict=True)
    ]
