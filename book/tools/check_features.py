"""Use what the whole site shares, as a reader would: search, downloads, theme, folds, tables."""

from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

# A query, and the pages of which one must come first.
SEARCHES = {
    "prior": {"class_prior"},
    "excel": {"own_table", "files"},
    "install": {"index"},
    "AutoLIoISClassifier": {"api"},
    "Theorem 1": {"ois_risk"},
    "Theorem 3": {"guarantees"},
}
SLIDERS = ("ois_risk", "liois_risk", "class_prior")


def check_features(tab: Page, site: Path) -> Iterator[str]:
    """Yield the site's faults; the tab must be as narrow as a phone."""
    root = site.resolve().as_uri()
    tab.emulate_media(color_scheme="dark")
    tab.goto(f"{root}/index.html", wait_until="commit")
    tab.wait_for_url(f"{root}/book/index.html")
    if tab.evaluate("document.documentElement.dataset.theme") != "dark":
        yield "the theme is light on a dark system"
    tab.locator("button.theme-switch-button:visible").first.click()
    if tab.evaluate("document.documentElement.dataset.theme") != "light":
        yield "the first click on the theme's button changes nothing"

    for query, pages in SEARCHES.items():
        tab.goto(f"{root}/search.html?q={query}")
        tab.wait_for_function("/Search finished|did not match/.test(document.body.innerText)")
        found = tab.eval_on_selector_all("ul.search a", "links => links.map(a => a.pathname)")
        if not found or Path(found[0]).stem not in pages:
            yield f"searching for {query!r} gives {[Path(page).stem for page in found[:3]]} first"

    for name in SLIDERS:
        tab.goto(f"{root}/book/{name}.html")
        picture = tab.locator(".slider-figure img")
        still = picture.get_attribute("src")
        tab.locator(".slider-figure input").press("ArrowLeft")
        if picture.get_attribute("src") == still:
            yield f"the slider in {name} does not change its figure"

    tab.locator("button.secondary-toggle:visible").click()
    tab.locator("dialog[open] a.nav-link").last.click()
    if tab.locator("dialog[open]").count():
        yield "the contents stay open after a tap on a section"

    tab.goto(f"{root}/book/benchmarks.html")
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
