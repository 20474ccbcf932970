"""After ordinary ways of labelling, the report's ranges hold the truth and agree."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from liois import rank_table

ROWS = 1500
LISTS = {"next": "next_rank", "likeliest_blanks": "blank_rank", "suspects": "suspect_rank"}


def report(X, truth, labeled, checked=False, missed=False):
    review = pd.Series(np.where(truth & ~np.asarray(missed), "yes", "no")).where(labeled)
    checks = pd.Series(np.where(truth, "yes", "no")).where(np.broadcast_to(checked, ROWS))
    table = pd.DataFrame(X.round(3), columns=list("abcd")).assign(review=review, checked=checks)
    return rank_table(table, "review", verified="checked")


def first(ranking, name, rows=ROWS):
    return ranking.table[LISTS[name]].le(rows).fillna(False).to_numpy(bool)


def assert_holds_and_agrees(ranking, truth):
    summary, chances = ranking.summary, ranking.table.probability_given_label
    left, is_open = summary["left"], first(ranking, "next")
    assert left["low"] <= truth[is_open].sum() <= left["high"]
    assert left["low"] - 1 <= chances[is_open].sum() <= left["high"] + 1
    assert not left["measured"] and left["estimate"] is None
    for name, key in {"likeliest_blanks": "prior", "suspects": "hidden_share"}.items():
        if ends := summary[f"{key}_interval"]:
            assert ends[0] - 1e-6 <= truth[first(ranking, name)].mean() <= ends[1] + 1e-6
    for name, points in summary["forecasts"].items():
        for point in points:
            total = chances[first(ranking, name, point["rows"])].sum()
            assert point["low"] - 1 <= total <= point["high"] + 1 <= left["high"] + 1
            assert point["expected"] == pytest.approx(total, abs=1)


@pytest.mark.parametrize("way", ["rule and sample", "answers in the label", "only finds typed"])
def test_a_search_beside_a_fair_sample_does_not_collapse_the_share(way):
    rng = np.random.default_rng(100)
    X = rng.normal(size=(ROWS, 4))
    score = X @ [1.4, 2.2, -1.8, 0]
    truth, fair = rng.random(ROWS) < expit(score - 2.4), rng.random(ROWS) < 0.25
    missed, searched = fair & (rng.random(ROWS) < 0.25), ~fair & (score > 4.5)
    labeled, checked = {
        "rule and sample": (fair | (score + rng.normal(size=ROWS) > 4.3), False),
        "answers in the label": (fair | searched, False),
        "only finds typed": (fair, searched & truth),
    }[way]
    ranking = report(X, truth, labeled, checked, missed)
    assert_holds_and_agrees(ranking, truth)
    assert ranking.summary["prior_interval"][1] < 0.6
    assert ranking.summary["unfamiliar_share"] < 0.01


@pytest.mark.parametrize("typed_as", ["label", "check"])
def test_a_screening_that_has_found_everything_may_have_nothing_left(typed_as):
    rng = np.random.default_rng(100)
    X, truth = rng.normal(size=(ROWS, 4)), np.arange(ROWS) < 100
    X[truth, :2] += 3
    screened = X[:, :2].sum(axis=1) + 0.5 * rng.normal(size=ROWS) > 1.2
    known = np.arange(ROWS) < 5
    assert screened[truth].all()
    labeled, checked = (screened, False) if typed_as == "label" else (known, screened & ~known)
    ranking = report(X, truth, labeled, checked)
    assert_holds_and_agrees(ranking, truth)
    assert all(point["low"] == 0 for point in ranking.summary["forecasts"]["next"])
