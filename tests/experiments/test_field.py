from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from liois.experiments.field import SELECTIONS, FieldSplit, FieldTable


@pytest.fixture(scope="module")
def table():
    """1,500 rows, a fifth positive, the more so the lower their `age`."""
    rng = np.random.default_rng(0)
    truth = np.arange(1500) % 5 == 0
    X = pd.DataFrame(
        {
            "noise": np.where(rng.random(1500) < 0.1, np.nan, rng.normal(size=1500)),
            "age": rng.normal(size=1500) - 1.5 * truth,
            "shop": rng.choice(["a", "b"], 1500),
        }
    )
    return FieldTable(X, truth)


@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_mistakes_come_in_the_stated_numbers(table, selection):
    data = table.split(selection, 300, 0, missed=0.25, false_yes=0.4)
    positives = data.truth[~data.unlabeled].sum()
    assert (~data.unlabeled).sum() == 300
    assert data.truth[data.observed == 0].sum() == round(0.25 * positives)
    assert (~data.truth[data.observed == 1]).sum() == pytest.approx(0.3 * positives, abs=0.5)
    without = table.split(selection, 300, 0)
    assert without.truth[without.observed == 1].all()
    np.testing.assert_array_equal(without.clean, data.clean)


def test_each_selection_looks_at_its_own_rows(table):
    looked = {how: ~table.split(how, 300, 0).unlabeled for how in SELECTIONS}
    youth = 1 - table.X["age"].rank(pct=True)
    assert youth[looked["random"]].mean() == pytest.approx(0.5, abs=0.04)
    assert 0.68 < youth[looked["flagged"]].mean() < 0.8
    assert youth[looked["flagged"]].min() < 0.5
    assert youth[looked["rule"]].min() > 0.66
    assert table.truth[looked["balanced"]].mean() == 0.5


@pytest.mark.parametrize(("selection", "at_random"), [("mixed", 150), ("rounds", 75)])
def test_a_list_takes_the_likeliest_rows_and_leaves_the_rest_to_chance(table, selection, at_random):
    looked = ~table.split(selection, 300, 0).unlabeled
    youth = 1 - table.X["age"].rank(pct=True)
    assert looked[youth > 0.95].mean() > 0.95
    assert looked[youth < 0.5].sum() == pytest.approx(at_random / 2, rel=0.3)


@pytest.mark.parametrize("selection", ["mixed", "rounds"])
def test_a_list_goes_on_at_random_while_no_positive_was_seen(table, selection):
    looked = ~FieldTable(table.X, np.zeros(1500, bool)).split(selection, 301, 0).unlabeled
    assert looked.sum() == 301
    assert np.flatnonzero(looked).mean() == pytest.approx(750, abs=75)


@pytest.mark.parametrize("graded", [True, False])
def test_unclear_positives_are_missed_more_often_only_if_graded(table, graded):
    splits = [table.split("balanced", 300, seed, graded=graded) for seed in range(5)]
    age = table.X["age"]
    gaps = [age[s.truth & (s.observed == 0)].mean() - age[s.observed == 1].mean() for s in splits]
    assert np.mean(gaps) > 0.3 if graded else abs(np.mean(gaps)) < 0.2


@pytest.mark.parametrize("request_", [{"selection": "best"}, {"missed": 2}, {"false_yes": -1}])
def test_an_impossible_request_is_named(table, request_):
    with pytest.raises(ValueError, match=next(iter(request_))):
        table.split(**{"selection": "random", "labeled": 100, "seed": 0} | request_)


def test_the_grades_of_a_case_worked_by_hand():
    observed = np.array([1, 1, 0, 0, 0, *[np.nan] * 4])
    truth = np.array([1, 0, 0, 1, 0, 1, 0, 0, 0], dtype=bool)
    scores = np.array([0.9, 0.2, 0.5, 0.1, 0.3, 0.5, 1, 0, 0])
    data = FieldSplit(pd.DataFrame({"score": scores}), observed, truth, None)
    expected = {"blanks": 50, "suspects": 100 / 3, "wrong_yes": 100, "share_error": 10}
    expected |= {"brier": 100 * (1.25 / 4) / (3 / 16), "covered": 0, "width": 20}
    expected["interval_score"] = 20 + 20 * 5
    assert data.grade(scores, 0.35, (0.3, 0.5)) == pytest.approx(expected)
    model = SimpleNamespace(
        hidden_positive_proba_=scores,
        false_positive_proba_=1 - scores,
        predict_proba=lambda X: np.c_[1 - X, X],
        prior_=0.35,
        prior_interval_=(0.3, 0.5),
    )
    assert data.grade_model(model) == pytest.approx(expected)
