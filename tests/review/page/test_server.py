"""The server without a browser: whom it lets in, what it gives to whom, and what it refuses."""

import io
import json
import os
import re
import threading
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from liois import Job, rank_table
from liois.review.job.options import Options
from liois.review.queue.order import queue
from liois.review.server import app as routes
from liois.review.server import listen, open_job
from liois.review.server.guard import Guard
from liois.review.server.refitting import REFIT_AFTER, Refitter
from liois.review.server.worker import Worker

pytestmark = pytest.mark.usefixtures("quick")


class SameProcess:
    """A worker that shares the test's quick model."""

    def __init__(self):
        self.error, self.called = None, threading.Event()

    def run(self, call):
        self.called.set()
        if self.error:
            raise self.error
        return call()


@pytest.fixture
def serve(claims, tmp_path):
    refitters = []

    def start(table=None, name="claims", **options):
        table = claims()[0] if table is None else table
        job = Job.create(tmp_path / f"{name}.liois", table, "fraud", **options)
        refitters.append(refitter := Refitter(job, worker := SameProcess()))
        refitter.start()
        app, guard = routes.make_app(job, worker, refitter, ""), Guard()
        guard.protect(app)
        client, token = app.test_client(), {"token": guard.token}

        def ask(path, **body):
            return client.open(
                path, method="POST" if body else "GET", json=body, query_string=token
            )

        def upload(**files):
            data = {"files": [(io.BytesIO(text.encode()), name) for name, text in files.items()]}
            return client.post("/upload", data=data, query_string=token)

        def turn(by, row=None, verdict=None, **more):
            answer = {} if row is None else {"answer": {"row": row, "verdict": verdict}}
            return ask("/turn", by=by, **answer, **more).json

        return SimpleNamespace(
            job=job, worker=worker, guard=guard, client=client, ask=ask, upload=upload, turn=turn
        )

    yield start
    for refitter in refitters:
        refitter.stop()


def queue_of(job):
    with job.database.reading() as now:
        return queue(now.record).tolist()


def rows_of(page):
    return json.loads(re.search(r'id="sheet">(.*?)</script>', page.text)[1])["lists"]["queue"]


def test_every_route_needs_the_token_the_host_and_the_origin(serve):
    server = serve()
    client, token = server.client, f"?token={server.guard.token}"
    answer = {"by": "AB", "answer": {"row": 200, "verdict": "yes"}}
    for rule in client.application.url_map.iter_rules():
        ask = partial(client.post if "POST" in rule.methods else client.get, json=answer)
        refusals = [
            ask(rule.rule),
            ask(f"{rule.rule}?token=é"),
            ask(rule.rule + token, headers={"Host": "elsewhere.invalid"}),
            ask(rule.rule + token, headers={"Origin": "http://localhost:1"}),
            ask(rule.rule + token, headers={"Origin": "null"}),
        ]
        assert [each.status_code for each in refusals] == [403, 403, 400, 403, 403]
    assert server.job.log().empty
    allowed = client.post(f"/turn{token}", json=answer, headers={"Origin": "http://localhost"})
    assert allowed.status_code == 200 and len(server.job.log()) == 1


def test_the_address_given_to_the_browser_works_once(serve):
    server = serve()
    first, second = (server.client.get(f"/?ticket={server.guard.ticket}") for _ in range(2))
    assert first.location == f"/?token={server.guard.token}" and second.status_code == 403


def test_no_file_is_served(serve):
    server = serve()
    for path in "/claims.liois", "/static/app.py", "/../claims.liois":
        assert server.ask(path).status_code == 404
    for file in "../claims.liois", "log.csv/../x", "log.html":
        assert "there is no download" in server.ask("/download", file=file).text


def test_it_listens_on_loopback_and_names_a_port_in_use(claims, command):
    claims()[0].to_csv("claims.csv", index=False)
    with listen() as taken:
        host, port = taken.getsockname()
        run = command("review", "claims.csv", "--label", "fraud", "--port", port)
    assert host == "127.0.0.1" and run.status == 1 and f"port {port}" in run.err
    assert "in use" in run.err and not Path("claims.liois").exists()


def test_names_and_cells_stay_text(claims, serve):
    table, tag = claims()[0], "</template><img src=x>"
    server = serve(table.assign(**{tag: tag}).replace({"yes": tag}), positive=tag)
    server.turn(tag)
    for html in server.ask("/").text, server.ask("/news").json["html"]:
        assert "<img" not in html and "&lt;img" in html


@pytest.mark.parametrize(
    "body",
    [
        {"by": " "},
        {"by": "AB", "show": 300},
        {"by": "AB", "answer": {"row": -1, "verdict": "yes"}},
        {"by": "AB", "answer": {"row": True, "verdict": "yes"}},
        {"by": "AB", "answer": {"row": 1, "verdict": "maybe"}},
        {"by": "AB", "answer": {"row": 1, "verdict": "yes"}, "show": -1},
    ],
)
def test_a_bad_request_stores_nothing(body, serve):
    server = serve()
    assert server.ask("/turn", **body).status_code == 400 and server.job.log().empty


def test_windows_and_pages_get_the_queue_in_order_and_no_row_twice(serve):
    server = serve()
    order = queue_of(server.job)
    assert [server.turn(by)["card"]["row"] for by in "ABA"] == [order[0], order[1], order[0]]
    first, second = (server.ask("/share", by="C", to="Dee", count=10) for _ in range(2))
    assert rows_of(first) + rows_of(second) == order[2:22]
    assert server.turn("A", order[0], "no")["card"]["row"] == order[22]

    server.ask("/take-back", holder=first.headers["X-File-Name"])
    assert server.turn("E")["card"]["row"] == order[2]


def test_an_unsure_row_goes_to_others_and_never_back(claims, serve):
    server = serve(claims(30)[0].assign(fraud=["no"] + ["yes"] * 29))
    assert "unsure of" in server.turn("A", 0, "unsure")["idle"]
    assert server.turn("B")["card"]["row"] == 0
    assert "with other checkers" in server.turn("C")["idle"]
    assert server.turn("A", show=0)["verdict"] == "unsure"


def test_undoing_the_answer_that_settled_a_dispute_opens_it_again(serve):
    server = serve()
    server.turn("A", 200, "yes")
    turn = server.turn("B", 200, "no")
    assert turn["card"]["row"] == 200 and turn["verdict"] is None
    assert 'A said "yes", B said "no"' in turn["card"]["dispute"]
    server.turn("B", 200, "yes")
    assert server.job.status()["disputed"] == []
    server.turn("B", 200, "withdrawn", show=200)
    assert server.job.status()["disputed"] == [200]


def test_doubtful_yeses_are_served(claims, serve):
    server, table = serve(doubt_yes=True), claims()[0]
    doubted = table.query("fraud == 'yes'")["risk"].nsmallest(2).index
    assert server.turn("A", list="doubted")["card"]["row"] == doubted[0]
    assert server.turn("A", int(doubted[0]), "no", list="doubted")["card"]["row"] == doubted[1]


def test_a_failed_refit_is_shown_and_the_queue_goes_on(serve):
    server = serve()
    order, server.worker.error = queue_of(server.job), MemoryError()
    server.worker.called.clear()
    for row in order[:REFIT_AFTER]:
        server.turn("A", row, "no")
    server.ask("/news")
    assert server.worker.called.wait(60)
    failures = (server.ask("/news").json["failure"] for _ in range(1000))
    assert "MemoryError" in next(filter(None, failures))
    assert server.turn("A")["card"]["row"] == order[REFIT_AFTER]
    assert len(server.job.log()) == REFIT_AFTER


def test_a_worker_that_dies_is_reported_and_replaced():
    worker = Worker()
    try:
        first = worker.run(os.getpid)
        with pytest.raises(ValueError, match="invalid literal"):
            worker.run(partial(int, "x"))
        with pytest.raises(RuntimeError, match="was ended"):
            worker.run(partial(os._exit, 1))
        assert worker.run(os.getpid) not in (first, os.getpid())
    finally:
        worker.stop()


def test_uploads_are_taken_all_or_none_and_a_refusal_names_the_file(
    claims, serve, saved_page, monkeypatch
):
    monkeypatch.setattr(routes, "MAX_UPLOAD", 5000)
    server, good = serve(), "claim_id,checked\nC200,yes\n"
    foreign = saved_page(rank_table(claims(seed=1)[0], "fraud"), {201: "yes"}).to_csv(index=False)
    for text in foreign, "<html><p>A page</p></html>", "", "\x89PNG\r\n\x1a\n\0\0":
        refusal = server.upload(**{"good.csv": good, "../bad one.csv": text})
        assert refusal.status_code == 400 and ": bad one.csv" in refusal.text, refusal.text
    large = server.upload(large=good * 1000)
    assert large.status_code == 413 and "Nothing was taken" in large.text
    assert server.job.log().empty
    assert server.upload(good=good).json["said"] == "Took in 1 new answer."


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_the_finds_and_the_log_keep_the_users_text(format, claims, serve):
    table = claims()[0].assign(row="mine", town="=1+1")
    server = serve(table)

    def download(name):
        content = io.BytesIO(server.ask("/download", file=f"{name}.{format}").data)
        if format == "csv":
            return pd.read_csv(content).replace(r"^'(?==)", "", regex=True)
        return pd.read_excel(content, engine="calamine")

    assert download("log").empty
    first, *labeled = np.flatnonzero(table["fraud"] == "yes").tolist()
    server.job.answer({first: False, 200: True, 201: None}, by="=AB")
    finds, log = download("finds"), download("log")
    assert finds["row_2"].tolist() == [*labeled, 200] and set(finds["town"]) == {"=1+1"}
    assert finds["found_by"].tolist() == ["label"] * len(labeled) + ["check"]
    assert log[["claim_id", "answer", "by"]].values.tolist() == [
        [f"C{first}", "no", "=AB"],
        ["C200", "yes", "=AB"],
        ["C201", "unsure", "=AB"],
    ]


def options_of(job):
    with job.database.reading() as now:
        return now.record.options


def test_the_same_command_resumes_and_takes_new_options(claims):
    claims()[0].to_csv(table := Path("claims.csv"), index=False)
    claims(20, seed=1, start=300)[0].to_csv(more := Path("more.csv"), index=False)
    open_job(table, Options("fraud", prior=0.2), add=more).answer({200: True})
    job = open_job(table, Options("fraud", prior=0.2, recall=0.9), add=more)
    assert (len(job.log()), job.status()["rows"]) == (1, 320)
    assert options_of(job) == Options("fraud", recall=0.9)
    assert len(open_job(table, Options()).log()) == 1
    with pytest.raises(ValueError, match="another --label"):
        open_job(table, Options("town"))


@pytest.mark.parametrize(
    "edit",
    [
        lambda table: table.head(200),
        lambda table: table.assign(amount=table["amount"] + 1),
        lambda table: table.drop(columns="fraud"),
    ],
)
def test_another_table_of_the_same_name_is_refused(edit, claims):
    claims()[0].to_csv(table := Path("claims.csv"), index=False)
    before = open_job(table, Options("fraud")).path.read_bytes()
    edit(claims()[0]).to_csv(table, index=False)
    with pytest.raises(ValueError, match="liois review claims.liois --add TABLE"):
        open_job(table, Options("fraud", recall=0.9))
    assert Path("claims.liois").read_bytes() == before


def test_checks_typed_into_the_table_meanwhile_are_not_passed_over(claims, typed):
    frame, truth = claims()
    rank_table(frame, "fraud", out=(table := Path("round1.csv")))
    open_job(table, Options())
    typed(pd.read_csv(table), truth, 3).to_csv(table, index=False)
    with pytest.raises(ValueError, match="3 checks .* --answers round1.csv"):
        open_job(table, Options())
    open_job(table, Options(), answers=[table])
    assert len(open_job(table, Options()).log()) == 3
