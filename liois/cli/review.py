"""``liois review``: make or resume a job, and serve its page."""

import argparse
import sys
import threading
import webbrowser
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path

from liois.cli.job_options import add_job_options, checked
from liois.tables import limits

DESCRIPTION = """\
Open a table's rows in your browser, one at a time, and learn from each answer.
The page counts the positives left, and says when you may stop. Answers are stored
at once in TABLE's name with the ending .liois, and the same command resumes the job."""

EXAMPLES = """\
examples:
  liois example modules.csv
  liois review modules.csv --label buggy --recall 0.95
  liois review modules.liois --add next_month.csv
  liois review cases.xlsx --label status --positive fraud --negative cleared --value amount
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.usage = "%(prog)s TABLE --label COLUMN [options]"
    parser.description = DESCRIPTION
    parser.epilog = f"{EXAMPLES}\nlimits:\n  {limits.SUMMARY}"
    parser.add_argument(
        "table", metavar="TABLE", type=Path, help="CSV, TSV, xlsx, Parquet or a job"
    )

    add = parser.add_argument_group("the page").add_argument
    port = checked(int, lambda value: 0 <= value < 2**16, "a port from 0 to 65535")
    add("--name", metavar="WHO", default="", help="the name that the page offers to answer under")
    add("--port", metavar="N", type=port, default=0, help="on 127.0.0.1 (default: any free one)")
    add("--no-browser", dest="browser", action="store_false", help="only print the address")
    add_job_options(parser)


def run(args: argparse.Namespace) -> int:
    """Serve the job until Ctrl-C."""
    from liois._internal.progress import steps
    from liois.review.job.options import Options
    from liois.review.server import listen, open_job, serving
    from liois.tables.spelling import printable

    names = {field.name for field in fields(Options)}
    given = Options(**{name: value for name, value in vars(args).items() if name in names})
    reading = {"sheet": args.sheet, "encoding": args.encoding}
    with ExitStack() as stack:
        listener = stack.enter_context(listen(args.port))
        with steps(2, show=True) as step:
            step("reading")
            job = open_job(args.table, given, answers=args.answers, add=args.add, **reading)
            step("learning from the labels")
            server = stack.enter_context(serving(job, listener, args.name))

        file = printable(str(job.path))
        print(f"Answers go into {file}. Ctrl-C stops the server. The page is at", file=sys.stderr)
        print(server.address, flush=True)
        if args.browser:
            # Some browsers do not return until they are closed.
            threading.Thread(
                target=webbrowser.open, args=[server.launch_address], daemon=True
            ).start()
        server.run()
    print(f"Stopped. Every answer is in {file}; the same command resumes.", file=sys.stderr)
    return 0
