import numpy as np
import pytest
from scipy.special import expit, ndtr
from scipy.stats import norm
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression

from liois import AutoLIoISClassifier
from liois.auto.label_model import shift_to_prior
from liois.auto.propagation import STRAY, propagate
from liois.datasets import GaussianPopulation


def fit(X, y, **options):
    return AutoLIoISClassifier(random_state=0, **options).fit(X, y)


@pytest.mark.parametrize("hardness", [0.0, 0.2])
def test_propagation_agrees_with_quadrature_in_one_dimension(hardness):
    rng = np.random.default_rng(0)
    x = rng.normal(size=60)
    labels = np.where(rng.random(60) < (1 - hardness) * ndtr(1.2 * x), 1, -1)
    coef = np.linspace(-6, 6, 4001)
    labeled_positive = (1 - hardness) * (STRAY + (1 - STRAY) * ndtr(np.outer(coef, x)))
    likelihoods = np.where(labels > 0, labeled_positive, 1 - labeled_positive)
    joint = norm.pdf(coef) * likelihoods.prod(axis=1) * (coef[1] - coef[0])
    without_own = joint[:, None] / np.maximum(likelihoods, 1e-300)
    left_out = (without_own * ndtr(np.outer(coef, x))).sum(axis=0) / without_own.sum(axis=0)

    posterior = propagate(x[:, None], labels, hardness)
    probit = posterior.cavity_mean / np.sqrt(1 + posterior.cavity_variance)
    assert posterior.coef[0] == pytest.approx(joint @ coef / joint.sum(), rel=0.05)
    assert posterior.log_evidence == pytest.approx(np.log(joint.sum()), abs=0.2)
    assert ndtr(probit) == pytest.approx(left_out, abs=0.03)


@pytest.mark.parametrize("prior", [0.05, 0.3, 0.8])
def test_exact_log_odds_give_back_the_prior_and_its_shift(prior):
    rng = np.random.default_rng(0)
    blanks = 2 * rng.normal(2.0 * (rng.random(20_000) < prior) - 1)
    assert expit(shift_to_prior(blanks, prior)) == pytest.approx(prior, abs=0.02)


def test_a_planted_hidden_positive_tops_the_list_and_no_yes_is_suspect(base_case):
    X, y, truth = base_case()
    y = np.r_[y, 1, 0]
    model = fit(np.r_[X, [[-3, -3], [3, 3]]], y)
    suspicion = model.hidden_positive_proba_
    assert (np.isnan(suspicion) == (y != 0)).all()
    ranked = np.argsort(-np.nan_to_num(suspicion))
    assert ranked[0] == len(y) - 1
    assert np.r_[truth, False, True][ranked[:8]].sum() >= 7


def test_clean_labels_cost_little_and_nothing_once_they_are_declared(base_case):
    X, y, truth = base_case(hidden=0)
    plain = LogisticRegression().fit(X[~np.isnan(y)], y[~np.isnan(y)])
    assert np.mean(fit(X, y).predict(X) == truth) > np.mean(plain.predict(X) == truth) - 0.015
    told = fit(X, y, missed=0)
    assert told.noise_rate_ == pytest.approx(0, abs=1e-6)
    assert told.count_interval(np.flatnonzero(y == 0)) == (0, 0)


def test_probabilities_are_near_the_true_posterior():
    population = GaussianPopulation()
    sample = population.sample(120, 180, 1000, seed=0)
    new = population.sample(0, 0, 2000, seed=1).X
    proba = fit(sample.X, sample.observed, prior=population.prior).predict_proba(new)[:, 1]
    assert np.abs(proba - population.posterior(new)).mean() < 0.06


def test_unlabeled_rows_carry_a_few_labels_along_their_cluster():
    X, truth = make_moons(800, noise=0.07, random_state=0)
    y = np.where(np.arange(800) < 60, truth, np.nan)
    new, new_truth = make_moons(500, noise=0.07, random_state=1)
    assert np.mean(fit(X, y, prior=0.5).predict(new) == new_truth) > 0.98


def test_missing_values_in_fit_and_only_at_prediction(base_case):
    X, y, truth = base_case()
    gaps = np.where(np.random.default_rng(0).random(X.shape) < 0.15, np.nan, X)
    empty_column = np.full((len(X), 1), np.nan)
    assert np.mean(fit(X, y).predict(gaps) == truth) > 0.85
    table = np.hstack([gaps, empty_column])
    assert np.mean(fit(table, y).predict(table) == truth) > 0.85


def test_the_noes_take_the_full_models_order_and_keep_their_held_out_total(base_case):
    X, y, _ = base_case()
    model, noes = fit(X, y, selection="random", missed=0.25), y == 0
    in_order = model.hidden_positive_proba_[noes][np.argsort(model.decision_function(X[noes]))]
    assert np.all(np.diff(in_order) >= 0)
    assert model.held_out_proba_[noes].mean() > model.predict_proba(X[noes])[:, 1].mean()
    # A quarter missed is one hidden positive for every three yeses.
    assert in_order.sum() == pytest.approx(np.sum(y == 1) / 3, rel=0.25)


def test_negatives_beyond_the_cap_are_judged_too(base_case):
    X, y, truth = base_case()
    suspicion = fit(X, y, max_labeled=50).hidden_positive_proba_[y == 0]
    assert suspicion[truth[y == 0]].mean() > suspicion[~truth[y == 0]].mean() + 0.3


def test_two_columns_that_matter_are_found_among_forty():
    X = np.random.default_rng(100).random((600, 40))
    truth = (X[:, [7, 21]] > 0.35).all(axis=1)
    model = fit(X, np.where(np.arange(600) < 100, truth, np.nan))
    assert model.kernel_weights_["two columns"] > 0.5
    assert np.mean(model.predict(X) == truth) > 0.88


def test_many_rows_of_one_kind_are_not_taken_for_copies():
    rng = np.random.default_rng(100)
    active = rng.random(700) < 0.4
    X = np.where(active[:, None], rng.normal(2, 1, (700, 3)), 0)
    truth = np.where(active, X[:, 0] > 1.3, rng.random(700) < 0.03)
    model = fit(X, np.where(np.arange(700) < 200, truth, np.nan))
    assert np.mean(model.predict(X) == truth) > 0.92
    assert model.prior_ == pytest.approx(truth.mean(), abs=0.06)


@pytest.mark.parametrize("codes", [[-9999], [999], [1e300], [-9999, 9999], [-9999] * 25])
def test_far_out_codes_do_not_erase_the_column_that_matters(codes):
    X = np.random.default_rng(100).normal(size=(500, 4))
    truth = X[:, 0] > 0.4
    X[-len(codes) :, 0] = codes
    model = fit(X, np.where(np.arange(500) < 100, truth, np.nan))
    assert np.mean((model.predict(X) == truth)[:-25]) > 0.92


def test_thinning_clean_negatives_invents_no_noise():
    rng = np.random.default_rng(100)
    truth = np.arange(10_000) % 100 == 0
    X = rng.normal(size=(10_000, 2)) + 2.5 * truth[:, None]
    model = fit(X, np.where(np.arange(10_000) < 5000, truth, np.nan), max_labeled=200)
    assert model.noise_rate_ < 0.3
    assert model.prior_ < 0.025
