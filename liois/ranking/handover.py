"""Say where a round's answers go, and spell the command that runs the next round."""

import os
import re
import shlex
import subprocess
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

# The next round keeps every other option. A prior is that of the rows unchecked today.
ONE_RUN_ONLY = {"table", "answers", "out", "report", "plot", "new_audit", "prior", "progress"}
ONE_RUN_ONLY |= {"score", "score_sheet"}
# These tell how to read the first file, and do not apply to a table that we wrote.
FIRST_FILE_ONLY = {"sheet", "encoding"}


def hand_over(options: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """Return the places that take answers, and the next command for each way of going on.

    ``options`` are the arguments of `rank_table`, with the answers in a list.
    """
    source, page = options["table"], options["report"] and Path(options["report"])
    saved = page.with_name(f"{page.stem}_answers.csv") if page else Path("answers.csv")
    out = options["out"] if options["score"] is None else None
    if out or not isinstance(source, str | PathLike):
        table, answers, skipped = str(out or "ranking.table"), [], ONE_RUN_ONLY | FIRST_FILE_ONLY
        files = {"out": out, "report": page}
    else:
        # No table holds the answers so far, so the next run needs their files again.
        answers = [str(each) for each in options["answers"] if isinstance(each, str | PathLike)]
        table, skipped, files = None, ONE_RUN_ONLY, {"out": "round0.csv", "report": "round0.html"}
    kept = {name: _plain(value) for name, value in options.items() if name not in skipped}
    kept = {name: value for name, value in kept.items() if value != defaults.get(name)}
    later = {name: str(_next_name(Path(path))) for name, path in files.items() if path}

    def spell(**more: Any) -> str:
        given = {n: value for n, value in (kept | more | later).items() if value not in (None, [])}
        return (_command if "out" in later else _call)(table or str(source), given)

    commands = {
        "page": spell(answers=[*answers, str(saved)]),
        "table": spell(answers=answers),
        "new_audit": spell(answers=answers, new_audit=True),
    }
    return {"table": table, "page": page and str(page), "answers": saved.name, "commands": commands}


def _next_name(path: Path) -> Path:
    """Count on from ``round1.csv`` or from ``ranked.csv``, to a name that is free."""
    numbered = re.fullmatch(r"(.*round)(\d+)", path.stem)
    stem, number = (numbered[1], int(numbered[2])) if numbered else (f"{path.stem}_round", 1)
    names = (path.with_stem(f"{stem}{later}") for later in count(number + 1))
    return next(name for name in names if not name.exists())


def _plain(value: Any) -> Any:
    """Turn any collection into a list, and NumPy's values into Python's."""
    return np.array(list(value) if isinstance(value, set) else value, object).tolist()


def _call(table: str, options: dict[str, Any]) -> str:
    arguments = (f"{name}={value!r}" for name, value in options.items())
    return f"ranking = rank_table({table}, {', '.join(arguments)})"


def _command(table: str, options: dict[str, Any]) -> str:
    words = ["liois", "rank", f"./{table}" if re.match("-.", table) else table]
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        values = [str(each) for each in (value if isinstance(value, list) else [value])]
        if name in ("doubt_yes", "new_audit", "quality"):
            words.append(flag if value else f"--no-{name}")
        elif any(each.startswith("-") for each in values):
            words += [f"{flag}={each}" for each in values]
        else:
            words += [flag, *values]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
