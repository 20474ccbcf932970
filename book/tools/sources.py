"""Where the book's sources are, and how to build a copy of them."""

import os
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import quote

BOOK = Path(__file__).resolve().parents[1]
ROOT = BOOK.parent
NOTEBOOKS = BOOK / "notebooks"
# The one place that the repository's address comes from. The workflow sets it.
REPOSITORY = os.environ.get("LIOIS_REPOSITORY", "").rstrip("/").removesuffix(".git")
GITHUB = "https://github.com/"
# jsonschema would spend seconds compiling this optional grammar, which no build uses.
JUPYTER_BOOK = [
    sys.executable,
    "-c",
    "import sys; sys.modules['rfc3987_syntax'] = None;"
    "from jupyter_book.cli.main import main; main()",
]


def copy_sources(folder: Path) -> None:
    """Copy all that a build reads, including the library, whose source the chapters quote."""
    for name in ("book", "liois"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(ROOT / name, folder)


def contents(book: Path = BOOK) -> list[str]:
    """Name the pages in order, so that a chapter's place in the list is its number."""
    return re.findall(
        r"(?m)^[ -]*(?:root|file): book/(\w+)", (book.parent / "_toc.yml").read_text()
    )


def binder_link(repository: str, chapter: str) -> str:
    """Return the address at which Binder opens a chapter's notebook."""
    if repository.startswith(GITHUB):
        source = f"gh/{repository.removeprefix(GITHUB)}"
    else:
        source = f"git/{quote(repository, safe='')}"
    return f"https://mybinder.org/v2/{source}/HEAD?urlpath=lab/tree/book/notebooks/{chapter}.ipynb"


def get_the_code() -> str:
    """Say, in Markdown, how to get the code, whether or not its address is known."""
    if not REPOSITORY:
        return (
            "Clone or download the repository that this book belongs to, and open a terminal in "
            "its top folder, which holds `pyproject.toml`."
        )
    return (
        f"The code is at <{REPOSITORY}>. In a terminal:\n\n"
        f"```bash\ngit clone {REPOSITORY} liois\ncd liois\n```"
    )
