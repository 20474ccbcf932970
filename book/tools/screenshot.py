"""Photograph the page of ``liois review``, part of the way through the example job."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from browser import browser_tab
from playwright.sync_api import ViewportSize

from liois import Job
from liois.example import example_table

WINDOW = ViewportSize(width=960, height=640)
CHECKER, ROUNDS, BATCH = "AB", 5, 40


def photograph(picture: Path) -> None:
    """Answer the first rows truly, serve the job, and save the window that shows the next one."""
    table = example_table(with_truth=True)
    truth = table.pop("truth")
    with TemporaryDirectory() as folder:
        table.to_csv(source := Path(folder, "modules.csv"), index=False)
        job = Job.create(source.with_suffix(".liois"), source, "buggy", recall=0.9)
        for _ in range(ROUNDS):
            job.rank()
            job.answer(truth[job.next(BATCH).index].to_dict(), by=CHECKER)
        command = [sys.executable, "-m", "liois", "review", str(job.path), "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                _save_window(server.stdout.readline().strip(), picture)
            finally:
                server.kill()


def _save_window(address: str, picture: Path) -> None:
    with browser_tab(WINDOW, scale=1.5) as tab:
        tab.goto(address)
        tab.locator("#panel .figures").wait_for()
        tab.locator("#fitting").wait_for(state="hidden")
        tab.fill("#name", CHECKER)
        tab.get_by_role("button", name="Start checking").click()
        tab.locator("#card").wait_for()
        tab.mouse.move(0, 0)
        tab.screenshot(path=picture)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="the PNG file to write")
    photograph(parser.parse_args().picture)
