"""The page, in a real browser."""

import os
import shlex
import shutil
from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
from liois.ranking.page import marked
from playwright.sync_api import expect, sync_playwright

from liois import rank_table

MARKUP = "<script>alert(1)</script> </script><img src=x> & {{ 7 * 7 }}"
WIDTHS = {"desktop": 1280, "phone": 360}


@pytest.fixture(scope="module")
def browser():
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else ["chromium", "google-chrome"]
    found = next(filter(None, map(shutil.which, [*names, "chromium-browser"])), None)
    if not found:  # CI sets CHROMIUM, and so cannot skip
        stop = pytest.fail if "CHROMIUM" in os.environ else pytest.skip
        stop("Chromium was not found. Install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """Messages, of which those that name a prize are spam. Every cell is out to do harm."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("page")
    spam, words = rng.random(160) < 0.3, [f"word{number}" for number in range(60)]
    messages = [
        " ".join([*rng.choice(words, 30), "to the prize" if each else "to a meeting", MARKUP])
        for each in spam
    ]
    kind = np.where(np.arange(160) < 80, np.where(spam, "spam", "ham"), "")
    ids = [f"=M{number}" for number in range(160)]
    table = pd.DataFrame({"id": ids, f"text {MARKUP}": messages, "kind": kind})
    table.to_csv(folder / "in.csv", index=False)
    with chdir(folder):
        options = {"positive": "spam", "negative": "ham"}
        return folder, rank_table(
            "in.csv", "kind", out="round1.csv", report="round1.html", **options
        )


@pytest.fixture
def open_page(browser, job):
    faults = []
    with browser.new_context(offline=True) as context:

        def open_(width=1280):
            tab = context.new_page()
            tab.set_viewport_size({"width": width, "height": 740})
            tab.on("pageerror", lambda error: faults.append(error))
            tab.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
            tab.goto((job[0] / "round1.html").as_uri())
            return tab

        yield open_
    assert faults == []


@pytest.mark.parametrize("width", WIDTHS.values(), ids=WIDTHS)
def test_answers_by_key_survive_a_reload_and_count_in_the_next_run(
    width, job, open_page, command, tmp_path, monkeypatch
):
    folder, ranking = job
    tab = open_page(width)
    tab.locator("#next .card h3").first.click()
    for key in "ynsyu":
        tab.keyboard.press(key)
    tab.reload()
    expect(tab.locator("#progress")).to_have_text("2 of 100 answered, 1 found, 1 skipped")
    expect(tab.locator(".current h3")).to_contain_text("4.")
    tab.locator(".current").get_by_role("button", name="spam").click()
    expect(tab.locator(".current h3")).to_be_in_viewport()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Save answers").click()
    assert tab.evaluate("document.documentElement.scrollWidth") <= width

    monkeypatch.chdir(tmp_path)
    shutil.copy(folder / "round1.csv", tmp_path)
    download.value.save_as(download.value.suggested_filename)
    assert pd.read_csv("round1_answers.csv")["id"].str.startswith("'=M").all()
    run = command(*shlex.split(tab.locator("#after pre").inner_text())[1:])
    assert run.status == 0, run.err
    assert "2 of the 3 rows checked" in " ".join(run.out.split())
    checks = pd.read_csv("round2.csv")["checked"].set_axis(ranking.table["next_rank"])
    assert checks.dropna().to_dict() == {1: "spam", 2: "ham", 4: "spam"}


def test_a_row_is_shown_whole_as_text_with_its_telling_words_marked(job, open_page):
    tab, first = open_page(), job[1].table.query("next_rank == 1").iloc[0]
    card = tab.locator("#next .card").first
    assert card.locator("dd").first.inner_text() == first.iloc[1]
    words = card.locator("mark").all_inner_texts()
    assert "prize" in words and not {"the", "to", "script"} & set(words)
    assert (tab.locator("img").count(), tab.locator("script").count()) == (0, 2)


def test_the_audit_leads_nobody_and_names_a_gap(job, open_page):
    tab, table = open_page(), job[1].table
    tab.get_by_role("button", name="Audit").click()
    in_order = table.dropna(subset="audit_rank").sort_values("audit_rank")["id"]
    assert tab.locator("#audit bdi").all_inner_texts() == in_order.tolist()
    assert tab.locator("#audit :is(mark, .why, dt:text-is('kind'))").count() == 0
    tab.locator("#audit .card h3").first.click()
    for key in "nsn":
        tab.keyboard.press(key)
    expect(tab.locator("#gap")).to_contain_text("only up to number 2")
    for key in "kkn":
        tab.keyboard.press(key)
    expect(tab.locator("#gap")).to_be_hidden()


def test_a_key_answers_no_row_that_is_out_of_sight(open_page):
    tab = open_page(WIDTHS["phone"])
    tab.keyboard.press("y")
    expect(tab.locator("#progress")).to_contain_text("0 of")
    expect(tab.locator(".current h3")).to_be_in_viewport()


def test_a_row_longer_than_the_screen_keeps_its_buttons_in_sight(open_page):
    tab = open_page()
    tab.set_viewport_size({"width": WIDTHS["phone"], "height": 300})
    tab.keyboard.press("j")
    assert tab.locator(".current").bounding_box()["height"] > 300
    expect(tab.locator(".current").get_by_role("button", name="spam")).to_be_in_viewport()


def test_the_page_prints_whole(job, open_page):
    tab = open_page()
    tab.emulate_media(media="print")
    assert tab.locator(".card:visible").count() == 2 * job[1].summary["left"]["rows"]


@pytest.mark.parametrize(
    ("text", "words", "marks"),
    [("İ Free carefree", ["free"], "Free"), ("請求書の返金依頼", ["返金", "金依"], "返金依")],
)
def test_marking_changes_no_text(text, words, marks):
    parts = marked(text, words)
    assert "".join(parts) == text and "".join(parts[1::2]) == marks
