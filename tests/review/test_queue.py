"""What the queue holds, and what the report makes of it."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from liois import rank_table
from liois.experiments.jobs import QuickJob
from liois.review.queue.order import COUNTING, PROVING, batch_size
from liois.review.queue.prices import price
from liois.review.queue.second_opinion import blend, read_texts

pytestmark = pytest.mark.usefixtures("quick")


def search(seed=0, n_rows=1500, **options):
    rng = np.random.default_rng(seed)
    chances = expit(rng.normal(-6, 4, n_rows))
    return QuickJob(chances, rng.random(n_rows) < chances, seed=seed, **options)


def checks_to_stop(job, user):
    while not job.progress.finished:
        job.work(user, batch_size(job.progress))
    return len(job.record.log)


def test_the_queue_is_the_two_orders_merged(claims):
    table = rank_table(claims()[0], "fraud").table
    is_open = table.fraud != "yes"
    for column in "queue_rank", "next_rank", "audit_rank":
        assert sorted(table[column].dropna()) == list(range(1, is_open.sum() + 1))
    first = table[table.queue_rank <= 100]
    likely, random = (
        np.argmin(np.isin(range(1, 200), first[c])) for c in ("next_rank", "audit_rank")
    )
    assert ((first.next_rank <= likely) | (first.audit_rank <= random)).all()
    assert random >= 100 * COUNTING and likely >= 100 * (1 - COUNTING)


def test_the_random_order_is_uniform_and_repeats_with_the_seed():
    firsts = []
    for seed in [*range(200), 0]:
        job = QuickJob(np.linspace(0.9, 0.1, 4), np.ones(4, bool), seed=seed)
        job.work("follows the queue", 0)
        firsts.append(job.record.order.random[0])
    assert np.bincount(firsts).min() > 30 and firsts[0] == firsts[-1]


def test_random_rows_take_over_as_the_list_runs_dry_and_give_way_if_it_revives():
    job, shares = search(recall=0.99), []
    while PROVING not in shares:
        job.work("follows the queue", 100)
        shares.append(job.record.order.random_share)
    assert shares[:2] == [COUNTING] * 2
    job.truth[job.order[job.progress.open[job.order]][:200]] = True
    job.work("follows the likely rows alone", 20)
    job.work("follows the queue", 0)
    assert job.record.order.random_share < 0.5


def test_the_queue_proves_a_goal_with_less_reading_than_either_order_alone():
    users = "follows the queue", "follows the random rows alone", "follows the likely rows alone"
    queue, random, likely = (checks_to_stop(search(recall=0.9), user) for user in users)
    assert queue < 0.6 * min(random, likely)


def test_with_the_true_chances_the_first_price_is_near_the_reading():
    jobs = [search(seed, recall=0.9) for seed in range(5)]
    prices = [price(job.progress, job.chances[job.order], 0.9) for job in jobs]
    reading = [checks_to_stop(job, "follows the queue") for job in jobs]
    assert np.mean(prices) == pytest.approx(np.mean(reading), rel=0.25)


def test_every_report_prices_the_goals_and_names_one_that_needs_nearly_all(claims):
    table = claims()[0].assign(risk=-2.0 + np.arange(300) % 7 / 100)
    summary = rank_table(table, "fraud", recall=0.99).summary
    assert [each["recall"] for each in summary["prices"]] == [0.8, 0.9, 0.95, 0.99]
    checks = [each["checks"] for each in summary["prices"]]
    assert checks == sorted(checks) and checks[-1] <= summary["left"]["rows"]
    assert summary["prices"][-1]["nearly_all"] and "whole table" in summary["opening"]["proof"]


def test_the_first_round_measures_and_says_what_each_kind_of_row_gave(claims, typed):
    table, truth = claims(1500)
    table = typed(rank_table(table, "fraud").table, truth)
    summary = rank_table(table).summary
    assert summary["left"]["measured"] and summary["next_step"]["list"] == "queue"
    likely, random = summary["latest"]["likely"], summary["latest"]["random"]
    assert likely["checks"] + random["checks"] == 100
    assert likely["finds"] + random["finds"] == (table.checked == "yes").sum()
    assert f"{random['checks']} random rows held {random['finds']}" in summary["opening"]["latest"]


@pytest.mark.parametrize("seed", range(8))
def test_only_a_checker_who_leaves_random_rows_out_is_told_so(seed, claims, typed):
    table, truth = claims(900, seed)
    ranked = rank_table(table, "fraud", seed=seed).table
    followed = typed(ranked, truth)
    skipped = followed.assign(checked=followed.checked.mask(ranked.audit_rank.isin([2, 3])))
    only_finds = followed.assign(checked=followed.checked.where(followed.checked == "yes"))
    passed = [rank_table(each).summary["passed_over"] for each in (followed, skipped, only_finds)]
    assert passed[:2] == [0, 2] and passed[2] >= 5


def test_value_orders_the_likely_rows_and_is_summed_over_the_finds(claims, typed):
    table, truth = claims()
    table.loc[0, "amount"] = np.nan
    first = rank_table(table, "fraud", value="amount").table
    listed = first[1:].dropna(subset="next_rank").sort_values("next_rank")
    assert (listed.probability_given_label * listed.amount).is_monotonic_decreasing
    summary = rank_table(checked := typed(first, truth, 30)).summary
    found = checked.amount[checked.checked.fillna(checked.fraud) == "yes"].sum()
    assert summary["value"]["found"] == pytest.approx(found)
    assert f"{found:,.0f}" in summary["opening"]["found"]
    with pytest.raises(ValueError, match="--value needs numbers"):
        rank_table(table, "fraud", value="town")


def test_a_thin_list_no_longer_vouches_for_any_positive(claims, typed):
    table, truth = claims(900)
    table["risk"] += 2  # a model that expects too many
    first = rank_table(table, "fraud")
    assert first.summary["left"]["low"] > 0
    table = rank_table(typed(first.table, truth, 450, "next_rank")).table
    summary = rank_table(typed(table, truth, 100, "next_rank")).summary
    assert summary["left"]["low"] == 0


def test_an_assumed_range_too_wide_to_act_on_is_left_out(claims, monkeypatch):
    monkeypatch.setattr("liois.review.queue.fit.Fit.count_interval", lambda *_: (5, 131))
    said = rank_table(claims()[0], "fraud").summary["opening"]["left"]
    assert "cannot tell" in said and "131" not in said


def test_the_second_reader_lifts_rows_with_the_finds_words_or_with_no_abstract(prepare):
    rng = np.random.default_rng(0)
    filler = [" ".join(rng.choice(list("abcdefghijklmnop"), 8)) + f" w{n}" for n in range(120)]
    topic = np.arange(120) % 4 == 0
    table = pd.DataFrame({"abstract": np.char.add(filler, np.where(topic, " rat", " cat"))})
    table = table.assign(title=filler[::-1], bug=np.where(topic, "yes", "no"))
    table.loc[60:, "bug"], table.loc[119, "abstract"] = None, ""
    read = prepare(table)
    opinion = read_texts(read.rows, read.y)
    others = opinion[60:119][~topic[60:119]].mean()
    assert opinion[60:][topic[60:]].mean() > others + 0.5 < opinion[119]


def test_a_second_opinion_that_is_unrelated_to_the_model_hardly_counts():
    rng = np.random.default_rng(0)
    log_odds, noise = rng.normal(size=(2, 5000))
    assert np.corrcoef(blend(expit(log_odds), noise), expit(log_odds))[0, 1] > 0.999
    assert np.corrcoef(blend(expit(log_odds), log_odds + noise), noise)[0, 1] > 0.2
