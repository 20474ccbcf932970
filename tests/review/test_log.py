"""What a row's answers come to."""

from itertools import permutations

import numpy as np
import pytest

from liois.review.job.answers import Answer, Log


def play(*steps):
    log = Log(np.arange(1))
    for by, verdict in map(str.split, steps):
        log.answer(0, verdict, by, None, 1)
    return log


@pytest.mark.parametrize(
    ("steps", "state"),
    [
        (["A yes", "A no"], "no"),
        (["A yes", "B yes"], "yes"),
        (["A yes", "B no"], "disputed"),
        (["A yes", "B unsure"], "yes"),
        (["A yes", "B no", "C unsure"], "disputed"),
        (["A yes", "B no", "C no"], "no"),
        (["A yes", "B no", "A yes"], "yes"),
        (["A yes", "B no", "C no", "A yes"], "disputed"),
        (["A yes", "B no", "B withdrawn"], "yes"),
        (["A yes", "B no", "A no", "A withdrawn"], "disputed"),
        (["A yes", "A withdrawn"], ""),
        (["A yes", "B withdrawn"], "yes"),
    ],
)
def test_the_state_of_a_row(steps, state):
    assert play(*steps).state(0) == state


def test_the_log_keeps_what_was_taken_back_and_not_what_was_repeated():
    log = play("A yes", "A yes", "A withdrawn", "A withdrawn")
    assert [answer.verdict for answer in log] == ["yes", "withdrawn"]


def test_timed_answers_come_to_the_same_in_any_order():
    answers = [
        Answer(0, "no", "A", "2026-01-01T09"),
        Answer(0, "yes", "A", "2026-01-01T10"),
        Answer(0, "no", "B", "2026-01-01T08"),
        Answer(0, "yes", "C", "2026-01-01T07"),
    ]
    settled = Answer(0, "no", "C", "2026-01-02T07", level=1)
    assert {Log(np.arange(1), order).state(0) for order in permutations(answers)} == {"disputed"}
    assert {Log(np.arange(1), each).state(0) for each in permutations([*answers, settled])} == {
        "no"
    }


def test_agreement_is_of_first_looks_and_copies_are_one_row():
    log = Log(np.array([0, 0, 2, 3]))
    for row, verdict, by in [(0, "yes", "A"), (1, "yes", "B"), (2, "yes", "A"), (2, "no", "B")]:
        log.answer(row, verdict, by, None, 1)
    log.answer(2, "no", "A", None, 1)
    log.answer(3, "no", "A", None, 1)
    assert log.agreement() == (2, 1) and log.checks().tolist() == [1, 1, 0, 0]
