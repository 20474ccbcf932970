import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from liois import CapWarning, FallbackWarning, LIoISClassifier, risks
from liois.datasets import GaussianPopulation


def quick(**options):
    return LIoISClassifier(**dict(prior=0.5, gamma=0.2, solver="fast", random_state=0) | options)


@pytest.mark.parametrize("kernel", ["gaussian", "linear"])
@pytest.mark.parametrize("loss", ["logistic", "ramp", "squared", "double_hinge"])
def test_every_loss_learns_and_both_solvers_agree(base_case, loss, kernel):
    X, y, truth = base_case(blanks=150)
    options = dict(loss=loss, kernel=kernel, max_landmarks=30)
    fast, reference = (quick(solver=s, **options).fit(X, y) for s in ("fast", "cvxpy"))
    assert fast.solution_.objective == pytest.approx(reference.solution_.objective, rel=1e-4)
    assert np.mean(reference.predict(X) == truth) > 0.87
    assert hasattr(reference, "predict_proba") == (loss == "logistic")


def test_the_fitted_risk_is_equation_9_with_disjoint_halves(base_case):
    X, y, _ = base_case()
    model = quick(swap_halves=False).fit(X, y)
    for_ois, for_pu = model.ois_risk_.positive > 0, model.pu_risk_.positive > 0
    assert (for_ois ^ for_pu == (y == 1)).all() and for_ois.sum() == 20

    g = model.decision_function(X)
    plus, minus = np.logaddexp(0, -g), np.logaddexp(0, g)
    ois = 0.4 * np.mean(model.sigma_plus_[for_ois[y == 1]] * plus[for_ois])
    ois += 0.6 * np.mean(model.sigma_minus_ * minus[y == 0])
    pu = 0.5 * np.mean((plus - minus)[for_pu]) + np.mean(minus[np.isnan(y)])
    assert model.risk_(g, "logistic") == pytest.approx(0.8 * ois + 0.2 * pu)


def test_hidden_positives_get_smaller_weights(base_case):
    X, y, truth = base_case()
    model = quick().fit(X, y)
    hidden = truth[y == 0]
    assert model.sigma_minus_[hidden].mean() < model.sigma_minus_[~hidden].mean() - 0.2
    assert model.labeled_prior_ == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("divergence", ["logistic", "least_squares", "kl"])
def test_weights_stay_in_range_when_the_positives_come_from_one_corner(base_case, divergence):
    X, y, _ = base_case()
    X[y == 1] = [3, 3] + 0.05 * X[y == 1]
    model = quick(divergence=divergence).fit(X, y)
    assert np.isfinite(model.sigma_plus_).all() and model.sigma_plus_.min() >= 1
    assert 0 <= model.sigma_minus_.min() <= model.sigma_minus_.max() <= 1


def test_aligning_the_priors_moves_the_ois_term_to_the_population(base_case):
    X, y, _ = base_case(share=0.2)
    for align, share in {False: 0.5, True: 0.2}.items():
        risk = quick(prior=0.2, align_priors=align).fit(X, y).ois_risk_
        assert risk.positive.sum() == pytest.approx(share, abs=0.07)


def test_correcting_the_pu_term_brings_it_nearer_the_true_risk():
    population = GaussianPopulation()
    sample, grid = population.sample(400, 600, 1000, seed=0), population.grid(0.2)
    true_risk = risks.supervised(grid.positives, grid.negatives, population.prior)
    truth = true_risk(grid.X.sum(axis=1), "logistic")
    plain, corrected = (
        quick(prior=population.prior, correct_pu=correct)
        .fit(sample.X, sample.observed)
        .pu_risk_(sample.X.sum(axis=1), "logistic")
        for correct in (False, True)
    )
    assert abs(corrected - truth) < abs(plain - truth)


def test_cross_validation_is_not_fooled_by_a_model_that_memorises_noise(base_case):
    _, y, _ = base_case(blanks=100)
    X = np.random.default_rng(1).normal(size=(len(y), 40))
    model = quick(gamma="cv", cv=4, penalty=1e-4).fit(X, y)
    assert model.gamma_scores_[model.gamma_] == min(model.gamma_scores_.values())
    assert model.score(X, y) > 0.7 and min(model.gamma_scores_.values()) > 0.35


@pytest.mark.parametrize(
    "bad",
    [
        {"gamma": 1.5},
        {"gamma": "auto"},
        {"gamma": []},
        {"gamma": [0.1, 2]},
        {"gamma": None},
        {"loss": "hinge"},
        {"solver": "newton"},
        {"kernel": "poly"},
        {"width": 0},
        {"penalty": -1},
        {"divergence": "chi"},
        {"cv": 1},
        {"max_unlabeled": 0.5},
        {"correct_pu": "yes"},
    ],
    ids=str,
)
def test_bad_parameters_are_named(base_case, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        quick(**bad).fit(*base_case()[:2])


def test_the_per_row_weights_rebuild_the_ois_term(base_case):
    X, y, _ = base_case()
    model = quick().fit(X, y)
    rebuilt = risks.ois(y == 1, y == 0, 0.4, model.row_sigma_plus_, model.row_sigma_minus_)
    assert rebuilt.positive == pytest.approx(model.ois_risk_.positive)
    assert rebuilt.negative == pytest.approx(model.ois_risk_.negative)
    assert (model.row_sigma_plus_[y == 1] == model.sigma_plus_).all()
    with pytest.raises(ValueError, match="row_sigma_plus_"):
        risks.ois(y == 1, y == 0, 0.4, model.sigma_plus_, model.sigma_minus_)


@pytest.mark.filterwarnings("ignore::liois.CapWarning")
@pytest.mark.parametrize(("max_labeled", "least_auc"), [(1000, 0.9), (60, 0.7)])
def test_every_no_row_has_a_chance_of_being_positive(base_case, max_labeled, least_auc):
    X, y, truth = base_case()
    chance = quick(max_labeled=max_labeled).fit(X, y).hidden_positive_proba_
    assert (np.isnan(chance) == (y != 0)).all()
    assert 0 <= np.nanmin(chance) < np.nanmax(chance) <= 1
    assert roc_auc_score(truth[y == 0], chance[y == 0]) > least_auc


def test_a_fallback_gives_no_such_chance(base_case):
    X, y, _ = base_case(blanks=0)
    with pytest.warns(FallbackWarning):
        assert np.isnan(quick().fit(X, y).hidden_positive_proba_).all()


@pytest.mark.filterwarnings("error::liois.CapWarning")
def test_rows_over_a_cap_are_counted_aloud(base_case):
    X, y, _ = base_case()
    quick(max_labeled=100, max_unlabeled=400).fit(X, y)
    for kind, total in {"labeled": 100, "unlabeled": 400}.items():
        with pytest.warns(CapWarning, match=f"70 of the {total} {kind} rows.*max_{kind}") as caught:
            model = quick(**{f"max_{kind}": 70}).fit(X, y)
        assert len(model.rows_) == 500 - total + 70
        assert caught[0].filename == __file__


@pytest.mark.parametrize("prior", [0.5, None])
def test_missing_values_equal_the_median_with_a_flag(base_case, prior):
    X, y, truth = base_case()
    gaps = np.random.default_rng(0).random(X.shape) < 0.1
    holed = np.where(gaps, np.nan, X)
    filled = np.c_[np.where(gaps, np.nanmedian(holed, axis=0), X), gaps]
    scores = quick(prior=prior).fit(holed, y).decision_function(holed)
    assert scores == pytest.approx(quick(prior=prior).fit(filled, y).decision_function(filled))
    assert np.mean((scores > 0) == truth) > 0.85


def test_an_empty_column_and_a_gap_first_seen_in_new_rows_are_taken(base_case):
    X, y, _ = base_case()
    model = quick().fit(np.c_[X, np.full(len(X), np.nan)], y)
    assert model.predict([[2, np.nan, np.nan], [np.nan, -2, np.nan]]).tolist() == [1, 0]


def test_a_list_of_gammas_is_cross_validated_as_the_default_ones_are(base_case):
    X, y, _ = base_case()
    every, some = (quick(gamma=gamma, cv=3).fit(X, y) for gamma in ("cv", [0.7, 0.1]))
    assert some.gamma_scores_ == {at: every.gamma_scores_[at] for at in (0.1, 0.7)}
    assert some.gamma_ == min([0.1, 0.7], key=every.gamma_scores_.get)
