"""The paper's theorems: true excess risks on a known population."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import lsq_linear

from liois import risks
from liois.datasets import GaussianPopulation, cutoff_hardness, graded_hardness
from liois.experiments import ball
from liois.experiments.study import Study, grid
from liois.paper.classifier import LIoISClassifier

GAMMA = 0.5
PEAK = 0.6
SEEDS = range(40)
HARDNESS = {"graded": graded_hardness, "cutoff": lambda peak: cutoff_hardness(0.2, peak)}
POPULATION = GaussianPopulation(hardness=graded_hardness(PEAK))
MIXED = ("equation (9)", "corrected")


def objective(
    method: str, population: GaussianPopulation, rows: Any, halves: tuple[np.ndarray, np.ndarray]
) -> risks.Risk:
    """Build a method's risk with exact weights, on a sample or on a quadrature grid."""
    positives, negatives = rows.observed_positives, rows.observed_negatives
    share = population.observed_prior
    plus, minus = population.sigma_plus(rows.X), population.sigma_minus(rows.X)
    if method == "labels trusted":
        return risks.supervised(positives, negatives, share)
    if method == "relabelling":
        return risks.relabelling(positives, negatives, share, minus)
    if method == "oIS":
        return risks.ois(positives, negatives, share, plus, minus)
    ratio = population.ratio_plus(rows.X) if method == "corrected" else 1.0
    return risks.liois(
        risks.ois(halves[0], negatives, share, plus, minus),
        risks.pu_unbiased(halves[1], rows.unlabeled, population.prior, ratio),
        GAMMA,
    )


def floor(method: str, loss: str) -> float:
    """Return the excess risk that a method keeps on infinite samples, under graded noise."""
    rows, truth = POPULATION.grid(ball.GRID_STEP), ball.truth(loss)
    risk = objective(method, POPULATION, rows, (rows.observed_positives, rows.observed_positives))
    return truth.excess(ball.direct_search(risk, truth.phi, loss))


def excess_trial(
    sweep: str,
    method: str,
    loss: str,
    peak: float,
    n_positive: int,
    n_negative: int,
    n_unlabeled: int,
    seed: int,
) -> dict[str, float]:
    """Fit one model. Its shortfall is how far its objective lies above the best model's."""
    hardness = HARDNESS["cutoff" if sweep == "hardness" else "graded"](peak)
    population, truth = GaussianPopulation(hardness=hardness), ball.truth(loss)
    rows = population.sample(n_positive, n_negative, n_unlabeled, seed)
    first = np.arange(len(rows.X)) < n_positive // 2
    risk = objective(method, population, rows, (first, rows.observed_positives & ~first))
    model = ball.fit(risk, rows.X, loss)
    best = risk(truth.best.scores(ball.features(rows.X)), loss)
    return {"excess": truth.excess(model), "shortfall": max(0, model.objective - best)}


def _sweep(
    sweep: str, methods: Sequence, sizes: list, loss: str = "logistic", peaks: Sequence = (PEAK,)
) -> list[dict[str, Any]]:
    return [
        key | {"n_positive": p, "n_negative": n, "n_unlabeled": u, "seed": seed}
        for key in grid(sweep=[sweep], method=methods, loss=[loss], peak=peaks)
        for p, n, u in sizes
        for seed in SEEDS
    ]


DOUBLING = (50, 100, 200, 400, 800, 1600)
LABELED = ((40, 60), (400, 10))
UNLABELED = (6, 25, 100, 400, 1600)
PEAKS = (0, 0.5, 0.8, 0.9, 0.97, 0.99, 0.999)

EXCESS_RISK = Study(
    "Theorems 2 and 4: excess risk against sample sizes and hardness",
    excess_trial,
    _sweep("size", ("oIS", "labels trusted"), [(n, n, 0) for n in DOUBLING])
    + _sweep("size", MIXED, [(n, n, n) for n in DOUBLING])
    + _sweep("size", MIXED, [(n, n, n) for n in (100, 400, 1600, 6400, 25600)], loss="ramp")
    + _sweep("hardness", ("oIS", "relabelling"), [(200, 200, 0)], peaks=PEAKS)
    + _sweep("unlabeled", ("oIS",), [(p, n, 0) for p, n in LABELED])
    + _sweep("unlabeled", ("corrected",), [(p, n, u) for p, n in LABELED for u in UNLABELED]),
    settings={"gamma": GAMMA, **ball.SETTINGS},
)


LARGEST_RATIO = 2.5
FEW = 50
SOURCES = ("true positives", "50 true positives", "pseudo-positives")


def bases(X: np.ndarray) -> np.ndarray:
    """Return two non-negative functions that sum to 1 and whose span holds the true ratio."""
    rising = (POPULATION.sigma_plus(X) - 1) * (1 - PEAK) / PEAK
    return np.column_stack([1 - rising, rising])


def numerator_sample(source: str, size: int, rng: np.random.Generator) -> np.ndarray:
    """Draw true positives, or rows that the optimal classifier calls positive."""
    kept = np.empty((0, 2))
    while len(kept) < size:
        rows = POPULATION.draw(0, 3 * size, rng)
        score = POPULATION.log_odds(rows.X) if source == "pseudo-positives" else rows.y
        kept = np.vstack([kept, rows.X[score > 0]])
    return kept[:size]


def ratio_trial(source: str, n_positive: int, seed: int) -> dict[str, float]:
    """Minimise equation (8) with the least-squares f, over heights in a box."""
    rng = np.random.default_rng(seed)
    size = FEW if source == "50 true positives" else n_positive
    below = bases(POPULATION.sample(n_positive, 0, seed=rng).X)
    above = bases(numerator_sample(source, size, rng))
    root = np.linalg.cholesky(below.T @ below / n_positive)
    target = np.linalg.solve(root, above.mean(axis=0))
    heights = lsq_linear(root.T, target, bounds=(0, LARGEST_RATIO), method="bvls").x

    rows = POPULATION.grid(ball.GRID_STEP)
    errors = bases(rows.X) @ heights - POPULATION.ratio_plus(rows.X)
    return {"excess": rows.observed_positives @ errors**2 / 2}


RATIO_EXCESS = Study(
    "Theorem 3: the density ratio's Bregman excess against the number of positives",
    ratio_trial,
    grid(source=SOURCES, n_positive=(25, 100, 400, 1600, 6400, 25600), seed=range(60)),
    settings={"largest_ratio": LARGEST_RATIO, "peak": PEAK},
)


def weight_trial(n_labeled: int, seed: int) -> list[dict[str, Any]]:
    """Minimise the oIS risk of one sample three times, changing only the weights."""
    rows = POPULATION.draw(n_labeled, n_labeled, seed)
    positives, negatives = rows.observed_positives, rows.observed_negatives
    caps: dict[str, Any] = {"max_labeled": n_labeled, "max_unlabeled": n_labeled}
    fitted = LIoISClassifier(POPULATION.prior, gamma=0, solver="fast", random_state=seed, **caps)
    fitted.fit(rows.X, rows.observed)
    weights: dict[str, Any] = {
        "exact": (POPULATION.sigma_plus(rows.X), POPULATION.sigma_minus(rows.X)),
        "estimated": (fitted.row_sigma_plus_, fitted.row_sigma_minus_),
        "none": (1.0, 1.0),
    }
    results = []
    for name, sigmas in weights.items():
        risk = risks.ois(positives, negatives, positives.sum() / n_labeled, *sigmas)
        excess = ball.truth("logistic").excess(ball.fit(risk, rows.X, "logistic"))
        results.append({"weights": name, "excess": excess})
    return results


WEIGHT_ERROR = Study(
    "Excess risk of the oIS minimiser with exact weights, estimated weights and none",
    weight_trial,
    grid(n_labeled=(100, 200, 400, 800, 1600, 3200), seed=range(20)),
    settings=ball.SETTINGS,
)
