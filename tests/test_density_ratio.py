import numpy as np
import pytest

from liois.density_ratio import GENERATORS, DensityRatio, bregman_objective

RNG = np.random.default_rng(0)
ABOVE, BELOW = RNG.normal(0.5, 1, (2000, 1)), RNG.normal(0, 1, (2000, 1))
each_divergence = pytest.mark.parametrize("divergence", GENERATORS)


def true_ratio(x):
    return np.exp(0.5 * x[:, 0] - 0.125)


@each_divergence
def test_recovers_the_ratio_of_two_gaussians(divergence):
    model = DensityRatio(divergence, width=1, max_bases=30, random_state=0).fit(ABOVE, BELOW)
    x = np.linspace(-1.2, 1.5, 20)[:, None]
    assert model.predict(x) == pytest.approx(true_ratio(x), rel=0.2)


@each_divergence
def test_equation_8_prefers_the_true_ratio(divergence):
    def value(power, factor):
        return bregman_objective(
            *(factor * true_ratio(x) ** power for x in (ABOVE, BELOW)), divergence
        )

    assert value(1, 1) < min(value(0.5, 1), value(1.5, 1), value(1, 0.8), value(1, 1.2))


@pytest.mark.parametrize("divergence", ["least_squares", "kl"])
def test_no_nudge_of_the_heights_lowers_penalised_equation_8(divergence):
    model = DensityRatio(divergence, max_bases=10, random_state=0).fit(ABOVE, BELOW)
    fitted = model.heights_

    def value(heights):
        model.heights_ = np.maximum(heights, 0)
        ridge = model.penalty / 2 * np.sum(model.heights_[1:] ** 2)
        return bregman_objective(model.predict(ABOVE), model.predict(BELOW), divergence) + ridge

    nudges = 0.02 * np.r_[np.eye(11), -np.eye(11)]
    assert value(fitted) <= min(value(fitted + nudge) for nudge in nudges) + 1e-7


@each_divergence
def test_a_large_penalty_gives_the_ratio_one(divergence):
    model = DensityRatio(divergence, penalty=1e4, random_state=0).fit(ABOVE[:200], BELOW[:200])
    assert model.predict(BELOW) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("options", "below", "message"),
    [
        ({"divergence": "chi"}, BELOW, "divergence"),
        ({"penalty": 0}, BELOW, "penalty must be a number above 0"),
        ({}, np.ones((3, 2)), "2 columns"),
        ({}, np.ones((0, 1)), "rows in denominator, not 0"),
        ({}, [[np.nan]], "NaN"),
    ],
)
def test_bad_input_names_its_cause(options, below, message):
    with pytest.raises(ValueError, match=message):
        DensityRatio(**options).fit(ABOVE, below)
