import numpy as np
import pytest
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from liois.baselines import DefaultSVM, PriorSVM, WeightedSVM


def test_is_the_untuned_svm_on_the_labeled_rows(base_case):
    X, y, _ = base_case()
    scaled, labeled = minmax_scale(X), ~np.isnan(y)
    expected = SVC().fit(scaled[labeled], y[labeled]).decision_function(scaled)
    assert DefaultSVM().fit(X, y).decision_function(X) == pytest.approx(expected)


def test_the_prior_moves_only_the_threshold(base_case):
    X, y, _ = base_case()
    model = PriorSVM(prior=0.3).fit(X, y)
    assert model.predict(X[np.isnan(y)]).mean() == pytest.approx(0.3)
    assert np.ptp(model.decision_function(X) - DefaultSVM().fit(X, y).decision_function(X)) < 1e-9


def test_weighted_to_one_half_it_is_scikit_learns_balanced_svm(base_case):
    X, y, _ = base_case()
    scaled, labeled = minmax_scale(X), ~np.isnan(y)
    balanced = SVC(class_weight="balanced").fit(scaled[labeled], y[labeled])
    even, rare = (WeightedSVM(prior=prior).fit(X, y) for prior in (0.5, 0.2))
    assert even.decision_function(X) == pytest.approx(balanced.decision_function(scaled), abs=0.01)
    assert rare.predict(X).sum() < even.predict(X).sum()
