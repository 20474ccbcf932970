"""The files that a run writes: checked before the fit, and written all or not at all."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from liois.review.report.handover import Files
from liois.tables.destinations import check_destinations, whole_or_nothing
from liois.tables.writing import output_format

PLOT_SUFFIXES, PAGE_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg"), (".html", ".htm")


@contextmanager
def claim(files: Files, inputs: Sequence[Path]) -> Iterator[None]:
    """Refuse files that cannot or must not be written, and keep other runs from ``out``."""
    check_destinations([path for path in (files.out, files.plot, files.report) if path], inputs)
    for name, path, suffixes in [
        ("plot", files.plot, PLOT_SUFFIXES),
        ("report", files.report, PAGE_SUFFIXES),
    ]:
        if path and path.suffix.lower() not in suffixes:
            raise ValueError(f"the name of the {name} must end in {' or '.join(suffixes)}")
    if files.out is None:
        yield
        return

    output_format(files.out)
    target = files.out.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ValueError(
            f"another run is writing {files.out}; wait for it, and give that file to --answers"
        ) from None
    try:
        yield
    finally:
        # Windows keeps an open file, and there the library removes it.
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


def write_all(writers: dict[Path, Callable[[IO[bytes]], object]]) -> None:
    """Let each function write its file. If one fails, none of the files changes."""
    with ExitStack() as stack:
        for path, write in writers.items():
            write(stack.enter_context(whole_or_nothing(path)))
