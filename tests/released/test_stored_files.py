"""Files that earlier releases wrote still open, whole."""

import shutil
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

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
