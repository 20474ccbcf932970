"""Build only the named pages from their stored outputs, check them, and save screenshots."""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

from browser import DESKTOP, PHONE, browser_tab
from check_pages import COPY_BLOCKS, check_page
from paste import paste
from playwright.sync_api import Page, ViewportSize
from sources import JUPYTER_BOOK, NOTEBOOKS, copy_sources

TILE_HEIGHT = 1600
STILL_PAGE = """
.bd-header-article, #pst-back-to-top { visibility: hidden }
* { scroll-behavior: auto !important; transition: none !important }
"""
# Warnings that only mean that the target is on a page left out of the preview.
ELSEWHERE = re.compile(
    "undefined label|unknown document|reference target not found|equation not found"
    "|label '.*' not found|Pending glue reference document not found"
)


def build_pages(names: list[str], folder: Path) -> list[str]:
    """Build the pages and the bibliography under ``folder``; return Sphinx's warnings."""
    copy_sources(folder)
    first, *others = dict.fromkeys([*names, "bibliography"])
    chapters = ", ".join(f"{{file: book/{name}}}" for name in others)
    toc = f"format: jb-book\nroot: book/{first}\n" + (f"chapters: [{chapters}]" if others else "")
    (folder / "preview.yml").write_text(toc)
    build = subprocess.run(
        [*JUPYTER_BOOK, "build", str(folder), "--toc", f"{folder}/preview.yml", "--nitpick", "-q"],
        capture_output=True,
        text=True,
    )
    if build.returncode:
        sys.exit(build.stderr)
    plain = re.sub(r"\x1b\[[\d;]*m", "", build.stderr).replace(f"{folder}/", "")
    return [line for line in plain.splitlines() if line.strip()]


def save_tiles(tab: Page, viewport: ViewportSize, prefix: Path) -> None:
    """Save the article, with its solutions unfolded, as images short enough to read."""
    # Scrolling a tall window costs far less than painting the whole page for each tile.
    tab.set_viewport_size({"width": viewport["width"], "height": TILE_HEIGHT})
    tab.add_style_tag(content=STILL_PAGE)
    tab.eval_on_selector_all(
        ".toggle-hidden", "all => all.map(box => box.firstElementChild.click())"
    )
    tab.evaluate("scrollTo(0, 0)")
    article = tab.locator("article.bd-article").bounding_box()
    assert article is not None
    for number, top in enumerate(range(0, int(article["height"]), TILE_HEIGHT), start=1):
        short = tab.evaluate("top => (scrollTo(0, top), top - scrollY)", int(article["y"]) + top)
        clip = article.copy()
        clip["y"], clip["height"] = short, TILE_HEIGHT - short
        path = f"{prefix}-{number}.png"
        tab.screenshot(path=path, clip=clip)
        print(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="NAME", help="file stems, such as setting")
    parser.add_argument("--phone", action="store_true", help="also save tiles at phone width")
    parser.add_argument("--no-screenshots", action="store_true", help="only build and check")
    parser.add_argument("--paste", action="store_true", help="also run the shell blocks")
    options = parser.parse_args()
    for name in options.names:
        if not (NOTEBOOKS / f"{name}.ipynb").exists():
            parser.error(f"book/notebooks/{name}.ipynb does not exist; refresh.py writes it")

    folder = Path(mkdtemp(prefix="liois-preview-")).resolve()
    faults = []
    for warning in build_pages(options.names, folder):
        if "notebooks/" in warning and not any(f"/{name}." in warning for name in options.names):
            continue
        if ELSEWHERE.search(warning):
            print(f"Not in this preview: {warning.partition('WARNING: ')[2]}")
        else:
            faults.append(warning)
    with browser_tab() as tab:
        for name in options.names:
            page = folder / "_build" / "html" / "book" / f"{name}.html"
            faults += [f"{name}: {fault}" for fault in check_page(tab, page)]
            if blocks := tab.evaluate(COPY_BLOCKS) if options.paste else []:
                faults += paste(blocks)
            print(page)
            if not options.no_screenshots:
                save_tiles(tab, DESKTOP, folder / name)
                if options.phone:
                    save_tiles(tab, PHONE, folder / f"{name}-phone")
    print(*faults, f"{len(faults)} faults.", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
