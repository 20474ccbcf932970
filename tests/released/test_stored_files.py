"""Files that earlier releases wrote still open, whole."""

import shutil
from pathlib import Path

import pandas as pd

from liois.experiments import check_live, load_results

HERE = Path(__file__).parent


def test_a_results_folder_opens_is_checked_and_resumes(command, tmp_path):
    folder = shutil.copytree(HERE / "results", tmp_path / "results")
    old = load_results("table2", folder, bookkeeping=True)
    check_live("table2", {"accuracy": 1}, folder=folder, **old.iloc[0, :3])
    trials = ["--sets", "house", "--methods", "Default SVM", "IW", "--seeds", 0, 1, 2]
    assert command("reproduce", "table2", *trials, "--out", folder, "--jobs", 1).status == 0
    new = load_results("table2", folder, bookkeeping=True)
    assert (len(old), len(old.merge(new)), len(new)) == (4, 4, 6)


def test_a_ranked_table_ranks_again_whole(command, tmp_path):
    out = tmp_path / "again.csv"
    run = command("rank", HERE / "ranked.csv", "--label", "fraud", "--out", out, "--json")
    assert run.status == 0, run.err
    own = pd.read_csv(HERE / "ranked.csv").drop(columns=["probability", "suspect_rank"])
    pd.testing.assert_frame_equal(pd.read_csv(out)[own.columns], own)
