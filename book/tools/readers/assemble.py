"""Put each page's translated prose and its stored code cells together as a notebook."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pages import CAPTION, code_cells, is_unseen, read_page
from sources import contents

from liois.notebook.text import PROSE
from readers.citations import Bibliography
from readers.prose import NEW_CELL, SOLUTION, Book, Page, folded

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
CHECK = re.compile(r"(?m)^ *assert |check_live\(|assert_\w+\(")


def write_notebooks(folder: Path, out: Path, address: str | None = "") -> None:
    """Write every page of the book in ``folder`` to ``out``, with its stored outputs.

    Links to other chapters start with ``address``. With None they are plain text.
    """
    book = Book(folder, address, Bibliography(folder / "references.bib"))
    pages = {name: read_page(folder, name) for name in contents(folder)}
    for name, page in pages.items():
        for output in (output for cell in code_cells(page) for output in cell.outputs):
            if scrap := output.get("metadata", {}).get("scrapbook"):
                text = output.data[f"{scrap.mime_prefix}text/plain"]
                book.glued[name, scrap.name] = ast.literal_eval(text)
    for _ in ("find the labels", "link to them"):
        made = {
            name: assemble(Page(book, name, number), page.cells)
            for number, (name, page) in enumerate(pages.items())
        }
    out.mkdir(parents=True, exist_ok=True)
    for name, notebook in made.items():
        nbformat.write(notebook, out / f"{name}.ipynb")


def assemble(page: Page, stored: list[NotebookNode]) -> NotebookNode:
    cells: list[NotebookNode] = []
    for cell in stored:
        if cell.cell_type == "markdown":
            cells += prose_cells(page, cell.source)
        else:
            cells.append(code_cell(page, cell))
            for output in filter(is_unseen, cell.outputs):
                cells += prose_cells(page, output.data.get(PROSE, ""))
    if page.cited:
        listing = page.book.bibliography.listing(page.cited)
        cells.append(new_markdown_cell(f"## References\n\n{listing}"))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    metadata = {
        "book": "Generated from the book's text by `make notebooks`, which overwrites edits.",
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
    }
    return new_notebook(cells=cells, metadata=metadata)


def prose_cells(page: Page, source: str) -> Iterator[NotebookNode]:
    continued = f"{SOLUTION}{page.solving}, continued\n" if page.solving else ""
    for text in (continued + page.translate(source)).split(NEW_CELL):
        if text.startswith(SOLUTION):
            summary, _, body = text.removeprefix(SOLUTION).partition("\n")
            if body.strip():
                text = folded(summary, body)
            else:
                text = "" if summary.endswith("continued") else f"**{summary}**, folded below."
        if text := text.strip():
            cell = new_markdown_cell(text)
            shown = {name: data for name, data in page.pictures.items() if f":{name})" in text}
            cell.update({"attachments": shown} if shown else {})
            yield cell


def code_cell(page: Page, stored: NotebookNode) -> NotebookNode:
    """Copy a cell whole, for nbval to check, and fold what the site folds or leaves out."""
    tags = set(stored.metadata.get("tags", []))
    cell = new_code_cell(stored.source)
    cell.update(execution_count=stored.execution_count, outputs=stored.outputs)
    kept = {tag for tag in tags if tag.startswith(("nbval-", "raises-"))}
    shows = not all(map(is_unseen, cell.outputs))
    if page.solving or tags & {"hide-cell", "hide-input", "remove-cell", "remove-input"}:
        if page.solving:
            caption = f"{page.solving}: the code"
        elif "remove-cell" not in tags:
            caption = "The code for what follows"
        elif CHECK.search(cell.source):
            caption = "Checks of the text. They may fail once you change the code above."
            kept.add("raises-exception")  # "Run All" goes on; nbval still fails on a new error
        else:
            caption = "Set-up, and numbers for the text"
        cell.source = f"{CAPTION}{caption}\n{cell.source}"  # a viewer shows the first line
        cell.metadata.jupyter = {"source_hidden": True}
    hidden = page.solving or not shows or tags & {"hide-cell", "hide-output", "remove-cell"}
    if cell.outputs and hidden:
        cell.metadata.setdefault("jupyter", {})["outputs_hidden"] = cell.metadata.collapsed = True
    if alt := stored.metadata.get("mystnb", {}).get("image", {}).get("alt"):
        cell.metadata.alt = alt
    if kept:
        cell.metadata.tags = sorted(kept)
    return cell
