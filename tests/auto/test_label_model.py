from itertools import product

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binom, multivariate_normal, norm

from liois.auto.inference import Evidence, infer
from liois.auto.label_model import Scenarios, Scored
from liois.auto.posterior import sample
from liois.auto.scenario_mixture import ScenarioMixture
from liois.auto.selection import class_log_evidence


def scored(score, label=0, count=1, check=0):
    return Scored(score, 0 * score, label + 0 * score, check + 0 * score, count + 0 * score)


def scenario(hidden=-np.inf, false=-np.inf, shift=0.0):
    return Scenarios(*np.reshape([0, 1, 1, 1, hidden, false, shift, 0], (8, 1, 1)))


def test_the_chances_are_those_of_a_simulation():
    # At a score of 0 half of the labels say yes. A level of log(x) gives odds of x (1 + x).
    model, (luck, chance) = scenario(0, np.log(0.5)), np.random.default_rng(0).random((2, 400_000))
    labels = np.where(luck < 0.5, 1, -1)
    positive = np.where(labels > 0, chance > 3 / 7, chance < 2 / 3)
    for label, check in product([1, -1, 0], repeat=2):
        fits = ((labels == label) | (label == 0)) & ((positive == (check > 0)) | (check == 0))
        row = scored(np.zeros(1), label, check=check)
        assert np.exp(model.log_likelihood(row)) == pytest.approx(fits.mean(), abs=0.003)
        assert model.positive_proba(row) == pytest.approx(positive[fits].mean(), abs=0.005)


def test_labels_alone_are_equally_likely_under_every_rate_of_mistakes():
    rows = scored(np.linspace(-4, 4, 50), label=np.tile([1, -1], 25))
    assert scenario(0.3, -1).log_likelihood(rows) == pytest.approx(scenario().log_likelihood(rows))


def test_with_one_scenario_the_range_is_binomial_and_copies_widen_it():
    mixture, rows = ScenarioMixture([scenario()], {"random": 1.0}), scored(np.full(400, -1.0))
    ends = binom.ppf([0.025, 0.975], [[400], [100]], expit(-1))
    assert mixture.count_range(rows, np.arange(400)) == tuple(ends[0])
    assert mixture.count_range(rows, np.arange(400) // 4) == tuple(4 * ends[1])


def test_sampling_recovers_a_gaussian_and_its_integral():
    target = multivariate_normal([1, -2], [[1, 0.3], [0.3, 0.2]])
    draws, log_integral = sample(
        lambda points: target.logpdf(points) + 7, np.zeros(2), 200, np.random.RandomState(0)
    )
    assert log_integral == pytest.approx(7, abs=0.05)
    assert draws.mean(axis=0) == pytest.approx(target.mean, abs=0.15)
    assert np.cov(draws.T) == pytest.approx(target.cov, abs=0.2)


def test_a_rounding_error_leaves_the_draws_alone():
    def draws(seed):
        # Equal curvatures have no axes of their own, so the noise alone would choose them.
        noise = 1e-9 * np.random.default_rng(seed).normal(size=(4, 4))
        target = multivariate_normal(np.zeros(4), np.eye(4) + noise + noise.T)
        return sample(target.logpdf, np.ones(4), 200, np.random.RandomState(0))[0]

    assert draws(0) == pytest.approx(draws(1), abs=1e-5)


def test_the_evidence_for_a_draw_by_class_is_the_log_likelihood_from_the_densities():
    x, share, blanks_per_label = np.linspace(-8, 8, 2001), 0.1, 5
    positive, negative = norm.pdf(x, 1), norm.pdf(x, -1)
    labeled = (positive + negative) / 2
    blanks = blanks_per_label * (share * positive + (1 - share) * negative)
    has_label, overall = labeled / (labeled + blanks), 1 / (1 + blanks_per_label)
    direct = labeled @ np.log(has_label / overall)
    direct += blanks @ np.log((1 - has_label) / (1 - overall))
    p, shift = expit(2 * x)[None], np.log([[share / (1 - share)]])
    found = class_log_evidence(p, scored(x, 1, labeled), p, scored(x, 0, blanks), shift)
    assert found == pytest.approx(direct)


@pytest.mark.parametrize("missed", [0, 0.5])
@pytest.mark.parametrize(("share", "selection"), [(0.5, "random"), (0.1, "class")])
def test_on_exact_scores_the_range_holds_nine_times_in_ten(share, selection, missed):
    def found(rng):
        known, blank = rng.random(1000) < 0.5, rng.random(3000) < share
        on_known, on_blanks = (2 * rng.normal(2.0 * truth - 1) for truth in (known, blank))
        label = np.where(known & (rng.random(1000) >= missed), 1, -1)
        origin = on_known[label > 0].mean() - 0.5
        blanks = scored(on_blanks - origin)
        parts, weights = infer(Evidence(scored(on_known - origin, label), blanks), "auto", rng)
        low, high = ScenarioMixture(parts, weights).count_range(blanks, np.arange(3000))
        return low <= blank.sum() <= high, (high - low) / 3000, weights.get(selection, 0)

    held, width, weight = np.array([found(np.random.RandomState(s)) for s in range(10)]).T
    assert held.mean() >= 0.9 and width.mean() < 0.5 and np.median(weight) > 0.5
