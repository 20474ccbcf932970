"""Say where a round's answers go, and spell the command that runs the next round."""

import os
import re
import shlex
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, TypedDict

from liois.review.job.options import Options


@dataclass(frozen=True)
class Files:
    """The files of one run."""

    source: Path | None = None
    """The table or job that it read, unless that was a DataFrame."""
    is_job: bool = False
    answers: tuple[Path, ...] = ()
    out: Path | None = None
    plot: Path | None = None
    report: Path | None = None
    scored: bool = False
    """Whether ``out`` and ``report`` are about a second table."""


class Handover(TypedDict):
    """How the job goes on."""

    table: str | None
    """The table in which answers can be typed."""
    page: str | None
    answers: str
    """What the command calls the file or files of answers."""
    command: str


def hand_over(files: Files, options: Options) -> Handover:
    """Return the places that take answers, and the next command.

    A job file and a written table hold their options, so the command needs only names of files.
    """
    out, page = (None, None) if files.scored else (files.out, files.report)
    # Each saved file has a name of its own, and the program expands the star if the shell does not.
    saved = page.with_name(f"{page.stem}_answers*.csv") if page else None
    answers = [saved] if saved else []
    later = {"out": out and _next_name(out), "report": page and _next_name(page)}

    if files.is_job and not (out or page):
        table, command = None, _command(["review", files.source], {})
    elif files.is_job:
        table = str(out) if out else None
        command = _command(["rank", files.source], {"answers": answers or [out], **later})
    elif out:
        table, command = str(out), _command(["rank", out], {"answers": answers, **later})
    elif files.source is None:
        table, command = "ranking.table", _call(answers, later["report"])
    else:
        # No table holds the job so far, so the next run needs all that this one was given.
        later = {"out": _next_name(Path("round0.csv")), "report": _next_name(Path("round0.html"))}
        given = options.after_answers().given() | {"answers": [*files.answers, *answers]}
        table, command = None, _command(["rank", files.source], given | later)
    return {
        "table": table,
        "page": str(page) if page else None,
        "answers": saved.name if saved else "",
        "command": command,
    }


def _next_name(path: Path) -> Path:
    """Count on from ``round1.csv`` or from ``ranked.csv``, to a name that is free."""
    numbered = re.fullmatch(r"(.*round)(\d+)", path.stem)
    stem, number = (numbered[1], int(numbered[2])) if numbered else (f"{path.stem}_round", 1)
    names = (path.with_stem(f"{stem}{later}") for later in count(number + 1))
    return next(name for name in names if not name.exists())


def _call(answers: list[Path], report: Path | None) -> str:
    more = f", answers={str(answers[0])!r}, report={str(report)!r}" if answers else ""
    return f"ranking = rank_table(ranking.table{more})"


def _command(start: list[Any], options: dict[str, Any]) -> str:
    words = ["liois", *map(_word, start)]
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        values = value if isinstance(value, list | tuple) else [value]
        if isinstance(value, bool):
            words.append(flag if value else f"--no-{name}")
        elif any(isinstance(each, str) and each.startswith("-") for each in values):
            words += [quote(f"{flag}={each}") for each in values]
        elif values and value is not None:
            words += [flag, *map(_word, values)]
    return " ".join(words)


def _word(value: object) -> str:
    if isinstance(value, Path) and re.match("-.", str(value)):
        return quote(f".{os.sep}{value}")
    return quote(str(value))


def quote(word: str, windows: bool = os.name == "nt") -> str:
    """Quote a word so that no shell of this system acts on it.

    >>> print(quote("a.csv", False), quote("=x", False), quote(">50K", True), quote("$1", True))
    a.csv '=x' ">50K" '$1'
    """
    if re.fullmatch(r"[\w./\\:-]+" if windows else r"[\w./:-]+", word):
        return word
    if not windows:
        quoted = shlex.quote(word)
        return quoted if quoted != word else f"'{word}'"
    # Between double quotation marks PowerShell still acts on these; cmd knows no single ones.
    if re.search(r'[$`"%]', word):
        return "'" + word.replace("'", "''") + "'"
    return f'"{word}"'
