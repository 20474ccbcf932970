"""``liois rank``: each option is the argument of ``rank_table`` of the same name."""

import argparse
import json
import sys
from pathlib import Path

from liois.cli.job_options import add_job_options, whole
from liois.tables import limits

DESCRIPTION = """\
List the rows to check next in a table whose label column says yes, no or nothing,
and say how many positives are left. A "yes" is trusted; a "no" may hide a positive;
a blank row has not been looked at. The report gives the next step and its command."""

EXAMPLES = """\
examples:
  liois example modules.csv
  liois rank modules.csv --label buggy --recall 0.95 --out round1.csv --report round1.html
  liois rank round1.csv --answers round1_answers.csv --out round2.csv
  liois rank modules.liois --out ranked.xlsx
  liois rank cases.xlsx --label status --positive fraud --negative cleared --id case
  liois rank modules.csv --label buggy --score new.csv --out new_scored.csv
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.usage = "%(prog)s TABLE --label COLUMN [options]"
    parser.description = DESCRIPTION
    parser.epilog = f"{EXAMPLES}\nlimits:\n  {limits.SUMMARY}"
    parser.add_argument(
        "table", metavar="TABLE", type=Path, help="CSV, TSV, xlsx, Parquet or a job; - for stdin"
    )
    add_job_options(parser)

    add = parser.add_argument_group("results").add_argument
    add("--out", metavar="FILE", type=Path, help="write the ranked rows (csv, tsv, xlsx, parquet)")
    add("--score", metavar="OTHER", type=Path, help="score this table; --out then holds its rows")
    add("--score-sheet", metavar="NAME", help="the sheet of OTHER")
    add("--plot", metavar="FILE", type=Path, help="draw the scores by kind of row (png, svg, pdf)")
    add("--report", metavar="FILE", type=Path, help="write the HTML page for checking rows")
    add("--no-quality", dest="quality", action="store_false", help="skip the estimate of quality")
    add("--top", metavar="N", type=whole, default=10, help="rows in each list (default: 10)")
    add("--json", action="store_true", help="print the report as JSON")


def run(args: argparse.Namespace) -> int:
    """Rank the table and print the report."""
    from liois.review import rank_table

    options = {name: value for name, value in vars(args).items() if name not in ("run", "json")}
    ranking = rank_table(**options, progress=True)
    report = json.dumps(ranking.summary, indent=2, allow_nan=False) if args.json else str(ranking)
    # A terminal that cannot show a name gets its escape, not an error.
    encoding = sys.stdout.encoding or "utf-8"
    print(report.encode(encoding, "backslashreplace").decode(encoding))
    return 0
