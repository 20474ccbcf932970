"""Run a chapter's shell commands, and show what they print."""

import io
import shlex
import subprocess
from contextlib import redirect_stderr

from liois.cli import main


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
