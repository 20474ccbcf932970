"""The guarantees are computed exactly, by summing over every order of the rows."""

import numpy as np
import pytest
from scipy.stats import hypergeom

from liois.metrics import audit_bound, audit_interval


@pytest.mark.parametrize(("rows", "drawn"), [(1, 1), (9, 0), (25, 20), (60, 20), (400, 50)])
def test_the_interval_covers_every_total_and_lies_inside_the_equal_tailed_one(rows, drawn):
    totals, finds = np.arange(rows + 1)[:, None], np.arange(drawn + 1)
    low, high = np.transpose([audit_interval(found, drawn, rows) for found in finds])
    inside, chances = (low <= totals) & (totals <= high), hypergeom.pmf(finds, rows, totals, drawn)
    assert (chances * inside).sum(axis=1).min() >= 0.9 - 1e-9
    tails = np.minimum(chances.cumsum(axis=1), chances[:, ::-1].cumsum(axis=1)[:, ::-1])
    assert tails[inside].min() > 0.05 - 1e-9
    assert rows < 400 or inside.sum() < (tails > 0.05).sum()


def test_the_bound_survives_a_look_after_every_row():
    rows, level = 50, 0.8
    bounds = [[audit_bound(k, n, rows, level) for k in range(n + 1)] for n in range(rows + 1)]
    risks = []
    for total in range(rows + 1):
        never_wrong = np.ones(1)
        for n in range(rows):
            find = np.clip((total - np.arange(n + 1)) / (rows - n), 0, 1)
            never_wrong = np.r_[never_wrong * (1 - find), 0] + np.r_[0, never_wrong * find]
            never_wrong *= np.array(bounds[n + 1]) >= total
        risks.append(1 - never_wrong.sum())
    assert 0.9 * (1 - level) < max(risks) <= 1 - level + 1e-9


def test_a_census_is_exact_and_no_sample_says_nothing():
    assert audit_interval(7, 40, 40) == (7, 7) and audit_bound(7, 40, 40) == 7
    assert audit_interval(0, 0, 40) == (0, 40) and audit_bound(0, 0, 40) == 40


def test_a_million_rows_give_the_binomial_answer():
    assert audit_interval(0, 100, 10**6)[1] <= 10**6 * (1 - 0.05**0.01) < audit_bound(0, 100, 10**6)


@pytest.mark.parametrize("function", [audit_interval, audit_bound])
def test_impossible_counts_are_refused(function):
    with pytest.raises(ValueError, match="impossible"):
        function(5, 4, 100)
