"""``liois rank``: each option is the argument of ``rank_table`` of the same name."""

import argparse
import io
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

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
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}

    add = parser.add_argument_group("labels").add_argument
    add("--label", metavar="COLUMN", help="the column of labels; a job or a written table knows it")
    add("--positive", metavar="VALUE", help="what means yes (default: yes, true, 1)", **several)
    add("--negative", metavar="VALUE", help="what means no (default: no, false, 0)", **several)
    add("--unlabeled", metavar="VALUE", help="what means blank, besides nothing and NA", **several)

    add = parser.add_argument_group("checking").add_argument
    share = _checked(float, lambda value: 0 < value < 1, "a share strictly between 0 and 1")
    add("--answers", metavar="FILE", type=Path, help="answers saved from the page", **several)
    add("--verified", metavar="COLUMN", help="the checks (default: the column that --out added)")
    add("--recall", metavar="SHARE", type=share, help="the share to find; says when you may stop")
    add("--value", metavar="COLUMN", help="order the likely rows by probability times this amount")
    add("--add", metavar="TABLE", type=Path, help="more rows for the job, such as next month's")

    add = parser.add_argument_group("columns").add_argument
    add("--id", metavar="COLUMN", help="names the rows (default: the best identifier found)")
    add("--group", metavar="COLUMN", help="rows with one value here share a fold; each is counted")
    add("--drop", metavar="COLUMN", help="columns to leave out", **several)
    add("--keep", metavar="COLUMN", help="columns to use that would be left out", **several)

    add = parser.add_argument_group("model").add_argument
    rate = _checked(float, lambda value: 0 <= value < 1, "a share from 0 to below 1")
    whole = _checked(int, lambda value: 0 <= value < 2**32, "a whole number from 0 to 2^32 - 1")
    add("--missed", metavar="RATE", type=rate, help='positives labeled "no" (default: 0 to 0.5)')
    add("--prior", metavar="SHARE", type=share, help="positives among the blanks, if you know")
    add(
        "--selection",
        choices=["auto", "random", "features", "class"],
        default="auto",
        help="how the labeled rows were chosen (default: auto)",
    )
    add("--doubt-yes", action="store_true", help='allow that a "yes" is wrong, and list those too')
    add("--seed", metavar="N", type=whole, default=0, help="the random seed (default: 0)")

    add = parser.add_argument_group("results").add_argument
    add("--out", metavar="FILE", type=Path, help="write the ranked rows (csv, tsv, xlsx, parquet)")
    add("--score", metavar="OTHER", type=Path, help="score this table; --out then holds its rows")
    add("--plot", metavar="FILE", type=Path, help="draw the scores by kind of row (png, svg, pdf)")
    add("--report", metavar="FILE", type=Path, help="write the HTML page for checking rows")
    add("--no-quality", dest="quality", action="store_false", help="skip the estimate of quality")
    add("--top", metavar="N", type=whole, default=10, help="rows in each list (default: 10)")
    add("--json", action="store_true", help="print the report as JSON")

    add = parser.add_argument_group("reading, where it cannot be detected").add_argument
    add("--sheet", metavar="NAME", help="the sheet of TABLE")
    add("--score-sheet", metavar="NAME", help="the sheet of OTHER")
    add("--encoding", metavar="NAME", type=_encoding, help="a text encoding, such as cp1250")
    add("--decimal", choices=["point", "comma"], help="the decimal mark, for cells like 1,234")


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


def _checked(
    convert: Callable[[str], float], accepts: Callable[[float], bool], wanted: str
) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if accepts(value := convert(text)):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"must be {wanted}, not {text!r}")

    return parse


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is not a text encoding") from None
    return name
