"""Join a page's text with the outputs that its notebook stores."""

import re
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from liois.notebook.text import PROSE

#: Starts the comment that a notebook puts above a folded cell's code.
CAPTION = "#: "


def read_page(book: Path, name: str) -> NotebookNode:
    """Read a page. A code cell that has changed since it was executed has no outputs."""
    if (plain := book / f"{name}.md").exists():
        return new_notebook(cells=[new_markdown_cell(plain.read_text("utf-8"))])
    page, file = jupytext.read(book / "text" / f"{name}.md"), book / "notebooks" / f"{name}.ipynb"
    stored = code_cells(nbformat.read(file, 4)) if file.exists() else []
    for cell in code_cells(page):
        for place, old in enumerate(stored):
            if cell.source in (old.source, re.sub(rf"\A{CAPTION}.*\n", "", old.source)):
                cell.update(outputs=old.outputs, execution_count=old.execution_count)
                del stored[: place + 1]
                break
    return page


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def is_unseen(output: NotebookNode) -> bool:
    """Say whether an output is a glued value or computed prose, which no viewer shows."""
    return output.get("data", {}).get("text/plain") == ""


def write_for_site(book: Path) -> None:
    """Write each chapter as ``book/NAME.ipynb``, for Jupyter Book to read and git to ignore."""
    for text in (book / "text").glob("*.md"):
        page = read_page(book, text.stem)
        page.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
        for number, cell in enumerate(page.cells):
            cell.id = f"cell-{number}"
            for output in filter(is_unseen, cell.get("outputs", [])):
                del output.data["text/plain"]
                if PROSE in output.data:
                    output.data["text/markdown"] = output.data.pop(PROSE)
        nbformat.write(page, book / f"{text.stem}.ipynb")
