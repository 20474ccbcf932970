"""Whole jobs through the command, its server and a real browser."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from liois import Job

COMMAND = [sys.executable, "-m", "liois", "review", "claims.csv", "--label", "fraud"]
OTHER = {"yes": "no", "no": "yes"}
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Start the command, and return its process and the address that it prints."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    servers = []
    # A test run in a shell's background ignores Ctrl-C, and a child would inherit that.
    on_interrupt = signal.signal(signal.SIGINT, signal.default_int_handler)

    def start():
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        servers.append(server := subprocess.Popen([*COMMAND, "--no-browser"], **pipes))
        address = server.stdout.readline()
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=\S+\n", address), server.stderr.read()
        return server, address.strip()

    yield start
    signal.signal(signal.SIGINT, on_interrupt)
    for server in servers:
        server.kill()
        server.wait()


def wait_until(checker, condition):
    """Let the page's clock run, so that it asks for news."""
    for _ in range(600):
        if condition():
            return
        checker.read(2)
        checker.tab.wait_for_timeout(200)
    pytest.fail("it never happened")


def round_of(job):
    with job.database.reading() as now:
        return now.record.order.round


@pytest.mark.parametrize("width", [1280, 360], ids=["desktop", "phone"])
def test_a_whole_job(width, claims, serve, visit):
    table, truth = claims(120)
    table.to_csv("claims.csv", index=False)
    truth = truth.tolist()

    # It opens on how the table was read, and takes a goal.
    server, address = serve()
    ann = visit(address, width)
    expect(ann["#about"]).to_contain_text("The table has 120 rows")
    expect(ann["#about table"]).to_contain_text("used as dates")
    ann["#about .goal"].select_option("0.8")
    expect(ann["#panel"]).to_contain_text("goal 80%")
    assert ann.fits_the_window()

    # Each answer is stored before the page moves on, and the model refits meanwhile.
    job, given = Job.open("claims.liois"), []
    ann.start("<b>Ann</b>")
    for _ in range(8):
        given.append(ann.answer(truth[ann.row]))
        assert job.log()["row"].tolist() == given
    wait_until(ann, lambda: round_of(job) > 1)
    mistake = ann.answer(OTHER[truth[ann.row]])
    ann["#undo"].click()
    expect(ann[f"#card[data-row='{mistake}']"]).to_be_visible()
    given.append(ann.answer(truth[mistake]))
    expect(ann["#panel"]).to_contain_text("in 9 checked")
    for part in ".figures", "#panel .chart", "#heading", "#choices":
        expect(ann[part]).to_be_in_viewport(ratio=0.99)
    assert ann.fits_the_window()
    assert visit(address, width).start("Bob").row != ann.row

    # Killed, the server leaves no worker to hold its pipes open, and the page says so.
    server.kill()
    server.communicate(timeout=60)
    unconfirmed = ann.give("yes")
    expect(ann["#gone"]).to_be_visible()
    expect(ann["#trouble"]).to_contain_text("not confirmed")
    assert ann.row == unconfirmed

    server, address = serve()
    ann = visit(address, width).start("<b>Ann</b>")
    ann.press("Answers")
    expect(ann["#given li"]).to_have_count(9)
    assert ann["#given b"].all_inner_texts() == [truth[row].title() for row in reversed(given)]

    # A second checker differs, and a colleague settles it by mail.
    job.answer({given[0]: truth[given[0]] == "no"}, by="Bob")
    ann.press("Colleagues")
    ann["#colleague"].fill("Cé")
    ann["#count"].fill("3")
    mailed = ann.download("#hand-out button")
    expect(ann["#holders"]).to_contain_text("3 unanswered")
    ann["#holders [value=Bob]"].click()
    expect(ann["#holders"]).not_to_contain_text("Bob")
    assert ann.fits_the_window()

    colleague = visit(Path(mailed).resolve().as_uri(), width)
    colleague.press("Start checking")
    expect(colleague["#dispute"]).to_contain_text("<b>Ann</b> said")
    shared = [colleague.answer(truth[colleague.row]) for _ in range(3)]
    saved = colleague.download("#download")
    assert shared[0] == given[0] and job.status()["disputed"] == [given[0]]
    ann.tab.evaluate(DROP, [saved, Path(saved).read_text("utf-8")])
    expect(ann["#taken"]).to_have_text("Took in 3 new answers.")
    assert job.status()["disputed"] == []
    ann["#files"].set_input_files(saved)
    expect(ann["#taken"]).to_contain_text("already")

    # On to the end, where the form gives way.
    ann.press("Check")
    expect(ann["#card"]).to_be_visible()
    while job.status()["next_step"]["list"]:
        ann.answer(truth[ann.row])
    expect(ann[".verdict"]).to_contain_text("You may stop")
    expect(ann[".methods"]).to_be_visible()
    expect(ann["#choices"]).to_be_hidden()
    assert ann.fits_the_window() and len(re.findall(rb"/Type /Page\b", ann.tab.pdf())) in (1, 2)

    log = pd.read_csv(ann.download("[value='log.csv']"))
    ranked = pd.read_excel(ann.download("[value='ranked.xlsx']"), engine="calamine")
    finds = pd.read_csv(ann.download("[value='finds.csv']"))
    assert set(log["by"]) == {"<b>Ann</b>", "Bob", "Cé"}
    assert ranked["checked"].dropna().to_dict() == {row: truth[row] for row in log["row"]}
    is_find = ranked["checked"].fillna(table["fraud"]) == "yes"
    assert finds["claim_id"].tolist() == table["claim_id"][is_find].tolist()

    if os.name == "posix":
        server.send_signal(signal.SIGINT)
        said = server.communicate(timeout=60)[1]
        assert server.returncode == 0 and "Warning" not in said and "Traceback" not in said
