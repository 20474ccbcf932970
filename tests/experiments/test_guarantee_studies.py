import numpy as np
import pytest
from scipy.stats import norm

from liois.datasets import GaussianPopulation
from liois.experiments import ball
from liois.experiments.studies import class_prior, guarantees
from liois.risks import supervised


@pytest.mark.parametrize("flip", [0, 15])  # a minimum on the sphere, then one inside it
def test_direct_search_agrees_with_cvxpy(flip):
    rows = GaussianPopulation().draw(60, seed=1)
    labels = (rows.X.sum(axis=1) > 0) ^ (np.arange(60) < flip)
    risk = supervised(labels, ~labels, 0.4)
    searched = ball.direct_search(risk, ball.features(rows.X), "logistic")
    assert searched.objective == pytest.approx(ball.fit(risk, rows.X, "logistic").objective, 1e-4)


def test_the_best_logistic_model_is_nearly_the_log_odds():
    best = ball.truth("logistic").best
    assert [*best.coef, best.intercept] == pytest.approx([2, 2, np.log(0.4 / 0.6)], abs=0.01)


def test_only_the_uncorrected_objective_keeps_a_floor_on_infinite_samples():
    for method in ("oIS", "corrected"):
        assert abs(guarantees.floor(method, "ramp")) < 1e-6
    assert guarantees.floor("equation (9)", "ramp") > 1e-4


def test_the_ratio_class_contains_the_true_ratio():
    population = guarantees.POPULATION
    X = population.draw(50).X
    heights = np.array([1, 1 / (1 - guarantees.PEAK)]) * (1 - population.noise_rate)
    assert heights.max() < guarantees.LARGEST_RATIO
    assert guarantees.bases(X) @ heights == pytest.approx(population.ratio_plus(X))


def test_pseudo_positives_stop_at_the_boundary_which_true_positives_cross():
    # In x1 + x2 the positives are N(2, 2), and the optimal classifier cuts at log(1.5) / 2.
    cut, rng = np.log(1.5) / 2, np.random.default_rng(0)
    true, pseudo = (
        np.mean(guarantees.numerator_sample(source, 20_000, rng).sum(axis=1) < cut)
        for source in ("true positives", "pseudo-positives")
    )
    assert pseudo == 0 and true == pytest.approx(norm.cdf(cut, 2, np.sqrt(2)), abs=0.01)


@pytest.mark.parametrize(("share", "size"), [(0.1, 400), (0.5, 100)])
def test_mix_takes_distinct_rows_of_the_pool_at_the_wanted_share(share, size):
    y, pool = np.where(np.arange(1000) < 60, 1, -1), np.arange(10, 1000)
    chosen = class_prior.mix(y, pool, share, np.random.default_rng(0))
    assert len(set(chosen) & set(pool)) == len(chosen) == size
    assert np.mean(y[chosen] > 0) == pytest.approx(share)
