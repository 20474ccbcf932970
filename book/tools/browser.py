"""Find Chromium, and open a tab in it."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, ViewportSize, sync_playwright

DESKTOP = ViewportSize(width=1280, height=900)
PHONE = ViewportSize(width=390, height=844)
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def find_chromium() -> str | None:
    """Return the program that ``CHROMIUM`` names, or else the one on the path."""
    candidates = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else BROWSERS
    return next(filter(None, map(shutil.which, candidates)), None)


@contextmanager
def browser_tab(viewport: ViewportSize = DESKTOP, scale: float = 1) -> Iterator[Page]:
    """Open a tab, with ``scale`` pixels for each of the viewport's."""
    if (executable := find_chromium()) is None:
        sys.exit("Chromium was not found. Install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])
        tab = browser.new_page(
            viewport=viewport, device_scale_factor=scale, reduced_motion="reduce"
        )
        tab.set_default_timeout(120_000)
        yield tab
