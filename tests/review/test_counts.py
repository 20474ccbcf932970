"""The report's figures, under a model that is wrong in a known way, and under the real one."""

import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from liois.ranking.audit import answers_of, read_audit
from liois.ranking.counts import count_rows
from scipy.special import expit

from liois import AutoLIoISClassifier, rank_table
from liois.example import example_table


class Job:
    """A table that is worked through, whose model is the true chances times ``bias``."""

    def __init__(self, bias=1.0, rows=1500, labeled=300, slope=3, seed=0, **options):
        rng = np.random.default_rng(seed)
        self.x = rng.normal(size=rows)
        self.chances = expit(slope * (self.x - 1))
        self.truth = rng.random(rows) < self.chances
        self.label = np.where(np.arange(rows) < labeled, self.truth & (self.x % 0.1 > 0.02), np.nan)
        self.check, self.columns = np.full(rows, np.nan), pd.DataFrame()
        self.bias, self.seed, self.options = bias, seed, options
        self.run()

    def model(self):
        p = np.minimum(self.bias * self.chances, 0.999)
        return SimpleNamespace(
            positive_proba_=p,
            held_out_proba_=p,
            count_interval=lambda r: (
                int(0.7 * p[r].sum()),
                min(int(1.5 * p[r].sum()) + 1, len(r)),
            ),
            cases_=np.arange(len(p)),
            unfamiliar_=p < 0,
            prior_=p.mean(),
            prior=None,
            trust_yes=self.options.get("trust_yes", True),
        )

    def run(self):
        own, model = np.arange(len(self.x)), self.model()
        self.open = np.isnan(answers_of(self.label, self.check))
        order = np.argsort(-model.positive_proba_)
        kinds = {
            "next": True,
            "suspects": self.label == 0,
            "likeliest_blanks": np.isnan(self.label),
        }
        self.lists = {name: order[(self.open & kind)[order]] for name, kind in kinds.items()}
        self.audit = read_audit(self.columns, self.label, self.check, own, self.seed)
        self.columns, recall = self.audit.columns, self.options.get("recall")
        self.counts = count_rows(model, self.label, self.check, self.lists, self.audit, recall)
        self.proba = self.counts.adjust(model.positive_proba_)
        self.summary = json.loads(json.dumps(self.counts.summary, allow_nan=False))

    def work(self, name, checks):
        if name == "new_audit":
            self.columns = self.columns.drop(columns="audit_rank")
            self.run()
        rows = (self.lists["next"] if name == "next" else self.audit.to_check)[:checks]
        self.check[rows] = self.truth[rows]
        self.run()
        return self

    def follow_advice(self):
        while (step := self.summary["next_step"])["list"]:
            self.work(step["list"], min(step["checks"], 100))
        return np.isfinite(self.check).sum()

    @property
    def recall(self):
        return 1 - self.truth[self.open].sum() / self.truth.sum()


class RealJob(Job):
    def model(self):
        model = AutoLIoISClassifier(random_state=0)
        return model.fit(self.x[:, None], self.label, verified=self.check)


def assert_figures_agree(job):
    summary, left = job.summary, job.summary["left"]
    assert left["low"] - 1 <= job.proba[job.open].sum() <= left["high"] + 1
    for name, points in summary["forecasts"].items():
        for point in points:
            assert 0 <= point["low"] <= point["expected"] <= point["high"] <= point["rows"]
            assert point["high"] <= left["high"]
            chances = job.proba[job.lists[name][: point["rows"]]].sum()
            assert point["low"] - 1 <= chances <= point["high"] + 1
    blanks, noes = len(job.lists["likeliest_blanks"]), len(job.lists["suspects"])
    low, high = blanks * np.array(summary["prior_interval"])
    fewest, most = noes * np.array(summary["hidden_share_interval"])
    assert high <= left["high"] + 0.01 and low + fewest <= left["high"] + 1
    assert high + most >= left["low"] - 1


def test_before_an_audit_nothing_is_measured_and_more_checks_promise_more():
    job = Job()
    assert not job.summary["left"]["measured"] and job.summary["recall_at_least"] is None
    margins = [each["margin"] for each in job.summary["audit"]["plan"]]
    assert len(margins) == 4 and margins == sorted(margins, reverse=True)
    left = job.work("audit", 200).summary["left"]
    assert (left["high"] - left["low"]) / 2 == pytest.approx(margins[2], rel=0.25)


@pytest.mark.parametrize("bias", [0.05, 1, 20])
def test_an_audit_overrules_a_wrong_model_in_every_figure(bias):
    job = Job(bias).work("next", 50).work("audit", 200)
    left = job.summary["left"]
    assert left["measured"] and left["low"] <= job.truth[job.open].sum() <= left["high"]
    assert left["estimate"] == pytest.approx(job.truth[job.open].sum(), rel=0.25)
    assert job.proba[job.open].sum() == pytest.approx(left["estimate"], rel=0.05)
    assert job.summary["recall_at_least"] <= left["found"] / (left["found"] + left["high"])
    assert_figures_agree(job)


def test_the_real_model_agrees_with_itself_and_with_its_audit():
    job = RealJob()
    assert_figures_agree(job)
    assert_figures_agree(job.work("audit", 150))
    right = ((job.proba > 0.5) == job.truth)[job.lists["likeliest_blanks"]].mean()
    accuracy = job.summary["quality"]["model"]["accuracy"]
    assert accuracy["low"] <= right <= accuracy["high"]


@pytest.mark.parametrize("bias", [0.2, 1, 3])
def test_following_the_advice_proves_the_target_with_less_reading_than_an_audit_alone(bias):
    job, alone = Job(bias, slope=6, recall=0.9), Job(bias, slope=6, recall=0.9)
    assert job.summary["next_step"]["list"] == "next"
    while not alone.summary["next_step"]["may_stop"]:
        alone.work("audit", 200)
    assert job.follow_advice() < 0.6 * np.isfinite(alone.check).sum()
    assert job.recall >= job.summary["recall_at_least"] >= 0.9


@pytest.mark.parametrize("recall", [None, 0.9])
def test_a_new_audit_pays_only_after_much_checking_down_the_list(recall):
    job = Job(slope=6, recall=recall).work("audit", 60)
    assert not job.summary["audit"]["new_would_pay"]
    assert job.work("next", 400).summary["audit"]["new_would_pay"]
    stale = job.summary["left"]["high"]
    assert job.summary["left"]["estimate"] < 20
    assert job.work("new_audit", 100).summary["left"]["high"] < stale


def test_an_interval_that_the_finds_have_overtaken_is_withdrawn():
    job = Job()
    job.truth[job.audit.to_check[:100]] = False
    assert job.work("audit", 100).summary["left"]["measured"]
    summary = job.work("next", 100).summary
    assert not summary["left"]["measured"] and summary["recall_at_least"] is None
    assert summary["audit"]["new_would_pay"]


def test_doubted_yeses_do_not_count_as_found():
    job = Job(trust_yes=False).work("audit", 100)
    assert job.summary["left"]["found"] == np.sum(job.check == 1)
    assert job.summary["false_yes_share_interval"] is not None


@pytest.mark.parametrize(("rows", "labeled"), [(40, 25), (200, 200)])
def test_a_tiny_table_and_one_without_blanks_can_be_finished(rows, labeled):
    job = Job(rows=rows, labeled=labeled, recall=0.99)
    job.follow_advice()
    assert job.recall == 1
    summary = job.work("next", rows).summary
    assert (summary["left"]["high"], summary["recall_at_least"]) == (0, 1)
    assert summary["next_step"]["may_stop"] and summary["quality"] is None


def test_scores_that_do_not_beat_chance_get_no_quality():
    job = Job()
    job.chances = np.random.default_rng(1).permutation(job.chances)
    job.run()
    assert job.summary["quality"] is None and not job.summary["held_out"]["beats_chance"]
    top = job.summary["forecasts"]["next"][-1]
    assert top["low"] <= job.truth[job.lists["next"][:100]].sum()


def test_a_model_that_flags_no_blank_gets_no_quality():
    job = Job()
    assert job.summary["quality"] is not None
    assert job.work("next", 400).proba[job.open].max() < 0.5 and job.summary["quality"] is None


def test_an_audit_overrules_a_given_prior_and_the_assumption_still_quotes_it():
    table = example_table(with_truth=True)
    answers = table.pop("truth").map({True: "yes", False: "no"})
    table = rank_table(table, "buggy", prior=0.05).table
    table["checked"] = answers.where(table.audit_rank.le(100).fillna(False))
    summary = rank_table(table, "buggy", prior=0.05).summary
    assert summary["prior_interval"][0] > 0.05
    assert "and 5% of the blank rows" in summary["assumption"]
