"""A made-up git repository, for trying ``liois history`` without a clone."""

import subprocess
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

START = 1_577_880_000  # noon on 2020-01-01, in UTC
ODD_NAMES = ["net/two words.py", "net/données.py", "=sum.py"]


class Commits:
    """Commits that are gathered in memory, and written by ``git fast-import``."""

    def __init__(self) -> None:
        self._commits: list[str] = []

    def add(
        self,
        day: float,
        subject: str,
        files: Mapping[str, str | None],
        parents: Sequence[int] | None = None,
        author: str = "A",
    ) -> int:
        """Add a commit and return its number. It follows the last, unless given its parents.

        A file's text is None to delete it. Surrogate escapes stand for bytes that are not UTF-8.
        """
        number = len(self._commits) + 1
        lines = [
            *(["reset refs/heads/main"] if parents is not None else []),
            f"commit refs/heads/main\nmark :{number}",
            f"committer {author} <{author}@example.com> {START + int(day * 86_400)} +0000",
            f"data <<END\n{subject}\nEND",
            *(f"{'merge' if i else 'from'} :{parent}" for i, parent in enumerate(parents or ())),
        ]
        for path, text in files.items():
            name = "".join(f"\\{byte:03o}" for byte in path.encode(errors="surrogateescape"))
            edit = f'M 644 inline "{name}"\ndata <<END\n{text}\nEND'
            lines.append(f'D "{name}"' if text is None else edit)
        self._commits.append("\n".join(lines) + "\n\n")
        return number

    def write(self, path: str | PathLike[str]) -> None:
        """Create a bare repository that holds them."""
        subprocess.run(["git", "init", "-q", "--bare", path], check=True)
        Path(path, "HEAD").write_bytes(b"ref: refs/heads/main\n")
        command = ["git", "--git-dir", path, "fast-import", "--quiet"]
        stream = "".join(self._commits).encode(errors="surrogateescape")
        subprocess.run(command, input=stream, check=True)


def example_commits(years: int = 5, seed: int = 0) -> Commits:
    """Simulate a project whose 60 files differ in how often they change, and in how fragile.

    A longer history begins with the same commits as a shorter one.
    """
    rng = np.random.default_rng(seed)
    paths = [f"{('core', 'net', 'ui')[i % 3]}/part{i}.py" for i in range(57)] + ODD_NAMES
    activity = rng.lognormal(0, 1.2, len(paths))
    fragility = rng.beta(1.5, 3, len(paths))
    sizes = (40 * np.sqrt(activity) * rng.lognormal(0, 0.5, len(paths))).astype(int) + 5
    texts = [
        "\n".join(f"{'if ' * (line % 4 == 0)}step_{i}_{line}()" for line in range(size))
        for i, size in enumerate(sizes)
    ]
    commits = Commits()
    others = {"tests/test_all.py": "pass", "vendor/lib.c": "int x;", "README.md": "Example"}
    commits.add(0, "Begin", dict(zip(paths, texts, strict=True)) | others)
    for day in range(2, 365 * years, 2):
        i = rng.choice(len(paths), p=activity / activity.sum())
        texts[i] += f"\nchange_{day}()"
        is_fix = rng.random() < fragility[i]
        subject = "Fix a crash" if is_fix else rng.choice(["Add an option", "Fix a typo"])
        commits.add(day, subject, {paths[i]: texts[i]}, author=rng.choice(list("ABCD")))
    return commits
