"""Files of answers on their way in, and files that must not be written over."""

from pathlib import Path

import pandas as pd
import pytest

from liois import rank_table

pytestmark = pytest.mark.usefixtures("quick")


@pytest.fixture
def first(claims, quick):
    return rank_table(claims()[0], "fraud")


def checks_of(ranking):
    return ranking.table.checked.dropna().to_dict()


def as_format_3(page):
    return page.drop(columns=["checker", "at"]).replace(r":\w+\.\d+:\d+", "", regex=True)


def test_several_files_merge_with_what_was_typed(first, saved_page, save):
    first.table.loc[1, "checked"] = "Yes"
    files = [
        saved_page(first, {1: "yes", 2: "no", 3: "unsure"}),
        save("Checked;Claim ID;comment\nNO;C2;\nyes;C7;sure\n;C8;not sure\n", "typed.csv"),
        pd.DataFrame({"row": [10], "checked": [False]}),
    ]
    ranking = rank_table(first.table[::-1], answers=files)
    assert checks_of(ranking) == {1: "Yes", 2: "no", 3: "unsure", 7: "yes", 10: "no"}


def test_all_saves_of_a_page_are_right_in_any_order_and_twice(first, saved_page):
    saved_page(first, {201: "yes", 202: "yes"}).to_csv("page_answers_b.csv")
    later = saved_page(first, {201: "no", 202: "", 203: "no"}, at="2026-01-01T12:05:00+01:00")
    later.to_csv("page_answers_a.csv")
    ranking = rank_table(first.table, answers="page_answers*.csv")
    again = rank_table(ranking.table, answers=["page_answers_b.csv", "page_answers_a.csv"])
    assert checks_of(ranking) == checks_of(again) == {201: "no", 203: "no"}
    assert ranking.table.audit_state.equals(again.table.audit_state)


def test_a_page_made_for_a_dispute_settles_it_and_a_late_first_look_does_not(first, saved_page):
    pages = [saved_page(first, {200: word}, by) for by, word in {"A": "yes", "B": "no"}.items()]
    second = rank_table(first.table, answers=pages)
    late, settling = saved_page(first, {200: "yes"}, "C"), saved_page(second, {200: "no"}, "A")
    assert rank_table(second.table, answers=late).summary["disputed"] == [200]
    assert checks_of(rank_table(second.table, answers=[settling, late])) == {200: "no"}


def test_a_list_of_answers_that_has_only_grown_settles_nothing(first):
    Path("ann.csv").write_text("claim_id,checked\nC200,yes\n")
    Path("bob.csv").write_text("claim_id,checked\nC200,no\n")
    second = rank_table(first.table, answers=["ann.csv", "bob.csv"])
    Path("ann.csv").write_text("claim_id,checked\nC200,yes\nC201,no\n")
    third = rank_table(second.table, answers="ann.csv")
    assert third.summary["disputed"] == [200] and checks_of(third) == {201: "no"}


@pytest.mark.parametrize("old", [False, True])
def test_answers_outlast_a_spreadsheets_saving_of_the_first_table(old, claims, saved_page, save):
    table = claims()[0].drop(columns="claim_id")
    file = save("Claims, exported\n\n" + table.to_csv(index=False, date_format="%d.%m.%Y"))
    page = saved_page(rank_table(file, "fraud"), {5: "yes", 6: "no"})
    table.assign(comment="odd").to_excel("saved.xlsx", index=False)
    ranking = rank_table("saved.xlsx", "fraud", answers=as_format_3(page) if old else page)
    assert checks_of(ranking) == {5: "yes", 6: "no"}


@pytest.mark.parametrize("name", ['=HYPERLINK("x")', 'a,b\n"c"', "007", "1.10", "Zoe\u0308"])
def test_an_id_finds_its_row(name, claims):
    table = claims()[0].replace({"C6": name.replace("e\u0308", "\u00eb"), "C7": "1.1"})
    pd.DataFrame({"claim_id": [name], "checked": ["yes"]}).to_csv("typed.csv")
    assert checks_of(rank_table(table, "fraud", answers="typed.csv")) == {6: "yes"}


def test_answers_that_do_not_fit_are_refused_by_name(claims, first, saved_page, save):
    table, page = claims()[0], saved_page(first, {2: "yes"})
    unnamed = table.drop(columns="claim_id")
    coarse = table[["town", "fraud"]].assign(risk=table.risk // 3)
    for source, file, message in [
        (claims(seed=1)[0], page, "row '2' had other cells on the page"),
        (table.sort_values("amount"), page, "rows have moved"),
        (coarse, as_format_3(saved_page(rank_table(coarse, "fraud"), {2: "no"})), "any of several"),
        (table[3:], save("claim_id,checked\nC2,no\n", "a.csv"), "'C2' is not in the DataFrame"),
        (unnamed, save("claim_id,checked\nC2,no\n", "b.csv"), "b.csv is not for the DataFrame"),
        (table, save("claim_id,checked\nC2,\n", "c.csv"), "c.csv has no answer"),
        (table, save("claim_id,checked\nC2,maybe\n"), "row 2: column 'checked' has 'maybe'"),
    ]:
        with pytest.raises(ValueError, match=message):
            rank_table(source, "fraud", answers=file)


@pytest.mark.parametrize("stamped", [True, False])
@pytest.mark.parametrize(
    ("column", "there", "here"),
    [
        ("checked", "yes", None),
        ("checked", "yes", "no"),
        ("checked", "yse", None),
        ("second", "yes", None),
        ("fraud", "yes", None),
    ],
)
def test_no_check_is_written_over(column, there, here, stamped, first):
    old = first.table.copy() if stamped else first.table.drop(columns="audit_state")
    old.loc[200, column], first.table.loc[200, "checked"] = there, here
    old.to_csv("out.csv", index=False)
    with pytest.raises(ValueError, match=f"holds checks in '{column}' .* 1 would be"):
        rank_table(first.table, out="out.csv")


def test_a_dispute_and_a_second_sheet_are_not_written_over(first, saved_page):
    pages = [saved_page(first, {200: word}, by) for by, word in {"A": "yes", "B": "no"}.items()]
    rank_table(first.table, answers=pages, out="out.csv")
    with pd.ExcelWriter("out.xlsx") as book:
        for name in "ranked", "my checks":
            first.table.to_excel(book, sheet_name=name)
    for out, message in {"out.csv": "1 would be lost", "out.xlsx": "has 2 sheets"}.items():
        with pytest.raises(ValueError, match=message):
            rank_table(first.table, out=out)


def test_a_file_that_loses_nothing_may_be_replaced(first, claims):
    rank_table(claims(seed=1)[0], "fraud", out="out.csv")
    first.table.loc[200, "checked"] = "yes"
    rank_table(first.table.sort_values("amount"), out="out.csv")
    first.table.loc[201, "checked"] = "no"
    rank_table(first.table, out="out.csv")
    assert pd.read_csv("out.csv").checked.count() == 2
