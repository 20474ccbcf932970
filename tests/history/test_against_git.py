"""Repositories as people really keep them, and random ones, held to what git reports."""

import random

import pytest

from liois.datasets.repository import START, Commits
from liois.history.commits import DAY, read_mainline
from liois.history.git import Git
from liois.history.log import Log
from liois.history.rules import Rules
from liois.history.table import describe


def code(name, *more):
    """A text that git takes for no other file's."""
    return "\n".join([*(f"if {name}_{line}: {name}()" for line in range(30)), *more])


def today(log):
    return describe(log, log.mainline.index[-1]).set_index("path")


def weekly_fixes(n, clock=None):
    commits = Commits()
    commits.add(0, "Begin", {"a.py": code("a")})
    for week in range(1, n):
        commits.add((clock or {}).get(week, 7 * week), "Fix it", {"a.py": code("a", str(week))})
    return commits


@pytest.mark.parametrize("error", [3 * 365, -3 * 365, 100 * 365])
@pytest.mark.parametrize("wrong", [[1], [30], range(20, 32), [98]])
def test_a_wrong_clock_moves_no_other_commit(written, wrong, error):
    dates = read_mainline(Git(written(weekly_fixes(100, {w: 7 * w + error for w in wrong})))).index
    right = [week for week in range(1, 100) if week not in wrong]
    assert dates[right].tolist() == [START + 7 * week * DAY for week in right]
    assert dates.is_monotonic_increasing


def test_a_first_commit_of_1970_adds_no_age(read):
    commits = Commits()
    commits.add(-START / DAY, "Begin", {"a.py": "a"})
    commits.add(0, "Extend", {"a.py": "b"})
    commits.add(365, "Extend", {"a.py": "c"})
    assert today(read(commits)).at["a.py", "months_old"] == 12


def test_a_folder_moved_into_an_included_one_brings_its_past(read):
    commits = Commits()
    commits.add(0, "Begin", {"lib/a.py": code("a"), "lib/b.py": code("b")})
    commits.add(1, "Fix it", {"lib/a.py": code("a", "1"), "lib/b.py": code("b", "1")})
    commits.add(2, "Move", {"lib/a.py": None, "attic/a.py": code("a", "1")})
    commits.add(3, "Move", {"attic/a.py": None, "src/a.py": code("a", "1")})
    log = read(commits, include="src")
    assert today(log)["fixes_last_year"].to_dict() == {"src/a.py": 1}
    assert describe(log, START + DAY)["path"].tolist() == ["lib/a.py"]


def test_a_mass_rename_is_followed(read):
    commits = Commits()
    commits.add(0, "Begin", {f"old{n}.py": code(f"f{n}") for n in range(1100)})
    commits.add(1, "Fix it", {"old7.py": code("f7", "fixed")})
    moved = {f"new{n}.py": code(f"f{n}", "moved") for n in range(1100)}
    commits.add(365, "Rename", {f"old{n}.py": None for n in range(1100)} | moved)
    files = today(read(commits))
    assert (files["months_old"] == 12).all() and files.at["new7.py", "fixes_last_year"] == 1


def test_a_subtree_keeps_its_age_and_is_not_mixed_with_files_of_the_same_name(read):
    commits = Commits()
    ours = commits.add(900, "Begin", {"main.py": code("ours")})
    commits.add(0, "Begin elsewhere", {"main.py": code("theirs"), "b.py": code("b")}, parents=[])
    theirs = commits.add(1, "Fix it", {"b.py": code("b", "1")})
    imported = {"sub/main.py": code("theirs"), "sub/b.py": code("b", "1")}
    ours = commits.add(1000, "Add a subtree", imported, [ours, theirs])
    theirs = commits.add(1001, "Fix it", {"main.py": code("theirs", "1")}, [theirs])
    commits.add(1095, "Pull it", {"sub/main.py": code("theirs", "1")}, [ours, theirs])
    files = today(read(commits))
    assert files["months_old"].round().to_dict() == {
        "main.py": 6,
        "sub/b.py": 36,
        "sub/main.py": 36,
    }
    assert files["fixes_last_year"].tolist() == [0, 0, 1]


def test_a_graft_joins_two_histories(written, git):
    commits = weekly_fixes(6)
    old = 6
    commits.add(50, "Import", {"a.py": code("a", "5", "6")}, parents=[])
    commits.add(60, "Extend", {"a.py": code("a", "7")})
    commits.add(70, "Keep the old line reachable", {}, [old + 2, old])
    path = written(commits)
    new_root, old_tip, tip = git(path, "rev-parse", "HEAD~2", "HEAD^2", "HEAD~1").split()
    git(path, "update-ref", "HEAD", tip)
    assert today(Log(Git(path), Rules())).at["a.py", "commits_last_year"] == 2
    git(path, "replace", "--graft", new_root, old_tip)
    file = today(Log(Git(path), Rules())).loc["a.py"]
    assert (file["commits_last_year"], file["fixes_last_year"]) == (8, 5)


@pytest.mark.parametrize(
    "rules, fixes", [({}, ["a.py"]), ({"fix": r"^closes #\d+"}, ["c.py"])], ids=["default", "own"]
)
def test_the_first_line_decides_and_a_pattern_of_ones_own_sees_the_body(read, rules, fixes):
    commits = Commits()
    commits.add(0, "Begin", {"a.py": "a", "b.py": "b", "c.py": "c"})
    commits.add(1, "Fix a crash\nand add tests", {"a.py": "aa"})
    commits.add(2, "Add an option\nto fix later", {"b.py": "bb"})
    commits.add(3, "Handle empty input\n\nIt was reported.\nCloses #12", {"c.py": "cc"})
    assert today(read(commits, **rules)).query("fixes_last_year > 0").index.tolist() == fixes


def test_a_mailmap_makes_three_names_one_author(read):
    commits = Commits()
    for day, author in enumerate("ABC"):
        commits.add(day, "Extend", {"a.py": author}, author=author)
    assert today(read(commits)).at["a.py", "authors_last_year"] == 3
    commits.add(3, "Map", {".mailmap": "A <B@example.com>\nA <C@example.com>"})
    assert today(read(commits)).at["a.py", "authors_last_year"] == 1


def test_utf16_is_source_and_every_file_left_out_is_counted(read):
    # The writer ends each text with the byte 0x0a, which completes this one's last line.
    wide = b"\xfe\xff" + "if a:\n    b\n".encode("utf-16-be")[:-1]
    source = {"wide.cs": wide.decode(errors="surrogateescape"), "plain.cs": "if a:\n    b"}
    others = {"a.md": "a", "b.md": "b", "tests/a.py": "a", "old/a.py": "a", "bytes.c": "\0"}
    commits = Commits()
    commits.add(0, "Begin", source | others | {"made.go": "// Generated by yacc"})
    files, left_out = read(commits, exclude="old").files(START)
    assert files[["lines", "branches"]].to_numpy().tolist() == [[2, 1], [2, 1]]
    assert left_out == {
        "not code by their endings": 2,
        "among tests, examples, docs or others' code": 1,
        "under --exclude": 1,
        "binary": 1,
        "generated": 1,
    }


def test_configuration_in_the_environment_is_read_and_a_hooks_repository_is_not(
    written, monkeypatch
):
    path, other = written(weekly_fixes(2)), written(weekly_fixes(3))
    monkeypatch.setenv("GIT_DIR", str(other))
    assert len(read_mainline(Git(path))) == 2
    # Git's own switch for trying a repository that belongs to someone else.
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(path / "absent"))
    with pytest.raises(ValueError, match="safe.directory"):
        Git(path)
    for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": str(path)}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert len(read_mainline(Git(path))) == 2


def test_an_old_git_is_told_the_version_needed(written, tmp_path, monkeypatch):
    path = written(weekly_fixes(2))
    (tmp_path / "git").write_text("#!/bin/sh\necho git version 2.9.5\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(OSError, match="version 2.25"):
        Git(path)


def test_a_clone_without_its_large_files_is_read_and_nothing_is_fetched(written, git, tmp_path):
    commits = weekly_fixes(3)
    large = code("large") * 99
    commits.add(30, "Add", {"large.py": large})
    moves = {"large.py": None, "big.py": large + "1", "a.py": None, "b.py": code("a", "2")}
    commits.add(31, "Move", moves)
    path = written(commits)
    git(path, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--bare", "--filter=blob:limit=9k", path.as_uri(), "small")
    log = Log(Git(tmp_path / "small"), Rules())
    assert today(log)["fixes_last_year"].to_dict() == {"b.py": 2}
    assert log.files(START + 31 * DAY)[1] == {"missing from the clone": 1}
    assert len(Git(tmp_path / "small").missing) == 2


def random_history(seed):
    """Branches that add, edit, move and merge, under clocks that are often wrong.

    A tree maps each file's number to its path and its edits. Each edit adds a line that names the
    file, so git can list a file's commits whatever the file was called.
    """
    rng, commits = random.Random(seed), Commits()

    def add(step, parents, old, new):
        before, after = (
            {
                path: code(f"f{n}", *(f"#{n}:{e}" for e in sorted(edits)))
                for n, (path, edits) in tree
            }
            for tree in (old.items(), new.items())
        )
        day = 10 * step + rng.choice([0] * 6 + [-1500, 1000, 50_000])
        files = dict.fromkeys(before.keys() - after.keys()) | after
        return commits.add(day, "Change", files, parents, rng.choice("ABCD")), new

    first = {n: (f"src/{n}.py", {0}) for n in range(6)}
    tips = [add(0, [], {}, first)]
    vacated = []
    for step in range(1, 61):
        branch = rng.randrange(len(tips))
        tip, old = tips[branch]
        parents, new = [tip], dict(old)
        action, n = rng.choice(["edit"] * 4 + ["move", "add", "fork", "merge"]), rng.choice([*old])
        if action == "fork":
            tips.append(tips[branch])
            continue
        if action == "merge" and (other := rng.choice(tips))[0] != tip:
            parents.append(other[0])
            for m, (path, edits) in other[1].items():
                own_path, own_edits = old.get(m, (path, edits))
                new[m] = rng.choice([path, own_path]), edits | own_edits
            action = rng.choice(["", "", "move"])
        if action == "edit":
            new[n] = old[n][0], old[n][1] | {step}
        elif action == "add":
            new[100 + step] = vacated.pop() if vacated else f"src/new{step}.py", {step}
        elif action == "move":
            vacated += [old[n][0]] * (len(parents) == 1 and len(tips) == 1)
            edits = new[n][1] | ({step} if len(parents) == 1 and rng.random() < 0.5 else set())
            new[n] = f"{rng.choice(['src', 'lib'])}/moved{step}.py", edits
        tips[branch] = add(step, parents, old, new)
    tip, old = tips[0]
    new = dict(old)
    for _, tree in tips:
        for m, (path, edits) in tree.items():
            own_path, own_edits = new.get(m, (path, edits))
            new[m] = own_path, edits | own_edits
    add(61, list(dict.fromkeys(each for each, _ in tips)), old, new)
    commits.add(620, "Map", {".mailmap": "A <D@example.com>"})
    return commits, {path: n for n, (path, _) in new.items()}


@pytest.mark.parametrize("seed", range(25))
def test_each_file_has_the_commits_and_authors_that_git_reports(written, git, seed):
    commits, numbers = random_history(seed)
    path, include = written(commits), ["src", "lib"][: 1 + seed % 2]
    log = Log(Git(path), Rules(include=include))
    files = today(log)
    assert set(files.index) == {name for name in numbers if name[:3] in include}
    for name, number in files["file"].items():
        told = git(path, "log", "-M", f"-G^#{numbers[name]}:", "--format=%H %aN").splitlines()
        ours = log.changes[log.changes["file"] == number]
        assert sorted(ours["commit"] + " " + ours["author"]) == sorted(told)

    landed = log.changes.groupby("commit")["landed"].first()
    for moment, commit in log.mainline.groupby(level=0).last().iloc[::5].items():
        known = set(git(path, "rev-list", commit).split())
        assert set(landed.index[landed <= moment]) == known & set(landed.index)
