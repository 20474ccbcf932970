"""Open every built page from disk in Chromium, offline, and report what a reader would hit.

Sphinx passes broken maths, faint text and pages wider than a phone; only a browser sees them.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from browser import PHONE, browser_tab
from check_features import check_features
from paste import paste
from playwright.sync_api import Error, Page, Route
from sources import ROOT

INSPECT_PAGE = Path(__file__).with_name("inspect_page.js").read_text(encoding="utf-8")
LOW_CONTRAST = Path(__file__).with_name("low_contrast.js").read_text(encoding="utf-8")
COPY_BLOCKS = Path(__file__).with_name("copy_blocks.js").read_text(encoding="utf-8")
INDEXES = ("genindex.html", "py-modindex.html", "prf-prf.html")


@cache
def anchors(file: Path) -> set[str]:
    return set(re.findall(r'<[^<>]* id="([^"]+)"', file.read_text("utf-8")))


def broken_links(tab: Page) -> list[str]:
    """List local links, downloads included, whose file or anchor is missing."""
    faults = []
    links = tab.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
    for link in map(urlsplit, sorted(set(links))):
        if link.scheme != "file":
            continue
        file, anchor = Path(url2pathname(link.path)), unquote(link.fragment)
        if not file.is_file():
            faults.append(f"broken link: {file.name}")
        elif anchor and file.suffix == ".html" and anchor not in anchors(file):
            faults.append(f"broken link: {file.name}#{anchor}")
    return faults


def check_page(tab: Page, file: Path) -> list[str]:
    """Load one page with the network cut off and list its faults."""
    faults = []

    def refuse(route: Route) -> None:
        faults.append(f"needs the network: {route.request.url}")
        route.abort()

    def report(error: Error) -> None:
        faults.append(f"script error: {error.message}")

    tab.on("pageerror", report)
    tab.route("http*://**/*", refuse)
    tab.set_viewport_size(PHONE)
    tab.goto(file.resolve().as_uri())
    faults += tab.evaluate(INSPECT_PAGE)
    faults += tab.evaluate(LOW_CONTRAST)
    faults += broken_links(tab)
    tab.unroute_all()
    tab.remove_listener("pageerror", report)
    return faults


def differences_from_notebook(tab: Page, notebook: Path) -> Iterator[str]:
    """Compare the loaded page's numbers with those that its download worked out for itself."""
    cells = json.loads(notebook.read_bytes())["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    numbered = tab.eval_on_selector_all(
        "article :is(.eqno, .caption-number)",
        "all => all.map(number => [number.closest('[id]').id, number.textContent])",
    )
    for label, number in numbered:
        number = number.strip("()# ")
        anchor = f'<a id="{label.removeprefix("equation-")}"></a>'
        line = text.partition(anchor)[2].lstrip().partition("\n")[0] or text
        if not re.search(rf"{re.escape(number)}(?!\d)", line):
            yield f"{label} is not numbered {number} in the notebook"
    for value in tab.locator("article .pasted-text").all_text_contents():
        if value not in text.replace("\\", ""):
            yield f"{value} is not in the notebook"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="the built site, usually _build/html")
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these pages")
    options = parser.parse_args()
    site, names = options.site, options.names
    pages = [page for page in sorted(site.glob("book/*.html")) if page.stem in names or not names]
    if not pages:
        sys.exit(f"No pages in {site}. Run `make html` first.")
    faults: list[str] = []
    readme = re.findall(r"(?s)```bash\n(.*?)```", (ROOT / "README.md").read_text("utf-8"))
    with ThreadPoolExecutor(2) as shells, browser_tab() as tab:
        pasted = {} if names else {"README.md": shells.submit(paste, readme)}
        for page in pages:
            found = check_page(tab, page)
            found += differences_from_notebook(tab, site / "notebooks" / f"{page.stem}.ipynb")
            faults += [f"{page.name}: {fault}" for fault in found]
            if blocks := tab.evaluate(COPY_BLOCKS):
                pasted[page.name] = shells.submit(paste, blocks)
        for index in [] if names else INDEXES:
            faults += [f"{index}: {fault}" for fault in check_page(tab, site / index)]
        faults += [] if names else check_features(tab, site)
    faults += [f"{name}: {fault}" for name, run in pasted.items() for fault in run.result()]
    summary = f"Checked {len(pages)} pages, and pasted from {len(pasted)}: {len(faults)} faults."
    print(*faults, summary, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
