"""The page in a file, in a real browser."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from liois import Job, rank_table
from liois.review.report.page.cards import readable

pytestmark = pytest.mark.usefixtures("quick")

MARKUP = "<script>alert(1)</script> </script><img src=x> & {{ 7 * 7 }}"
WIDTHS = {"desktop": 1280, "phone": 360}


@pytest.fixture
def rank(claims):
    """Write a round whose every cell is out to do harm, and return its ranking."""

    def run(**options):
        table, _ = claims()
        table["claim_id"] = "=" + table["claim_id"]
        table[f"note {MARKUP}"] = f"<p>{MARKUP}</p><p>{'And so on. ' * 150}</p>"
        table["fraud"] = table["fraud"].map({"yes": "+ve", "no": 'not, "so"'})
        table.to_csv("in.csv", index=False)
        words = {"positive": "+ve", "negative": 'not, "so"'}
        files = {"out": "round1.csv", "report": "round1.html"}
        return rank_table("in.csv", "fraud", **words, **files, **options)

    return run


def page(name="round1.html"):
    return Path(name).resolve().as_uri()


def save(checker):
    checker.press("Save")
    return checker.download("#download")


def warns_on_closing(checker):
    return checker["body"].evaluate(
        "() => !dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    )


@pytest.mark.parametrize("width", WIDTHS.values(), ids=WIDTHS)
def test_answers_outlast_a_reload_and_every_saved_file_counts(width, rank, visit, command):
    queue = rank().table.sort_values("queue_rank").index
    ann = visit(page(), width).start("=Ann")
    assert [ann.answer(each) for each in ("yes", "no", "unsure", "yes")] == queue[:4].tolist()
    assert ann.fits_the_window()
    names = [save(ann)]

    ann.tab.on("dialog", lambda dialog: dialog.accept())
    ann.tab.reload()
    expect(ann["#progress"]).to_contain_text("4 of 100 answered, 2 found")
    assert ann.row == queue[4]
    ann.press("Undo")
    assert ann.row == queue[3]
    ann.press("Answers")
    ann["#given button"].last.click()
    assert ann.answer("no") == queue[0]
    names.append(save(ann))

    nameless = visit(page(), width).start("")
    assert [nameless.answer(each) for each in ("no", "yes")] == queue[:2].tolist()
    names.append(save(nameless))
    assert len(set(names)) == 3 and nameless.fits_the_window()
    assert pd.read_csv(names[0]).iloc[0, [0, 2, 3]].str.match("'[=+]").all()

    run = command(*shlex.split(ann["#save pre"].inner_text())[1:])
    assert run.status == 0, run.err
    checks = pd.read_csv("round2.csv")["checked"].dropna().to_dict()
    assert checks == {queue[0]: 'not, "so"', queue[2]: "unsure"}

    job = Job.create("job.liois", "round1.csv", answers=[*reversed(names), *names])
    assert job.status()["disputed"] == [queue[1]]
    assert job.status()["rounds"] == [{"checks": 1, "finds": 0}]
    assert {"=Ann"} < set(job.log()["by"])


def test_a_row_is_whole_and_text_and_looks_alike_however_it_was_picked(rank, visit):
    table = rank().table
    checker, looks = visit(page()).start("AB"), set()
    rows = []
    for _ in range(6):
        looks.add(tuple(checker["#card dt"].all_inner_texts()))
        assert checker["#card dd"].last.inner_text().startswith(f"{MARKUP}\n\nAnd so on.")
        rows.append(checker.answer("no"))
    assert 1 in table["audit_rank"][rows].tolist() and 1 in table["next_rank"][rows].tolist()
    assert looks == {("risk", "amount", "town", "opened", f"note {MARKUP}")}
    assert (checker["img"].count(), checker["script"].count()) == (0, 2)


def test_no_press_answers_a_row_that_has_not_been_seen(rank, visit):
    rank()
    checker = visit(page()).start("AB")
    keyboard, mouse = checker.tab.keyboard, checker.tab.mouse
    checker.read()
    checker["#choices [value=no]"].dblclick()
    keyboard.press("n")
    checker.read()
    # A slow double click, a key that is held down, and a key on another view.
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    checker["body"].dispatch_event("keydown", {"key": "y", "code": "KeyY", "repeat": True})
    checker.press("Start")
    keyboard.press("y")
    expect(checker["#progress"]).to_contain_text("1 of 100 answered, 0 found")


@pytest.mark.parametrize(
    ("key", "code", "found"),
    [("н", "KeyY", 1), ("т", "KeyN", 0), ("y", "KeyZ", 1), ("N", "KeyL", 0)],
    ids=["Cyrillic yes", "Cyrillic no", "German", "Dvorak in capitals"],
)
def test_keys_work_on_any_layout(key, code, found, rank, visit):
    rank()
    checker = visit(page()).start("AB")
    checker.read()
    checker["body"].dispatch_event("keydown", {"key": key, "code": code})
    expect(checker["#progress"]).to_contain_text(f"1 of 100 answered, {found} found")


def test_a_long_row_starts_at_its_top_and_no_bar_covers_it(rank, visit):
    rank()
    checker = visit(page(), 360, 480).start("AB")
    assert checker["#card"].evaluate("card => (card.scrollTop = 1e6, card.scrollTop)") > 0
    text, bar = checker["#card dd"].last.bounding_box(), checker["footer"].bounding_box()
    assert text["y"] + text["height"] <= bar["y"]
    checker.answer("no")
    for selector in "#heading", "#choices":
        expect(checker[selector]).to_be_in_viewport(ratio=0.99)


def test_the_page_warns_until_the_user_has_the_answers(rank, visit):
    rank()
    checker = visit(page()).start("AB")
    assert not warns_on_closing(checker)
    checker.answer("yes")
    save(checker)
    assert warns_on_closing(checker)
    checker["#kept"].check()
    assert not warns_on_closing(checker)
    checker.press("Check")
    checker.answer("no")
    assert warns_on_closing(checker)


def test_a_viewer_that_blocks_downloads_and_storage_still_gives_the_text(rank, visit):
    rank()
    frame = '<iframe sandbox="allow-scripts" src="round1.html" width=800 height=700></iframe>'
    Path("viewer.html").write_text(frame)
    checker = visit(page("viewer.html"))
    checker.root = checker.tab.frame_locator("iframe")
    row = checker.start("AB").answer("yes")
    expect(checker["#forgetful"]).to_be_visible()
    checker.press("Save")
    checker.press("Save answers")
    assert "Saved" not in checker["body"].inner_text() and warns_on_closing(checker)
    Path(checker["#text-file"].inner_text()).write_text(checker["#text"].input_value(), "utf-8")
    checks = rank_table("round1.csv", answers="round1_answers*.csv").table["checked"]
    assert checks.dropna().to_dict() == {row: "+ve"}


def test_the_end_of_the_batch_leads_to_saving(claims, visit):
    rank_table(
        claims(30)[0].assign(fraud=["yes"] * 3 + ["no"] * 2 + ["yes"] * 25),
        "fraud",
        report="round1.html",
    )
    checker = visit(page()).start("AB")
    checker.answer("no")
    checker.answer("no")
    expect(checker["#outlook"]).to_contain_text("That is all that was asked for")


def test_the_page_prints_its_report_on_two_sheets_at_most(rank, visit):
    rank()
    checker = visit(page()).start("AB")
    assert 1 <= len(re.findall(rb"/Type /Page\b", checker.tab.pdf())) <= 2
    checker.tab.emulate_media(media="print")
    expect(checker[".opening"]).to_be_visible()
    expect(checker["#card"]).to_be_hidden()


def test_doubtful_yeses_can_be_answered(rank, visit):
    table = rank(doubt_yes=True).table
    checker = visit(page()).start("AB")
    checker.press("Doubtful")
    row = checker.answer("no")
    assert table["doubt_rank"][row] == 1
    assert rank_table("round1.csv", answers=save(checker)).table["checked"][row] == 'not, "so"'


def test_the_form_gives_way_to_the_methods_at_the_end(claims, typed):
    table, truth = claims()
    ranking = rank_table(table, "fraud", recall=0.8)
    assert "<script" in ranking.page.html() and "<script" not in ranking.page.html(whole=False)
    html = rank_table(typed(ranking.table, truth, 300)).page.html()
    assert "You may stop" in html and "We searched 300 records" in html
    assert "<script" not in html and "<button" not in html


def test_a_scored_table_is_shown_in_place_of_the_old_rows(claims):
    ranking = rank_table(claims()[0], "fraud", score=claims(40, seed=1, start=9000)[0])
    names = re.findall(r"\bC\d+", ranking.page.html())
    assert names == [entry["id"] for entry in ranking.summary["scored"]["likeliest"]] != []
    assert "<button" not in ranking.page.html()


def test_only_what_calls_for_action_is_highlighted(claims):
    table, truth = claims()
    table.loc[5, "amount"] = float("inf")
    ranking = rank_table(table.assign(checked=["yes"] + [None] * 299), "fraud")
    html, summary = ranking.page.html(whole=False), ranking.summary
    assert "Infinite values" in html and len(summary["notes"]) > len(summary["actions"]) > 0
    assert html.count('class="note"') == len(summary["actions"])


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>Aim</p> <P>Method<br/>Result</P>", "Aim\n\nMethod\n\nResult"),
        ("CO<inf>2</inf> at 5 m&sup2; &amp; more", "CO2 at 5 m² & more"),
        ("&lt;p&gt; stays", "<p> stays"),
        ("if a<b and c>d", "if a<b and c>d"),
        ('<a href="x?a=1&copy=2">here</a>', '<a href="x?a=1&copy=2">here</a>'),
    ],
)
def test_markup_of_layout_becomes_text_and_the_rest_stays(cell, text):
    assert readable(cell) == text
