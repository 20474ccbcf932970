from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from liois.experiments import load_results, run_study
from liois.experiments.field import PLAIN_MODELS, field_split
from liois.experiments.studies import field

CASE = {"dataset": "diabetes", "selection": "random", "labeled": 120, "seed": 100}


def test_a_ceiling_is_the_same_learner_on_the_true_classes():
    data = field_split(**CASE)
    blank = data.unlabeled
    model = PLAIN_MODELS["Logistic regression"](0).fit(data.numbers[~blank], data.truth[~blank])
    expected = average_precision_score(
        data.truth[blank], model.decision_function(data.numbers[blank])
    )
    row = field.field_trial(**CASE, method="Logistic regression" + field.CLEAN)
    assert row["blanks"] == pytest.approx(100 * expected)
    assert "suspects" not in row


@pytest.mark.parametrize("method", ["Logistic regression", "LIoIS", "Auto, doubting"])
def test_the_true_classes_do_not_reach_an_estimate(method, monkeypatch):
    data, estimates = field_split(**CASE, false_yes=0.2), []
    for truth in (data.truth, ~data.truth):
        monkeypatch.setattr(field, "_split", lambda _, truth=truth: replace(data, truth=truth))
        field._held_out.cache_clear()
        row = field.field_trial(**CASE, method=method, false_yes=0.2)
        estimates.append(row["true_share"] + row["share_error"])
    assert estimates[0] == pytest.approx(estimates[1])


def test_cleanlab_drops_a_plainly_wrong_yes_only_when_it_doubts(monkeypatch):
    data = field_split(**CASE, false_yes=0.5)
    chance = np.where(data.truth, 0.9, 0.1)[~data.unlabeled]
    monkeypatch.setattr(field, "_held_out", lambda *_: np.c_[1 - chance, chance])
    monkeypatch.setattr(field, "_face_value", lambda *args: {"dropped": args[-1]})
    labels = data.observed[~data.unlabeled]
    wrong = labels != data.truth[~data.unlabeled]
    for method, expected in {
        "cleanlab": wrong & (labels == 0),
        "cleanlab, doubting": wrong,
    }.items():
        row = field.field_trial(**CASE, method=method, false_yes=0.5)
        assert row["dropped"].tolist() == np.flatnonzero(expected).tolist()


def test_every_table_meets_every_condition_with_a_draw_of_its_own():
    cases = pd.DataFrame(field.FIELD.keys).query("method == 'Auto' and dataset != 'diabetes'")
    assert len(cases.drop_duplicates(["dataset", "selection", "missed"])) == 9 * 6 * 3 == len(cases)
    assert not cases.duplicated(["dataset", "seed"]).any()
    for condition in ["dataset", "selection", "missed"]:
        for taking_turns in ["labeled", "graded"]:
            shares = pd.crosstab(cases[condition], cases[taking_turns], normalize="index")
            assert shares.stack().between(0.4, 0.6).all()


def test_stored_rows_with_no_miss_rate_are_kept_apart_from_new_ones(tmp_path):
    key = field.FIELD.select(dataset="diabetes", method="Logistic regression")[0]
    old = pd.DataFrame([key | {"blanks": 12.5, "trial_error": ""}])
    old.drop(columns=["missed", "graded"]).to_csv(tmp_path / "field.csv", index=False)
    assert run_study("field", keys=[key], folder=tmp_path, progress=False).ran == 1
    new, kept = load_results("field", tmp_path).itertuples()
    assert new.missed == 0.25 and np.isnan(kept.missed) and kept.blanks == 12.5


def test_a_trial_with_too_few_yeses_has_no_grades():
    row = field.field_trial(**CASE | {"labeled": 12}, method="Auto")
    assert set(row) == {"true_share", "yes_rows"}
