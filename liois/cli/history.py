"""``liois history``: each option is the argument of ``rank_history`` of the same name."""

import argparse
import sys
from typing import Any

DESCRIPTION = """\
List a git repository's source files, likeliest to need a fix first, and test
that ranking on the repository's own past. The repository is only read."""

EXAMPLES = """\
examples:
  liois history . --out files.csv --report files.html
  liois history project.git --at 2024-01-01 --exclude legacy "*.sql"
  liois history . --fix "^BUG-[0-9]+" --include src
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.usage = "%(prog)s REPO [options]"
    parser.description, parser.epilog = DESCRIPTION, EXAMPLES
    add = parser.add_argument
    add("repository", metavar="REPO", help="a checkout or a bare repository")
    add("--at", metavar="DATE", help="use nothing after the start of this day, as 2024-01-31 (UTC)")
    add("--out", metavar="FILE", help="write every file's row (csv, tsv, xlsx, parquet)")
    add("--report", metavar="FILE.html", help="write the report as a web page")

    add = parser.add_argument_group("which commits are fixes").add_argument
    add("--fix", metavar="REGEX", help="matches a fix's message (default: fix, bug, crash...)")
    veto = "overrules that, by the first line (default without --fix: typo, docs...)"
    add("--not-fix", metavar="REGEX", help=veto)
    sweep = "ignore commits that change more source files (default: 30)"
    add("--max-files", metavar="N", type=int, default=30, help=sweep)

    add = parser.add_argument_group(
        "which paths are source, from the top of the repository"
    ).add_argument
    several: dict[str, Any] = {"metavar": "PATH", "nargs": "+", "action": "extend", "default": []}
    usual = "code in common languages, less tests, examples and vendored files"
    add("--include", help=f"all that is in these folders or patterns (default: {usual})", **several)
    add("--exclude", help="folders or patterns to leave out", **several)


def run(args: argparse.Namespace) -> int:
    """Rank the files and print the report."""
    from liois.history import rank_history

    options = {name: value for name, value in vars(args).items() if name != "run"}
    report = str(rank_history(**options, progress=True))
    # A terminal that cannot show a name gets its escape, not an error.
    encoding = sys.stdout.encoding or "utf-8"
    print(report.encode(encoding, "backslashreplace").decode(encoding))
    return 0
