"""Rows of one case share a fold, and count once as evidence."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from liois import AutoLIoISClassifier
from liois.auto.cases import first_copies, number_cases


def fit(X, y, groups=None):
    return AutoLIoISClassifier(random_state=0).fit(X, y, groups=groups)


def test_copies_are_found_but_chance_repeats_of_categories_are_not(base_case):
    X, y, _ = base_case()
    labeled = np.tile(~np.isnan(y), 2)
    assert (first_copies(np.tile(X, (2, 1)), labeled) == np.arange(1000) % 500).all()
    assert (first_copies(np.tile(X > 0, (2, 1)), labeled) == np.arange(1000)).all()


def test_a_few_rows_copied_often_are_copies_but_the_many_rows_of_zeros_are_not():
    X = np.random.default_rng(100).normal(size=(300, 3))
    rows = np.r_[:300, np.repeat(np.arange(20), 7)]
    found = first_copies(np.r_[X[rows], np.zeros((60, 3))], np.arange(500) % 2 == 0)
    assert found.tolist() == [*rows, *range(440, 500)]


def test_a_copy_joins_two_groups_and_a_row_with_no_group_stands_alone():
    cases = number_cases(np.array([0, 1, 1, 3, 4, 5]), ["a", "a", "b", "b", None, None])
    assert len(set(cases[:4])) == 1 and len(set(cases)) == 3


def test_a_table_imported_three_times_is_no_surer(base_case):
    X, y, _ = base_case()
    once, thrice = fit(X, y), fit(np.tile(X, (3, 1)), np.tile(y, 3))
    assert thrice.positive_proba_ == pytest.approx(np.tile(once.positive_proba_, 3))
    assert thrice.prior_interval_ == pytest.approx(once.prior_interval_, abs=0.005)


def test_near_copies_in_a_group_do_not_give_each_other_away():
    # The classes are coin flips. One table's AUC strays from a half by about 0.1, so five are used.
    customer, areas = np.arange(900) // 6, []
    for rng in map(np.random.default_rng, range(100, 105)):
        X = rng.normal(size=(150, 4))[customer] + 0.02 * rng.normal(size=(900, 4))
        truth = (rng.random(150) < 0.4)[customer]
        model = fit(X, np.where(customer < 100, truth, np.nan), groups=customer)
        areas.append(roc_auc_score(truth[:600], model.held_out_proba_[:600]))
    assert np.mean(areas) < 0.62


def test_groups_that_cannot_serve_are_refused(base_case):
    X, y, _ = base_case()
    with pytest.raises(ValueError, match="one value for each of the 500 rows"):
        fit(X, y, groups=[1, 2])
    with pytest.raises(ValueError, match="lie in 2 groups"):
        fit(X, y, groups=np.arange(500) % 2)
