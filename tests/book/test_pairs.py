"""Each chapter's notebook holds the outputs of its text, and nbval checks them."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from pages import code_cells, read_page
from readers import write_notebooks
from refresh import refresh, refresh_all
from sources import BOOK, contents

CHAPTERS = sorted(path.stem for path in (BOOK / "text").glob("*.md"))


def test_every_page_is_in_the_table_of_contents():
    assert sorted(CHAPTERS + [page.stem for page in BOOK.glob("*.md")]) == sorted(contents())


@pytest.mark.parametrize("name", CHAPTERS)
def test_the_text_was_executed_from_top_to_bottom_with_no_warning(name):
    cells = code_cells(read_page(BOOK, name))
    # nbval passes a cell that was never executed without comparing its output.
    counts = [cell.execution_count for cell in cells]
    assert counts == list(range(1, len(cells) + 1)), f"run `make refresh CHAPTERS={name}`"
    assert [out.text for cell in cells for out in cell.outputs if out.get("name") == "stderr"] == []


def write_chapter(book, code):
    header = "---\nkernelspec: {name: python3, display_name: Python 3, language: python}\n---\n"
    for folder in ("text", "notebooks"):
        (book / folder).mkdir(parents=True, exist_ok=True)
    (book / "text" / "tiny.md").write_text(f"{header}\n```{{code-cell}}\n{code}\n```\n")


def test_a_chapter_is_stored_the_same_twice_and_nbval_sees_its_hidden_check_fail(tmp_path):
    book, stored = tmp_path / "book", []
    check = "import os\nassert not os.listdir() and 'BREAK' not in os.environ\nprint(6 * 7)"
    write_chapter(book, f":tags: [remove-cell]\n\n{check}")
    (tmp_path / "_toc.yml").write_text("root: book/tiny")
    for name in ("references.bib", "conftest.py"):
        shutil.copy(BOOK / name, book)
    for _ in range(2):
        refresh("tiny", book)
        write_notebooks(book, book / "notebooks")
        stored.append((book / "notebooks" / "tiny.ipynb").read_text())
    assert stored[0] == stored[1]
    assert nbformat.reads(stored[0], 4).cells[0].outputs[0].text == "42\n"

    nbval = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "notebooks"]
    for extra, result in ({}, "1 passed"), ({"BREAK": "1"}, "1 failed"):
        run = subprocess.run(
            nbval, cwd=book, env=os.environ | extra, capture_output=True, text=True
        )
        assert result in run.stdout

    write_chapter(book, "print(6 * 8)")
    assert read_page(book, "tiny").cells[0].execution_count is None


UNDRAWABLE = r"""import matplotlib.pyplot as plt
plt.title(r"$\nosuchsymbol$")
plt.show()"""


@pytest.mark.parametrize(
    "code", ["open('text/tiny.md')", UNDRAWABLE], ids=["reads the repository", "undrawable"]
)
def test_a_failing_chapter_is_named_and_not_stored(tmp_path, code):
    write_chapter(tmp_path, code)
    with pytest.raises(SystemExit, match="tiny failed"):
        refresh_all([], tmp_path)
    assert not (tmp_path / "notebooks" / "tiny.ipynb").exists()
