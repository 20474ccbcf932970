import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import quad
from scipy.stats import multivariate_normal, norm

from liois.datasets import GaussianPopulation, constant_hardness, cutoff_hardness, graded_hardness

POINTS = np.random.default_rng(0).normal(0, 2, (50, 2))


@pytest.fixture(scope="module")
def population():
    return GaussianPopulation()


def test_densities_and_weights_follow_from_bayes_rule(population):
    positive = 0.4 * multivariate_normal([1, 1]).pdf(POINTS)
    negative = 0.6 * multivariate_normal([-1, -1]).pdf(POINTS)
    flipped = positive * 0.6 / (1 + np.exp(POINTS.sum(axis=1) - 1))
    assert_allclose(population.density(POINTS), positive + negative)
    assert_allclose(population.posterior(POINTS), positive / (positive + negative))
    assert_allclose(population.sigma_plus(POINTS), positive / (positive - flipped))
    assert_allclose(population.sigma_minus(POINTS), negative / (negative + flipped))


def test_ratios_turn_observed_densities_into_true_ones(population):
    positive = population.ratio_plus(POINTS) * population.observed_positive_density(POINTS)
    negative = population.ratio_minus(POINTS) * population.observed_negative_density(POINTS)
    assert_allclose(positive, population.positive_density(POINTS))
    assert_allclose(negative, population.negative_density(POINTS))


def test_the_noise_rate_matches_a_one_dimensional_integral(population):
    exact, _ = quad(lambda s: norm(2, np.sqrt(2)).pdf(s) * 0.6 / (1 + np.exp(s - 1)), -15, 20)
    assert population.noise_rate == pytest.approx(exact, abs=1e-9)


@pytest.mark.parametrize(
    ("hardness", "rate"),
    [(constant_hardness(0), 0), (constant_hardness(0.3), 0.3), (cutoff_hardness(0.2, 0.5), 0.1)],
)
def test_simple_hardnesses_flip_the_share_they_promise(hardness, rate):
    assert GaussianPopulation(0.5, hardness).noise_rate == pytest.approx(rate, abs=1e-4)


def test_weights_stay_finite_where_the_hardness_is_one_or_zero():
    population = GaussianPopulation(hardness=cutoff_hardness())
    far = [[-500, -500], [500, 500]]
    assert population.sigma_plus(far).tolist() == [0, 1]
    assert population.sigma_minus(far).tolist() == [1, 1]


def test_the_grid_gives_a_hinge_risk_known_in_closed_form(population):
    grid = population.grid()
    slack = 1 - (grid.X @ [1, 0.5] - 0.2)
    mean, deviation = -0.3, np.sqrt(1.25)
    exact = mean * norm.cdf(mean / deviation) + deviation * norm.pdf(mean / deviation)
    assert grid.positives @ np.maximum(slack, 0) == pytest.approx(exact, abs=1e-6)


@pytest.mark.parametrize("part", ["observed_positives", "observed_negatives", "unlabeled"])
def test_each_sample_has_the_mean_of_its_distribution(population, part):
    grid, sample = population.grid(0.2), population.sample(40_000, 40_000, 40_000)
    rows = sample.X[getattr(sample, part)]
    assert len(rows) == 40_000
    assert_allclose(rows.mean(axis=0), getattr(grid, part) @ grid.X, atol=0.025)


def test_free_draws_have_the_stated_shares(population):
    sample = population.draw(100_000)
    assert sample.observed_positives.mean() == pytest.approx(population.observed_prior, abs=0.005)
    assert sample.flipped.mean() == pytest.approx(0.4 * population.noise_rate, abs=0.003)
    assert (sample.y[sample.observed_positives] == 1).all()


def test_the_seed_fixes_the_sample(population):
    first, again, other = (population.sample(5, 0, 5, seed).X for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert not np.isin(first, other).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GaussianPopulation(prior=1), "prior must be a number strictly between"),
        (lambda: graded_hardness(1.5), "peak must lie"),
        (lambda: GaussianPopulation(hardness=constant_hardness(1)), "flips every positive"),
        (lambda: GaussianPopulation(hardness=lambda X: X[:, 0]), "one probability"),
        (lambda: GaussianPopulation().density([0, 0]), r"shape \(n_rows, 2\)"),
        (lambda: GaussianPopulation().sample(-1, 5), "n_positive must be a whole number"),
        (lambda: GaussianPopulation().grid(0), "step must be positive"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
