import cvxpy as cp
import numpy as np
import pytest

from liois.baselines.rossel import aggregate


@pytest.fixture
def problem():
    """Features with a constant column, and four labellings that agree on the first 20 rows."""
    rng = np.random.default_rng(0)
    labels = rng.choice([-1, 1], 60)
    features = np.c_[rng.normal(size=(60, 2)) + labels[:, None], np.ones(60)]
    flips = (rng.random((4, 60)) < [[0.05], [0.1], [0.3], [0.5]]) & (np.arange(60) >= 20)
    return features, np.where(flips, -labels, labels)


def svm_scores(features, labels, costs):
    w = cp.Variable(features.shape[1])
    hinge = cp.pos(1 - cp.multiply(labels, features @ w))
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + costs @ hinge)).solve()
    return features @ w.value


def test_the_objective_falls_to_the_optimum_on_the_simplex(problem):
    features, guesses = problem
    _, mixture, history = aggregate(features @ features.T, guesses, np.full(60, 0.5))
    assert mixture.min() >= 0 and mixture.sum() == pytest.approx(1)
    assert (np.diff(history) <= 1e-6).all() and history[-1] < 0.99 * history[0]

    # By the minimax theorem, the optimum is also the best dual value against the worst labelling.
    a = cp.Variable(60)
    worst = cp.maximum(*(cp.sum_squares(cp.multiply(a, y) @ features) for y in guesses))
    optimum = cp.Problem(cp.Maximize(cp.sum(a) - worst / 2), [a >= 0, a <= 0.5]).solve()
    assert history[-1] == pytest.approx(optimum, rel=5e-3)


def test_agreeing_labellings_give_an_svm_without_intercept(problem):
    features, guesses = problem
    gram, costs = features @ features.T, np.where(np.arange(60) < 20, 1.0, 0.1)
    coef, *_ = aggregate(gram, guesses[[1, 1, 1]], costs)
    assert gram @ coef == pytest.approx(svm_scores(features, guesses[1], costs), abs=1e-2)


def test_labellings_of_negligible_weight_are_left_out_of_the_score(problem, monkeypatch):
    features, guesses = problem
    gram, costs = features @ features.T, np.full(60, 0.5)
    _, mixture, _ = aggregate(gram, guesses, costs)
    monkeypatch.setattr("liois.baselines.rossel.NEGLIGIBLE", np.sort(mixture)[-2])
    coef, *_ = aggregate(gram, guesses, costs)
    duals = coef * guesses[mixture.argmax()] / mixture.max()
    assert duals.min() >= 0 and duals.max() == pytest.approx(0.5)


def test_no_cost_on_unlabeled_rows_gives_the_supervised_svm(problem):
    features, guesses = problem
    gram, costs = features @ features.T, 1.0 * (np.arange(60) < 20)
    coef, *_ = aggregate(gram, guesses, costs)
    assert gram @ coef == pytest.approx(svm_scores(features, guesses[0], costs), abs=1e-2)
