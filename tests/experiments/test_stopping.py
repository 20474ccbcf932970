"""The yardsticks that whole screening jobs are set beside, against plain searches."""

import numpy as np
import pytest
from scipy.stats import hypergeom

from liois.experiments.studies.stopping import GOAL, TEST_EVERY, first_pass, least_reading

ROWS = 300


def ranked_answers(seed):
    return np.random.default_rng(seed).random(ROWS) < 0.9 * np.exp(-np.arange(ROWS) / 50)


def fewest_that_miss_the_goal(found):
    return next(total for total in range(found, 2 * ROWS) if found / total < GOAL)


@pytest.mark.parametrize("seed", range(3))
def test_the_published_test_passes_when_any_last_stretch_rejects_a_missed_goal(seed):
    answers = ranked_answers(seed)

    def rejects(read):
        total, begins = fewest_that_miss_the_goal(answers[:read].sum()), np.arange(read)
        before = np.r_[0, answers.cumsum()][begins]
        hits = answers[:read].sum() - before
        return hypergeom.cdf(hits, ROWS - begins, total - before, read - begins).min() < 0.05

    expected = next(filter(rejects, range(TEST_EVERY, ROWS, TEST_EVERY)))
    assert first_pass(answers, ROWS) == expected
    assert first_pass(answers[: expected - 1], ROWS) is None


def test_the_least_reading_is_the_list_and_one_sample_with_no_find():
    answers = np.arange(ROWS) < 40
    hidden = fewest_that_miss_the_goal(40) - 40
    sample = np.argmax(hypergeom.pmf(0, ROWS - 40, hidden, np.arange(ROWS - 40)) <= 0.05)
    assert least_reading(answers, ROWS, enough=40) == 40 + sample
