import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module

import pandas as pd
import pytest
from joblib import parallel_config
from threadpoolctl import threadpool_info

from liois.experiments import Study, grid, load_results, run_study, store

EXPECTED = pd.DataFrame(
    {
        "method": ["a"] * 3 + ["NA"] * 3,
        "seed": [0, 1, 2] * 2,
        "value": [1, 4 / 3, 5 / 3, 2, 7 / 3, 8 / 3],
    }
)


@pytest.fixture
def run(tmp_path):
    return lambda study, **options: run_study(
        "toy", study=study, folder=tmp_path, progress=False, **options
    )


def test_one_row_per_trial_and_nothing_runs_twice(toy_study, run, tmp_path):
    calls = []
    assert run(toy_study(calls)).ran == 6
    again = run(toy_study(calls))
    assert (again.ran, again.kept, len(calls)) == (0, 6, 6)
    pd.testing.assert_frame_equal(load_results("toy", tmp_path), EXPECTED)


def test_rows_follow_the_study_whatever_order_they_ran_in(toy_study, run, tmp_path):
    study = toy_study()
    run(study, keys=study.select(seed=2))
    run(study)
    pd.testing.assert_frame_equal(load_results("toy", tmp_path), EXPECTED)


def test_an_interrupted_run_resumes(toy_study, run, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(toy_study(fail={("NA", 1): KeyboardInterrupt()}))
    assert len(load_results("toy", tmp_path)) == 4
    calls = []
    run(toy_study(calls))
    assert calls == [("NA", 1), ("NA", 2)]
    pd.testing.assert_frame_equal(load_results("toy", tmp_path), EXPECTED)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_run_loses_no_finished_trial(toy_study, run, tmp_path):
    script = f"""
import os, signal
from liois.experiments import Study, grid, run_study
def trial(method, seed):
    if method == "NA":
        os.kill(os.getpid(), signal.SIGKILL)
    return dict(value=1 + seed / 3)
study = Study("A toy", trial, grid(method=["a", "NA"], seed=range(3)))
run_study("toy", study=study, folder={str(tmp_path)!r}, progress=False)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert run(toy_study()).kept == 3
    pd.testing.assert_frame_equal(load_results("toy", tmp_path), EXPECTED)


def test_redo_replaces_one_method_alone(toy_study, run, tmp_path):
    run(toy_study())
    changed = toy_study(shift=10)
    run(changed, keys=changed.select(method="a"), redo=True)
    gain = load_results("toy", tmp_path)["value"] - EXPECTED["value"]
    assert gain.round(6).tolist() == [10, 10, 10, 0, 0, 0]


def test_a_failure_is_stored_shown_and_retried(toy_study, run, tmp_path):
    report = run(toy_study(fail={("a", 1): ArithmeticError("no\nluck")}))
    assert report.failures == [({"method": "a", "seed": 1}, "ArithmeticError: no luck")]
    rows = load_results("toy", tmp_path, bookkeeping=True)
    assert rows["trial_error"].notna().tolist() == [False, True] + [False] * 4
    with pytest.raises(RuntimeError, match="no luck"):
        load_results("toy", tmp_path)
    assert run(toy_study()).ran == 1
    pd.testing.assert_frame_equal(load_results("toy", tmp_path), EXPECTED)


@pytest.mark.parametrize("container", [list, pd.DataFrame])
def test_a_trial_may_return_several_rows(container, run, tmp_path):
    def trial(rate):
        return container([{"k": k, "hits": k * rate} for k in (5, 10)])

    study = Study("Several", trial, grid(rate=[0.1 + 0.2, 1.0]))
    run(study)
    assert run(study).ran == 0
    assert load_results("toy", tmp_path)["hits"].tolist() == [1.5, 3, 5, 10]


def test_a_trial_that_is_no_longer_planned_stays_until_it_is_pruned(toy_study, run, tmp_path):
    run(study := toy_study())
    smaller = replace(study, keys=study.select(method="a"))
    run(smaller, keys=smaller.select(seed=0), redo=True)
    pd.testing.assert_frame_equal(load_results("toy", tmp_path), EXPECTED)
    assert run(smaller, prune=True).ran == 0
    pd.testing.assert_frame_equal(load_results("toy", tmp_path), EXPECTED[:3])
    assert {file.name for file in tmp_path.iterdir()} - {".toy.csv.lock"} == {"toy.csv"}


def test_a_run_keeps_what_another_stored_meanwhile(toy_study, run, tmp_path):
    study = toy_study()

    def interleaved(method, seed):
        run(study, keys=study.select(method="NA", seed=seed))
        return study.trial(method, seed)

    run(replace(study, trial=interleaved), keys=study.select(method="a"))
    pd.testing.assert_frame_equal(load_results("toy", tmp_path), EXPECTED)


def test_two_runs_at_once_lose_no_trial(toy_study, run, tmp_path, monkeypatch):
    def read_slowly(path, study, read=store.read_trials):
        trials = read(path, study)
        time.sleep(0.02)  # long enough for the other run to write, if nothing holds it back
        return trials

    monkeypatch.setattr(store, "read_trials", read_slowly)
    study = toy_study()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda method: run(study, keys=study.select(method=method)), ["a", "NA"]))
    pd.testing.assert_frame_equal(load_results("toy", tmp_path), EXPECTED)


@pytest.mark.parametrize("backend", ["multiprocessing", "threading"])
def test_joblibs_other_backends_run_every_trial(backend, run, tmp_path, monkeypatch):
    # The first pickles a trial by name, so it must lie where a new process can import it.
    (tmp_path / "toy_trial.py").write_text("def trial(seed):\n    return {'value': seed}\n")
    monkeypatch.syspath_prepend(tmp_path)
    study = Study("Echo", import_module("toy_trial").trial, grid(seed=range(5)))
    with parallel_config(backend):
        assert run(study, jobs=2).failures == []
    assert load_results("toy", tmp_path)["value"].tolist() == [0, 1, 2, 3, 4]


def test_an_unrelated_file_is_not_overwritten(toy_study, run, tmp_path):
    (tmp_path / "toy.csv").write_text("my,own\n1,2\n")
    with pytest.raises(ValueError, match="columns"):
        run(toy_study())
    assert (tmp_path / "toy.csv").read_text() == "my,own\n1,2\n"


@pytest.mark.parametrize("alone", [False, True])
def test_workers_have_one_thread_and_a_timing_study_stays_here(alone, run, tmp_path):
    def trial(seed):
        return {"process": os.getpid(), "threads": max(p["num_threads"] for p in threadpool_info())}

    with parallel_config("loky", inner_max_num_threads=2):
        run(Study("Where", trial, grid(seed=range(4)), alone=alone), jobs=2)
    rows = load_results("toy", tmp_path)
    assert (rows["process"] == os.getpid()).tolist() == [alone] * 4
    assert rows["threads"].tolist() == [1] * 4
