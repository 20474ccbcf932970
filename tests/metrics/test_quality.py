import json
from dataclasses import asdict

import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score, precision_score, recall_score

from liois.baselines import PriorSVM
from liois.datasets import GaussianPopulation
from liois.metrics import estimate_quality, quality_from_predictions

TRUE_RATES = {"accuracy": accuracy_score, "precision": precision_score, "recall": recall_score}


def judge(n_labeled, seed, transform=lambda scores: scores, **options):
    """Judge a fixed linear score on the synthetic population, and measure it against the truth."""
    sample = GaussianPopulation().draw(n_labeled, 2000, seed=seed)
    scores = sample.X @ [1, 0.5] - 0.2
    kinds = sample.observed_positives, sample.observed_negatives, sample.unlabeled
    truth = sample.y[sample.unlabeled] > 0
    quality = quality_from_predictions(
        *(transform(scores[kind]) for kind in kinds), truth.mean(), **options
    )
    return quality, {k: rate(truth, scores[sample.unlabeled] > 0) for k, rate in TRUE_RATES.items()}


@pytest.mark.parametrize("transform", [np.asarray, lambda scores: scores > 0])
def test_many_labels_bring_all_three_rates_close_to_the_truth(transform):
    quality, truth = judge(5000, 0, transform)
    for name, rate in truth.items():
        estimate = getattr(quality, name)
        assert estimate.value == pytest.approx(rate, abs=0.05)
        assert estimate.low <= rate <= estimate.high


def test_with_few_labels_the_intervals_cover_and_still_say_something():
    trials = [judge(100, seed) for seed in range(12)]
    accuracies = [(quality.accuracy, truth["accuracy"]) for quality, truth in trials]
    assert np.mean([e.low <= rate <= e.high for e, rate in accuracies]) > 0.8
    # The range spans every miss rate up to a half. Declaring the rate narrows it.
    told = [judge(100, seed, missed=GaussianPopulation().noise_rate)[0] for seed in range(12)]
    declared = np.mean([each.accuracy.high - each.accuracy.low for each in told])
    width = np.mean([e.high - e.low for e, _ in accuracies])
    assert declared < width
    # Given the prior, accuracy moves by twice the prior for each unit of recall, whose sampling
    # error is binomial on half the yeses. It adds to what even many labels leave open.
    population, (many, truth) = GaussianPopulation(), judge(5000, 0)
    n_yes = 100 * population.prior * (1 - population.noise_rate)
    error = np.sqrt(truth["recall"] * (1 - truth["recall"]) / (n_yes / 2))
    by_sampling = 2 * population.prior * np.ptp(norm.interval(0.9, scale=error))
    assert by_sampling < width < by_sampling + many.accuracy.high - many.accuracy.low
    assert np.mean([abs(e.value - rate) for e, rate in accuracies]) < 0.04


@pytest.mark.parametrize("hidden", ["none", "hardest", "easiest"])
def test_the_range_holds_with_endless_labels_whichever_positives_were_missed(hidden):
    rng = np.random.default_rng(0)
    truth = rng.random(40_000) < 0.3
    scores, labeled = rng.normal(3 * truth - 1.5), np.arange(40_000) < 20_000
    low, high = np.quantile(scores[truth], [0.45, 0.55])
    yes = truth & {"none": True, "hardest": scores > low, "easiest": scores < high}[hidden]
    kinds = labeled & yes, labeled & ~yes, ~labeled
    for estimated in False, True:
        prior = 0.1 if estimated else truth[~labeled].mean()
        quality = quality_from_predictions(
            *(scores[rows] for rows in kinds), prior, prior_is_estimated=estimated
        )
        for name, rate in TRUE_RATES.items():
            estimate = getattr(quality, name)
            assert estimate.low <= rate(truth[~labeled], scores[~labeled] > 0) <= estimate.high


def test_with_nothing_missed_the_range_of_recall_is_binomial_on_half_the_rows():
    blanks = np.arange(10**6) < 500_000
    recall = quality_from_predictions(np.arange(400) < 320, [], blanks, 0.5, missed=0).recall
    exact = binomtest(160, 200).proportion_ci(0.9, "wilson")
    assert (recall.low, recall.high) == pytest.approx(exact, abs=0.01)


def test_only_the_order_and_the_sign_of_the_scores_matter():
    assert judge(100, 0)[0] == judge(100, 0, lambda scores: scores**3)[0]


def test_an_upside_down_model_is_found_out():
    quality, truth = judge(100, 0, np.negative)
    assert quality.accuracy.value == pytest.approx(1 - truth["accuracy"], abs=0.15)


def test_intervals_widen_with_the_level_and_with_an_estimated_prior():
    narrow, usual, unsure = (
        judge(5000, 0, **options)[0].precision
        for options in ({"level": 0.3}, {}, {"prior_is_estimated": True})
    )
    assert narrow.low <= narrow.value <= narrow.high
    assert narrow.high - narrow.low < usual.high - usual.low < unsure.high - unsure.low
    assert "an estimate" in unsure.assumption and "as given" in usual.assumption


def test_a_perfect_model_may_be_perfect_even_with_no_negatives():
    scores = np.linspace(-1, 1, 400)
    quality = quality_from_predictions(scores[200::5], [], scores, prior=0.5)
    assert quality.accuracy.value > 0.94
    assert quality.accuracy.high == pytest.approx(1)


@pytest.mark.parametrize(("share", "prior"), [(0.5, 0.5), (0.1, 0.1), (0.7, 0.7), (0.3, None)])
def test_a_real_model_ranks_above_always_yes_and_always_no(share, prior, base_case):
    X, y, _ = base_case(share=share)
    options = {"prior": prior, "cv": 5, "random_state": 0}
    real = estimate_quality(PriorSVM(prior=share), X, y, **options)
    no, yes = (
        estimate_quality(
            DummyClassifier(strategy="constant", constant=c), X, y, labeled_only=True, **options
        )
        for c in (0, 1)
    )
    assert real.accuracy.value > max(no.accuracy.value, yes.accuracy.value)
    assert real.prior == pytest.approx(share, abs=0.15)
    assert (no.recall.high, yes.recall.low) == pytest.approx((0, 1))
    assert yes.accuracy.value == pytest.approx(yes.prior, abs=0.01)
    assert (no.precision.low, no.precision.high) == (0, 1)
    for quality in (real, no, yes):
        for name in TRUE_RATES:
            estimate = json.loads(json.dumps(asdict(quality)))[name]
            assert 0 <= estimate["low"] <= estimate["value"] <= estimate["high"] <= 1
            assert "of the unlabeled rows are positive" in estimate["assumption"]


def test_the_same_seed_gives_the_same_estimate(base_case):
    X, y, _ = base_case()
    first, second = (estimate_quality(PriorSVM(prior=0.5), X, y, random_state=1) for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"prior": 1.2}, "prior must be"),
        ({"missed": 1}, "missed must be"),
        ({"level": 90}, "level must be"),
        ({"on_positives": []}, "on_positives must be a vector of at least 1"),
        ({"on_unlabeled": [[0.2, 0.8]]}, "on_unlabeled must be a vector"),
        ({"on_negatives": [np.nan]}, "on_negatives contains NaN"),
    ],
)
def test_bad_input_is_named(change, message):
    good = {"on_positives": [1], "on_negatives": [0], "on_unlabeled": [0, 1], "prior": 0.5}
    with pytest.raises(ValueError, match=message):
        quality_from_predictions(**good | change)
