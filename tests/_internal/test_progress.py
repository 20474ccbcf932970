import io
import sys
import threading

from liois._internal import progress


def test_a_short_run_is_silent(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 3600)
    with progress.steps(1, show=True) as step:
        step("reading")
    assert capsys.readouterr().err == ""


def test_a_step_that_becomes_long_is_named_while_it_runs(monkeypatch):
    shown = threading.Event()

    class Watcher(io.StringIO):
        def write(self, text):
            if "step 2 of 3: fitting" in text:
                shown.set()

    monkeypatch.setattr(sys, "stderr", Watcher())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(progress, "SECONDS_PER_TICK", 0.05)
    with progress.steps(3, show=True) as step:
        step("reading")
        step("fitting")
        assert shown.wait(timeout=60)
