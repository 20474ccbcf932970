import os

import pandas as pd
import pytest

from liois.cli import main
from liois.experiments import Study, grid, load_results, runner

SLICE = [
    "table2",
    "--sets",
    "house",
    "--methods",
    "Default SVM",
    "SVM + prior",
    "--seeds",
    "0",
    "1",
]


@pytest.fixture
def reproduce(tmp_path):
    def call(*arguments, out=tmp_path):
        return main(["reproduce", "--jobs", "1", "--quiet", "--out", str(out), *arguments])

    return call


def test_filters_resuming_and_redo(reproduce, tmp_path, capsys):
    assert reproduce(*SLICE) == 0
    assert reproduce(*SLICE) == 0
    assert reproduce(*SLICE, "--methods", "Default SVM", "--redo") == 0
    counts = [line.split(", in ")[0] for line in capsys.readouterr().out.splitlines()]
    assert counts == [
        "table2: 4 run, 0 failed, 0 already stored",
        "table2: 0 run, 0 failed, 4 already stored",
        "table2: 2 run, 0 failed, 0 already stored",
    ]
    assert len(load_results("table2", tmp_path)) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["table9"], "Unknown experiment"),
        (["table2", "--sets", "hose"], "house"),
        (["table2", "--seeds", "10"], "No trial has the seed 10"),
        (["table1", "--methods", "IW"], "--methods does not apply"),
        (["table1", "table2", "--seeds", "0"], "No trial of table1"),
        (["table1", "--jobs", "0"], "--jobs"),
    ],
)
def test_bad_requests_are_refused_before_any_work(arguments, message, reproduce, tmp_path, capsys):
    assert reproduce(*arguments) != 0
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_failed_trial_is_shown_and_fails_the_command(reproduce, monkeypatch, capsys):
    broken = Study("", lambda seed: {"value": 1 / seed}, grid(seed=[0, 1]))
    monkeypatch.setattr(runner, "get_study", lambda name: broken)
    assert reproduce("table1") == 1
    assert "{'seed': 0}: ZeroDivisionError" in capsys.readouterr().err


def test_a_dry_run_counts_and_touches_nothing(reproduce, tmp_path, capsys):
    assert reproduce(*SLICE, "--redo", "--dry-run") == 0
    assert capsys.readouterr().out == "table2: 4 trials selected\n"
    assert not list(tmp_path.iterdir())


def test_live_values_are_stored_again_unless_the_rows_are_outdated(reproduce, tmp_path, capsys):
    trial = ["table2", "--sets", "diabetes", "--methods", "Default SVM", "--seeds", "0"]
    assert reproduce(*trial) == 0
    rows = tmp_path / "table2.csv"
    whole = pd.read_csv(rows)
    assert whole["trial_live"].notna().all()
    whole.drop(columns="trial_live").to_csv(rows, index=False)
    assert reproduce(*trial, "--live") == 0
    pd.testing.assert_frame_equal(pd.read_csv(rows), whole)
    pd.read_csv(rows).assign(accuracy=50).to_csv(rows, index=False)
    assert reproduce(*trial, "--live") == 1
    assert "--redo" in capsys.readouterr().err


def test_list(reproduce, capsys):
    assert reproduce("--list") == 0
    assert "12 trials  Table 1" in capsys.readouterr().out
    assert reproduce("table2", "--list") == 0
    assert "rate: 0.2" in capsys.readouterr().out


def test_a_dask_cluster_gives_the_same_rows_and_reports_a_death(
    reproduce, tmp_path, monkeypatch, capsys
):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    options["scheduler_kwargs"] = {"allowed_failures": 0, "dashboard_address": "127.0.0.1:0"}
    assert reproduce(*SLICE) == 0
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        dask = ["--dask", cluster.scheduler_address]
        assert reproduce(*SLICE, *dask, out=tmp_path / "dask") == 0
        assert cluster.scheduler.n_tasks >= 4

        fatal = Study("", lambda seed: os._exit(1), grid(seed=[0]))
        monkeypatch.setattr(runner, "get_study", lambda name: fatal)
        assert reproduce("table1", *dask) == 1
        assert "A worker of table1 died" in capsys.readouterr().err
    pd.testing.assert_frame_equal(
        load_results("table2", tmp_path / "dask"), load_results("table2", tmp_path)
    )
