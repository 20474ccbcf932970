"""A range holds the truth under ordinary ways of labelling, or says that anything is possible."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import make_classification

from liois import AutoLIoISClassifier

pytestmark = pytest.mark.filterwarnings("ignore::liois.base.FallbackWarning")


def fit(X, y, verified=None, **options):
    return AutoLIoISClassifier(random_state=0, **options).fit(X, y, verified=verified)


def holds(model, truth, rows):
    low, high = model.count_interval(np.flatnonzero(rows))
    return low <= truth[rows].sum() <= high


@pytest.mark.parametrize("distance", [0.5, 3])
def test_the_range_allows_that_the_review_missed_nothing(distance):
    for seed in range(100, 103):
        rng = np.random.default_rng(seed)
        truth = rng.random(1400) < 0.4
        X = rng.normal(size=(1400, 2)) + np.where(truth, distance, -distance)[:, None]
        y = np.where(np.arange(1400) < 1000, truth, np.nan)
        model = fit(X, y)
        assert holds(model, truth, np.isnan(y)) and holds(model, truth, y == 0)


def test_the_range_allows_that_the_review_missed_very_many(base_case):
    for seed in range(100, 103):
        X, y, truth = base_case(seed, hidden=25)
        model = fit(X, y)
        assert holds(model, truth, np.isnan(y)) and holds(model, truth, y == 0)


def test_what_is_declared_narrows_the_range():
    rng = np.random.default_rng(100)
    X = rng.normal(size=(2000, 3))
    truth = rng.random(2000) < expit(X[:, 0] - 1)
    y = np.where(np.arange(2000) < 1000, truth & (rng.random(2000) > 0.3), np.nan)
    untold, told = fit(X, y), fit(X, y, selection="random", missed=0.3)
    assert holds(untold, truth, np.isnan(y)) and holds(told, truth, np.isnan(y))
    assert np.ptp(told.prior_interval_) < 0.6 * np.ptp(untold.prior_interval_)


def test_a_random_sample_beside_a_rule_makes_every_blank_familiar():
    rng = np.random.default_rng(100)
    X = rng.normal(size=(3000, 3))
    truth = rng.random(3000) < expit(2 * X[:, 0] + X[:, 1] - 2)
    y = np.where((X[:, 0] > 1.3) | (rng.random(3000) < 0.15), truth, np.nan)
    model = fit(X, y)
    assert not model.unfamiliar_.any() and holds(model, truth, np.isnan(y))


def test_checks_of_the_clearest_rows_do_not_vouch_for_the_unclear_ones():
    rng = np.random.default_rng(100)
    X = rng.normal(size=(6000, 3))
    truth = rng.random(6000) < expit(1.2 * X[:, 0] - 1.5)
    # The review misses 45% of its positives, within the half that the range allows, and a clear
    # one only a thirteenth as readily as the others.
    positives = np.flatnonzero(truth[:1000])
    readiness = np.where(X[positives, 0] > 1.2, 1, 13)
    n_missed = int(0.45 * len(positives))
    y = np.where(np.arange(6000) < 1000, truth, np.nan)
    y[rng.choice(positives, n_missed, replace=False, p=readiness / readiness.sum())] = 0
    top = (y != 1) & (X[:, 0] > 1.6)
    assert holds(fit(X, y, np.where(top, truth, np.nan)), truth, (y != 1) & ~top)


def test_a_mask_names_the_same_rows_as_their_numbers(base_case):
    X, y, _ = base_case()
    model, mask = fit(X, y), np.isnan(y)
    numbers = np.flatnonzero(mask)
    for same in mask, mask.tolist(), pd.Series(mask, dtype="boolean"), mask.astype(object):
        assert model.count_interval(same) == model.count_interval(numbers)
        assert (model.sample_positive_proba(same) == model.sample_positive_proba(numbers)).all()
    assert model.count_interval([]) == (0, 0)
    for wrong in mask.astype(int), mask[1:], [0.5], [len(y)], ["1"], [[1]]:
        with pytest.raises(ValueError, match="mask"):
            model.count_interval(wrong)


def test_yeses_alone_bound_nothing(base_case):
    X, y, _ = base_case()
    assert fit(X, np.where(y == 1, 1, np.nan)).prior_interval_ == (0, 1)


@pytest.mark.parametrize("typed_as", ["label", "check"])
def test_the_range_holds_while_a_search_works_down_its_own_list(typed_as):
    X, truth = make_classification(
        3000, 12, n_informative=5, weights=[0.9], class_sep=1.5, random_state=1
    )
    answers = {"label": np.full(3000, np.nan), "check": np.full(3000, np.nan)}
    answers["label"][np.random.default_rng(100).choice(np.flatnonzero(truth), 5, False)] = 1
    for _ in range(4):
        model = fit(X, answers["label"], answers["check"])
        is_open = np.isnan(answers["label"]) & np.isnan(answers["check"])
        assert holds(model, truth, is_open) and holds(model, truth, answers["label"] == 0)
        top = np.argsort(-model.positive_proba_ * is_open)[:50]
        answers[typed_as][top] = truth[top]
