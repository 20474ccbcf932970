"""Which commits are fixes, and which files are source."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

FIX = (
    r"\b((bug|hot)?fix(e[sd]|ing)?|bugs?|crash(e[sd]|ing)?|regression|segfault|npe|deadlock"
    r"|(memory|resource|buffer) leaks?|race condition|incorrect(ly)?|correctly|broken|wrong)\b"
)
NOT_FIX = (
    r"\b(typos?|spell(ing)?|grammar|wording|(java|go|rust|js)?docs?|docstrings?|documentation"
    r"|comments|readme|changelog|licen[sc]e|copyright|lint(er|ing|s)?|(code ?|check)?style"
    r"|formatting|whitespaces?|indentation|flake8|pep ?8|pylint|mypy|eslint|clippy|gofmt|typing"
    r"|type (hints?|annotations?)|warnings|tests?|ci|merge)\b"
    r"|^(chore|refactor|feat|build|perf|revert)\b"
)
EXTENSIONS = (
    "ada adb asm bash c cc cjs clj cljc cljs cob cpp cr cs cts cu cxx d dart el elm erl ex exs f "
    "f90 f95 fs go groovy h hh hpp hs hxx java jl js jsx kt lisp lua m mjs ml mm mts nim pas php "
    "pl pm ps1 py pyx r rb rkt rs scala scm sh sol sql sv svelte swift tcl ts tsx v vb vhd vim "
    "vue zig"
)
_SOURCE = re.compile(rf"\.({EXTENSIONS.replace(' ', '|')})\Z", re.IGNORECASE)
_NOT_OURS = re.compile(
    r"(?i:(^|/)([^/]*[-_.])?(tests?([-_][^/]*|suite[^/]*|data)?|fixtures|mocks)_*/"
    r"|(^|/)_*(spec|e2e|(micro)?bench(es|marks?)?|docs?|generated)/"
    r"|(^|/)_*(vendor(ed)?|third[-_]?party|node_modules|deps)/"
    r"|^(t|dist|external|extern)/"
    # In Java, com/example/ is the name of a package.
    r"|(^|(?<!com)(?<!org)/)(examples?|samples?|demos?)/"
    r"|(^|/)(test[-_][^/]*|tests?\.\w+|conftest\.py)\Z"
    r"|[-_.](tests?|spec|unittest|min|pb|pb2|generated)\.\w+\Z)"
    r"|[a-z0-9](Tests?|TestCase)\.\w+\Z"
)
_GENERATED = re.compile(
    rb"^[ \t]*[#/*;%-]+ *((auto-?|automatically )generated|generated (by|from|automatically)"
    rb"|.*(@generated|do not edit|this file (is|was) (auto-?|automatically )?generated))",
    re.IGNORECASE | re.MULTILINE,
)
# A generator signs its work at the top, and no person's lines are longer than this on average.
_BANNER_BYTES, MAX_MEAN_LINE = 1500, 300
_BRANCH = re.compile(
    rb"\b(?:if|elif|elsif|unless|for|foreach|while|until|case|when|catch|except|rescue)\b|&&|\|\|"
)


@dataclass(frozen=True)
class Rules:
    """What counts as a fix, and as a source file. `rank_history` explains the fields."""

    fix: str | None = None
    not_fix: str | None = None
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    max_files: int = 30

    def __post_init__(self) -> None:
        for pattern in filter(None, (self.fix, self.not_fix)):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error
        if self.max_files < 1:
            raise ValueError(f"the most files in a commit must be 1 or more, not {self.max_files}")

    def is_fix(self, message: str) -> bool:
        """Judge a commit by the first line of its message. Only ``fix`` sees the other lines."""
        subject = first_line(message)
        veto = NOT_FIX if self.fix is None and self.not_fix is None else self.not_fix
        if veto and re.search(veto, subject, re.IGNORECASE):
            return False
        pattern, seen = (self.fix, message) if self.fix else (FIX, subject)
        return bool(re.search(pattern, seen, re.IGNORECASE | re.MULTILINE))

    def objection(self, path: str) -> str:
        """Say why a path from the top of the repository is not source, or else return ""."""
        if _matches(path, self.exclude):
            return "under --exclude"
        if self.include:
            return "" if _matches(path, self.include) else "outside --include"
        if not _SOURCE.search(path):
            return "not code by their endings"
        return "among tests, examples, docs or others' code" if _NOT_OURS.search(path) else ""


def first_line(message: str) -> str:
    """Return a commit's subject."""
    return message.lstrip().partition("\n")[0]


def _matches(path: str, patterns: Sequence[str]) -> bool:
    listed = [patterns] if isinstance(patterns, str) else patterns
    stems = (pattern.removeprefix("./").rstrip("/").replace("**/", "*") for pattern in listed)
    return any(fnmatchcase(path, stem) or fnmatchcase(path, f"{stem}/*") for stem in stems)


def measure(content: bytes) -> tuple[int, int] | str:
    """Count a file's lines and branch keywords, or say why no person wrote it."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    if not content or b"\0" in content:
        return "binary" if content else "empty"
    lines = len(content.splitlines())
    branches = len(_BRANCH.findall(content))
    if len(content) > MAX_MEAN_LINE * (lines + 1):
        return "minified"
    return "generated" if _GENERATED.search(content[:_BANNER_BYTES]) else (lines, branches)
