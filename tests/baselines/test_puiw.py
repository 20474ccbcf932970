import numpy as np
import pytest

from liois.baselines import IW, PUIW, TunedSVM

FIXED = {"costs": (1.0,), "widths": (1.0,), "random_state": 0}


def test_is_iw_without_unlabeled_rows(base_case):
    X, y, _ = base_case(blanks=0)
    expected = IW(ratio_widths=(0.5,), **FIXED).fit(X, y).decision_function(X)
    model = PUIW(ratio_widths=(0.5,), **FIXED).fit(X, y)
    assert model.decision_function(X) == pytest.approx(expected)


@pytest.mark.parametrize("svm_rows", ["all", "labeled"])
def test_true_pseudo_labels_and_zero_rates_give_an_svm(base_case, monkeypatch, svm_rows):
    X, y, truth = base_case(hidden=0, blanks=100, share=0.6)
    X = X + 20 * truth[:, None]  # far enough apart for the PU model to make no mistake
    monkeypatch.setattr("liois.baselines.iw.RATES", (0.0,))
    model = PUIW(prior=0.6, svm_rows=svm_rows, **FIXED).fit(X, y)
    assert np.array_equal(model.pseudo_labels_, np.where(truth, 1, -1))
    svm = TunedSVM(**FIXED).fit(X, truth if svm_rows == "all" else y)
    assert model.decision_function(X) == pytest.approx(svm.decision_function(X))
