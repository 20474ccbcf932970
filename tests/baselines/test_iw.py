from itertools import product

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from liois.baselines import IW, TunedSVM
from liois.baselines.iw import RATES, flip_rates, importance_weights
from liois.features import median_distance

FIXED = {"costs": (1.0,), "widths": (1.0,), "rates": "estimated", "random_state": 0}


def test_zero_rates_give_the_plain_svm(base_case, monkeypatch):
    X, y, _ = base_case()
    plain = TunedSVM(costs=(1.0,), widths=(1.0,)).fit(X, y).decision_function(X)
    assert IW(**FIXED).fit(X, y).decision_function(X) != pytest.approx(plain, abs=0.01)
    monkeypatch.setattr("liois.baselines.iw.flip_rates", lambda *_: (0.0, 0.0))
    assert IW(**FIXED).fit(X, y).decision_function(X) == pytest.approx(plain)


def test_one_sided_weights_are_the_papers_sigmas():
    clean, hardness = np.linspace(0.05, 1, 20), 0.3
    posterior, ones = (1 - hardness) * clean, np.ones(20)
    assert flip_rates(posterior, one_sided=True) == pytest.approx((hardness, 0))
    assert importance_weights(posterior, ones, hardness, 0) == pytest.approx(ones / (1 - hardness))
    sigma_minus = (1 - clean) / (1 - clean + hardness * clean)
    assert importance_weights(posterior, -ones, hardness, 0) == pytest.approx(sigma_minus)


def test_rates_are_scaled_to_keep_the_weights_finite():
    assert flip_rates(np.full(5, 0.4), one_sided=False) == pytest.approx((0.54, 0.36))


@pytest.mark.parametrize("one_sided", [False, True])
def test_validated_rates_are_the_best_of_a_three_fold_search(base_case, monkeypatch, one_sided):
    X, y, _ = base_case(blanks=0)
    X, labels = minmax_scale(X), np.where(y == 1, 1, -1)
    posterior = 0.1 + 0.8 * X.mean(axis=1)
    folds = list(StratifiedKFold(3, shuffle=True, random_state=0).split(X, labels))

    def right(rates):
        weights = np.maximum(importance_weights(posterior, labels, *rates), 1e-6)
        svm = SVC(gamma=0.5 / median_distance(X) ** 2)
        calls = cross_val_predict(svm, X, labels, cv=folds, params={"sample_weight": weights})
        return np.sum(calls == labels)

    pairs = list(product(RATES, [0.0] if one_sided else RATES))
    found = IW(one_sided=one_sided)._validate_rates(X, labels, posterior, np.random.RandomState(0))
    assert found == max(pairs, key=right) and right(found) > min(map(right, pairs))


def test_rates_are_recovered_on_separated_classes():
    rng = np.random.default_rng(0)
    truth = np.arange(800) < 400
    X = rng.uniform(size=(800, 1)) + 4 * truth[:, None]
    y = truth ^ (rng.random(800) < np.where(truth, 0.3, 0.1))
    assert IW(**FIXED).fit(X, y).rates_ == pytest.approx((0.3, 0.1), abs=0.06)
