import zlib

import numpy as np
import pytest
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from liois.datasets import BUNDLED_BENCHMARKS, NOISES
from liois.experiments import METHODS, Split, benchmark_trial, build_method, fit_method, split
from liois.plots import colour

# Of the labels that a separate implementation of the protocol draws with seed 0, noise by noise.
CHECKSUMS = {
    "house": 3026381338,
    "ionosphere": 1621714140,
    "clean1": 4117741564,
    "wdbc": 2856589193,
    "breastw": 771783912,
    "diabetes": 2476725094,
    "german": 2280437329,
    "letter7vs9": 73731084,
}


@pytest.mark.parametrize("dataset", BUNDLED_BENCHMARKS)
def test_every_noise_gives_the_pinned_labels(dataset):
    labels = [split(dataset, 0, noise).observed for noise in NOISES]
    assert zlib.crc32(np.nan_to_num(labels, nan=2).astype(np.uint8).tobytes()) == CHECKSUMS[dataset]


def test_the_split_is_pinned():
    # Every stored row depends on these draws.
    data = split("house", seed=0)
    flipped = np.flatnonzero((data.observed == 0) & data.truth)
    assert flipped.tolist() == [2, 40, 51, 66, 84, 110, 147, 150, 157, 209]
    assert (data.observed == 1).sum() == 40
    assert data.prior == pytest.approx((108 - 50) / (232 - 100))


def test_both_cuts_are_scored_on_the_unlabeled_rows():
    observed = np.array([1, 0, np.nan, np.nan, np.nan, np.nan])
    data = Split(np.zeros((6, 1)), observed, np.array([1, 1, 1, 0, 0, 0], dtype=bool))
    scores = np.array([3.0, 2, 1, -1])
    assert data.accuracies(scores) == {"accuracy": 50, "accuracy_at_prior": 100}
    with pytest.raises(ValueError, match="finite"):
        data.accuracies(scores * np.nan)


@pytest.mark.parametrize(
    ("observed", "truth", "message"),
    [
        ([1, 0, np.nan], [1, -1, -1], "y > 0"),
        ([1, -1, 0], [True, False, False], "observed must be 1"),
        ([1, 0], [True, False], "every row"),
    ],
)
def test_a_split_refuses_other_codes(observed, truth, message):
    with pytest.raises(ValueError, match=message):
        Split(np.zeros((3, 1)), np.array(observed), np.array(truth))


@pytest.mark.parametrize("method", ["Default SVM", "SVM on clean labels"])
def test_a_trial_equals_scikit_learn_used_directly(method):
    data = split("ionosphere", seed=1)
    X, blank = minmax_scale(data.X), data.unlabeled
    labels = data.observed if method == "Default SVM" else data.truth
    expected = 100 * SVC().fit(X[~blank], labels[~blank]).score(X[blank], data.truth[blank])
    assert benchmark_trial("ionosphere", method, 1)["accuracy"] == pytest.approx(expected)


def test_only_the_prior_of_the_truth_reaches_a_fit():
    data = split("house", seed=0)
    scrambled = np.where(data.unlabeled, data.truth, ~data.truth)
    scrambled[data.unlabeled] = data.truth[data.unlabeled][::-1]
    first, second = (
        fit_method("SVM + prior", Split(data.X, data.observed, truth), 0)
        for truth in (data.truth, scrambled)
    )
    assert first.prior == data.prior
    np.testing.assert_array_equal(first.decision_function(data.X), second.decision_function(data.X))
    assert [name for name, method in METHODS.items() if method.oracle] == ["SVM on clean labels"]


@pytest.mark.parametrize("name", METHODS)
def test_every_method_can_be_built_and_drawn(name):
    settings = build_method(name, prior=0.3, random_state=7).get_params()
    assert (settings.get("prior", 0.3), settings["random_state"]) == (0.3, 7)
    assert colour(name).startswith("#")


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(ValueError, match="LIBSVM"):
        build_method("svm")
