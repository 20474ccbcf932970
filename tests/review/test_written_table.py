"""Ordinary things that people do to a table between rounds. It is exact, or guarantees nothing."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from liois import rank_table
from liois.review.job.columns import free_name
from liois.review.job.unstamped import old_results
from liois.review.report.handover import Files, quote
from liois.review.report.saving import claim
from liois.tables.table import Table

pytestmark = pytest.mark.usefixtures("quick")


def checks_of(ranking, column="checked"):
    return ranking.table.set_index("claim_id")[column].dropna().to_dict()


def play_to_the_end(table, truth, typed, by="claim_id", **options):
    ranking = rank_table(table, "fraud", **options)
    while ranking.summary["next_step"]["list"]:
        ranking = rank_table(typed(ranking.table, truth, ranking.summary["batch"], by=by))
    return ranking


def test_the_checks_of_one_question_say_nothing_of_another(claims, typed):
    table, truth = claims()
    table["churn"] = table.fraud.sample(frac=1, random_state=0).to_numpy()
    checked = typed(rank_table(table, "fraud").table, truth)
    assert rank_table(checked, "Fraud").table.checked.count() == 100
    with pytest.raises(ValueError, match="are about 'fraud', and say nothing of 'churn'"):
        rank_table(checked, "churn")


@pytest.mark.parametrize("options", [{}, {"drop": "month"}])
def test_monthly_rows_that_differ_only_in_a_date_each_have_their_own_answer(options, claims):
    months = ["01/02/2024", "01/03/2024", "01/04/2024", "01/05/2024"]
    table = claims(150)[0].loc[np.arange(600) // 4].assign(month=months * 150)
    table.to_csv("monthly.csv", index=False)
    answers = pd.DataFrame({"row": [402], "checked": ["no"]})
    ranking = rank_table("monthly.csv", "fraud", answers=answers, **options)
    assert ranking.summary["copies"] == 0 and ranking.table.checked.count() == 1
    assert "each is checked and counted" in " ".join(ranking.summary["reading"])
    # They stay apart even when what told them apart is deleted.
    assert rank_table(ranking.table.drop(columns="month")).table.checked.count() == 1


def test_copies_count_once_in_the_recall(claims, typed):
    table, truth = claims()
    labeled = table[table.fraud.notna()]
    once = play_to_the_end(table, truth, typed, recall=0.8)
    thrice = play_to_the_end(pd.concat([table, labeled, labeled]), truth, typed, recall=0.8)
    assert thrice.summary["copies"] == 200
    finds = thrice.table.claim_id[thrice.table.checked.fillna(thrice.table.fraud) == "yes"]
    assert thrice.summary["left"]["found"] == finds.nunique()
    assert once.summary["counts"]["yes"] == thrice.summary["counts"]["yes"]


def test_a_yes_against_a_no_makes_no_copies_and_neither_does_a_coarse_table(claims):
    table = claims()[0]
    yes, no = (table[table.fraud == word].head(1) for word in ("yes", "no"))
    twins = pd.concat([table, yes.assign(fraud="no"), no.assign(fraud=None)], ignore_index=True)
    assert rank_table(twins, "fraud").summary["copies"] == 1
    coarse = table[["town", "fraud"]].assign(risk=table.risk // 3)
    assert rank_table(coarse, "fraud").summary["copies"] == 0


def test_copies_that_are_typed_differently_are_disputed(claims):
    table = rank_table(pd.concat([claims()[0]] * 2, ignore_index=True), "fraud").table
    table.loc[[200, 500], "checked"] = ["yes", "no"]
    assert rank_table(table).summary["disputed"] == [200]


def test_a_filtered_table_names_its_missing_rows_and_guarantees_nothing(claims, typed):
    table, truth = claims()
    whole = rank_table(table, "fraud", recall=0.9).table
    kept = (whole.fraud == "yes") | whole.next_rank.le(100).fillna(False)
    filtered = typed(whole[kept], truth, 100, "next_rank")
    for _ in range(2):
        ranking = rank_table(filtered)
        summary, filtered = ranking.summary, ranking.table
        assert (summary["recall_at_least"], summary["next_step"]["may_stop"]) == (None, False)
        assert f"missing {(~kept).sum()} of the job's rows" in summary["opening"]["left"]
        assert f"(rows {np.argmin(kept)}" in summary["opening"]["left"]
        assert "You may stop" not in str(ranking) and "--answers" in summary["actions"][0]
    mended = rank_table(whole, answers=filtered)
    assert checks_of(mended) == checks_of(ranking) and mended.summary["no_guarantee"] is None


@pytest.mark.parametrize("harm", ["deleted", "cut short", "sorted apart", "two rounds mixed"])
def test_without_its_stamps_a_table_keeps_its_checks_and_spends_no_risk_again(harm, claims, typed):
    table, truth = claims()
    first = typed(rank_table(table, "fraud", recall=0.5).table, truth)
    second = rank_table(first).table
    stamps = {
        "deleted": None,
        "cut short": second.audit_state.str[:-3],
        "sorted apart": second.audit_state.to_numpy()[::-1],
        "two rounds mixed": second.audit_state.where(second.index < 200, first.audit_state),
    }[harm]
    table = (
        second.drop(columns="audit_state") if stamps is None else second.assign(audit_state=stamps)
    )
    ranking = rank_table(table, "fraud", recall=0.5)
    assert checks_of(ranking) == second.set_index("claim_id").checked.dropna().to_dict()
    later = rank_table(typed(ranking.table, truth)).summary
    assert later["no_guarantee"] and later["recall_at_least"] is None


def test_a_checkers_copy_gives_our_column_and_never_the_users_own(claims, typed):
    table, truth = claims()
    first = rank_table(table.assign(checked=["yes", "no"] * 150), "fraud")
    copy = typed(first.table, truth, 50, column="checked_2")
    for file in copy, copy.drop(columns="audit_state"):
        ranking = rank_table(first.table, answers=file)
        assert ranking.table.checked_2.equals(copy.checked_2.where(copy.checked_2.notna()))
    with pytest.raises(ValueError, match="has no column 'checked_2'"):
        rank_table(first.table, answers=copy.drop(columns="checked_2"))


def test_answers_find_their_rows_after_a_sort_within_repeating_ids(claims, saved_page):
    table = claims()[0].assign(claim_id=[f"K{number // 3}" for number in range(300)])
    first = rank_table(table, "fraud")
    answers = {row: ["yes", "no"][row % 2] for row in range(150, 250)}
    moved = first.table.sort_values(["claim_id", "amount"])
    ranking = rank_table(moved, answers=saved_page(first, answers))
    assert ranking.table.checked.dropna().to_dict() == answers


def test_row_numbers_from_a_report_on_another_file_are_refused(claims):
    table = claims()[0].drop(columns="claim_id")
    Path("in.csv").write_text("Claims\nexported\ntoday\n" + table.to_csv(index=False), "utf-8")
    row = rank_table("in.csv", "fraud", out="out.csv").summary["next"][0]["row"]
    Path("typed.csv").write_text(f"row,checked\n{row},yes\n")
    with pytest.raises(ValueError, match="one row in out.csv and another in the report"):
        rank_table("out.csv", answers="typed.csv")
    assert rank_table("in.csv", "fraud", answers="typed.csv").table.checked[row - 5] == "yes"


def test_checks_that_no_stamp_claims_are_asked_about_and_are_no_feature(claims, typed):
    table, truth = claims()
    tidied = typed(rank_table(table, "fraud").table, truth)[[*table, "checked"]]
    summary = rank_table(tidied, "fraud").summary
    assert summary["columns_left_out"]["checked"] == "looks like checks"
    assert "checked. Is it? If so, name it with --verified" in summary["actions"][0]
    assert rank_table(tidied, "fraud", verified="checked").summary["rounds"][0]["checks"] == 100
    assert "checked" not in rank_table(tidied, "fraud", keep="checked").summary["columns_left_out"]


def test_a_second_reviewers_column_is_kept_beside_the_checks(claims, typed):
    table, truth = claims()
    first = typed(rank_table(table, "fraud").table, truth, 20)
    row = first.checked.first_valid_index()
    other = pd.Series({row: "no" if first.checked[row] == "yes" else "yes"})
    ranking = rank_table(first.assign(**{"Checked 2": other}))
    assert ranking.table.checked.count() == 20 and ranking.table["Checked 2"].count() == 1
    assert rank_table(ranking.table, verified="Checked 2").summary["disputed"] == [row]


def test_only_the_columns_that_the_stamp_claims_are_replaced(claims):
    table = claims()[0].assign(probability=0.5, reasons="mine", doubt_rank=np.arange(300) % 9)
    written = rank_table(table, "fraud").table.drop(columns=["probability_2", "reasons_2"])
    again = rank_table(written).table
    assert again[list(table)].equals(table) and "reasons_2" in again


def test_checks_outlast_their_column_and_a_cleared_cell_reopens_its_row(claims, typed):
    table, truth = claims()
    second = rank_table(typed(rank_table(table, "fraud").table, truth))
    assert checks_of(rank_table(second.table.drop(columns="checked"))) == checks_of(second)
    row = second.table.checked.first_valid_index()
    second.table.loc[row, "checked"] = None
    assert rank_table(second.table).table.queue_rank.notna()[row]


def test_two_files_that_disagree_are_taken_and_those_rows_come_first(claims):
    table, truth = claims()
    one = truth[150:200].rename("checked").reset_index()
    other = one.assign(
        checked=one.checked.mask(one.index < 7, one.checked.map({"yes": "no", "no": "yes"}))
    )
    one.to_csv("ann.csv", index=False)
    other.to_csv("bob.csv", index=False)
    ranking = rank_table(table, "fraud", answers=["ann.csv", "bob.csv"])
    for ranking in ranking, rank_table(ranking.table, answers=["bob.csv", "ann.csv"]):  # noqa: B020
        assert ranking.summary["disputed"] == list(range(150, 157))
        assert ranking.summary["agreement"] == {"rows": 50, "agreed": 43}
        assert ranking.table.checked.count() == 43 and ranking.table.queue_rank[150:157].max() == 7
    ranking.table.loc[150, "checked"] = "no"
    settled = rank_table(ranking.table, answers=one[1:7])
    assert not settled.summary["disputed"] and settled.table.checked.count() == 50


def test_of_two_runs_at_once_on_one_file_one_is_refused(claims):
    with claim(Files(out=Path("out.csv")), []), pytest.raises(ValueError, match="another run"):
        rank_table(claims()[0], "fraud", out="out.csv")
    rank_table(claims()[0], "fraud", out="out.csv")
    assert [path.name for path in Path().iterdir()] == ["out.csv"]


@pytest.mark.parametrize(
    ("label", "yes", "no"),
    [("fraud", "+ve", "-ve"), ("=status", ">50K", "R&D"), ("is it\nfraud?", "#", "=x")],
)
def test_the_next_command_has_no_text_of_the_users_and_runs(label, yes, no, claims, command):
    table = claims()[0].replace({"yes": yes, "no": no}).rename(columns={"fraud": label})
    first = rank_table(table, label, positive=yes, negative=no, recall=0.9, out="round1.csv")
    assert first.summary["opening"]["command"] == "liois rank round1.csv --out round2.csv"
    run = command(*shlex.split(first.summary["opening"]["command"])[1:])
    assert run.status == 0, run.err
    again = rank_table("round2.csv").summary
    assert (again["counts"], again["next_step"]["target"]) == (first.summary["counts"], 0.9)


def test_without_a_written_table_the_next_command_repeats_the_options(claims, command):
    claims()[0].replace({"yes": "a b'; $(c)", "no": "-x"}).to_csv("in.csv", index=False)
    first = rank_table("in.csv", "fraud", positive="a b'; $(c)", negative="-x", quality=False)
    assert command(*shlex.split(first.summary["opening"]["command"])[1:]).status == 0
    assert rank_table("round1.csv").summary["counts"] == first.summary["counts"]


@pytest.mark.parametrize("word", [">50K", "R&D", "#", "=x", "a b", "a,b", "@x", "(", "$x", "a*"])
def test_what_a_shell_would_act_on_is_quoted(word):
    assert quote(word, windows=False) == f"'{word}'" and quote(word, windows=True)[1:-1] == word


FORMAT_1 = ["probability", "suspect_rank"]
FORMAT_2 = [*FORMAT_1, "probability_given_label", "blank_rank", "reasons"]
FORMAT_3 = ["next_rank", "audit_rank", *FORMAT_2, "check_round", "audit_state"]


def table_of(names):
    return Table.from_frame(pd.DataFrame([range(len(names))], columns=names))


@pytest.mark.parametrize("added", [FORMAT_1, FORMAT_2, FORMAT_3])
@pytest.mark.parametrize(
    "own",
    [["a"], ["reasons"], ["Probability", "reasons_2"], ["next_rank"], ["audit_date", "audit_rank"]],
)
def test_earlier_formats_results_are_told_from_the_users_own_columns(own, added):
    names = own + [free_name(table_of(own), name) for name in added]
    assert not old_results(table_of(own))
    assert old_results(table_of(names)) == {name: [len(own) + i] for i, name in enumerate(added)}


def test_in_format_3_a_users_column_does_not_stand_in_for_a_deleted_result():
    added = [name for name in FORMAT_3 if name not in ("probability", "reasons")]
    assert set(old_results(table_of(["probability", "reasons", "fraud", *added]))) == set(added)


def test_the_results_of_several_old_runs_all_go():
    names = ["a", *FORMAT_2, *(f"{name}_2" for name in FORMAT_2)]
    assert sorted(sum(old_results(table_of(names)).values(), [])) == list(range(1, 11))
