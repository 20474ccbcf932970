"""The job file: nothing that was acknowledged is lost, and nothing foreign is touched."""

import datetime as dt
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from liois import Job, rank_table
from liois.review.job import cells
from liois.tables.table import Table
from liois.tables.writing import as_frame

pytestmark = pytest.mark.usefixtures("quick")
ANSWERING = """
import sys
from liois import Job
job, (first, last) = Job.open("claims.liois"), map(int, sys.argv[1:])
for row in range(first, last):
    job.answer({row: row % 2 == 0}, by=f"from {first}")
    print(row, flush=True)
"""


@pytest.fixture
def job(claims, quick):
    return Job.create("claims.liois", claims()[0], "fraud", recall=0.8)


def answer_next(job, truth, count, by=None):
    rows = job.next(count, by=by)
    job.answer(dict(rows.claim_id.map(truth) == "yes"), by=by or "")
    return rows


def test_a_job_goes_from_its_first_rows_to_a_stop(job, claims):
    table, truth = claims()
    assert job.next(25).equals(table.loc[job.next(25).index].rename_axis("row"))
    while (summary := Job.open(job.path).rank().summary)["next_step"]["list"]:
        answer_next(job, truth, summary["batch"])
    log = job.log()
    assert summary["recall_at_least"] >= 0.8 and summary["opening"]["next"].startswith("You may")
    assert list(log) == ["row", "answer", "by", "at", "drawn"] and log["at"].notna().all()
    assert log.drawn.sum() == summary["draws"]["checks"] > 0 and log.row.is_unique
    assert f"We checked {len(log)}" in summary["methods"] and "(seed 0)" in summary["methods"]


@pytest.mark.parametrize("way", ["undo", "lapsed hold", "released hold"])
def test_a_draw_is_never_taken_back(way, job):
    def drawn():
        with job.database.reading() as now:
            return now.record.all_draws().rows.tolist()

    rows = job.take(100, None if way == "undo" else "AB", seconds=-1 if "lapsed" in way else 60)
    if way == "undo":
        job.answer(dict.fromkeys(rows.tolist(), True), by="AB")
        job.undo(rows.tolist(), by="AB")
    elif way == "released hold":
        with job.database.changing() as change:
            change.release(rows)
    reached = drawn()
    assert len(set(reached) & set(rows)) >= 20  # a fifth of the queue is random
    job.rank()
    assert drawn()[: len(reached)] == reached


def test_an_unsure_row_calls_for_action_only_near_the_goal(job, claims):
    job.answer({(row := job.next(1).index[0]): None})
    reminded = []
    while (summary := job.rank().summary)["next_step"]["list"]:
        reminded.append(
            f"1 unsure row would bring the stop nearer: {row}." in str(summary["actions"])
        )
        assert reminded[-1] == ((summary["recall_at_least"] or 0) >= 0.8 * 0.8)
        answer_next(job, claims()[1], 5)
    assert not reminded[0] and reminded[-1]


def test_rows_taken_one_by_one_are_those_of_a_batch(job, claims):
    batch = job.next(30).index.tolist()
    assert [answer_next(job, claims()[1], 1).index[0] for _ in batch] == batch


def test_checkers_get_different_rows_and_their_disputes_come_first(job):
    assert job.next(10, by="A").index.intersection(job.next(10, by="B").index).empty
    job.answer({200: True, 201: True, 202: None}, by="A")
    job.answer({200: False, 201: True}, by="B")
    summary = job.rank().summary
    assert (summary["disputed"], summary["unsure"]) == ([200], [202])
    assert summary["agreement"] == {"rows": 2, "agreed": 1}
    assert job.next(300).index[[0, -1]].tolist() == [200, 202]
    job.answer({200: False}, by="C")
    assert job.rank().table.checked[200] == "no"
    job.undo([201], by="A")
    job.undo([201], by="B")
    assert job.next(1).index[0] == 201


@pytest.mark.parametrize("bad", [{300: True}, {-1: True}, {"7": True}, {7: "yes"}, {7: np.nan}])
def test_one_bad_answer_stores_none(bad, job):
    with pytest.raises(ValueError, match="row"):
        job.answer({5: True} | bad)
    assert job.log().empty


def test_acknowledged_answers_survive_a_second_process_and_a_kill(job):
    command = [sys.executable, "-c", ANSWERING]
    with (
        subprocess.Popen([*command, "0", "200"], stdout=subprocess.PIPE, text=True) as killed,
        subprocess.Popen([*command, "200", "240"], stdout=subprocess.PIPE, text=True) as other,
    ):
        acknowledged = [killed.stdout.readline() for _ in range(30)]
        killed.kill()
        acknowledged += killed.stdout.readlines() + other.stdout.readlines()
    log = Job.open(job.path).log()
    assert set(map(int, acknowledged)) <= set(log.row) >= set(range(200, 240))
    assert ((log.answer == "yes") == (log.row % 2 == 0)).all() and log.row.is_unique


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_refuses_the_answer_and_keeps_the_others(job):
    import resource

    job.answer({1: True})
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.getsignal(signal.SIGXFSZ)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (job.path.stat().st_size, limits[1]))
    try:
        with pytest.raises(OSError, match="cannot use claims.liois"):
            job.answer(dict.fromkeys(range(2, 300), False), by="x" * 500)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    job.answer({2: True})
    assert job.log().row.tolist() == Job.open(job.path).log().row.tolist() == [1, 2]


def test_a_damaged_file_is_refused_untouched_or_reads_as_it_was(job, claims):
    answer_next(job, claims()[1], 200)
    whole, log, table = job.path.read_bytes(), job.log(), job.next(300)
    spoilt = [b"", b"not a job", whole[:100], whole[: len(whole) // 2]]
    spoilt += [whole[:at] + b"\x55" * 8 + whole[at + 8 :] for at in range(0, len(whole), 997)]
    refused = 0
    for content in spoilt:
        (path := Path("spoilt.liois")).write_bytes(content)
        try:
            opened = Job.open(path)
        except ValueError as error:
            refused += "spoilt.liois" in str(error) and path.read_bytes() == content
        else:  # the bytes were spare ones
            assert opened.log().equals(log) and opened.next(300).equals(table)
    assert refused > len(spoilt) / 3


def test_a_later_release_and_a_strangers_database_are_refused(job):
    with closing(sqlite3.connect(job.path)) as later, closing(sqlite3.connect("a.db")) as other:
        later.execute("PRAGMA user_version = 5")
        other.execute("CREATE TABLE answers (x)")
    before = job.path.read_bytes()
    with pytest.raises(ValueError, match="claims.liois is from a later release"):
        rank_table(job.path)
    with pytest.raises(ValueError, match="a.db is not a job file"):
        rank_table("a.db")
    assert job.path.read_bytes() == before


def test_a_job_is_never_made_over_a_file_nor_left_half_made(job, claims):
    with pytest.raises(ValueError, match="exists already"):
        Job.create(job.path, claims()[0], "fraud")
    with pytest.raises(ValueError, match="too few yes rows"):
        Job.create("few.liois", claims()[0].assign(fraud=["yes"] + ["no"] * 299), "fraud")
    with pytest.raises(ValueError, match="selection"):
        Job.create("odd.liois", claims()[0], "fraud", selection="rule")
    assert [path.name for path in Path().iterdir()] == ["claims.liois"]


def test_options_are_kept_and_those_that_give_the_labels_meaning_are_fixed(job):
    assert rank_table(job.path, top=2).summary["next_step"]["target"] == 0.8
    assert len(job.rank().summary["next"]) == 2
    with pytest.raises(ValueError, match="another --label"):
        rank_table(job.path, "town")
    with pytest.raises(ValueError, match="has no column 'nothing'"):
        rank_table(job.path, drop="nothing")
    assert job.rank().summary["columns_left_out"] == {"claim_id": "identifier"}


def test_next_months_rows_follow_and_void_the_stop_until_they_are_searched(job, claims):
    truth = claims()[1]
    while job.rank().summary["next_step"]["list"]:
        answer_next(job, truth, 50)
    before, (more, more_truth) = job.log(), claims(200, seed=1, start=300)
    more = more.drop(columns="fraud").assign(note="new").iloc[:, ::-1]
    more.to_csv("more.csv", index=False)
    job.add("more.csv")
    job.add("more.csv")
    ranking = job.rank()
    assert ranking.table.claim_id.tolist() == [f"C{number}" for number in range(500)]
    assert ranking.table.amount[300:].tolist() == more.amount.tolist()
    assert job.log()[["row", "answer"]].equals(before[["row", "answer"]])
    assert ranking.summary["next_step"]["may_stop"] is False
    assert ranking.summary["left"]["high"] >= 200
    while (summary := job.rank().summary)["next_step"]["list"]:
        answer_next(job, pd.concat([truth, more_truth]), 50)
    assert summary["left"]["rows"] > 0


def test_rows_that_would_be_misread_are_not_added(claims):
    table = claims()[0]
    table.to_csv("first.csv", index=False)
    job = Job.create("first.liois", "first.csv", "fraud")
    more = claims(50, seed=1, start=300)[0]
    more.drop(columns="amount").to_csv("lacking.csv", index=False)
    more.assign(amount="many").to_csv("words.csv", index=False)
    for file, message in {"lacking.csv": "lacks columns", "words.csv": "amount"}.items():
        with pytest.raises(ValueError, match=message):
            job.add(file)
    assert len(job.rank().table) == 300


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_table_goes_into_a_job_file_and_back_with_nothing_lost(suffix, claims, typed, saved_page):
    table, truth = claims()
    first = rank_table(table, "fraud", recall=0.9)
    pages = [saved_page(first, {299: "yes"}, "A"), saved_page(first, {299: "no"}, "B")]
    rank_table(typed(first.table, truth, 60), answers=pages, out=f"second{suffix}")
    Job.create("job.liois", f"second{suffix}")
    direct = rank_table(f"second{suffix}")
    rank_table("job.liois", out=f"back{suffix}")
    back = rank_table(f"back{suffix}")
    pd.testing.assert_frame_equal(back.table.iloc[:, :-1], direct.table.iloc[:, :-1])
    for key in "left", "recall_at_least", "draws", "agreement", "rounds", "next_step":
        assert back.summary[key] == direct.summary[key]
    assert Job.create("again.liois", f"back{suffix}").log().equals(Job.open("job.liois").log())


def test_a_job_takes_back_the_table_that_it_wrote(job, claims, typed):
    rank_table(job.path, out="out.csv")
    sheet = typed(pd.read_csv("out.csv"), claims()[1], 40)
    sheet.sample(frac=1, random_state=0).to_csv("out.csv", index=False)
    assert (job.take_answers("out.csv"), job.take_answers(shutil.copy("out.csv", "2.csv"))) == (
        40,
        0,
    )
    assert job.rank().table.checked.dropna().to_dict() == sheet.checked.dropna().to_dict()


def test_every_kind_of_cell_keeps_its_value_and_its_type():
    import pyarrow as pa

    frame = pd.DataFrame(
        {
            "float32": np.float32([0.1, np.nan]),
            7: [2**62, -1],
            "nullable": pd.array([2**60 + 1, None], "Int64"),
            "text": ["a\0\ud83d\ude00".encode("utf-16", "surrogatepass").decode("utf-16"), None],
            "category": pd.Categorical(["b", None], ["c", "b"], ordered=True),
            "bins": pd.cut([1, 5], [0, 2, 9]),
            "zoned": pd.to_datetime(["2024-03-31 02:30", None], utc=True).tz_convert(
                "Europe/Paris"
            ),
            "period": pd.period_range("2024-01", periods=2, freq="M"),
            "duration": pd.to_timedelta([1.5, None], "h"),
            "arrow": pd.array([[1, 2], None], pd.ArrowDtype(pa.list_(pa.int8()))),
            "mixed": [Decimal("1.10"), dt.date(1816, 1, 2)],
            "nested": [{"a": (1, b"\xff")}, [dt.time(1, 2), dt.timedelta(1), pd.NA, float("inf")]],
        },
    ).set_axis(pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["site", None]))
    restored = as_frame(cells.unpack(cells.pack(Table.from_frame(frame))))
    pd.testing.assert_frame_equal(restored, frame, check_exact=True)
    with pytest.raises(ValueError, match="column 'odd' holds a range"):
        cells.pack(Table.from_frame(pd.DataFrame({"odd": [range(2), range(3)]})))
