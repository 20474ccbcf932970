"""Read the commits, when each landed, and what each did to which path."""

import time
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from liois.history.git import Git

DAY = 86_400


class Edit(NamedTuple):
    """A path's blob after a commit, and the path and blob that it came from, or else ""."""

    path: str
    after: str
    source: str
    before: str


class Commit(NamedTuple):
    """A commit, and when it ``landed`` on the main line."""

    parents: list[str]
    project: str  # the root that its first parents lead to
    landed: int
    dated: int  # the same, but an imported project's years of work are not one busy day
    author: str
    message: str
    edits: dict[str, Edit]


def read_mainline(git: Git) -> pd.Series:
    """List the first-parent line, oldest first, indexed by dates that never fall.

    Clocks err both ways. So trust the longest sequence of dates that are in order, and let every
    other commit land with the next of those.
    """
    fields = git.ask("rev-list", "--first-parent", "--reverse", "--timestamp", git.head).split()
    stamps = [int(stamp) for stamp in fields[::2]]
    ends, previous = [-1], {}  # the commit that ends the best sequence of each length
    for position, stamp in enumerate(stamps):
        if DAY < stamp < time.time() + DAY:
            length = bisect_right(ends, stamp, lo=1, key=stamps.__getitem__)
            previous[position], ends[length : length + 1] = ends[length - 1], [position]
    landed, trusted = pd.Series(index=range(len(stamps)), dtype=float), ends[-1]
    while trusted >= 0:
        landed.iat[trusted], trusted = stamps[trusted], previous[trusted]
    return pd.Series(fields[1::2], index=landed.bfill().ffill().fillna(0).to_numpy("int64"))


def read_commits(git: Git, mainline: pd.Series) -> dict[str, Commit]:
    """Read every commit that leads to the main line's last, in the order of landing."""
    landed: dict[str, int] = dict(zip(mainline, mainline.index, strict=True))
    layout = ["--topo-order", "--encoding=UTF-8", "--format=%x00%H %P%x00%ct%x00%aN%x00%B%x00"]
    fields = git.ask("rev-list", *layout, mainline.iloc[-1]).split("\0")
    for name, *parents in map(str.split, fields[1::5]):
        for parent in parents:
            landed[parent] = min(landed.get(parent, landed[name]), landed[name])
    commits: dict[str, Commit] = {}
    for start in reversed(range(1, len(fields), 5)):
        family, stamp, author, message = fields[start : start + 4]
        name, *parents = family.split()
        project, when = commits[parents[0]].project if parents else name, landed[name]
        dated = when if project == mainline.iloc[0] else min(int(stamp or when), when)
        commits[name] = Commit(parents, project, when, dated, author, message, {})
    _read_edits(git, commits)
    return dict(sorted(commits.items(), key=lambda item: item[1].landed))


def _read_edits(git: Git, commits: dict[str, Commit]) -> None:
    """Fill in the edits. A merge's are what it has from no parent in its own project."""
    own = {
        name: [parent for parent in commit.parents if commits[parent].project == commit.project]
        for name, commit in commits.items()
    }
    for name, edit in _diff(git, [" ".join([name, *own[name]]) for name in commits], "-c"):
        commits[name].edits[edit.path] = edit
    # Finding renames takes the files' contents, so ask only where a path is new.
    adding = [name for name in commits if not all(e.before for e in commits[name].edits.values())]
    lost = {e.path for c in commits.values() for e in c.edits.values() if e.after in git.missing}
    unreadable = [f":(exclude,literal){path}" for path in lost]
    pairs = [f"{name} {parent}" for name in adding for parent in own[name]]
    for name, edit in _diff(git, pairs, "-M", "-l0", "--diff-filter=R", "--", *unreadable):
        if not commits[name].edits.get(edit.path, edit).before:
            commits[name].edits[edit.path] = edit


def _diff(git: Git, families: list[str], *options: str) -> Iterator[tuple[str, Edit]]:
    """Compare each commit with the parents listed after it. Skip deletions and links."""
    output = git.ask("diff-tree", "--stdin", "-r", "--root", "--raw", "-z", *options, feed=families)
    fields = iter(output.split("\0"))
    for head in fields:
        if not head.startswith(":"):
            name = head
            continue
        *facts, status = head.lstrip(":").split()
        sides = zip(facts[: len(facts) // 2], facts[len(facts) // 2 :], strict=True)
        *before, after = (blob if mode.startswith("100") else "" for mode, blob in sides)
        source = next(fields)
        path = next(fields) if status.startswith("R") else source
        if after:
            yield name, Edit(path, after, source, next(filter(None, before), ""))
