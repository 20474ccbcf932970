"""Tell which source file changed when, through merges and renames."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache

import pandas as pd

from liois.history.commits import Commit, Edit, read_commits, read_mainline
from liois.history.git import Git
from liois.history.rules import FIX, Rules, first_line, measure

_CHANGES = {"commit": str, "landed": "int64", "dated": "int64", "author": str, "fix": bool}
_CHANGES |= {"width": int, "file": int, "before": str, "after": str}
_FILES = {"path": str, "file": int, "lines": int, "branches": int, "born": "int64"}


class Log:
    """The history of a repository's source files, up to a moment in seconds since 1970.

    ``changes`` has a row for each commit, merges apart, and source file that it changed. ``file``
    is a number that survives renames, ``before`` and ``after`` are blobs, and ``width`` counts the
    source files in the commit. A file that ends up as source is source under its former names too.

    ``hinted_merges`` counts the merges that speak of a fix, yet brought in none by the rules.
    """

    def __init__(self, git: Git, rules: Rules, until: float = float("inf")) -> None:
        self._git, self._by_path = git, cache(rules.objection)
        whole = read_mainline(git)
        self.mainline, self._root = whole.loc[:until], whole.iloc[0]
        if self.mainline.empty:
            raise ValueError(f"the history is too short: it starts on {day(whole.index[0])}")
        self._sizes: dict[str, tuple[int, int] | str] = {}
        self._numbers: dict[tuple[str, str, str], list[tuple[int, int]]] = {}  # (since, number)
        self._born: dict[int, int] = {}
        commits = read_commits(git, self.mainline)
        edits = {name: dict(self._follow(commit, commits)) for name, commit in commits.items()}
        self._kept = {file for path, _, file in self._tree(until) if not self._by_path(path)}
        plain = {name: commit for name, commit in commits.items() if len(commit.parents) < 2}
        self.n_commits = len(plain)

        rows = []
        for name, commit in plain.items():
            changed = [
                (file, edit.before, edit.after)
                for file, edit in edits[name].items()
                if edit.before != edit.after and not self._objection(edit.path, file)
            ]
            if len(changed) <= rules.max_files:
                facts = commit.landed, commit.dated, commit.author, rules.is_fix(commit.message)
                rows += [(name, *facts, len(changed), *change) for change in changed]
        changes = pd.DataFrame(rows, columns=list(_CHANGES)).astype(_CHANGES)
        self.changes = _without_copies(changes, commits)
        self.hinted_merges = 0
        self._credit_merges(commits, rules)

    def _credit_merges(self, commits: dict[str, Commit], rules: Rules) -> None:
        """Take a branch for one fix to each of its files, if only its merge says so."""
        merges = self.changes["commit"].map(lambda name: commits[name].brought_by)
        by_any_line = Rules(fix=FIX)
        for name, rows in self.changes.groupby(merges).groups.items():
            merge = commits[name]
            is_fix = rules.is_fix(merge.message)
            if len(merge.parents) < 2 or not (is_fix or by_any_line.is_fix(merge.message)):
                continue
            branch = self.changes.loc[rows]
            last = branch.drop_duplicates("file", keep="last").index
            if branch["fix"].any() or len(last) > rules.max_files:
                continue
            if is_fix:
                self.changes.loc[last, ["commit", "fix", "width"]] = name, True, len(last)
            else:
                self.hinted_merges += 1

    def _follow(self, commit: Commit, commits: dict[str, Commit]) -> Iterator[tuple[int, Edit]]:
        """Give each version of a file, a project's path and blob, the number of the one before.

        The blob "" stands for a path's last owner, which a file added there again takes after.
        """
        numbers, project = self._numbers, commit.project
        others = [other for name in commit.parents if (other := commits[name].project) != project]
        for edit in commit.edits.values():
            origins = [(project, edit.source, edit.before), (project, edit.source, "")]
            if others and not edit.before:  # imported, perhaps into a folder
                tails = re.findall(r"(?:^|/)(?=(.+))", edit.path, re.DOTALL)  # a/b/c, b/c and c
                origins[:0] = [(o, t, b) for b in (edit.after, "") for o in others for t in tails]
            file = next((numbers[key][-1][1] for key in origins if key in numbers), len(self._born))
            numbers.setdefault((project, edit.path, edit.after), []).append((commit.landed, file))
            self._born.setdefault(file, commit.dated)
            if edit.source != edit.path or not edit.before:
                numbers.pop((project, edit.source, ""), None)
                numbers[project, edit.path, ""] = [(commit.landed, file)]
            yield file, edit

    def _objection(self, path: str, file: int) -> str:
        return "" if file in self._kept else self._by_path(path)

    def _tree(self, moment: float) -> list[tuple[str, str, int]]:
        """List each file's path, blob and number. Links and submodules are no files."""
        listing = self._git.ask("ls-tree", "-r", "-z", self.mainline.loc[:moment].iloc[-1])
        tree = []
        for blob, path in re.findall(r"(?:^|\0)100\d+ blob (\w+)\t([^\0]+)", listing):
            owners = self._numbers[self._root, path, blob]
            tree.append((path, blob, [file for since, file in owners if since <= moment][-1]))
        return tree

    def files(self, moment: float) -> tuple[pd.DataFrame, Counter[str]]:
        """List the source files at a moment, and count the others by why they are left out."""
        candidates, rows, left_out = [], [], Counter[str]()
        for path, blob, file in self._tree(moment):
            if objection := self._objection(path, file):
                left_out[objection] += 1
            else:
                candidates.append((path, blob, file))
        sizes = self.sizes({blob for _, blob, _ in candidates})
        for path, blob, file in candidates:
            if isinstance(size := sizes[blob], str):
                left_out[size] += 1
            else:
                rows.append((path, file, *size, self._born[file]))
        return pd.DataFrame(rows, columns=list(_FILES)).astype(_FILES), left_out

    def sizes(self, blobs: set[str]) -> dict[str, tuple[int, int] | str]:
        """Count each blob's lines and branch keywords, or say why it is not source."""
        for blob, content in self._git.contents(blobs - self._sizes.keys()):
            self._sizes[blob] = measure(content)
        return {blob: self._sizes.get(blob, "missing from the clone") for blob in blobs}


def _without_copies(changes: pd.DataFrame, commits: dict[str, Commit]) -> pd.DataFrame:
    """Keep the first to land of a change and its cherry-picks.

    They share a subject and an author, and either the time of writing or the file's contents.
    """
    known = changes.assign(
        subject=[first_line(commits[name].message) for name in changes["commit"]],
        written=[commits[name].written for name in changes["commit"]],
    )
    alike = ["file", "subject", "author"]
    copied = known.duplicated([*alike, "written"]) | known.duplicated([*alike, "before", "after"])
    return changes[~copied].reset_index(drop=True)


def day(moment: float) -> str:
    """Spell a moment as its date in UTC."""
    return time.strftime("%Y-%m-%d", time.gmtime(moment))
