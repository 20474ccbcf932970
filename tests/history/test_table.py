from functools import partial

import numpy as np
import pytest

from liois.datasets.repository import START, Commits
from liois.history.commits import DAY
from liois.history.git import Git
from liois.history.log import Log
from liois.history.rules import Rules
from liois.history.table import YEAR, describe, labeled

CODE = "\n".join(f"if x == {n}: go()" for n in range(10))


def on(day):
    return START + day * DAY


def test_features_match_a_count_by_hand(read):
    commits = Commits()
    commits.add(0, "Begin", {"a.py": "a", "b.py": "b"})
    commits.add(365, "Fix both", {"a.py": "aa", "b.py": "bb"})
    commits.add(730, "Fix one", {"a.py": CODE}, author="B")
    a, b = describe(read(commits), on(730)).to_dict("records")
    assert (a["lines"], a["branches"], a["fixes_last_year"], a["months_old"]) == (10, 10, 1, 24)
    assert (a["recent_commits"], b["recent_commits"]) == (1.75, 0.75)
    assert a["recent_fixes"] == pytest.approx(1 + 0.5 / np.sqrt(2))
    assert a["hotspot"] == pytest.approx(1.75 * np.sqrt(10))
    assert (b["months_idle"], b["commits_last_year"], a["authors_last_year"]) == (12, 0, 1)


def test_a_fix_counts_once_and_from_the_day_of_its_merge(read):
    commits = Commits()
    root = commits.add(0, "Begin", {"a.py": "a", "b.py": "b"})
    branch = commits.add(10, "Fix a", {"a.py": "fixed"})
    main = commits.add(20, "Extend b", {"b.py": "more"}, [root])
    commits.add(100, "Merge the fix", {"a.py": "fixed"}, [main, branch])
    log = read(commits)
    assert describe(log, on(99))["fixes_last_year"].tolist() == [0, 0]
    assert describe(log, on(100))["fixes_last_year"].tolist() == [1, 0]
    assert labeled(log, on(50), 50 * DAY)["fixed"].tolist() == [True, False]
    assert not labeled(log, on(100), YEAR)["fixed"].any()


def test_a_cherry_pick_is_not_a_second_fix(written, git, tmp_path):
    commits = Commits()
    commits.add(0, "Begin", {"a.py": CODE})
    commits.add(1, "Extend", {"a.py": f"first\n{CODE}"})
    for n in 2, 3, 4:
        commits.add(n, "Fix it", {"a.py": f"first\n{CODE}" + "\nfixed" * n})
    git(tmp_path, "clone", written(commits), "work")
    run = partial(git, tmp_path / "work", "-c", "user.name=B", "-c", "user.email=b@example.com")
    run("checkout", "-b", "stable", "main~4")
    run("cherry-pick", "-x", "main~3..main")
    run("checkout", "main")
    run("merge", "--no-edit", "stable")
    assert run("log", "--format=%s").count("Fix it") == 6
    fixes = Log(Git(tmp_path / "work"), Rules()).changes.query("fix")
    assert fixes["landed"].tolist() == [on(2), on(3), on(4)]


def test_the_same_change_made_on_two_branches_counts_once(read):
    commits = Commits()
    root = commits.add(0, "Begin", {"a.py": "a"})
    main = commits.add(1, "Fix it", {"a.py": "fixed"})
    side = commits.add(2, "Fix it", {"a.py": "fixed"}, [root])
    commits.add(3, "Merge", {}, [main, side])
    assert read(commits).changes["fix"].sum() == 1


@pytest.mark.parametrize(
    ("message", "fix", "last_subject", "fixes"),
    [
        ("Fix a crash (#1)", None, "Tidy", [1, 1, 0]),
        ("Merge pull request #1\n\nFix a crash", "fix", "Tidy", [1, 1, 0]),
        ("Fix a crash (#1)", None, "Fix it", [1, 0, 0]),
        ("Add an option (#1)", None, "Tidy", [0, 0, 0]),
    ],
)
def test_a_merge_that_alone_says_fix_is_one_fix(read, message, fix, last_subject, fixes):
    commits = Commits()
    root = commits.add(0, "Begin", {"a.py": "a", "b.py": "b", "c.py": "c"})
    commits.add(1, "Try", {"a.py": "aa", "b.py": "bb"})
    side = commits.add(2, last_subject, {"a.py": "aaa"})
    main = commits.add(3, "Extend", {"c.py": "cc"}, [root])
    commits.add(4, message, {"a.py": "aaa", "b.py": "bb"}, [main, side])
    log = read(commits, fix=fix)
    files = describe(log, on(4))
    assert files["fixes_last_year"].tolist() == fixes
    assert files["commits_last_year"].tolist() == [3, 2, 2]
    assert log.changes.query("fix")["commit"].nunique() == max(fixes)


def test_an_imported_project_keeps_its_dates_and_is_unknown_until_its_merge(read):
    commits = Commits()
    root = commits.add(0, "Begin", {"a.py": "a"})
    commits.add(0, "Begin elsewhere", {"b.py": "b"}, parents=[])
    other = commits.add(10, "Fix b", {"b.py": "fixed"})
    commits.add(730, "Import the other project", {"b.py": "fixed"}, [root, other])
    log = read(commits)
    assert describe(log, on(729))["path"].tolist() == ["a.py"]
    b = describe(log, on(730)).iloc[1]
    assert (b["path"], b["fixes_last_year"], b["months_old"]) == ("b.py", 0, 24)
    assert b["recent_fixes"] == pytest.approx(0.5 ** (720 / 365))


def test_history_follows_a_rename_and_not_the_name(read):
    commits = Commits()
    commits.add(0, "Begin", {"old.py": CODE})
    commits.add(1, "Fix it", {"old.py": CODE + "\none"})
    commits.add(2, "Move it", {"old.py": None, "new.py": CODE + "\none"})
    commits.add(3, "Add another", {"old.py": "unrelated"})
    commits.add(4, "Fix it again", {"new.py": CODE + "\ntwo"})
    log = read(commits)
    fixes = describe(log, on(4)).set_index("path")["fixes_last_year"]
    assert fixes.to_dict() == {"new.py": 2, "old.py": 0}
    assert labeled(log, on(1), YEAR).set_index("path")["fixed"].to_dict() == {"old.py": True}


def test_a_later_file_with_the_same_name_and_contents_does_not_reach_back(read):
    commits = Commits()
    commits.add(0, "Begin", {"old.py": CODE})
    commits.add(400, "Move it", {"old.py": None, "new.py": CODE})
    commits.add(730, "Copy it back", {"old.py": CODE})
    log = read(commits)
    assert describe(log, on(365))["months_old"].tolist() == [12]
    assert describe(log, on(730))["months_old"].tolist() == [24, 0]


def test_a_branch_may_fix_a_file_under_its_former_name(read):
    commits = Commits()
    root = commits.add(0, "Begin", {"old.py": CODE})
    branch = commits.add(1, "Fix it", {"old.py": CODE + "\none"})
    main = commits.add(2, "Move it", {"old.py": None, "new.py": CODE}, [root])
    commits.add(3, "Merge", {"new.py": CODE + "\none"}, [main, branch])
    (file,) = describe(read(commits), on(3)).to_dict("records")
    assert (file["path"], file["fixes_last_year"], file["lines"]) == ("new.py", 1, 11)


def test_odd_bytes_in_names_subjects_and_authors_lose_nothing(read):
    names = ["caf\udce9.py", "two\nlines.py", 'q"uo te.py', ":colon.py", "-dash.py", "日本.py"]
    commits = Commits()
    commits.add(0, "Begin", dict.fromkeys(names, "a"))
    commits.add(1, "Fix caf\udce9", dict.fromkeys(names, "b"), author="Andr\udce9")
    fixes = describe(read(commits), on(1)).set_index("path")["fixes_last_year"]
    assert fixes.to_dict() == dict.fromkeys([r"caf\xe9.py", *names[1:]], 1)


def test_a_sweep_counts_for_no_file(read):
    commits = Commits()
    commits.add(0, "Begin", {f"{n}.c": "a" for n in range(31)})
    commits.add(1, "Fix everything", {f"{n}.c": "b" for n in range(31)})
    assert not describe(read(commits), on(1))["commits_last_year"].any()
    assert describe(read(commits, max_files=31), on(1))["fixes_last_year"].all()


def test_a_backdated_commit_lands_no_earlier_than_its_parent(read):
    commits = Commits()
    commits.add(0, "Begin", {"a.py": "a"})
    commits.add(40, "Extend", {"a.py": "aa"})
    commits.add(50, "Extend", {"a.py": "b"})
    commits.add(5, "Fix, with a slow clock", {"a.py": "c"})
    assert not describe(read(commits), on(49))["fixes_last_year"].any()
