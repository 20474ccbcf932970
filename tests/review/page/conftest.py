import os
import shutil
from itertools import cycle

import pytest
from playwright.sync_api import expect, sync_playwright

# Generous, since nothing here is a test of speed.
PATIENCE = 60_000


@pytest.fixture(scope="module")
def browser():
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else ["chromium", "google-chrome"]
    found = next(filter(None, map(shutil.which, [*names, "chromium-browser"])), None)
    if not found:  # CI sets CHROMIUM, and so cannot skip
        stop = pytest.fail if "CHROMIUM" in os.environ else pytest.skip
        stop("Chromium was not found. Install it, or set CHROMIUM to its path.")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])


class Checker:
    """A person at a tab. The page's clock stands still until they have read a row."""

    def __init__(self, tab, touches):
        self.tab, self.touches, self.root = tab, touches, tab
        self._spots = cycle([8, 48])

    def __getitem__(self, selector):
        return self.root.locator(selector)

    def press(self, name, **options):
        button = self.root.get_by_role("button", name=name, exact=True)
        (button.tap if self.touches else button.click)(**options)

    def start(self, name):
        self["#name"].fill(name)
        self.press("Start checking")
        expect(self["#card"]).to_be_visible()
        return self

    @property
    def row(self):
        return int(self["#card"].get_attribute("data-row"))

    def read(self, seconds=0.3):
        self.tab.clock.run_for(int(1000 * seconds))

    def give(self, verdict):
        """Answer the row on the screen, and return its number."""
        row = self.row
        self.read()
        if self.touches:
            # The browser's own clock does not stand still, and would see a double tap in one spot.
            self[f"#choices [value={verdict}]"].tap(position={"x": next(self._spots), "y": 20})
        else:
            self.tab.keyboard.press({"yes": "y", "no": "n", "unsure": "s"}[verdict])
        return row

    def answer(self, verdict):
        row = self.give(verdict)
        expect(self[f"#card[data-row='{row}']"]).to_be_hidden()
        return row

    def download(self, selector):
        """Press a button, and put its file in the working folder."""
        with self.tab.expect_download() as download:
            self[selector].click()
        download.value.save_as(download.value.suggested_filename)
        return download.value.suggested_filename

    def fits_the_window(self):
        overflow = "box => box.scrollWidth - box.clientWidth"
        return max(self[box].evaluate(overflow) for box in ("html", "main", "#card")) <= 0


@pytest.fixture
def visit(browser):
    """Open a page in a browser profile of its own. It may ask only for its own origin."""
    faults, contexts = [], []

    def open_(address, width=1280, height=740):
        touches, viewport = width < 500, {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=viewport, has_touch=touches))
        tab, origin = contexts[-1].new_page(), address.partition("/?")[0]
        tab.set_default_timeout(PATIENCE)
        tab.clock.install(time=1_800_000_000)
        tab.clock.pause_at(1_800_001_000)
        tab.on("pageerror", lambda error: faults.append(error))
        own = (origin, "file:", "blob:")
        tab.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        tab.goto(address)
        return Checker(tab, touches)

    yield open_
    for context in contexts:
        context.close()
    assert faults == []
