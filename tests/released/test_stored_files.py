"""Files that earlier releases wrote still open, whole."""

import shutil
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from liois import Job, rank_table
from liois.experiments import check_live, load_results

HERE = Path(__file__).parent


@pytest.mark.parametrize("stored", ["format1", "format2"])
def test_a_results_folder_opens_is_checked_and_resumes(stored, command, tmp_path):
    folder = shutil.copytree(HERE / stored / "results", tmp_path / "results")
    old = load_results("table2", folder, bookkeeping=True)
    # Its other method, IW, has changed since, as the changelog says.
    unchanged = {"dataset": "house", "method": "Default SVM", "seed": 0}
    check_live("table2", {"accuracy": 1}, folder=folder, **unchanged)
    trials = ["--sets", "house", "--methods", "Default SVM", "IW", "--seeds", 0, 1, 2]
    assert command("reproduce", "table2", *trials, "--out", folder, "--jobs", 1).status == 0
    new = load_results("table2", folder, bookkeeping=True)
    assert (len(old), len(old.merge(new)), len(new)) == (4, 4, 6)


@pytest.mark.parametrize(
    "stored", ["format1/ranked.csv", "format2/ranked.csv", "format2/ranked.xlsx"]
)
def test_a_ranked_table_ranks_again_whole(stored, command, tmp_path):
    read = pd.read_csv if stored.endswith(".csv") else partial(pd.read_excel, engine="openpyxl")
    old, out = read(HERE / stored), tmp_path / Path(stored).name
    checks = ["--verified", "checked"] if "checked" in old else []
    run = command("rank", HERE / stored, "--label", "fraud", *checks, "--out", out)
    assert run.status == 0, run.err
    own = old.drop(columns=old.filter(regex="^probability|_rank$|^reasons$").columns)
    pd.testing.assert_frame_equal(read(out)[own.columns], own)
    assert read(out).filter(regex="_2$").columns.empty


def read_back(path):
    return pd.read_csv(path) if path.suffix == ".csv" else pd.read_excel(path, engine="openpyxl")


@pytest.mark.parametrize("stored", ["ranked.csv", "ranked.xlsx"])
def test_an_audit_of_format_3_goes_on_with_its_pages_answers(stored, tmp_path):
    old, answers = read_back(HERE / "format3" / stored), HERE / "format3" / "answers.csv"
    ranking = rank_table(HERE / "format3" / stored, "fraud", answers=answers, out=tmp_path / stored)
    new, given = read_back(tmp_path / stored), pd.read_csv(answers, index_col="file").checked
    pd.testing.assert_frame_equal(new.iloc[:, :7], old.iloc[:, :7])
    assert new.checked.equals(old.checked.fillna(old.file.map(given)))
    assert new.check_round[old.checked.notna()].equals(old.check_round.dropna())
    in_order = new.checked[old.audit_rank.dropna().sort_values().index]
    assert ranking.summary["draws"]["checks"] >= in_order.notna().cummin().sum() >= 20
    assert ranking.summary["left"]["measured"]


@pytest.mark.parametrize("stored", ["ranked.csv", "ranked.xlsx", "job.liois"])
def test_a_job_of_format_4_opens_with_its_options_answers_draws_and_dispute(stored, tmp_path):
    """The job: 60 rows answered by AB, one disputed by CD, and a page with ten more from EF."""
    path, answers = shutil.copy(HERE / "format4" / stored, tmp_path), HERE / "format4/answers.csv"
    job = Job.open(path) if stored == "job.liois" else Job.create(tmp_path / "job.liois", path)
    assert job.take_answers(answers) == 10
    log = job.log().astype({"at": str})
    expected = pd.read_csv(HERE / "format4" / "log.csv")
    pd.testing.assert_frame_equal(log, expected, check_dtype=False)
    ranking = job.rank()
    pd.testing.assert_frame_equal(
        ranking.table.iloc[:, :7], read_back(HERE / "format4/ranked.csv").iloc[:, :7]
    )
    assert ranking.summary["disputed"] == [log.row[60]]
    assert ranking.summary["next_step"]["target"] == 0.9 and not ranking.summary["no_guarantee"]
