import numpy as np
import pytest
from numpy.testing import assert_array_equal

from liois.datasets import NOISES, load, observe


@pytest.fixture(scope="module")
def wdbc():
    return load("wdbc", return_X_y=True)


@pytest.mark.parametrize("noise", NOISES)
def test_only_labeled_positives_are_flipped(wdbc, noise):
    X, y = wdbc
    observed = observe(X, y, noise, rate=0.3, seed=4)
    assert_array_equal(np.isnan(observed), np.isnan(observe(X, y, rate=0, seed=4)))
    assert sorted(y[observed == 1]) == [1] * 35
    assert sorted(y[observed == 0]) == [-1] * 50 + [1] * 15


def test_the_split_behind_the_stored_results_is_unchanged(wdbc):
    X, y = wdbc
    assert np.flatnonzero((observe(X, y) == 0) & (y > 0)).tolist() == [
        48,
        58,
        79,
        111,
        269,
        291,
        355,
        403,
        454,
        484,
    ]


def test_each_noise_flips_the_positives_it_names():
    # Half of the positives sit among the negatives, so they hold ranks 26 to 50.
    y = np.repeat([1, -1], 50)
    X = np.repeat([[1.0], [0.0]], [25, 75], axis=0)

    def hard_share(noise):
        return np.mean([np.sum(observe(X, y, noise, seed=s)[25:50] == 0) / 10 for s in range(50)])

    assert hard_share("hardest") == 1
    assert hard_share("graded") == pytest.approx(sum(range(26, 51)) / sum(range(51)), abs=0.06)
    assert hard_share("uniform") == pytest.approx(0.5, abs=0.06)
    assert hard_share("easiest") == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"noise": "random"}, "noise must be one of 'graded'.*not 'random'"),
        ({"rate": 20}, "rate must lie"),
        ({"per_class": 300}, "212 rows"),
    ],
)
def test_bad_options_are_named(wdbc, options, message):
    with pytest.raises(ValueError, match=message):
        observe(*wdbc, **options)


def test_zero_one_labels_are_refused(wdbc):
    with pytest.raises(ValueError, match=r"\+1 and -1"):
        observe(wdbc[0], wdbc[1] > 0)
