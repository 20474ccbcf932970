"""Use what the whole site shares, as a reader would: theme, search, sliders, folds, tables."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Locator, Page, Route

# A query, and the pages of which one must come first.
SEARCHES = {
    "prior": {"class_prior"},
    "cvxpy": {"liois_risk"},
    "excel": {"own_table", "files"},
    "install": {"index"},
    "AutoLIoISClassifier": {"api"},
    "Theorem 1": {"ois_risk"},
    "Theorem 3": {"guarantees"},
}
IMPORT_LINE = re.compile(r"from [\w.]+ import \w|import [\w.]+ as \w")
# Search fetches its snippets, which a page opened from disk may not do. The tab answers for this.
MADE_UP_HOST = "https://book.invalid"


def check_features(tab: Page, site: Path) -> Iterator[str]:
    """Yield the site's faults; the tab must be as narrow as a phone."""
    site = site.resolve()
    yield from check_theme(tab, site)
    yield from check_search(tab, site)
    for page in sorted(site.glob("book/*.html")):
        if 'class="slider-figure"' in page.read_text("utf-8"):
            yield from (f"the slider in {page.stem} {fault}" for fault in check_slider(tab, page))
    yield from check_long_page(tab, site / "book" / "benchmarks.html")


def check_theme(tab: Page, site: Path) -> Iterator[str]:
    tab.emulate_media(color_scheme="dark")
    tab.goto((site / "index.html").as_uri(), wait_until="commit")
    tab.wait_for_url((site / "book" / "index.html").as_uri())
    if tab.evaluate("document.documentElement.dataset.theme") != "dark":
        yield "the theme is light on a dark system"
    tab.locator("button.theme-switch-button:visible").first.click()
    if tab.evaluate("document.documentElement.dataset.theme") != "light":
        yield "the first click on the theme's button changes nothing"


def search(tab: Page, site: Path, query: str) -> tuple[list[str], list[str]]:
    """Return the pages that a query finds, in order, and the snippets shown."""

    def from_disk(route: Route) -> None:
        file = site / urlsplit(route.request.url).path.lstrip("/")
        if file.is_file():
            route.fulfill(path=file)
        else:
            route.fulfill(status=404)

    with tab.route(f"{MADE_UP_HOST}/**", from_disk):
        tab.goto(f"{MADE_UP_HOST}/search.html?q={query}")
        tab.wait_for_function("/Search finished|did not match/.test(document.body.innerText)")
        # A name in the API has a description; every other result waits for its snippet.
        tab.wait_for_selector("ul.search li:not(:has(> span, > .context))", state="detached")
    links = tab.eval_on_selector_all("ul.search a", "links => links.map(a => a.pathname)")
    snippets = tab.locator("ul.search .context").all_text_contents()
    return [Path(link).stem for link in links], snippets


def check_search(tab: Page, site: Path) -> Iterator[str]:
    for query, wanted in SEARCHES.items():
        pages, snippets = search(tab, site, query)
        if not pages or pages[0] not in wanted:
            yield f"searching for {query!r} gives {pages[:3]} first"
        if code := next(filter(None, map(IMPORT_LINE.search, snippets)), None):
            yield f"searching for {query!r} shows an import as a snippet: {code[0]}"


def check_slider(tab: Page, page: Path) -> Iterator[str]:
    """Step through the slider's values, leave the page at a new one, and come back."""
    tab.goto(page.as_uri())
    figure = tab.locator(".slider-figure")
    handle = figure.locator("input")
    start = handle.input_value()
    handle.press("Home")
    frames, places = {}, set()
    for _ in range(int(handle.get_attribute("max") or 0) + 1):
        frames[handle.input_value()] = frame_of(figure)
        places.add(handle.evaluate("track => `${track.offsetLeft} ${track.offsetTop}`"))
        handle.press("ArrowRight")
    if len({picture for picture, _ in frames.values()}) < 2:
        yield "does not change its figure"
    if len(places) > 1:
        yield "moves under the pointer as its value changes"

    handle.press("End" if start == "0" else "Home")
    tab.goto(page.with_name("notation.html").as_uri())
    tab.go_back()
    tab.evaluate("new Promise(requestAnimationFrame)")  # forms are restored after the load
    if frame_of(figure) != frames[handle.input_value()]:
        yield "and its figure disagree after Back"


def frame_of(figure: Locator) -> tuple[str | None, str]:
    """Return the picture and the number that a slider shows."""
    return figure.locator("img").get_attribute("src"), figure.locator("b").inner_text()


def check_long_page(tab: Page, page: Path) -> Iterator[str]:
    """Use the contents, a folded solution and a wide table."""
    tab.goto(page.as_uri())
    tab.locator("button.secondary-toggle:visible").click()
    tab.locator("dialog[open] a.nav-link").last.click()
    if tab.locator("dialog[open]").count():
        yield "the contents stay open after a tap on a section"

    solution = tab.locator(".solution.dropdown").last
    solution.locator(".admonition-title a").click()
    if solution.evaluate("box => box.matches('.toggle-hidden')"):
        yield "the link in a solution's title does not open the solution"
    slides = tab.eval_on_selector_all(
        ".pst-scrollable-table-container",
        """boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 50).map(box => {
            box.scrollLeft = 50;
            const cell = box.querySelector("td");
            return box.getBoundingClientRect().x - cell.getBoundingClientRect().x;
        })""",
    )
    if not slides or max(slides) > 2:
        yield f"the first column of Table 2 does not stay in view: {slides}"
