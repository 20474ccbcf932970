"""The report's figures, under a model that is wrong in a known way, and under the real one."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import hypergeom, norm

from liois import rank_table
from liois.review.job.draws import MAX_WAITING


class Job:
    """A table that is worked through. The quick model's odds are the true ones times ``bias``."""

    def __init__(self, bias=1.0, rows=1500, labeled=300, seed=0, **options):
        rng = np.random.default_rng(seed)
        risk = 3 * (rng.normal(size=rows) - 1)
        self.truth = pd.Series(rng.random(rows) < expit(risk))
        label = np.where(self.truth & (rng.random(rows) > 0.2), "yes", "no")
        table = pd.DataFrame(
            {
                "risk": risk + np.log(bias),
                "bug": label[:labeled].tolist() + [None] * (rows - labeled),
            }
        )
        self.show(rank_table(table, "bug", seed=seed, top=0, **options))

    def show(self, ranking):
        self.table, self.summary = (
            ranking.table,
            json.loads(json.dumps(ranking.summary, allow_nan=False)),
        )
        self.open, self.proba = self.table.next_rank.notna(), self.table.probability_given_label

    def first(self, column, count=10**6):
        return self.table[column].le(count).fillna(False).astype(bool)

    def work(self, name, count):
        words = self.truth.map({True: "yes", False: "no"})
        checked = self.table.checked.astype(object).mask(self.first(f"{name}_rank", count), words)
        self.show(rank_table(self.table.assign(checked=checked)))
        return self


def assert_figures_agree(job):
    summary, left = job.summary, job.summary["left"]
    assert left["low"] - 1 <= job.proba[job.open].sum() <= left["high"] + 1
    columns = {"next": "next_rank", "suspects": "suspect_rank", "likeliest_blanks": "blank_rank"}
    for name, points in summary["forecasts"].items():
        for point in points:
            assert 0 <= point["low"] <= point["expected"] <= point["high"] <= point["rows"]
            assert point["high"] <= left["high"]
            chances = job.proba[job.first(columns[name], point["rows"])].sum()
            assert point["low"] - 1 <= chances <= point["high"] + 1
    low, high = job.first("blank_rank").sum() * np.array(summary["prior_interval"])
    fewest, most = job.first("suspect_rank").sum() * np.array(summary["hidden_share_interval"])
    assert high <= left["high"] + 0.01 and low + fewest <= left["high"] + 1
    assert high + most >= left["low"] - 1


def test_down_the_list_alone_nothing_is_measured(quick):
    summary = Job().work("next", 300).summary
    assert not summary["left"]["measured"] and summary["recall_at_least"] is None


@pytest.mark.parametrize("bias", [0.01, 1, 100])
def test_the_draws_overrule_a_wrong_model_in_every_figure(bias, quick):
    job = Job(bias).work("next", 50).work("audit", 400)
    left, true = job.summary["left"], job.truth[job.open].sum()
    pool = left["rows"] + 400
    error = hypergeom.std(pool, round(true / left["rows"] * pool), 400) * pool / 400
    # The normal width, one find's worth for whole numbers, and the draws that still wait.
    widest = 2 * norm.ppf(0.95) * error + pool / 400 + MAX_WAITING
    assert left["measured"] and left["high"] - left["low"] < widest
    assert left["estimate"] == pytest.approx(true, abs=3.5 * error)
    assert job.proba[job.open].sum() == pytest.approx(left["estimate"], abs=1)
    assert job.summary["recall_at_least"] <= left["found"] / (left["found"] + left["estimate"])
    assert_figures_agree(job)


def test_the_real_model_agrees_with_itself_and_with_the_draws():
    job = Job()
    assert_figures_agree(job)
    assert_figures_agree(job.work("audit", 150))
    right = ((job.proba > 0.5) == job.truth)[job.first("blank_rank")].mean()
    accuracy = job.summary["quality"]["model"]["accuracy"]
    assert accuracy["low"] <= right <= accuracy["high"]


def test_doubted_yeses_do_not_count_as_found(quick):
    job = Job(doubt_yes=True).work("audit", 100)
    assert job.summary["left"]["found"] == (job.table.checked == "yes").sum()
    assert job.summary["false_yes_share_interval"] is not None


@pytest.mark.parametrize(("rows", "labeled"), [(40, 25), (200, 200)])
def test_a_tiny_table_and_one_without_blanks_can_be_finished(rows, labeled, quick):
    job = Job(rows=rows, labeled=labeled, recall=0.99)
    while job.summary["next_step"]["list"]:
        job.work("queue", job.summary["batch"])
    summary = job.work("next", rows).summary
    assert (summary["left"]["high"], summary["recall_at_least"]) == (0, 1)
    assert summary["next_step"]["may_stop"] and summary["quality"] is None


def test_scores_that_do_not_beat_chance_get_no_quality_and_promise_no_find(quick):
    job = Job()
    job.show(rank_table(job.table.assign(risk=-job.table.risk).iloc[:, :2], "bug"))
    assert job.summary["quality"] is None and not job.summary["held_out"]["beats_chance"]
    assert job.summary["forecasts"]["next"][-1]["low"] == 0


def test_a_model_that_flags_no_blank_gets_no_quality(quick):
    job = Job()
    assert job.summary["quality"] is not None
    assert job.work("next", 400).proba[job.open].max() < 0.5 and job.summary["quality"] is None


def test_the_draws_overrule_a_given_prior_and_the_assumption_still_quotes_it(quick):
    job = Job().work("audit", 200)
    summary = rank_table(job.table, prior=0.01).summary
    assert summary["prior_interval"][0] > 0.01
    assert "and 1% of the blank rows" in summary["assumption"]
