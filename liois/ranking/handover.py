"""Say where a round's answers go, and spell the command that runs the next round."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from liois.ranking.saving import Files
from liois.tables.reading import Source

# The options that tell how to read the first file, and do not apply to a table that we wrote.
FIRST_FILE_ONLY = ("sheet", "encoding")
DEFAULTS = {"selection": "auto", "doubt_yes": False, "seed": 0}


def hand_over(
    source: Source, files: Files, answers: Sequence[Source], options: dict[str, Any]
) -> dict[str, Any]:
    """Return the places that take answers, and the next command for each way of going on.

    ``files.out`` must hold the rows of ``source``, and ``options`` is what the next round keeps.
    """
    page = files.report
    saved = page.with_name(f"{page.stem}_answers.csv") if page else Path("answers.csv")
    table: str | None
    if files.out or not isinstance(source, str | PathLike):
        table, answers = str(files.out or "ranking.table"), []
        options = {name: value for name, value in options.items() if name not in FIRST_FILE_ONLY}
        out = files.out and _next_name(files.out)
        report = page and _next_name(page)
    else:
        table, out = None, _next_name(Path("round0.csv"))
        report = _next_name(Path("round0.html"))
    spell = _command if out else _call
    given = [str(each) for each in answers if isinstance(each, str | PathLike)]
    start, ends = table or str(source), {"out": out, "report": report}
    return {
        "table": table,
        "page": page and str(page),
        "answers": saved.name,
        "commands": {
            "page": spell(start, options | {"answers": [*given, str(saved)]} | ends),
            "table": spell(start, options | {"answers": given} | ends),
            "new_audit": spell(start, options | {"answers": given, "new_audit": True} | ends),
        },
    }


def _next_name(path: Path) -> Path:
    """Count on from ``round1.csv`` or from ``ranked.csv``, to a name that is free."""
    numbered = re.fullmatch(r"(.*round)(\d+)", path.stem)
    stem, number = (numbered[1], int(numbered[2])) if numbered else (f"{path.stem}_round", 1)
    names = (path.with_stem(f"{stem}{later}") for later in count(number + 1))
    return next(name for name in names if not name.exists())


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """Drop the options that are not set, and make the others plain."""
    plain = {
        name: np.array(list(value) if isinstance(value, set) else value, object).tolist()
        for name, value in options.items()
    }
    return {
        name: str(value) if isinstance(value, Path) else value
        for name, value in plain.items()
        if value not in (None, [], DEFAULTS.get(name))
    }


def _call(table: str, options: dict[str, Any]) -> str:
    arguments = (f"{name}={value!r}" for name, value in _given(options).items())
    return f"ranking = rank_table({table}, {', '.join(arguments)})"


def _command(table: str, options: dict[str, Any]) -> str:
    words = ["liois", "rank", f"./{table}" if re.match("-.", table) else table]
    for name, value in _given(options).items():
        flag = f"--{name.replace('_', '-')}"
        values = [str(each) for each in (value if isinstance(value, list) else [value])]
        if name in ("doubt_yes", "new_audit"):
            words.append(flag)
        elif any(each.startswith("-") for each in values):
            words += [f"{flag}={each}" for each in values]
        else:
            words += [flag, *values]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
