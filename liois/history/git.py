"""Ask git about a repository, with commands that only read it."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from shutil import which

# Inside a hook these point at another repository, and the last would switch off our pathspecs.
_IGNORED = re.compile(r"GIT_((COMMON_)?DIR|WORK_TREE|INDEX_FILE|\w*OBJECT_DIR\w+|\w+_PATHSPECS)")


class Git:
    """The commits that lead to ``head``, as git sees them under the user's configuration.

    A configuration can name programs. Plumbing commands run none of them but the file monitor and
    the transport that fetches a missing file, and both are switched off.
    """

    def __init__(self, path: str | os.PathLike[str], head: str = "HEAD") -> None:
        self.path = Path(path).expanduser()
        self.warnings = set[str]()
        version = re.findall(r"\d+", self.ask("version")) if which("git") else []
        if list(map(int, version)) < [2, 25]:
            raise OSError("git is not installed, or older than version 2.25")
        if self.ask("rev-parse", "--is-shallow-repository") == "true":
            raise ValueError(f"{path} is a shallow clone; run `git fetch --unshallow` in it first")
        if inner := self.ask("rev-parse", "--show-prefix"):
            raise ValueError(f"{path} is inside a repository; give its top, with --include {inner}")
        self.head = self.ask("rev-list", "-1", "--ignore-missing", head, "--")
        if not self.head:
            raise ValueError(f"{path} has no commits at {head}")
        absent = self.ask("rev-list", "--objects", "--missing=print", "--quiet", self.head)
        self.missing = set(absent.replace("?", "").split())
        # A clone that leaves out only very large files loses nothing that a person wrote.
        if len(self.missing) > 2 + int(self.ask("rev-list", "--count", self.head)) / 4:
            raise ValueError(f"{path} is a partial clone; clone it again without --filter")

    def _run(self, *arguments: str, feed: Iterable[str] = ()) -> bytes:
        """Return a command's raw output, and keep what git said beside it as a warning."""
        kept = {name: value for name, value in os.environ.items() if not _IGNORED.fullmatch(name)}
        done = subprocess.run(
            ["git", "-C", self.path, "-c", "core.fsmonitor=", *arguments],
            env=kept | {"LC_ALL": "C", "GIT_ALLOW_PROTOCOL": ""},
            input="".join(f"{line}\n" for line in feed).encode(),
            capture_output=True,
        )
        said = " ".join(done.stderr.decode(errors="replace").removeprefix("fatal: ").split())
        if done.returncode:
            raise ValueError(f"git cannot read {self.path}: {said}")
        self.warnings |= {said} - {""}
        return done.stdout

    def ask(self, *arguments: str, feed: Iterable[str] = ()) -> str:
        """Return a command's output, given lines of input. What is not UTF-8 becomes escapes."""
        return self._run(*arguments, feed=feed).decode(errors="backslashreplace").removesuffix("\n")

    def contents(self, blobs: set[str]) -> Iterator[tuple[str, bytes]]:
        """Yield each blob that the repository holds, with its bytes."""
        held = sorted(blobs - self.missing)
        for start in range(0, len(held), 1000):
            output = BytesIO(self._run("cat-file", "--batch", feed=held[start : start + 1000]))
            while header := output.readline().split():
                yield header[0].decode(), output.read(int(header[2]) + 1)[:-1]
