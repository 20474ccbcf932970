import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from liois.experiments import grid, tables


@pytest.fixture
def rows():
    rows = pd.DataFrame(grid(dataset=["z", "a"], method=["ours", "theirs"], seed=range(3)))
    return rows.assign(accuracy=[90.0, 92, 94, 80, 81, 85] + [70, 70, 70, 71, 71, 71])


def test_outcomes_agree_with_scipy():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(grid(dataset=range(300), method=["ours", "theirs"], seed=range(10)))
    rows["accuracy"] = rng.normal(size=len(rows)) + np.repeat(rng.normal(size=600), 10)
    values = rows["accuracy"].to_numpy().reshape(300, 2, 10)
    test = ttest_rel(values[:, 0], values[:, 1], axis=1)
    expected = np.where(test.pvalue >= 0.05, "tie", np.where(test.statistic > 0, "win", "loss"))
    assert set(expected) == {"win", "tie", "loss"}
    assert tables.outcomes(tables.by_trial(rows), "ours")["theirs"].tolist() == list(expected)


def test_equal_methods_tie(rows):
    assert (
        tables.win_tie_loss(tables.by_trial(rows.assign(accuracy=1.0)), "ours")["tie"].item() == 2
    )


def test_the_formatted_table(rows):
    table = tables.comparison_table(tables.by_trial(rows), "ours")
    assert tables.markdown(table).splitlines() == [
        "| dataset   |          ours |         theirs |",
        "|:----------|--------------:|---------------:|",
        "| z         | **92.0** ±2.0 |     82.0 ±2.6• |",
        "| a         |     70.0 ±0.0 | **71.0** ±0.0∘ |",
        "| mean      |      **81.0** |           76.5 |",
        "| W/T/L     |               |          1/0/1 |",
    ]


def test_numbers_are_rounded_and_text_is_left_as_it_is():
    table = pd.DataFrame({"x": [-0.01, np.nan], "n": [3, 4], "id": ["007", "1e3"]})
    lines = tables.markdown(table, align="left").replace(" ", "").splitlines()
    assert lines[2:] == ["|0|0.0|3|007|", "|1|–|4|1e3|"]
    assert "-:" not in lines[1]


def test_the_overall_error_is_over_seeds(rows):
    ours = tables.overall(tables.by_trial(rows)).loc["ours"]
    assert ours.tolist() == pytest.approx([81, 1 / np.sqrt(3)])


def test_the_interval_is_students_for_ten_seeds():
    assert round(tables.T_95, 3) == 2.262


def test_missing_and_repeated_trials_are_refused(rows):
    with pytest.raises(ValueError, match="ours"):
        tables.by_trial(rows[1:])
    with pytest.raises(ValueError, match="duplicate"):
        tables.by_trial(pd.concat([rows, rows[:1]]))


def test_the_test_over_sets_counts_sets_and_not_seeds():
    index = pd.MultiIndex.from_product([list("abcdef"), range(50)], names=["dataset", "seed"])
    lead = np.repeat([1.0, 2, 3, 4, 5, 6], 50)
    trials = pd.DataFrame({"ours": lead, "worse": 0.0, "same": lead}, index)
    tests = tables.over_sets(trials, "ours")
    assert tests["ahead"].tolist() == [6, 0]
    assert tests["p"].tolist() == pytest.approx([2 / 2**6, 1])  # six coins that fall alike
