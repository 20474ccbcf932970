import os
import shutil

import numpy as np
import pandas as pd
import pytest

from liois import rank_history
from liois.datasets.repository import ODD_NAMES, START, Commits, example_commits
from liois.history import FileRanking
from liois.history.forecast import chances


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    path = tmp_path_factory.mktemp("history") / "example.git"
    example_commits(years=4).write(path)
    return path


@pytest.fixture(scope="module")
def ranking(example):
    return rank_history(example)


def test_every_source_file_is_ranked_with_true_reasons(example, ranking, git):
    table = ranking.table
    assert table["rank"].tolist() == list(range(1, 61)) and set(ODD_NAMES) < set(table["path"])
    assert table["probability"].is_monotonic_decreasing and table["probability"].between(0, 1).all()
    first = table.iloc[0]
    since = pd.Timestamp(ranking.summary["date"]) - pd.Timedelta(days=364)
    log = git(example, "log", f"--since={since:%F}T00:00Z", "--format=%s", "--", first["path"])
    lines = git(example, "show", f"HEAD:{first['path']}").count("\n")
    assert first["reasons"].startswith(f"{log.count('Fix a crash')} fixes in the last year; ")
    assert f"; {lines} lines" in first["reasons"]


def test_later_commits_change_nothing_before_the_date(written, ranking):
    commits = example_commits(years=4)
    side = commits.add(900, "Fix, merged late", {"ui/part2.py": "late"}, parents=[400])
    commits.add(1500, "Merge", {"ui/part2.py": "late"}, parents=[side - 1, side])
    commits.add(1000, "Fix, backdated", {"net/part1.py": None, "net/new.py": "new"})
    earlier = rank_history(written(commits), at="2024-01-15")
    pd.testing.assert_frame_equal(earlier.table, ranking.table, check_exact=True)
    assert earlier.summary | {"repository": "example.git"} == ranking.summary


def test_the_backtest_grades_what_the_command_would_have_said(example, ranking, git):
    test = ranking.summary["backtest"]
    since = f"--since={test['date']}T12:00:01Z"
    fixed = set(
        git(example, "log", since, "--grep=crash", "--format=", "--name-only", "-z").split("\0")
    )
    assert test["precision"]["chance"] == pytest.approx(len(fixed - {""}) / 60)
    then = rank_history(example, at=pd.Timestamp(test["date"]) + pd.Timedelta(hours=13)).table
    hit = then["path"].isin(fixed)
    for order, column in {
        "hotspot": "hotspot",
        "size": "lines",
        "commits": "recent_commits",
    }.items():
        top = then.sort_values("path").nlargest(20, column)
        assert test["precision"][order] == hit[top.index].mean()
        assert test["lines"][order] == pytest.approx(top["lines"].sum())
    assert test["precision"]["liois"] == pytest.approx(hit[:20].mean(), abs=0.051)
    assert test["precision"]["liois"] > test["precision"]["chance"] + 0.15


def test_the_report_states_the_measured_rate_and_each_gain_or_loss(ranking):
    precision = {"liois": 0.5, "size": 0.4, "commits": 0.6, "hotspot": 0.5, "chance": 0.2}
    test = ranking.summary["backtest"] | {"precision": precision}
    test["lines"] = dict(zip(precision, [1000, 2000, 500, 1000, 100], strict=True))
    report = " ".join(str(FileRanking(ranking.table, ranking.summary | {"backtest": test})).split())
    assert "50% of the top 20 got a fix" in report and report.count("%") == 1
    assert "size 8 +2 4.00 +6.00" in report and "recent commits 12 -2 24.00 -14.00" in report


def test_the_probabilities_average_what_the_backtest_measured(ranking):
    test, chance = ranking.summary["backtest"], ranking.table["probability"]
    assert chance[:20].mean() == pytest.approx(test["precision"]["liois"], abs=1e-3)
    assert chance.mean() == pytest.approx(test["precision"]["chance"], abs=1e-3)


@pytest.mark.parametrize("top, below", [(0.8, 0.15), (1.0, 0.01), (0.15, 0.0), (0.95, 0.9)])
def test_chances_reach_any_rates_in_the_order_of_the_scores(top, below):
    score = np.sort(np.random.default_rng(0).normal(5, 3, 900))[::-1]
    chance = chances(score, {"top": 20, "precision": {"liois": top}, "below": below})
    assert [chance[:20].mean(), chance[20:].mean()] == pytest.approx([top, below], abs=0.021)
    assert (np.diff(chance) <= 0).all() and chance.min() > 0


def test_a_backtest_that_shows_no_order_gives_one_chance_and_none_gives_none():
    score = np.arange(40.0)
    chance = chances(score, {"top": 20, "precision": {"liois": 0.1}, "below": 0.3})
    np.testing.assert_allclose(chance, 0.2, atol=1e-3)
    assert np.isnan(chances(score, None)).all()


def test_one_commit_three_years_ahead_changes_nothing(written, ranking):
    commits = example_commits(years=4)
    right = f" {START + 300 * 86_400} +0000"
    commits._commits[150] = commits._commits[150].replace(right, f" {START + 1395 * 86_400} +0000")
    assert right not in "".join(commits._commits)
    wrong = rank_history(written(commits))
    counts = ["fixes_last_year", "commits_last_year"]
    assert (
        wrong.table.set_index("path")[counts]
        .sort_index()
        .equals(ranking.table.set_index("path")[counts].sort_index())
    )
    assert wrong.summary["backtest"]["precision"] == ranking.summary["backtest"]["precision"]


def test_a_name_that_is_not_utf8_and_gits_warnings_reach_the_page(example, tmp_path, command):
    path = shutil.copytree(example, tmp_path / os.fsdecode(b"caf\xe9 <b>"))
    (path / "info").mkdir(exist_ok=True)
    (path / "info/grafts").write_text("no commit\n")
    done = command("history", path, "--report", tmp_path / "files.html")
    page = (tmp_path / "files.html").read_text("utf-8")
    assert "bad graft data" in " ".join(done.out.split()) and "bad graft data" in page
    assert "e9 &lt;b&gt;" in page


def test_a_checkout_is_only_read_and_its_configuration_never_run(
    example, ranking, tmp_path, command, git
):
    clone, trace, program = tmp_path / "clone", tmp_path / "ran", tmp_path / "program"
    git(tmp_path, "clone", example, clone)
    program.write_text(f"#!/bin/sh\ntouch '{trace}'\n")
    program.chmod(0o755)
    (clone / ".git/info/attributes").write_text("* diff=own filter=own\n")
    for key in ("diff.external", "diff.own.textconv", "filter.own.clean", "core.fsmonitor"):
        git(clone, "config", key, program)
    git(clone, "config", "diff.renames", "false")
    git(clone, "log", "-1", "-p")
    trace.unlink()  # so plain git does run it

    def contents():
        return {path: path.stat().st_mtime_ns for path in clone.rglob("*")}

    before, out, page = contents(), tmp_path / "files.csv", tmp_path / "files.html"
    done = command("history", clone, "--out", out, "--report", page)
    assert not trace.exists() and contents() == before
    assert done.out == f"{ranking}\n"
    saved = pd.read_csv(out)
    assert saved["path"].tolist() == ranking.table["path"].replace("=sum.py", "'=sum.py").tolist()
    assert list(saved) == list(ranking.table)
    assert "net/données.py" in page.read_text("utf-8")


def test_a_young_history_gets_a_shorter_window(example):
    summary = rank_history(example, at="2021-01-01").summary
    assert summary["window_days"] == 364 // 3


@pytest.mark.parametrize(
    "options, message",
    [
        (["--at", "2020-03-01"], "history is too short: it spans 58 days"),
        (["--at", "2019-01-01"], "history is too short: it starts on 2020-01-01"),
        (["--at", "01/02/2023"], "a date such as 2024-01-31"),
        (["--fix", "never said"], "too few fixes"),
        (["--include", "nowhere"], "no source files"),
        (["--report", "page.csv"], "must end in .html"),
    ],
)
def test_options_that_leave_nothing_to_learn_say_why(example, command, options, message):
    done = command("history", example, *options)
    assert done.status == 1 and message in done.err and done.err.count("\n") == 1


def test_what_is_no_full_clone_is_refused_by_name(
    example, git, written, tmp_path, command, monkeypatch
):
    git(example, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--depth=5", example.as_uri(), "shallow")
    git(tmp_path, "clone", "--filter=blob:none", example.as_uri(), "partial")
    refusals = {
        tmp_path / "shallow": "is a shallow clone",
        tmp_path / "partial": "is a partial clone",
        tmp_path / "partial/net": "--include net/",
        tmp_path: "not a git repository",
        tmp_path / "absent": "No such file or directory",
        written(Commits()): "has no commits",
    }
    for path, message in refusals.items():
        assert message in command("history", path).err
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "git is not installed" in command("history", example).err


def small_project(through_merges):
    """Twenty-five like files, of which a random one is fixed every 45 days."""
    rng, commits = np.random.default_rng(0), Commits()
    tip = commits.add(0, "Begin", {f"f{n}.py": f"file {n}" for n in range(25)})
    for day in range(30, 1500, 45):
        edit = {f"f{rng.integers(25)}.py": f"day {day}"}
        if through_merges:
            side = commits.add(day, "Work", edit)
            tip = commits.add(day, "Merge pull request #1\n\nFix a crash", edit, [tip, side])
        else:
            commits.add(day, "Fix a crash", edit)
    return commits


@pytest.mark.filterwarnings("error")
def test_a_small_project_gives_no_raw_warning(written):
    assert len(rank_history(written(small_project(through_merges=False))).table) == 25


def test_fixes_named_only_by_their_merges_are_pointed_out_and_can_be_counted(written):
    path = written(small_project(through_merges=True))
    with pytest.raises(ValueError, match="33 merges speak of a fix .* --fix fix"):
        rank_history(path)
    assert rank_history(path, fix="fix").summary["fixes"] == 33
