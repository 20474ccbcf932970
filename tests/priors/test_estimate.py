import tracemalloc

import numpy as np
import pandas as pd
import pytest

from liois.priors import estimate_prior

MIXTURE_METHODS = ["bbe", "km1", "km2"]
METHODS = [*MIXTURE_METHODS, "midpoint", "count"]


def mixture(n, share, rng):
    return rng.normal(size=(n, 2)) + np.where(np.arange(n) < share * n, 2.0, -2.0)[:, None]


def samples(share=0.3, n_positives=100, n_unlabeled=200, seed=0):
    rng = np.random.default_rng(seed)
    return {
        "positives": mixture(n_positives, 1, rng),
        "unlabeled": mixture(n_unlabeled, share, rng),
        "negatives": mixture(150, 1 / 6, rng),
    }


@pytest.mark.parametrize("method", MIXTURE_METHODS)
@pytest.mark.parametrize("share", [0.1, 0.4, 0.7])
def test_finds_the_share_of_a_known_mixture(method, share):
    estimate = estimate_prior(**samples(share), method=method, random_state=0)
    assert estimate == pytest.approx(share, abs=0.08)


@pytest.mark.parametrize("share", [0.25, 0.4])
def test_count_finds_the_true_share_of_the_labeled_rows_and_not_of_the_blanks(share):
    estimate = estimate_prior(**samples(share), method="count", random_state=0)
    assert estimate == pytest.approx((100 + 25) / 250, abs=0.05)


@pytest.mark.parametrize("share", [0.1, 0.3, 0.7])
def test_default_follows_the_blanks_with_few_positives_and_overlap(base_case, share):
    cases = [base_case(seed, share=share) for seed in range(8)]
    estimates = [
        estimate_prior(X[y == 1], X[np.isnan(y)], negatives=X[y == 0], random_state=0)
        for X, y, _ in cases
    ]
    assert np.abs(np.subtract(estimates, share)).mean() < 0.09


@pytest.mark.parametrize("hidden", [0.0, 0.25])
def test_midpoint_lies_halfway_to_the_share_that_no_noise_would_imply(hidden):
    data = samples(0.5) | {"negatives": mixture(200, hidden, np.random.default_rng(1))}
    without_noise = (0.5 - hidden) / (1 - hidden)
    assert estimate_prior(**data, random_state=0) == pytest.approx(
        (0.5 + without_noise) / 2, abs=0.03
    )


@pytest.mark.parametrize("negatives", [None, np.empty((0, 2)), np.zeros((9, 2))])
def test_midpoint_is_bbe_without_enough_negatives(negatives):
    data = samples() | {"negatives": negatives}
    assert estimate_prior(**data, random_state=0) == estimate_prior(
        **data, method="bbe", random_state=0
    )


def test_negatives_unlike_any_blank_row_do_not_raise_the_estimate():
    data = samples()
    data["negatives"] = data["negatives"] + [9, -9]
    assert 0.15 < estimate_prior(**data, random_state=0) < 0.33


@pytest.mark.parametrize("method", METHODS)
def test_units_constant_columns_and_data_frames_change_nothing(method):
    tidy = samples(n_positives=40, n_unlabeled=100)
    raw = {name: np.c_[X * [1e6, 1e-3] + 50, np.full(len(X), 7)] for name, X in tidy.items()}
    frames = {name: pd.DataFrame(X) for name, X in raw.items()}
    assert estimate_prior(**frames, method=method, random_state=0) == pytest.approx(
        estimate_prior(**tidy, method=method, random_state=0), abs=0.011
    )


@pytest.mark.parametrize("method", METHODS)
def test_a_million_sorted_rows_take_less_memory_than_they_fill_twice(method):
    data = samples(n_unlabeled=1_000_000)
    tracemalloc.start()
    estimate = estimate_prior(**data, method=method, random_state=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * data["unlabeled"].nbytes
    assert estimate == pytest.approx({"count": 0.5, "midpoint": 0.23}.get(method, 0.3), abs=0.08)


@pytest.mark.parametrize("method", METHODS)
def test_the_smallest_samples_give_a_usable_prior(method):
    assert 0.01 <= estimate_prior(**samples(0.5, 2, 2), method=method, random_state=0) <= 0.99


@pytest.mark.parametrize("method", MIXTURE_METHODS)
@pytest.mark.parametrize("rows", [np.ones((5, 2)), np.arange(20.0).reshape(10, 2)])
def test_unlabeled_rows_equal_to_the_positives_are_mostly_positive(method, rows):
    assert estimate_prior(rows, rows, method=method, random_state=0) > 0.85


def test_a_seed_fixes_the_result():
    data = samples(n_unlabeled=4000)
    first, again, other = (estimate_prior(**data, random_state=seed) for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"method": "em"}, "method must be one of 'midpoint', 'bbe', 'km1', 'km2', 'count'"),
        ({"method": "count", "negatives": None}, "needs negatives"),
        ({"positives": np.ones((1, 2))}, "at least 2 rows in positives, not 1"),
        ({"unlabeled": np.ones((0, 2))}, "at least 2 rows in unlabeled, not 0"),
        ({"unlabeled": np.ones(5)}, "unlabeled must be a matrix"),
        ({"unlabeled": np.ones((5, 3))}, "same number of columns"),
        ({"unlabeled": np.full((5, 2), np.nan)}, "unlabeled contains NaN"),
        ({"positives": np.full((5, 2), np.inf)}, "positives contains infinity"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        estimate_prior(**samples() | change)
