import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from liois import risks
from liois.solvers import NotConvexError, SolverError, libsvm, minimise, newton, ramp

SOLVERS = ["cvxpy", "fast"]


def problem(seed, n=90):
    """Features, a risk with non-negative weights, a LIoIS risk with negative ones, a penalty."""
    rng = np.random.default_rng(seed)
    kind = np.arange(n) % 3
    truth = (kind == 0) | (rng.random(n) < np.where(kind == 1, 0.2, 0.5))
    X = rng.normal(size=(n, rng.integers(2, 12))) + 0.6 * np.where(truth, 1, -1)[:, None]
    soft = risks.relabelling(kind == 0, kind == 1, 0.4, rng.random(n) ** 0.3)
    pu = risks.pu_unbiased(kind == 0, kind == 2, rng.uniform(0.2, 0.7))
    return X, soft, risks.liois(soft, pu, rng.uniform(0.6, 1)), 10 ** rng.uniform(-3, 0)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("loss", ["hinge", "logistic", "squared", "double_hinge"])
def test_fast_solver_reaches_cvxpy_objective(loss, seed):
    X, soft, mixed, penalty = problem(seed)
    for risk in [soft] if loss == "hinge" else [soft, mixed]:
        reference, fast = (minimise(risk, X, loss, penalty, solver=s) for s in SOLVERS)
        assert fast.objective == pytest.approx(reference.objective, rel=1e-5)
        assert np.linalg.norm(reference.coef) > 0.01


@pytest.mark.parametrize("seed", range(6))
def test_ramp_never_rises_and_solvers_agree_at_every_step(seed):
    X, _, mixed, penalty = problem(seed)
    reference, fast = (minimise(mixed, X, "ramp", penalty / 10, solver=s) for s in SOLVERS)
    assert np.all(np.diff(reference.history) <= 1e-7)
    assert fast.history == pytest.approx(reference.history, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_each_hinge_step_of_the_ramp_matches_cvxpy(seed):
    X, _, mixed, penalty = problem(seed)

    def both(step):
        reference, fast = (minimise(step, X, "hinge", penalty / 10, solver=s) for s in SOLVERS)
        assert fast.objective == pytest.approx(reference.objective, rel=1e-5, abs=1e-8)
        return reference

    assert list(ramp.ramp_steps(mixed, X, both, None))


def test_ramp_ignores_a_far_mislabeled_row_and_improves_on_its_start():
    X = np.r_[np.linspace(1, 2, 20), np.linspace(-2, -1, 20), 6][:, None]
    positive = np.arange(41) < 20
    risk = risks.supervised(positive, ~positive, 0.5)
    start = minimise(risk, X, "logistic", 0.01, solver="fast")
    found = minimise(risk, X, "ramp", 0.01, solver="fast", start=start)
    assert found.intercept == pytest.approx(0, abs=0.06)
    assert found.objective < risk(start.scores(X), "ramp") + 0.005 * start.coef @ start.coef


@pytest.mark.parametrize("solver", SOLVERS)
def test_supervised_fits_equal_scikit_learn(solver):
    X = problem(0)[0]
    y = np.arange(len(X)) % 3 == 0
    risk = risks.supervised(y, ~y, y.mean())
    logistic = LogisticRegression(tol=1e-10).fit(X, y, np.full(len(X), 1 / (0.1 * len(X))))
    ridge = Ridge(alpha=2 * 0.1 * len(X)).fit(X, 2.0 * y - 1)
    for loss, expected in {"logistic": logistic.coef_[0], "squared": ridge.coef_}.items():
        found = minimise(risk, X, loss, 0.1, solver=solver)
        assert found.coef == pytest.approx(expected, abs=1e-4)


def test_libsvm_gives_one_answer_with_and_without_a_stored_gram_matrix(monkeypatch):
    X, soft, _, _ = problem(1)
    stored = minimise(soft, X, "hinge", 0.05, solver="fast")
    monkeypatch.setattr(libsvm, "MAX_PRECOMPUTED", 0)
    assert minimise(soft, X, "hinge", 0.05, solver="fast").coef == pytest.approx(
        stored.coef, abs=1e-4
    )


def test_radius_bounds_coefficients_and_intercept():
    X, soft, _, _ = problem(0)
    found = minimise(soft, X, "logistic", 0, radius=0.1)
    assert np.hypot(np.linalg.norm(found.coef), found.intercept) == pytest.approx(0.1, rel=1e-4)


@pytest.mark.parametrize("solver", SOLVERS)
def test_programs_that_are_not_convex_or_not_bounded_are_refused_by_name(solver):
    X, soft, mixed, _ = problem(0)
    for risk, loss in [(mixed, "hinge"), (soft, "zero_one"), (-1 * soft, "logistic")]:
        with pytest.raises(NotConvexError, match=loss):
            minimise(risk, X, loss, 0.1, solver=solver)
    first = np.arange(len(X)) < 30
    with pytest.raises(SolverError, match="unbounded"):
        minimise(risks.pu_unbiased(first, ~first, 0.6, 2.0), X, "logistic", 0.1, solver=solver)


@pytest.mark.parametrize(
    ("module", "limit", "loss"),
    [(newton, "MAX_STEPS", "logistic"), (libsvm, "MAX_ITERATIONS", "hinge")]
    + [(ramp, "MAX_PROGRAMS", "ramp")],
)
def test_a_fast_solve_that_stops_short_is_an_error(monkeypatch, module, limit, loss):
    X, soft, mixed, _ = problem(0)
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(SolverError, match="did not"):
        minimise(mixed if loss == "ramp" else soft, X, loss, 0.001, solver="fast")


def test_a_cvxpy_solve_that_stops_short_is_an_error(monkeypatch):
    X, soft, _, _ = problem(0)
    monkeypatch.setattr("liois.solvers.conic.STEP_FRACTIONS", (1e-3,))
    with pytest.raises(SolverError, match="status"):
        minimise(soft, X, "logistic", 0.1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"features": np.ones((3, 2))}, "90 rows"),
        ({"features": np.full((90, 2), np.nan)}, "NaN"),
        ({"penalty": -1}, "penalty"),
        ({"solver": "newton"}, "solver"),
        ({"solver": "fast", "radius": 1}, "cvxpy"),
        ({"loss": "huber"}, "Unknown loss"),
    ],
)
def test_bad_arguments_name_their_cause(change, message):
    X, soft, _, _ = problem(0)
    with pytest.raises(ValueError, match=message):
        minimise(soft, **{"features": X, "loss": "logistic", "penalty": 0.1} | change)
