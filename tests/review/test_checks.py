"""Checks on their way in: the column, files of answers and copies. Nothing here needs a fit."""

import numpy as np
import pandas as pd
import pytest
from liois.ranking.checks import read_round, typed_into_label
from liois.ranking.sparing import spare_checks
from numpy.testing import assert_array_equal

from liois.tables.reading import read_table

RANKED = {"next_rank": 1, "audit_rank": 1, "suspect_rank": None, "blank_rank": None}


def cases(seed=0, n_rows=300):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "case_id": [f"C{number}" for number in range(n_rows)],
            "amount": rng.normal(1000, 300, n_rows).round(2),
            "ratio": rng.random(n_rows).round(5),
            "opened": pd.Timestamp("2024") + pd.to_timedelta(rng.integers(300, size=n_rows), "D"),
            "status": np.resize(["fraud", "cleared", "", ""], n_rows),
        }
    )


def read(source, answers=(), verified=None, **options):
    table, words = read_table(source, ["status"]), {"positive": "fraud", "negative": "cleared"}
    return read_round(table, answers, "status", verified, **words, **options)


def checks_of(job):
    return pd.Series(job.rows.labels.verified).dropna().to_dict()


def column(n_rows=300, **cells):
    return pd.Series({int(row[1:]): cell for row, cell in cells.items()}).reindex(range(n_rows))


@pytest.fixture
def from_page(save):
    """Save answers as the page of this table would."""

    def write(source, answers, name="answers.csv"):
        files = read(source).answer_files
        lines = (files.lines(row)[answer] for row, answer in answers.items())
        return save("\ufeff" + files.header + "".join(lines), name)

    return write


def test_the_added_column_is_found_and_a_users_own_never_is():
    own = cases().assign(checked=column(r2="fraud"))
    first = read(own).rows.table
    assert first.names[-1] == "checked_2" and checks_of(read(own)) == {}
    assert checks_of(read(own.assign(checked_2=column(r3="cleared"), **RANKED))) == {3: 0}
    assert checks_of(read(own, verified="checked")) == {2: 1}


def test_a_users_own_column_is_not_taken_when_verified_is_forgotten():
    own = cases().assign(checked=column(r2="fraud"))
    written = read(own, verified="second").rows.table.names
    again = own.reindex(columns=written).assign(**RANKED)
    assert "second" in written and checks_of(read(again)) == {}


def test_checks_in_two_columns_are_refused():
    table = cases().assign(checked=column(r2="fraud"), second=column(r3="fraud"), **RANKED)
    with pytest.raises(ValueError, match="has checks in 'checked', which --verified second"):
        read(table, verified="second")


def test_several_files_merge_with_what_was_typed(from_page, save):
    table = cases().assign(checked=column(r1="Fraud"), check_round=column(r1=1), **RANKED)
    files = [
        from_page(table, {1: "yes", 2: "no", 3: "yes"}),
        save("Checked;Case ID;comment\nCLEARED;C2;\nfraud;C7;sure\n;C8;not sure\n", "typed.csv"),
        pd.DataFrame({"row": [10], "checked": ["cleared"]}),
    ]
    job = read(table.iloc[::-1], files)
    cells = job.rows.table.text(job.rows.verified)[::-1]
    assert {row: cell for row, cell in enumerate(cells) if cell} == {
        1: "Fraud",
        2: "cleared",
        3: "fraud",
        7: "fraud",
        10: "cleared",
    }
    assert job.check_round.dropna().tolist() == [2, 2, 2, 2, 1]


@pytest.mark.parametrize("dropped", [[], ["case_id"]])
def test_answers_outlast_a_spreadsheets_saving(dropped, from_page, save, tmp_path):
    table = cases().drop(columns=dropped)
    first = save("Cases, exported\n\n" + table.to_csv(index=False, date_format="%d.%m.%Y"))
    table.assign(comment=column(r5="odd")).to_excel(tmp_path / "saved.xlsx", index=False)
    file = from_page(first, {5: "yes", 6: "no"})
    assert checks_of(read(tmp_path / "saved.xlsx", [file])) == {5: 1, 6: 0}


def test_answers_outlast_a_change_of_the_columns_used(from_page):
    file, wider = from_page(cases(), {5: "yes"}), cases().assign(more=cases(seed=1).ratio)
    assert checks_of(read(wider, [file], drop="amount")) == {5: 1}


@pytest.mark.parametrize("name", ['=HYPERLINK("x")', "+1+1", 'a,b\n"c"', "007", "'quoted", "1.10"])
def test_an_id_stays_text_and_finds_its_row(name, from_page):
    table = cases().replace({"C6": name, "C7": "1.1"})
    file = from_page(table, {6: "yes"})
    assert pd.read_csv(file, dtype=str).case_id[0][0] not in "=+"
    assert checks_of(read(table, [file])) == {6: 1}


def test_an_id_is_found_however_its_accents_are_stored(save):
    table, file = cases().replace({"C6": "Zo\u00eb"}), save("case_id,checked\nZoe\u0308,fraud\n")
    assert checks_of(read(table, [file])) == {6: 1}


def test_answers_that_do_not_fit_are_refused_by_name(from_page, save):
    table, unnamed = cases(), cases().drop(columns="case_id")
    file, by_row = from_page(table, {2: "yes"}), from_page(unnamed, {2: "yes"}, "rows.csv")
    other = from_page(table, {3: "no", 2: "no"}, "other.csv")
    typed = table.assign(checked=column(r2="cleared"), **RANKED)
    for source, files, message in [
        (
            table,
            [file, other],
            r"other.csv, row 3: case_id 'C2' is 'cleared', but \S*answers.csv, row 2",
        ),
        (typed, [file], "'C2' is 'fraud', but the DataFrame says the opposite"),
        (cases(seed=1), [file], "'C2' had other cells on the page"),
        (table[3:], [file], "'C2' is not in the DataFrame"),
        (unnamed.sort_values("amount"), [by_row], "rows.csv, row 2: row '2' .* rows have moved"),
        (unnamed, [file], "answers.csv is not for the DataFrame"),
        (table, [save("case_id,checked\nC2,\n", "none.csv")], "none.csv has no answer"),
        (table, [save("case_id,checked\nC2,maybe\n")], "row 2: column 'checked' has 'maybe'"),
    ]:
        with pytest.raises(ValueError, match=message):
            read(source, files)


@pytest.mark.parametrize("dropped", [[], ["case_id"]])
def test_an_answer_holds_for_a_records_copies(dropped, from_page):
    table = pd.concat([cases().drop(columns=dropped)] * 3, ignore_index=True)
    typed = table.assign(checked=column(900, r603="cleared"), **RANKED)
    job = read(typed, [from_page(table, {2: "yes"})])
    assert_array_equal(job.first_copy, np.tile(np.arange(300), 3))
    assert checks_of(job) == {2: 1, 302: 1, 602: 1, 3: 0, 303: 0, 603: 0}


def test_rows_that_only_look_alike_are_no_copies():
    twice = pd.concat([cases()] * 2, ignore_index=True)
    coarse = pd.DataFrame({"sex": twice.ratio > 0.5, "age": twice.amount // 50})
    for table in twice.assign(case_id=[f"C{i}" for i in range(600)]), coarse.join(twice.status):
        assert_array_equal(read(table).first_copy, np.arange(600))
    job = read(twice.assign(checked=column(600, r2="fraud", r302="cleared"), **RANKED))
    assert checks_of(job) == {2: 1, 302: 0}


def test_answers_typed_into_the_label_are_noticed():
    earlier = pd.DataFrame({"blank_rank": ["1", "2", "3", "", "", ""]})
    earlier["suspect_rank"] = ["", "", "", "1", "2", ""]
    typed = typed_into_label(earlier, np.array([1, 0, np.nan, 1, 0, 1]))
    assert typed.tolist() == [True, True, False, True, False, False]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("there", "here"),
    [
        ({"checked": column(r2="fraud")}, {}),
        ({"checked": column(r2="fraud")}, {"checked": column(r3="fraud", r6="fraud"), **RANKED}),
        ({"checked": column(r2="fraud")}, {"checked": column(r2="cleared"), **RANKED}),
        ({"checked": column(r2="fruad")}, {}),
        ({"second": column(r2="fraud")}, {}),
        ({"second": column(r2="fraud")}, {"second": column(r3="fraud")}),
        (
            {
                "status": cases().status.mask(cases().index == 2, "fraud"),
                "blank_rank": column(r2=1),
            },
            {},
        ),
    ],
)
def test_no_check_is_written_over(there, here, suffix, tmp_path):
    old, out = cases().assign(**RANKED | there), tmp_path / f"out{suffix}"
    (old.to_csv if suffix == ".csv" else old.to_excel)(out, index=False)
    rows = read(cases().assign(**here)).rows
    with pytest.raises(ValueError, match=f"holds checks in '{next(iter(there))}' .* 1 would be"):
        spare_checks(out, rows, rows)


def test_a_second_sheet_is_not_written_over(tmp_path):
    with pd.ExcelWriter(out := tmp_path / "out.xlsx") as book:
        for name in "ranked", "my checks":
            cases().to_excel(book, sheet_name=name)
    with pytest.raises(ValueError, match="has 2 sheets"):
        spare_checks(out, *[read(cases()).rows] * 2)


def test_a_file_that_loses_nothing_may_be_replaced(save):
    typed = cases().assign(checked=column(r2="Fraud"), **RANKED)
    more = read(typed.assign(checked=column(r2="fraud", r3="cleared"))).rows
    spare_checks(save(typed.sort_values("amount").to_csv(index=False)), more, more)
    last_month = cases(seed=1).sample(100, random_state=0).assign(checked=None, **RANKED)
    spare_checks(save(last_month.to_csv(index=False)), more, more)
