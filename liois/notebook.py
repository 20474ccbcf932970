"""What the book's chapters share: numbers for their prose, and shell commands. Needs IPython."""

import atexit
import io
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from contextlib import redirect_stderr
from tempfile import mkdtemp
from typing import SupportsFloat

from IPython.display import display

from liois.cli import main

# MyST-NB reads an output of this type, and no notebook viewer shows it.
UNSEEN = "application/papermill.record/"
PROSE = "text/x-myst"
# Without a plain form, VS Code would say that it cannot show such an output.
BLANK = {"text/plain": ""}


def glue(key: str, value: str | int | float) -> None:
    """Store ``value``, unseen, for the prose to paste as ``{glue:text}`key```."""
    display(
        {f"{UNSEEN}text/plain": repr(value)} | BLANK,
        raw=True,
        metadata={"scrapbook": {"name": key, "mime_prefix": UNSEEN}},
    )


def prose(text: str) -> None:
    """Add computed text to the page. Unlike a ``Markdown`` output, it may hold references."""
    display({PROSE: text} | BLANK, raw=True)


def keeper(chapter: str, precision: str = ".4f") -> Callable[..., None]:
    """Return ``keep(name=value, ...)``, which glues each value as ``chapter-name``.

    Numbers are rounded to the format ``precision``, since machines differ in their last digits.
    """

    def keep(**values: str | SupportsFloat) -> None:
        for name, value in values.items():
            stored = str(value) if isinstance(value, str) else float(f"{float(value):{precision}}")
            glue(f"{chapter}-{name}", stored)

    return keep


def shell(command: str) -> None:
    """Run one command as a terminal would, leaving out its progress lines; raise if it fails."""
    if command.startswith("liois "):
        # In this process, because the kernel's environment need not be on the PATH.
        with redirect_stderr(io.StringIO()) as messages:
            try:
                failed = bool(main(shlex.split(command.replace("\\\n", ""))[1:]))
            except SystemExit as stop:
                failed = bool(stop.code)
        errors = messages.getvalue()
    else:
        done = subprocess.run(command, shell=True, capture_output=True, text=True)
        print(done.stdout, end="")
        failed, errors = bool(done.returncode), done.stderr
    if failed:
        raise RuntimeError(f"`{command}` failed.\n{errors}")


def work_in_scratch_folder() -> None:
    """Move to an empty folder that is deleted when the kernel stops."""
    folder = mkdtemp(prefix="liois-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.chdir(folder)
