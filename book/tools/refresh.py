"""Execute chapters from their text, and write them to book/notebooks with their outputs."""

import argparse
import sys
from base64 import b64decode
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
import nbformat
from browser import find_chromium
from joblib import Parallel, cpu_count, delayed
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from readers import find_faults, write_notebooks
from screenshot import photograph
from sources import BOOK, NOTEBOOKS

# The README shows the first page's figure.
HEADLINE = "static/headline.png"
SCREENSHOT = "static/review.png"
MAX_KERNELS = 4


def refresh(name: str, book: Path = BOOK) -> None:
    """Run ``text/NAME.md`` and store its outputs, for `write_notebooks` to add the prose."""
    notebook = jupytext.read(book / "text" / f"{name}.md")
    with TemporaryDirectory() as empty:  # a reader's folder holds nothing of ours
        NotebookClient(
            notebook,
            timeout=600,
            record_timing=False,
            coalesce_streams=True,
            resources={"metadata": {"path": empty}},
            extra_arguments=["--log-level=ERROR"],
        ).execute()
    for cell in notebook.cells:
        # A figure that fails while it is drawn leaves a traceback, yet its cell succeeds.
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                raise CellExecutionError.from_cell_and_msg(cell, output)
    nbformat.write(notebook, book / "notebooks" / f"{name}.ipynb")
    if name == "index":
        (book / HEADLINE).write_bytes(first_picture(notebook))
    if name == "own_table" and find_chromium():  # without a browser, the stored picture stays
        photograph(book / SCREENSHOT)


def first_picture(notebook: nbformat.NotebookNode) -> bytes:
    """Return the notebook's first figure as a PNG file."""
    shown = (out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", []))
    return b64decode(next(data["image/png"] for data in shown if "image/png" in data))


def attempt(name: str, book: Path) -> str:
    """Refresh one chapter, and return why it failed or else nothing."""
    print(f"Executing {name}", flush=True)
    try:
        refresh(name, book)
    except CellExecutionError as error:
        return f"{name} failed.\n{error}"
    return ""


def refresh_all(names: list[str], book: Path = BOOK) -> None:
    """Refresh the named chapters, or all if none is named; exit naming those that fail."""
    chapters = sorted(path.stem for path in (book / "text").glob("*.md"))
    if unknown := set(names) - set(chapters):
        sys.exit(f"No such chapter: {', '.join(unknown)}. Choose from: {', '.join(chapters)}.")
    names = names or chapters
    in_parallel = Parallel(min(len(names), cpu_count(), MAX_KERNELS))
    failures = in_parallel(delayed(attempt)(name, book) for name in names)
    if any(failures):
        sys.exit("\n".join(filter(None, failures)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="file stems (default: all)")
    parser.add_argument("--no-execute", action="store_true", help="only update the prose")
    options = parser.parse_args()
    try:
        if not options.no_execute:
            refresh_all(options.names)
    finally:
        # All of them, since a chapter's numbers and titles are quoted in others.
        write_notebooks(BOOK, NOTEBOOKS)
    for fault in find_faults(NOTEBOOKS):
        if not options.names or fault.partition(".")[0] in options.names:
            print(f"book/notebooks/{fault}")


if __name__ == "__main__":
    main()
