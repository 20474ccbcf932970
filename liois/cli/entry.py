"""Parse the command line, run one subcommand, and turn every failure into one line."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from liois import __version__

# Each is a module of this package with `add_arguments(parser)` and `run(args) -> int`.
# It imports the library inside `run`, so that help and usage errors come at once.
COMMANDS = {
    "review": "check a table's rows in your browser, likeliest first, until you may stop",
    "rank": "find the positives in a table labeled yes, no or nothing, and count those left",
    "history": "list a git repository's source files, likeliest to need a fix first",
    "example": "write a small synthetic table to try `review` or `rank` on",
    "reproduce": "rerun the book's stored experiments",
}

EXAMPLE = """\
example:
  liois example modules.csv
  liois review modules.csv --label buggy --recall 0.95
  liois rank modules.csv --label buggy --out round1.csv --report round1.html
"""

# Shells report a process ended by a signal as 128 plus the signal's number.
INTERRUPTED, PIPE_CLOSED = 130, 141


class OneLineParser(argparse.ArgumentParser):
    """An argument parser that reports a mistake in one line, without the usage block."""

    def error(self, message: str) -> NoReturn:
        """Print the mistake and exit with status 2."""
        self.exit(2, f"liois: error: {message} (see `{self.prog} --help`)\n")


def build_parser(command: str | None) -> argparse.ArgumentParser:
    """Build the parser, importing only the subcommand that is about to run."""
    parser = OneLineParser(
        prog="liois",
        description="Learn from a few trusted positives, unreliable negatives and unlabeled rows.",
        epilog=EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"liois {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        subparser.add_argument("--version", action="version", version=f"liois {__version__}")
        if name == command:
            module = import_module(f"liois.cli.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def describe(error: Exception) -> str:
    """Say in one line what went wrong."""
    if isinstance(error, MemoryError):
        return "out of memory; try fewer rows or columns"
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    message = " ".join(str(error).split())
    if isinstance(error, ValueError | OSError | RuntimeError | ImportError) and message:
        return message
    return f"unexpected {type(error).__name__}: {message} (set LIOIS_DEBUG=1 for the traceback)"


def main(argv: Sequence[str] | None = None) -> int:
    """Run ``liois`` on the arguments after its name, by default those of the process.

    The status is 0 on success and 1 on bad input. A bad command line exits with 2.
    """
    argv = sys.argv[1:] if argv is None else list(argv)
    try:
        args = build_parser(argv[0] if argv else None).parse_args(argv or ["--help"])
        status = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("liois: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has left. Keep Python's final flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except Exception as error:
        if os.environ.get("LIOIS_DEBUG"):
            raise
        from liois.tables.spelling import printable

        print(f"liois: error: {printable(describe(error))}", file=sys.stderr)
        return 1
    return status
