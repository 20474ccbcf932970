"""Labels as they arise: how rows were chosen, rows that were checked, and yeses that are wrong."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from liois import AutoLIoISClassifier

ROWS = 2500


def population(seed=100, steepness=1.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(ROWS, 2))
    truth = rng.random(ROWS) < expit(steepness * (2 * X[:, 0] + 2 * X[:, 1] - 2.5))
    return X, truth, truth & (rng.random(ROWS) > 0.2), rng


def fit(X, y, verified=None, **options):
    return AutoLIoISClassifier(random_state=0, **options).fit(X, y, verified=verified)


@pytest.fixture(scope="module")
def fits():
    X, truth, said, rng = population()
    chance = {
        "random": 0.25,
        "flagged": 0.8 * expit(3 * X[:, 0] - 2),
        "rule": X[:, 0] > 0.5,
        "class": np.where(truth, 0.55, 0.16),
    }
    labels = {how: np.where(rng.random(ROWS) < p, said, np.nan) for how, p in chance.items()}
    return X, truth, {how: (y, fit(X, y)) for how, y in labels.items()}


@pytest.mark.parametrize(
    ("how", "selection"),
    [("random", "random"), ("flagged", "features"), ("rule", "features"), ("class", "class")],
)
def test_the_selection_is_found_and_the_interval_holds_the_share(fits, how, selection):
    X, truth, (y, model) = *fits[:2], fits[2][how]
    (low, high), blank = model.prior_interval_, np.isnan(y)
    assert model.selection_ == selection
    assert low < truth[blank].mean() < high
    assert model.prior_ == pytest.approx(truth[blank].mean(), abs=0.12 if how == "rule" else 0.05)
    assert model.predict_proba(X[blank])[:, 1].mean() == pytest.approx(model.prior_)
    assert model.held_out_proba_[blank] == pytest.approx(model.predict_proba(X[blank])[:, 1])


def test_blanks_outside_the_labels_are_marked_and_widen_the_interval(fits):
    X, _, models = fits
    (_, fair), (_, ruled) = models["random"], models["rule"]
    assert not fair.unfamiliar_.any()
    assert np.mean(ruled.unfamiliar_ == (X[:, 0] <= 0.5)) > 0.97
    assert np.ptp(ruled.prior_interval_) > 1.5 * np.ptp(fair.prior_interval_)


def test_a_stated_selection_is_obeyed(fits):
    X, _, (y, found) = *fits[:2], fits[2]["class"]
    told = fit(X, y, selection="random")
    assert told.selection_weights_ == {"random": 1, "features": 0, "class": 0}
    assert told.prior_ > found.prior_ + 0.05


def test_scenarios_are_fixed_and_the_working_probabilities_lie_in_their_middle(fits):
    y, model = fits[2]["flagged"]
    draws = model.sample_positive_proba(np.arange(ROWS))
    assert (draws[:, [5, 9]] == model.sample_positive_proba([5, 9])).all()
    assert (draws[:, y == 1] == 1).all()
    low, high = np.quantile(draws, [0.25, 0.75], axis=0)
    assert ((low <= model.positive_proba_) & (model.positive_proba_ <= high)).all()


def test_checking_the_top_rows_makes_them_certain_and_leaves_the_share_unbiased(fits):
    X, truth, (y, first) = *fits[:2], fits[2]["random"]
    verified = np.full(ROWS, np.nan)
    top = np.argsort(-np.where(y == 1, 0, first.positive_proba_))[:300]
    verified[top] = truth[top]
    model, left = fit(X, y, verified), np.isnan(y) & np.isnan(verified)
    assert (model.positive_proba_[top] == truth[top]).all()
    assert np.isnan(model.hidden_positive_proba_[top]).all()
    assert model.selection_ == "random"
    assert model.prior_ == pytest.approx(truth[left].mean(), abs=0.03)
    assert first.prior_ > truth[left].mean() + 0.06


@pytest.mark.parametrize("missed", [0.03, 0.6])
def test_checked_noes_reveal_the_miss_rate_where_the_columns_cannot(missed):
    X, truth, _, rng = population(steepness=0.1)
    y = np.where(np.arange(ROWS) < 800, truth & (rng.random(ROWS) > missed), np.nan)
    model = fit(
        X, y, np.where((y == 0) & (np.arange(ROWS) < 400), truth, np.nan), selection="random"
    )
    assert model.noise_rate_ == pytest.approx(missed, abs=0.06)
    assert model.prior_ == pytest.approx(truth.mean(), abs=0.05)


def test_checks_are_spelled_like_the_labels_and_count_as_positives():
    X, truth, _, _ = population()
    X, words = X[:200], pd.Series(np.where(truth[:200], "yes", "no"))
    y = words.where((words == "no") & (words.index < 100))
    assert fit(X, y, words.where(words.index >= 150)).classes_.tolist() == ["no", "yes"]
    with pytest.raises(ValueError, match="verified holds 'maybe'"):
        fit(X, words, words.replace("yes", "maybe"))
    with pytest.raises(ValueError, match="verified has 199 rows"):
        fit(X, words, words[1:])


def test_false_yeses_are_found_only_on_request():
    X, truth, said, rng = population(steepness=3)
    false = ~truth & (rng.random(ROWS) < 0.06)
    y = np.where(np.arange(ROWS) < 1000, said | false, np.nan)
    trusting, doubting = fit(X, y), fit(X, y, trust_yes=False)
    assert (trusting.false_positive_proba_[y == 1] == 0).all() and trusting.false_yes_rate_ == 0
    assert (np.isnan(doubting.false_positive_proba_) == (y != 1)).all()
    assert roc_auc_score(false[y == 1], doubting.false_positive_proba_[y == 1]) > 0.93
    low, high = doubting.count_interval(np.flatnonzero(y == 1))
    assert low <= truth[y == 1].sum() <= high
    errors = [abs(model.prior_ - truth[1000:].mean()) for model in (doubting, trusting)]
    assert errors[0] < errors[1]
    low, high = doubting.count_interval(np.flatnonzero(y == 1))
    assert low <= truth[y == 1].sum() <= high


def test_noes_that_are_twins_of_the_yeses_do_not_reverse_the_ranking():
    rng = np.random.default_rng(100)
    X = rng.normal(size=(ROWS, 2))
    truth = rng.random(ROWS) < expit(1.5 * X[:, 0] - 2)
    known = np.flatnonzero(truth)[:150]
    y = np.r_[np.where(np.isin(np.arange(ROWS), known), 1, np.nan), np.zeros(150)]
    model, blank = fit(np.r_[X, X[known] + [0.02, 0]], y), np.isnan(y[:ROWS])
    assert model.noes_apart_ and model.prior_interval_ == (0, 1)
    assert roc_auc_score(truth[blank], model.decision_function(X[blank])) > 0.75


def test_noes_picked_among_the_likeliest_rows_do_not_reverse_the_ranking():
    rng = np.random.default_rng(100)
    X = rng.normal(size=(ROWS, 2))
    truth = rng.random(ROWS) < expit(1.2 * X[:, 0] - 2.5)
    y = np.full(ROWS, np.nan)
    y[np.flatnonzero(truth)[:60]], y[np.flatnonzero(~truth & (X[:, 0] > 1.2))[:60]] = 1, 0
    blank = np.isnan(y)
    told = fit(X, y, prior=truth[blank].mean())
    assert roc_auc_score(truth[blank], told.held_out_proba_[blank]) > 0.7
    untold = fit(X, y)
    assert untold.noes_apart_ and np.ptp(untold.prior_interval_) > 0.3
    assert untold.prior_interval_[0] < truth[blank].mean() < untold.prior_interval_[1]
