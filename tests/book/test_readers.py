"""The readers' notebooks: what they are made of, and that the committed ones are current."""

import shutil
from textwrap import dedent

import jupytext
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pages import write_for_site
from readers import find_faults, write_notebooks
from sources import BOOK, NOTEBOOKS

from liois.notebook.text import BLANK, PROSE, UNSEEN


def shown(file):
    """Leave out the metadata, which JupyterLab rewrites on merely opening a notebook."""
    parts = ("cell_type", "source", "outputs", "attachments")
    return [[cell.get(part) for part in parts] for cell in nbformat.read(file, 4).cells]


def outdated(committed, fresh):
    """Name the notebooks that differ, or that only one of the folders has."""
    old, new = ({f.name: shown(f) for f in folder.glob("*.ipynb")} for folder in (committed, fresh))
    return sorted(name for name in old | new if old.get(name) != new.get(name))


def test_the_committed_notebooks_are_current_and_hold_no_raw_markup(tmp_path):
    write_notebooks(BOOK, tmp_path)
    assert outdated(NOTEBOOKS, tmp_path) == [], "run `make notebooks`"
    assert list(find_faults(tmp_path)) == []


def code(source, *tags, outputs=()):
    return new_code_cell(source, metadata={"tags": list(tags)}, outputs=list(outputs))


@pytest.fixture
def convert(tmp_path):
    """Convert a book whose first page has the given text, and whose chapter 1 the given cells."""

    def run(*cells, first="# First", address=""):
        book, out = tmp_path / "book", tmp_path / "out"
        for folder in ("text", "notebooks"):
            (book / folder).mkdir(parents=True)
        (tmp_path / "_toc.yml").write_text("root: book/first\nchapters:\n  - file: book/one\n")
        shutil.copy(BOOK / "references.bib", book)
        (book / "first.md").write_text(first)
        cells = [new_markdown_cell(dedent(c)) if isinstance(c, str) else c for c in cells]
        chapter = new_notebook(cells=cells)
        nbformat.write(chapter, book / "notebooks" / "one.ipynb")
        jupytext.write(chapter, book / "text" / "one.md", fmt="md:myst")
        write_notebooks(book, out, address)
        return *(nbformat.read(out / f"{name}.ipynb", 4).cells for name in ("first", "one")), out

    return run


def test_a_changed_output_or_a_missing_file_is_outdated(convert, tmp_path):
    *_, out = convert(code("print(1)", outputs=[new_output("stream", text="41")]))
    committed = shutil.copytree(out, tmp_path / "committed")
    assert outdated(committed, out) == []
    (out / "one.ipynb").write_text((out / "one.ipynb").read_text().replace("41", "42"))
    (committed / "first.ipynb").unlink()
    assert outdated(committed, out) == ["first.ipynb", "one.ipynb"]


def text(cells):
    return "\n".join(cell.source for cell in cells)


def test_numbers_theorems_equations_and_citations_are_written_out(convert):
    scrap = {"scrapbook": {"name": "gap", "mime_prefix": UNSEEN}}
    glued = new_output("display_data", {f"{UNSEEN}text/plain": "3.249"} | BLANK, metadata=scrap)
    first, one, out = convert(
        code("glue('gap', 3.249)", "remove-cell", outputs=[glued]),
        """
        (ch-one)=
        # One

        It is {glue:text}`gap:.1f`, say {cite:t}`zhang2019`, with $f[x](y)$ and `a[b](c)`.

        :::{prf:theorem} Sums
        :label: sums

        $$
        a
        + b
        $$ (sum)
        :::

        :::{prf:proof}
        By {eq}`sum`.
        :::
        """,
        first="# First\n\n{prf:ref}`sums` in {ref}`ch-one`: {glue:text}`one.ipynb::gap:.2f`.",
    )
    assert "[Theorem 1.1](one.ipynb#Theorem-1.1-(Sums)) in [One](one.ipynb): 3.25." in text(first)
    for expected in (
        "# 1. One",
        "It is 3.2, say [Zhang et al. (2019)](#zhang2019), with $f[x](y)$ and `a[b](c)`.",
        "### Theorem 1.1 (Sums)",
        r"$$ a + b \tag{1.1} $$",
        "#### Proof\n\nBy [(1.1)](#sum). ∎",
        "Learning from incomplete and inaccurate supervision",
    ):
        assert expected in text(one)
    assert one[0].metadata.jupyter == {"source_hidden": True, "outputs_hidden": True}
    assert list(find_faults(out)) == []


def test_a_solution_is_folded_with_its_code(convert):
    printed = new_output("stream", text="42\n")
    _, one, _ = convert(
        "```{exercise}\n:label: e\n\nWhy?\n```\n\n```{solution-start} e\n```\n\nBecause.",
        code("print(42)", outputs=[printed]),
        "And so.\n\n```{solution-end}\n```\n\nOnwards.",
    )
    exercise, answer, check, more, after = one
    assert "### Exercise 1.1\n\nWhy?" in exercise.source
    assert all(cell.source.startswith("<details>") for cell in (answer, more))
    assert "Solution to Exercise 1.1" in answer.source and "Because." in answer.source
    assert check.metadata.jupyter == {"source_hidden": True, "outputs_hidden": True}
    assert after.source == "Onwards."


@pytest.mark.parametrize(
    "address, link",
    [("https://example.org/", "[One](https://example.org/one.ipynb)"), (None, "One")],
)
def test_a_notebook_saved_alone_has_no_dead_link(convert, address, link):
    first, _, _ = convert("(a)=\n# One", first="{ref}`a`", address=address)
    assert text(first) == link


def test_computed_prose_is_translated_for_readers_and_markdown_for_the_site(convert, tmp_path):
    said = new_output("display_data", {PROSE: "See {ref}`a`."} | BLANK)
    _, one, _ = convert("(a)=\n# One", code("prose(text)", "remove-input", outputs=[said]))
    assert one[-1].source == "See [One](#a)."
    write_for_site(tmp_path / "book")
    cell = nbformat.read(tmp_path / "book" / "one.ipynb", 4).cells[-1]
    assert (cell.source, cell.outputs[0].data) == (
        "prose(text)",
        {"text/markdown": "See {ref}`a`."},
    )


@pytest.mark.parametrize(
    "cell",
    [
        "{ref}`nowhere`",
        "{glue:text}`unglued`",
        "{term}`prior`",
        "```{margin}\nAside.\n```",
        ":::{margin}\nAside.\n:::",
        "```{literalinclude} gone.py\n```",
        "[a file](../liois/risks.py)",
        code("show()", outputs=[new_output("display_data", {"text/markdown": "{ref}`a`"})]),
    ],
)
def test_what_cannot_be_translated_is_a_fault(convert, cell):
    *_, out = convert(cell)
    (fault,) = find_faults(out)
    assert fault.startswith("one.ipynb")
