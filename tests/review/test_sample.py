"""The draws and what they prove, against enumeration, closed forms and simulated users."""

from itertools import permutations

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binom

from liois.experiments.jobs import USERS, QuickJob
from liois.metrics import audit_interval
from liois.review.job.draws import MAX_WAITING, Draws, Order
from liois.review.queue.sample import Sample


def drawn(n_rows, attended, ratio=0.1):
    """Draw the rows in their own order, as far as the checker's attention reaches."""
    start = Draws.none(n_rows).from_pool(np.ones(n_rows, bool))
    return start.along(Order(np.arange(n_rows), ratio), attended)


def sample_of(draws, truth, answered):
    return Sample(draws, truth & answered, ~truth & answered, ~answered)


def test_drawing_goes_past_gaps_and_pauses_while_many_wait():
    attended = np.isin(np.arange(100), [0, 1, 4, 8, 50])
    draws = drawn(100, attended)
    assert len(draws) == 9 + MAX_WAITING
    assert draws.in_pool(np.ones(100, bool)).tolist() == list(range(100, 100 - len(draws), -1))
    later = Order(np.flatnonzero(draws.pool))
    assert len(draws.along(later, attended)) == len(draws)


@pytest.mark.parametrize("habit", ["all", "skips positives", "only finds"])
def test_over_every_order_the_evidence_against_the_truth_has_a_mean_of_at_most_one(habit):
    """Two rounds, with a list check between them that depends on what the first one found."""
    truth, means = np.array([1, 1, 0, 0, 0, 0], bool), []
    enters = {"all": truth | True, "skips positives": ~truth, "only finds": truth}[habit]
    for first in permutations(range(6), 2):
        answered = np.isin(np.arange(6), first) & enters
        draws = Draws.none(6).from_pool(np.ones(6, bool))
        draws = draws.along(Order(np.array(first), 0.5), answered)
        listed = np.flatnonzero(draws.pool)[0 if truth[first[0]] else -1]
        answered[listed] = True
        draws, evidence = draws.from_pool(~answered), []
        for row in np.flatnonzero(draws.pool):
            now = answered | (np.arange(6) == row) & enters
            sample = sample_of(draws.along(Order(np.array([row]), 0.2), now), truth, now)
            sample.settled = np.ones(3, bool)  # read it after the last draw, answered or not
            evidence.append(np.exp(sample.evidence(truth[~now].sum())))
        means.append(np.mean(evidence))
    assert 0 < np.mean(means) <= 1 + 1e-9
    assert habit != "all" or np.mean(means) == pytest.approx(1)


def test_with_no_finds_the_bound_is_near_that_of_a_single_look():
    answered = np.arange(2000) < 600
    most = sample_of(drawn(2000, answered), np.zeros(2000, bool), answered).most_left
    single_look = np.log(0.05) / np.log(1 - 600 / 2000)
    assert single_look - 1 <= most <= 1.25 * single_look


def test_an_unsure_draw_counts_as_a_find_and_blocks_nothing():
    attended, negative = np.arange(2000) < 600, np.zeros(2000, bool)
    draws, third = drawn(2000, attended), np.arange(2000) == 3
    if_positive = sample_of(draws, third, attended).most_left
    assert sample_of(draws, negative, attended & ~third).most_left == if_positive + 1 < 30


def test_rows_added_later_may_all_be_positive():
    answered, truth = np.arange(1050) < 600, np.zeros(1050, bool)
    before = sample_of(drawn(1000, answered[:1000]), truth[:1000], answered[:1000])
    after = sample_of(before.draws.with_rows(50), truth, answered)
    assert after.most_left == before.most_left + 50
    assert after.interval == (0, before.interval[1] + 50)


@pytest.mark.parametrize("seed", range(3))
def test_one_run_of_draws_gives_the_exact_interval_less_the_later_finds(seed):
    truth, answered = np.random.default_rng(seed).random(2000) < 0.2, np.arange(2000) < 150
    draws, hits = drawn(2000, answered), truth[:150].sum()
    low, high = audit_interval(hits, 150, 2000)
    assert sample_of(draws, truth, answered).interval == (low - hits, high - hits)
    answered |= np.arange(2000) >= 1900
    finds = truth[answered].sum()
    assert sample_of(draws.from_pool(~answered), truth, answered).interval == (
        low - finds,
        high - finds,
    )


def test_finds_that_overtake_the_interval_leave_it_no_narrower_than_an_empty_sample():
    truth, answered = np.arange(2000) >= 1700, np.arange(2000) < 100
    draws = drawn(2000, answered)
    answered |= np.arange(2000) >= 1800
    interval = sample_of(draws.from_pool(~answered), truth, answered).interval
    assert interval == (0, audit_interval(0, 100, 2000)[1])


def test_the_interval_holds_with_list_checks_between_the_draws():
    held = []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        chances = expit(rng.normal(-3, 2, 1500))
        job = QuickJob(chances, rng.random(1500) < chances, seed=seed)
        for _ in range(4):
            job.work("follows the queue", 100)
        held.append(job.progress.measured[0] <= job.left <= job.progress.measured[1])
    assert sum(held) >= binom.ppf(0.001, len(held), 0.9)


@pytest.mark.parametrize("user", USERS)
def test_no_kind_of_user_is_often_given_a_wrong_bound(user):
    """The list leaves a fifth of the positives hidden. The study `stops` does this at length."""
    wrong = []
    for seed in range(25):
        truth = np.arange(200) % 20 == 0
        truth[:40] = True
        job, misled = QuickJob(np.linspace(0.9, 0.01, 200), truth, recall=0.9, seed=seed), False
        for _ in range(6):
            job.work(user, 30)
            misled |= job.progress.sample.most_left < job.left
        wrong.append(misled)
    assert sum(wrong) <= binom.isf(0.001, len(wrong), 0.05)
