import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

from liois import AutoLIoISClassifier


def fit(X, y, **options):
    return AutoLIoISClassifier(random_state=0, **options).fit(X, y)


def parity(column):
    return column.to_numpy() % 2


def test_a_supplied_pipeline_that_knows_more_takes_over():
    rng = np.random.default_rng(100)
    table = pd.DataFrame({"serial": rng.permutation(10**5)[:400], "city": ["a", "b"] * 200})
    truth = table["serial"].to_numpy() % 2
    columns = make_column_transformer((FunctionTransformer(parity), ["serial"]))
    expert = make_pipeline(columns, LogisticRegression())
    model = fit(table, np.where(np.arange(400) < 150, truth, np.nan), estimator=expert)
    assert model.member_weights_["estimator"] > 0.5
    assert np.mean(model.predict(table) == truth) > 0.97


@pytest.mark.parametrize("estimator", [DecisionTreeClassifier(), DummyClassifier()])
def test_a_supplied_classifier_that_memorises_or_knows_nothing_does_no_harm(base_case, estimator):
    X, y, truth = base_case()
    table = pd.DataFrame(X, columns=["u", "v"]).assign(gaps=np.where(np.arange(500) % 3, "a", None))
    model = fit(table, y, estimator=estimator)
    assert sum(model.member_weights_.values()) == pytest.approx(1)
    assert np.mean(model.predict(table) == truth) > 0.88
    assert not hasattr(estimator, "classes_")


def test_bad_settings_are_refused_by_name(base_case):
    settings = [{"estimator": LinearRegression()}, {"selection": "rule"}, {"trust_yes": "no"}]
    for setting in settings + [{"missed": bad} for bad in (1, -0.1, "0.2", np.nan)]:
        with pytest.raises(ValueError, match=f"{next(iter(setting))} must be"):
            fit(*base_case()[:2], **setting)


@pytest.mark.parametrize("levels", [2, 5, 10**6])
def test_repeated_rows_of_noise_look_no_better_out_of_fold(levels):
    rng = np.random.default_rng(100)
    X = rng.integers(0, levels, (450, 9))
    y = np.where(np.arange(450) < 150, rng.random(450) < 0.5, np.nan)
    rows = np.r_[np.repeat(np.arange(150), 4), 150:450]
    assert roc_auc_score(y[rows[:600]], fit(X[rows], y[rows]).held_out_proba_[:600]) < 0.62


def test_trees_use_the_labels_beyond_the_committees_cap():
    X = np.random.default_rng(100).random((2000, 3))
    truth = (X[:, 0] * 8).astype(int) % 2
    model = fit(X, np.where(np.arange(2000) < 1500, truth, np.nan), max_labeled=20)
    assert np.mean(model.predict(X[1500:]) == truth[1500:]) > 0.93
