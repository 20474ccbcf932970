"""Read the commits, when each landed, and what each did to which path."""

import time
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from liois.history.git import Git

DAY = 86_400
# A commit's name and parents, its two times, its author and its message.
_FIELDS = ("%H %P", "%ct", "%at", "%aN", "%B")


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
    brought_by: str  # the first commit on the main line that holds it
    landed: int
    dated: int  # the same, but an imported project's years of work are not one busy day
    author: str
    written: str  # the author's own time, which a cherry-pick keeps
    message: str
    edits: dict[str, Edit]


def read_mainline(git: Git) -> pd.Series:
    """List the first-parent line, oldest first, indexed by dates that never fall.

    Clocks err both ways. So trust the longest sequence of dates that are in order, and let every
    other commit land with the next of those.
    """
    fields = git.ask("rev-list", "--first-parent", "--reverse", "--timestamp", git.head).split()
    stamps = [int(stamp) for stamp in fields[::2]]
    names = fields[1::2]
    landed = pd.Series(index=range(len(stamps)), dtype=float)
    for position in _longest_in_order(stamps):
        landed.iat[position] = stamps[position]
    return pd.Series(names, index=landed.bfill().ffill().fillna(0).to_numpy("int64"))


def _longest_in_order(stamps: list[int]) -> Iterator[int]:
    """Yield the positions of the longest sequence of possible dates that never falls."""
    ends = [-1]  # the position that ends the best sequence of each length
    previous = {}
    for position, stamp in enumerate(stamps):
        if DAY < stamp < time.time() + DAY:
            length = bisect_right(ends, stamp, lo=1, key=stamps.__getitem__)
            previous[position] = ends[length - 1]
            ends[length : length + 1] = [position]
    position = ends[-1]
    while position >= 0:
        yield position
        position = previous[position]


def read_commits(git: Git, mainline: pd.Series) -> dict[str, Commit]:
    """Read every commit that leads to the main line's last, in the order of landing."""
    names, dates = mainline.tolist(), mainline.index.tolist()
    layout = "--format=%x00" + "".join(f"{field}%x00" for field in _FIELDS)
    cells = git.ask("rev-list", "--topo-order", "--encoding=UTF-8", layout, names[-1]).split("\0")
    step = len(_FIELDS) + 1
    records = [cells[start : start + len(_FIELDS)] for start in range(1, len(cells), step)]

    # Children come first, and a commit lands with the earliest of its children.
    place = {name: position for position, name in enumerate(names)}
    for name, *parents in (record[0].split() for record in records):
        for parent in parents:
            place[parent] = min(place.get(parent, place[name]), place[name])

    commits: dict[str, Commit] = {}
    for family, stamp, written, author, message in reversed(records):
        name, *parents = family.split()
        project = commits[parents[0]].project if parents else name
        brought_by, landed = names[place[name]], dates[place[name]]
        dated = landed if project == names[0] else min(int(stamp or landed), landed)
        commits[name] = Commit(
            parents, project, brought_by, landed, dated, author, written, message, edits={}
        )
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
