"""Each way in which people treat a table between rounds, with no model involved."""

import numpy as np
import pandas as pd
import pytest
from liois.ranking.audit import AUDIT_COLUMNS, RISK, Tally, read_audit


def start(rows=600, seed=0):
    truth = np.random.default_rng(seed).random(rows) < 0.2
    label = np.where(np.arange(rows) < rows // 6, truth & (np.arange(rows) % 4 > 0), np.nan)
    return pd.DataFrame({"truth": truth * 1.0, "label": label, "check": np.nan})


def run(table, seed=0):
    first = np.arange(len(table))
    if "case" in table:
        first = pd.Series(first).groupby(table["case"].to_numpy()).transform("first").to_numpy()
        table = table.assign(check=table.groupby("case")["check"].transform("max"))
    earlier = table.filter([*AUDIT_COLUMNS, "next_rank"])
    audit = read_audit(earlier, table["label"].to_numpy(), table["check"].to_numpy(), first, seed)
    return table.assign(**audit.columns.set_axis(table.index), next_rank=0), audit


def answer(table, rows, column="check"):
    return table.assign(**{column: table[column].mask(rows, table["truth"])})


def ranks(table, first, last):
    return table["audit_rank"].between(first, last).fillna(False).astype(bool)


def audited(checks=60, **options):
    table, _ = run(start(**options))
    return answer(table, ranks(table, 1, checks))


def is_open(table):
    return table["check"].isna() & (table["label"] != 1)


def test_the_order_is_uniform_over_the_open_rows_and_repeats_with_the_seed():
    table, audit = run(start())
    assert table["audit_rank"].notna().equals(is_open(table)) and not audit.begun
    assert table["audit_rank"].iloc[audit.to_check].tolist() == [*range(1, audit.tally.size + 1)]
    assert run(table, seed=5)[0].equals(table) and run(start())[0].equals(table)
    firsts = [run(start(5), seed)[1].to_check[0] for seed in range(100)]
    assert np.bincount(firsts).min() > 10


def test_a_begun_audit_keeps_its_order_through_sorting_and_a_csv_file(tmp_path):
    table = audited()
    table.sample(frac=1, random_state=0).to_csv(tmp_path / "saved.csv")
    again, audit = run(pd.read_csv(tmp_path / "saved.csv", index_col=0), seed=9)
    assert again["audit_rank"].sort_index().equals(table["audit_rank"])
    assert audit.fair and audit.gap is None
    assert (audit.tally.drawn, audit.tally.hits) == (60, table["check"].sum())


@pytest.mark.parametrize("checks", [1, 5, 19])
def test_a_few_checks_keep_the_order_but_measure_nothing(checks):
    table = audited(checks)
    again, audit = run(table)
    assert audit.begun and not audit.fair and again["audit_rank"].equals(table["audit_rank"])
    later, audit = run(answer(again, np.arange(600) < 590))
    assert later["audit_rank"].equals(table["audit_rank"]) and not audit.fair


def test_a_sample_ends_at_a_gap_and_later_finds_are_subtracted():
    table, _ = run(start())
    _, short = run(answer(table, ranks(table, 1, 30)))
    table = answer(table, ranks(table, 1, 30) | ranks(table, 32, 90))
    table, audit = run(table)
    later = table["truth"][ranks(table, 32, 90)].sum()
    assert (audit.tally.drawn, audit.gap) == (30, 31)
    assert audit.tally.most_left() == short.tally.most_left() - later
    assert run(answer(table, ranks(table, 31, 31)))[1].tally.drawn == 90


def test_passing_over_the_very_first_row_does_not_lose_the_audit():
    table, _ = run(start())
    _, audit = run(answer(table, ranks(table, 2, 50)))
    assert audit.begun and audit.gap == 1 and not audit.fair


@pytest.mark.parametrize("share", [0.2, 0.98])
def test_checks_down_the_ranked_list_never_pass_for_an_audit(share):
    for seed in range(30):
        table, _ = run(start(300), seed)
        listed = table["truth"].rank(method="first", ascending=False, pct=True) <= share
        table, audit = run(answer(table, listed), seed)
        assert not audit.fair and table["audit_rank"].notna().equals(is_open(table))


@pytest.mark.parametrize("column", ["check", "label"])
def test_typing_only_the_finds_is_noticed_and_can_be_mended(column):
    table, _ = run(start())
    typed = ranks(table, 1, 100) & ((table["truth"] == 1) | (column == "label"))
    table, audit = run(answer(table, typed, column))
    assert audit.only_finds and not audit.fair
    _, audit = run(answer(table, ranks(table, 1, 100) & is_open(table)))
    assert audit.fair and not audit.only_finds and audit.tally.drawn == 100


def test_filtering_away_the_checked_negatives_measures_nothing():
    table = audited(100)
    _, audit = run(table[table["check"] != 0])
    assert not audit.fair and (audit.blocked or not audit.begun)


def test_an_audit_cannot_go_on_past_a_row_that_is_gone_or_has_no_rank():
    table = audited()
    following = ranks(table, 61, 61)
    assert run(table[~following])[1].blocked and not run(table)[1].blocked
    assert run(table.assign(audit_rank=table["audit_rank"].mask(following)))[1].blocked


def test_deleted_and_added_rows_widen_the_interval():
    table = audited(100)
    low, high = run(table)[1].tally.interval()
    assert run(table[~ranks(table, 300, 309)])[1].tally.interval() == (low - 10, high)
    longer = pd.concat([table, start(30).assign(label=np.nan)], ignore_index=True)
    assert run(longer)[1].tally.interval() == (low, high + 30)


def test_a_new_audit_spends_less_risk_and_all_together_spend_five_per_cent():
    table, first = run(audited())
    table, second = run(table.drop(columns="audit_rank"))
    assert (second.tally.number, second.begun, second.lost) == (2, False, False)
    assert table["audit_rank"].notna().equals(is_open(table))
    assert run(table.drop(columns="audit_rank"))[1].tally.number == 2
    assert sum(Tally(number, 1).risk for number in range(1, 9999)) == pytest.approx(RISK)
    assert second.tally.risk < first.tally.risk


@pytest.mark.parametrize("state", [None, "spoilt", "audit 1: 9 of 3"])
def test_a_lost_state_is_reported_and_counted(state):
    _, audit = run(audited().assign(audit_state=state))
    assert audit.lost and audit.tally.number == 2 and not audit.fair


def test_copies_are_listed_once_and_their_rows_are_all_counted():
    table = pd.concat([start().assign(case=range(600))] * 3, ignore_index=True)
    table, _ = run(table)
    assert table["audit_rank"].count() == is_open(table).sum() / 3
    table, audit = run(answer(table, ranks(table, 1, 150)))
    low, high = audit.tally.interval()
    assert audit.fair and audit.tally.drawn >= 150 and audit.gap is None
    assert low <= table["truth"][is_open(table)].sum() <= high


@pytest.mark.parametrize("rows", [1, 3, 30])
def test_a_tiny_table_can_be_checked_to_its_end(rows):
    table, audit = run(audited(rows, rows=rows))
    assert not len(audit.to_check) and audit.tally.interval() == (0, 0)
    assert not len(run(table.drop(columns="audit_rank"))[1].to_check)
