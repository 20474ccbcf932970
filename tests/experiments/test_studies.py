from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from liois import risks
from liois.datasets import BENCHMARKS
from liois.experiments import (
    benchmark_trial,
    bumps,
    get_study,
    load_results,
    paper,
    split,
    study_names,
)
from liois.experiments.protocol import Split, draw_split_by_hardness, load_benchmark
from liois.experiments.studies import benchmarks, gap, sensitivity, threshold
from liois.experiments.sweep import fit_terms
from liois.losses import LOSSES
from liois.paper import AS_PRINTED


@pytest.mark.parametrize("name", study_names())
def test_the_stored_rows_are_exactly_the_planned_trials(name):
    study = get_study(name)
    stored = {study.identify(row) for row in load_results(name).to_dict("records")}
    assert stored == {study.identify(key) for key in study.keys}


@pytest.mark.parametrize("name", study_names())
def test_every_live_trial_has_its_continuous_values(name):
    study = get_study(name)
    rows = load_results(name, bookkeeping=True).dropna(subset="trial_live").to_dict("records")
    missing = set(map(study.identify, study.live)) - set(map(study.identify, rows))
    assert not missing, "use reproduce --live"


def test_the_papers_table_is_complete():
    assert list(paper.TABLE1) == list(BENCHMARKS)
    cells = paper.table2().pivot(index="dataset", columns="method", values="mean")
    assert cells.shape == (12, 8)
    assert cells.isna().sum().sum() == 1
    assert (cells.idxmax(axis=1) == "LIoIS").sum() == 9  # as the paper counts


def test_a_sweep_equals_separate_fits():
    for row in sensitivity.gamma_trial("ionosphere", "both corrections", 0)[::2]:
        settings = sensitivity.CORRECTIONS["both corrections"] | {"gamma": row["gamma"]}
        alone = benchmark_trial("ionosphere", "LIoIS", 0, solver="fast", **settings)
        assert row["accuracy"] == pytest.approx(alone["accuracy"])


def test_the_oracles_hardness_is_the_protocols():
    rng = np.random.default_rng(1)
    odds = np.arange(1, 51) / np.arange(1, 51).sum()
    flips = [rng.choice(50, 10, replace=False, p=odds) for _ in range(3000)]
    frequency = np.bincount(np.ravel(flips), minlength=50) / len(flips)
    np.testing.assert_allclose(gap.flip_probabilities(50, 10), frequency, atol=0.04)


def test_the_oracle_weights_the_least_confident_positives_most():
    hardest = split("wdbc", 0, noise="hardest")
    flipped = hardest.truth & (hardest.observed == 0)
    sigma_plus, sigma_minus = gap.exact_weights(hardest)
    assert sigma_plus[flipped].mean() > 1.4 > sigma_plus[hardest.observed == 1].mean()
    assert sigma_minus[hardest.observed == 0].sum() == 50
    assert not sigma_minus[flipped].any()


def test_leave_one_out_scores_equal_refits_without_the_row():
    rng = np.random.default_rng(0)
    bases, kind = rng.random((30, 5)), np.arange(30) % 3
    risk = risks.pnu(kind == 0, kind == 1, kind == 2, 0.4, 0.3)
    _, held_out = bumps.ridge_path(risk, bases, kind < 2)
    for place, row in enumerate(np.flatnonzero(kind < 2)):
        plus, minus = (np.delete(weights, row) for weights in (risk.positive, risk.negative))
        rest = np.delete(bases, row, axis=0)
        system = rest.T @ np.diag(plus + minus) @ rest + bumps.PENALTIES[3] * np.eye(5)
        refit = np.linalg.solve(system, rest.T @ (plus - minus))
        assert held_out[place, 3] == pytest.approx(bases[row] @ refit)


def test_each_tuning_sees_only_what_it_claims():
    validation, accuracy = np.array([[2, 1, 0], [0, 1, 2]]), np.array([[9, 7, 0], [0, 7, 8]])
    choices = {k: list(v) for k, v in gap.choose_settings(validation, accuracy).items()}
    assert choices == {
        "validation": [2, 0],
        "other seeds": [2, 0],
        "each set": [1, 1],
        "each trial": [0, 2],
    }


def test_flipping_first_leaves_fifty_trusted_positives():
    splits = [gap.flip_first("wdbc", seed) for seed in range(30)]
    for data in splits:
        assert np.sum(data.observed == 1) == np.sum(data.observed == 0) == 50
        assert data.truth[data.observed == 1].all()
    hidden = np.mean([data.truth[data.observed == 0].mean() for data in splits])
    assert hidden == pytest.approx(71 / (71 + 212), abs=0.03)  # a fifth of 357 join the negatives
    assert np.sum(gap.flip_first("wdbc", 0, more_labels=True).observed == 1) == (71 + 212) // 2


@pytest.mark.parametrize("method", ["LIBSVM", "Weighted SVM"])
def test_a_rival_told_only_the_prior_ignores_the_unlabeled_rows(method, monkeypatch):
    data = split("house", 0)
    monkeypatch.setattr(Split, "accuracies", lambda self, scores: scores)
    before = benchmarks.prior_only_trial("house", method, 0)
    X = data.X.copy()
    X[np.flatnonzero(data.unlabeled)[10:]] *= 7
    monkeypatch.setattr(benchmarks, "split", lambda *key: replace(data, X=X))
    after = benchmarks.prior_only_trial("house", method, 0)
    assert np.allclose(after[:10], before[:10]) and not np.allclose(after, before)


def test_agreement_with_print_allows_for_the_printed_scatter():
    cells = paper.table2().query("method == 'LIoIS'").set_index("dataset")
    trials = pd.DataFrame({seed: cells["mean"] + 1 + 0.01 * seed for seed in range(10)}).stack()
    # With no scatter of ours, a point is within t = 2.26 standard errors above a deviation of 1.46.
    assert list(paper.agreement(trials)) == list(cells["deviation"] > 1.46)


def test_the_papers_method_has_the_settings_that_won_on_the_development_seeds():
    rows = load_results("printed_settings")
    assert rows["seed"].min() >= 100
    winner, _ = rows.groupby(["variant", "gamma"])["accuracy"].mean().idxmax()
    ridge = AS_PRINTED["loss"].penalty_scale / LOSSES["ramp"].penalty_scale
    assert sensitivity.CANDIDATES[winner] == {"width": AS_PRINTED["width"], "ridge": ridge}
    assert winner == sensitivity.CROSS_VALIDATED
    largest = sensitivity.accuracy_by_largest_gamma(rows).idxmax()
    assert AS_PRINTED["gamma"] == tuple(g for g in sensitivity.GAMMAS if g <= largest)


def test_the_blind_spot_holds_every_flip_and_alternates():
    even, odd = (threshold.blind_split("wdbc", seed) for seed in (100, 101))
    assert np.all(even.hardness + odd.hardness == threshold.MISSED)
    for data in (even, odd):
        flipped = data.truth & (data.observed == 0)
        assert flipped.any() and data.hardness[flipped].all()


@pytest.mark.parametrize("weighting", ["Known hardness", "True weights"])
def test_over_the_flips_an_oracles_risk_averages_to_the_clean_one(weighting):
    X, truth = load_benchmark("house")
    data = draw_split_by_hardness(X, truth, 100, 0.6 * (X[:, 0] > X[:, 0].mean()))
    model, rng = fit_terms(data, 100), np.random.default_rng(0)
    g, logistic = rng.normal(1, 1, len(X)), LOSSES["logistic"]

    def risk(name):
        missed = (data.clean == 1) & (rng.random(len(X)) < data.hardness)
        drawn = replace(data, observed=np.where(missed, 0, data.clean))
        return threshold.weightings(model, drawn)[name](g, logistic)

    clean = risk("Clean labels")
    assert np.mean([risk(weighting) for _ in range(300)]) == pytest.approx(clean, abs=0.005)
    assert np.mean([risk("No weights") for _ in range(30)]) > clean + 0.05
