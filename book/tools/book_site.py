"""The Sphinx extension that gives the site its chapters, buttons and shell blocks."""

import ast
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from pages import write_for_site
from readers import find_faults, write_notebooks
from sources import REPOSITORY, binder_link, get_the_code
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

ARCHIVE = "liois-notebooks"


class GetTheCode(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return self.parse_text_to_nodes(get_the_code())


def join_chapters(app: Sphinx, config: Config) -> None:
    write_for_site(Path(app.srcdir) / "book")


def link_repository(app: Sphinx, config: Config) -> None:
    if REPOSITORY:
        config.html_theme_options.update(
            repository_url=REPOSITORY,
            repository_provider="github",  # or the theme refuses a company's own GitHub server
            use_repository_button=True,
        )


def called(statement: ast.stmt) -> str:
    """Name the function that a statement calls, if a call is all it is."""
    match statement:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name
    return ""


def show_shell_commands(app: Sphinx, doctree: nodes.document) -> None:
    """Show a cell of ``shell("...")`` calls as its commands, so that Copy gives those."""
    for cell in doctree.findall(nodes.container):
        if cell.get("nb_element") == "cell_code_source":
            block = next(cell.findall(nodes.literal_block))
            statements: list[Any] = ast.parse(block.astext()).body
            if set(map(called, statements)) == {"shell"}:
                text = "\n".join(ast.literal_eval(call.value.args[0]) for call in statements)
                block.replace_self(nodes.literal_block(text, text, language="bash"))
            elif "shell" in map(called, statements):
                message = "a cell that calls shell() must do nothing else, or Copy gives Python"
                logging.getLogger(__name__).warning(message, location=block)


def offer_notebooks(app: Sphinx, page: str, template: str, context: dict, doctree: Any) -> None:
    """Make the download menu give the readers' notebooks, in place of the page's source."""
    for menu in context["header_buttons"]:
        if menu["label"] == "download-buttons":
            downloads = [
                (f"notebooks/{Path(page).name}.ipynb", "Notebook", "This page", "fa-file"),
                (f"{ARCHIVE}.zip", "All (.zip)", "Every page, as notebooks", "fa-file-zipper"),
            ]
            menu["buttons"][:-1] = [
                {
                    "type": "link",
                    "url": context["pathto"](file, 1),
                    "text": text,
                    "tooltip": tooltip,
                    "icon": f"fas {icon}",
                    "label": "download-notebook",
                }
                for file, text, tooltip, icon in downloads
            ]


def offer_binder(app: Sphinx, page: str, template: str, context: dict, doctree: Any) -> None:
    """Add a launch menu to each page with code. The theme's own would open the page's source."""
    chapter = Path(page).name
    if REPOSITORY and Path(app.srcdir, "book", "text", f"{chapter}.md").exists():
        link = {
            "type": "link",
            "url": binder_link(REPOSITORY, chapter),
            "text": "Binder (untested)",
            "tooltip": "Run this page on mybinder.org",
            "icon": "fas fa-play",
            "label": "launch-binder",
        }
        menu = {
            "type": "group",
            "buttons": [link],
            "tooltip": "Run this page",
            "icon": "fas fa-rocket",
            "label": "launch-buttons",
        }
        context["header_buttons"].insert(0, menu)


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    book, folder = Path(app.srcdir) / "book", Path(app.outdir) / "notebooks"
    write_notebooks(book, folder)
    for fault in find_faults(folder):
        logging.getLogger(__name__).warning(f"notebooks/{fault}")
    shutil.make_archive(str(folder.with_name(ARCHIVE)), "zip", folder.parent, folder.name)
    # A notebook that is saved alone has no others beside it to link to.
    write_notebooks(book, folder, f"{REPOSITORY}/blob/HEAD/book/notebooks/" if REPOSITORY else None)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("get-the-code", GetTheCode)
    app.connect("config-inited", join_chapters, priority=400)
    app.connect("config-inited", link_repository, priority=400)
    app.connect("doctree-read", show_shell_commands)
    app.connect("html-page-context", offer_notebooks, priority=900)
    app.connect("html-page-context", offer_binder, priority=900)
    app.connect("build-finished", write_downloads)
    return {"parallel_read_safe": True}
