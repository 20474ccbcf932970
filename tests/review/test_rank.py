"""Rounds of checking, and the cases in which a report could mislead."""

import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from liois import rank_table


def customers(n_rows, n_labeled, *, intercept=-2.0, strength=1.0, missed=0.3, seed=0):
    """Short tenures and monthly contracts leave; the first rows are labeled."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "tenure": rng.integers(1, 73, n_rows),
            "Contract": rng.choice(["Month-to-month", "Two year"], n_rows),
            "noise": rng.normal(size=n_rows).round(4),
        }
    )
    risk = (36 - table.tenure) / 12 + 2.5 * (table.Contract == "Month-to-month") - 1.25
    truth = (rng.random(n_rows) < expit(strength * risk + intercept)).to_numpy()
    label = np.where(truth & (rng.random(n_rows) > missed), "left", "stayed")
    return table.assign(churn=np.where(table.index < n_labeled, label, "")), truth


def rank(table, **options):
    return rank_table(table, "churn", positive="left", **options)


def said(ranking):
    return " ".join(str(ranking).split())


@pytest.fixture(scope="module")
def rounds(tmp_path_factory):
    """Check 100 rows down the list and then 150 random ones, in a file that gets sorted."""
    folder = tmp_path_factory.mktemp("rounds")
    table, truth = customers(1200, 500)
    table.insert(0, "customer", [f"K{number}" for number in table.index])
    answers = pd.Series(np.where(truth, "Left", "stayed"), table.customer)
    rankings = [rank(table, out=folder / "1.csv")]
    for number, (column, count) in enumerate({"next_rank": 100, "audit_rank": 150}.items(), 1):
        typed = pd.read_csv(file := folder / f"{number}.csv", dtype={"checked": object})
        typed["checked"] = typed.checked.mask(typed[column] <= count, typed.customer.map(answers))
        typed.sort_values(column).to_csv(file, index=False)
        rankings.append(rank(file, out=folder / f"{number + 1}.csv", recall=0.95))
    return rankings, answers == "Left"


def positives(ranking, truth, mask):
    return truth[ranking.table.customer[mask.fillna(False)]].sum()


def test_one_list_holds_the_open_noes_and_blanks_likeliest_first(rounds):
    table = rounds[0][1].table
    is_open = table.checked.isna() & (table.churn != "left")
    assert sorted(table.next_rank[is_open]) == list(range(1, is_open.sum() + 1))
    assert table[["next_rank", "audit_rank", "reasons"]][~is_open].isna().all(axis=None)
    assert table[is_open].sort_values("next_rank").probability_given_label.is_monotonic_decreasing
    checked = table.dropna(subset="checked")
    assert (checked.probability_given_label == (checked.checked == "Left")).all()


def test_the_last_rounds_results_are_replaced_and_are_no_features(rounds):
    first, _, third = rounds[0]
    assert list(first.table) == list(third.table)
    assert third.summary["columns_used"] == first.summary["columns_used"]
    assert third.summary["columns_left_out"] == {"customer": "identifier"}
    assert [each["checks"] for each in third.summary["rounds"]] == [100, 150]


def test_before_random_checks_the_range_left_holds_and_names_its_assumption(rounds):
    rankings, truth = rounds
    for ranking in rankings[:2]:
        left = ranking.summary["left"]
        true = positives(ranking, truth, ranking.table.next_rank.notna())
        assert left["low"] <= true <= left["high"]
        assert (left["measured"], ranking.summary["recall_at_least"]) == (False, None)
        quoted = '{low} to {high} are "left", if the first labeling missed'.format(**left)
        assert (quoted in said(ranking)) == (left["high"] <= 10 * max(left["low"], 1))


def test_random_rows_typed_into_a_sorted_file_are_the_sample_that_measures(rounds):
    """One sample may miss, so how often the interval holds is tested with the sample itself."""
    (_, before, ranking), truth = rounds
    hits = positives(before, truth, before.table.audit_rank <= 150)
    left, at_least = ranking.summary["left"], ranking.summary["recall_at_least"]
    assert left["measured"] and left["low"] < hits / 150 * left["rows"] < left["high"]
    assert ranking.summary["draws"]["checks"] >= 150 and ranking.summary["draws"]["finds"] >= hits
    assert 0 < at_least <= left["found"] / (left["found"] + left["high"])
    assert f"At least {int(100 * at_least)}% of all" in said(ranking)


def test_the_forecasts_hold_what_checking_finds(rounds):
    (first, *_), truth = rounds
    for name, column in {"next": "next_rank", "suspects": "suspect_rank"}.items():
        points = first.summary["forecasts"][name]
        assert [point["rows"] for point in points] == [10, 50, 100]
        found = positives(first, truth, first.table[column] <= 100)
        assert points[-1]["low"] <= found <= points[-1]["high"]


def test_a_report_fits_one_screen_in_the_tables_own_words(rounds):
    for ranking in rounds[0]:
        assert sum(max(1, -(-len(line) // 80)) for line in str(ranking).splitlines()) <= 40
        assert '"left"' in said(ranking) and '"stayed"' in said(ranking)
        assert not re.search(r'"yes"|"no"|AUC|held-out|prior|Classifier', said(ranking))


def test_terminal_page_and_notebook_open_alike(rounds):
    ranking = rounds[0][2]
    shown = ranking._repr_html_()
    assert "<html" not in shown and "<script" not in shown
    pages = (unescape(re.sub("</?span>", "", html)) for html in (shown, ranking.page.html()))
    for text in said(ranking), *pages:
        assert all(sentence in text for sentence in ranking.summary["opening"].values())


def test_a_fitted_model_gives_the_planted_reasons(rounds):
    first = rounds[0][0]
    for row in first.table.nsmallest(30, "blank_rank").itertuples():
        assert set(row.reasons.split("; ")[:2]) == {
            f"{row.tenure} tenure (typical: {first.table.tenure.median():g})",
            "Contract: Month-to-month",
        }
    assert first.table.reasons.notna().sum() == 400


def test_a_claim_that_the_checks_refute_is_set_aside(rounds):
    table = rounds[0][0].table
    checked = np.where(table.suspect_rank.eq(1).fillna(False), "left", "")
    ranking = rank(table.assign(checked=checked), missed=0)
    assert "missed at most half" in ranking.summary["assumption"]
    assert "--missed 0 was set aside" in said(ranking)


def test_a_job_in_python_goes_on_by_its_own_call_to_a_stop():
    table, truth = customers(200, 100, intercept=-1, strength=2)
    ranking = rank(table, recall=0.8, missed=0)
    assert 'missed none of the "left" rows' in ranking.summary["assumption"]
    everything = ranking.table.next_rank.notna()
    ranking.table.loc[everything, "checked"] = np.where(truth, "left", "stayed")[everything]
    scope = {"ranking": ranking, "rank_table": rank_table}
    exec(ranking.summary["opening"]["command"], scope)
    summary = scope["ranking"].summary
    assert (summary["recall_at_least"], summary["opening"]["command"]) == (1, None)
    assert "You may stop" in scope["ranking"].page.html()


def test_copies_are_listed_once_and_share_their_answer():
    table, _ = customers(300, 150)
    answers = pd.DataFrame({"row": [200], "checked": ["left"]})
    ranking = rank(pd.concat([table] * 3, ignore_index=True), answers=answers)
    assert ranking.table.checked.dropna().to_dict() == {200: "left", 500: "left", 800: "left"}
    for column in "next_rank", "audit_rank":
        listed = ranking.table.index[ranking.table[column].notna()]
        assert listed.equals(table.index[table.churn != "left"].drop(200))
    assert ranking.summary["held_out"]["yes_rows"] == (table.churn == "left").sum() + 1
    assert "Copies of other rows: 600" in said(ranking)


def test_answers_in_the_label_column_are_named(rounds):
    table = rounds[0][0].table
    ranking = rank(
        table.assign(churn=table.churn.mask(table.blank_rank.le(7).fillna(False), "left"))
    )
    assert "typed into the label column 'churn', on 7 rows" in said(ranking)


def test_rows_picked_by_a_rule_give_no_confident_accuracy():
    table, _ = customers(1200, 1200)
    ranking = rank(table.assign(churn=table.churn.where(table.noise > 0.6, "")))
    assert ranking.summary["quality"] is None and "unlike any labeled row" in said(ranking)


def test_false_yeses_are_listed_with_what_speaks_against_them():
    table, truth = customers(1000, 700, intercept=-1, strength=2, missed=0.1)
    false = ~truth & (table.index < 700) & (table.index % 7 == 0)
    table.loc[false, "churn"] = "left"
    checked = false & (table.index < 50)
    ranking = rank(table.assign(ok=np.where(checked, "no", "")), verified="ok", doubt_yes=True)
    ranks = ranking.table.doubt_rank
    assert (ranks.notna() == (table.churn == "left") & ~checked).all()
    point = ranking.summary["forecasts"]["doubted"][1]
    assert point["low"] <= false[(ranks <= 50).fillna(False)].sum() <= point["high"]
    assert "Contract: Two year" in ranking.summary["doubted"][0]["reasons"]
    assert 'Most doubtful "left" rows' in said(ranking)
    assert 'at most 40% of the "left" labels are wrong' in said(ranking)
    assert "--doubt-yes lists" in said(rank(ranking.table, verified="ok"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"verified": "cheked", "out": "out.csv"}, "did you mean 'checked'"),
        ({"recall": 95}, "recall"),
        ({"missed": 1}, "missed"),
        ({"group": "family"}, "has no column 'family'"),
        ({"verified": "churn"}, "is the label"),
        ({"verified": "checked"}, "row 7: column 'checked' has 'ok'"),
        ({"report": "page.pdf"}, "must end in .html"),
        ({"selection": "rule"}, "selection"),
    ],
)
def test_bad_options_are_refused(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, _ = customers(100, 60)
    with pytest.raises(ValueError, match=message):
        rank(table.assign(checked=np.where(table.index == 7, "ok", "")), **options)
