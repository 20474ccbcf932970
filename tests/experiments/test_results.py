import numpy as np
import pytest

from liois.experiments import (
    Split,
    Study,
    check_live,
    grid,
    load_results,
    run_study,
    store,
    store_live,
)
from liois.paper import pu_step


@pytest.fixture
def check(toy_study, tmp_path):
    study = toy_study()
    run_study("toy", study=study, keys=study.select(method="a"), folder=tmp_path, progress=False)
    return lambda study, **wanted: check_live(
        "toy", {"value": 0.1}, study=study, folder=tmp_path, **wanted
    )


def test_live_rows_pass_within_the_tolerance_only(check, toy_study):
    assert check(toy_study(shift=0.05), method="a", seed=0)["value"].tolist() == [1.05]
    for shift in (0.2, float("nan")):
        with pytest.raises(AssertionError, match="value is"):
            check(toy_study(shift=shift), method="a", seed=0)


def test_a_check_cannot_pass_by_comparing_nothing(check, toy_study):
    with pytest.raises(AssertionError, match="0 stored"):
        check(toy_study(), method="NA")
    with pytest.raises(ValueError, match="Nothing to compare"):
        check(toy_study(), seed=99)


def test_missing_results_name_the_command(tmp_path):
    with pytest.raises(FileNotFoundError, match="liois reproduce table2"):
        load_results("table2", tmp_path)


def test_away_from_a_checkout_the_books_results_stand_in_for_missing_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_IN_CHECKOUT", False)
    monkeypatch.chdir(tmp_path)
    assert len(load_results("table1")) == 12
    own = Study("", lambda dataset: {"rows": 1}, grid(dataset=["mine"]))
    run_study("table1", study=own, progress=False)
    assert load_results("table1")["dataset"].tolist() == ["mine"]


def scoring(scores):
    """Make a study whose every trial gives these scores to a positive and a negative blank."""
    data = Split(np.zeros((2, 1)), np.full(2, np.nan), np.array([True, False]))
    keys = grid(dataset=["house", "diabetes"], seed=range(2))
    return Study("", lambda dataset, seed: data.accuracies(np.array(scores)), keys, live=keys[2:3])


def test_a_change_that_moves_no_count_fails_until_it_is_stored(tmp_path):
    def check(study):
        check_live("toy", {"accuracy": 0}, study=study, folder=tmp_path, dataset="house", seed=1)

    before, after = scoring([1, -2]), scoring([1.01, -2])
    run_study("toy", study=before, folder=tmp_path, progress=False)
    assert load_results("toy", tmp_path, bookkeeping=True)["trial_live"].dropna().tolist() == [1.5]
    check(before)
    with pytest.raises(AssertionError, match="diabetes.*continuous"):
        check(after)
    assert store_live("toy", study=after, folder=tmp_path) == 1
    check(after)

    with pytest.raises(AssertionError, match="accuracy is"):
        store_live("toy", study=scoring([-1, -2]), folder=tmp_path)
    check(after)


def test_a_study_without_scores_is_held_to_its_own_numbers(toy_study, tmp_path):
    before, after = (toy_study(shift=x, live=grid(method=["a"], seed=[0])) for x in (0, 0.01))
    run_study("toy", study=before, folder=tmp_path, progress=False)
    with pytest.raises(AssertionError, match="continuous"):
        check_live("toy", {"value": 0.1}, study=after, folder=tmp_path, seed=2)


def test_the_books_check_notices_a_ridge_one_per_cent_larger(monkeypatch):
    live = {"dataset": "diabetes", "source": "given", "offset": 0, "seed": 0}
    check_live("prior_cost", {"accuracy": 2.3}, **live)
    default = pu_step.default_penalty
    monkeypatch.setattr(pu_step, "default_penalty", lambda *given: 1.01 * default(*given))
    with pytest.raises(AssertionError, match="continuous"):
        check_live("prior_cost", {"accuracy": 2.3}, **live)
