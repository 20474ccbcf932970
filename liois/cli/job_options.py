"""The options that ``liois rank`` and ``liois review`` share."""

import argparse
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any


def add_job_options(parser: argparse.ArgumentParser) -> None:
    """Declare how the table is read, and what the job is to find."""
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}

    add = parser.add_argument_group("labels").add_argument
    add("--label", metavar="COLUMN", help="the column of labels; a job or a written table knows it")
    add("--positive", metavar="VALUE", help="what means yes (default: yes, true, 1)", **several)
    add("--negative", metavar="VALUE", help="what means no (default: no, false, 0)", **several)
    add("--unlabeled", metavar="VALUE", help="what means blank, besides nothing and NA", **several)

    add = parser.add_argument_group("checking").add_argument
    share = checked(float, lambda value: 0 < value < 1, "a share strictly between 0 and 1")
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
    rate = checked(float, lambda value: 0 <= value < 1, "a share from 0 to below 1")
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

    add = parser.add_argument_group("reading, where it cannot be detected").add_argument
    add("--sheet", metavar="NAME", help="the sheet of TABLE")
    add("--encoding", metavar="NAME", type=_encoding, help="a text encoding, such as cp1250")
    add("--decimal", choices=["point", "comma"], help="the decimal mark, for cells like 1,234")


def checked(
    convert: Callable[[str], float], accepts: Callable[[float], bool], wanted: str
) -> Callable[[str], float]:
    """Return a type for an argument, which says what is ``wanted`` when it refuses one."""

    def parse(text: str) -> float:
        try:
            if accepts(value := convert(text)):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"must be {wanted}, not {text!r}")

    return parse


whole = checked(int, lambda value: 0 <= value < 2**32, "a whole number from 0 to 2^32 - 1")


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is not a text encoding") from None
    return name
