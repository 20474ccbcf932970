"""How long a checker waits for the next row while the model is being refitted.

A trial starts ``liois review`` on a synthetic table, and makes the requests that the page does,
as fast as the page allows. The times are wall-clock, so they need a machine that is otherwise idle.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from scipy.special import expit

from liois.experiments.study import Study, grid
from liois.review import Job

#: The page takes no answer sooner than this after it shows a row.
PAUSE_SECONDS = 0.3
#: A trial goes on for this many answers during refits.
ANSWERS = 200
VOCABULARY, ABSTRACT_WORDS, TITLE_WORDS, TOPIC_WORDS = 20_000, 250, 12, 40


def abstracts(rng: np.random.Generator, rows: int = 2000) -> tuple[pd.DataFrame, np.ndarray]:
    """Make texts by Zipf's law. One in twenty is on the topic, and five of those are labeled."""
    truth = rng.random(rows) < 0.05
    words = np.array(["".join(each) for each in rng.choice(list("aeioklmnrst"), (VOCABULARY, 7))])
    usual = 1 / np.arange(1, VOCABULARY + 1)
    topical = usual.copy()
    topical[rng.choice(np.arange(200, 2000), TOPIC_WORDS)] *= 10

    def texts(length: int) -> list[str]:
        weights = (topical if positive else usual for positive in truth)
        return [" ".join(rng.choice(words, length, p=each / each.sum())) for each in weights]

    table = pd.DataFrame({"title": texts(TITLE_WORDS), "abstract": texts(ABSTRACT_WORDS)})
    return table.assign(label=np.where(truth & (truth.cumsum() <= 5), "yes", "")), truth


def claims(rng: np.random.Generator, rows: int = 50_000) -> tuple[pd.DataFrame, np.ndarray]:
    """Make an id, fifteen numbers and five categories. A random 2% of the rows are labeled."""
    numbers, kinds = rng.normal(size=(15, rows)).round(3), rng.choice(list("ABCDEF"), (5, rows))
    truth = rng.random(rows) < expit(numbers[:3].sum(axis=0) + (kinds[0] == "A") - 4)
    table = pd.DataFrame(
        {"claim_id": [f"C{number:06d}" for number in range(rows)]}
        | {f"amount_{place}": column for place, column in enumerate(numbers)}
        | {f"kind_{place}": column for place, column in enumerate(kinds)}
    )
    labeled = rng.random(rows) < 0.02
    return table.assign(label=np.where(labeled, np.where(truth, "yes", "no"), "")), truth


TABLES = {"abstracts": abstracts, "claims": claims}


def wait_for_rows(table: str, seed: int) -> dict[str, float]:
    """Answer rows through the server, and then time the job file by itself."""
    frame, truth = TABLES[table](np.random.default_rng(seed))
    with TemporaryDirectory() as folder:
        frame.to_csv(file := Path(folder, "table.csv"), index=False)
        with _server(file) as ask:
            waits = _answer_rows(ask, truth)
        started = time.perf_counter()
        job = Job.open(file.with_suffix(".liois"))
        opened = time.perf_counter()
        job.answer({0: bool(truth[0])}, by="another")
        stored = time.perf_counter()
        refits = len(job.status()["rounds"]) - 1
    return {
        "rows": len(frame),
        "answers": len(waits),
        "refits": refits,
        "median_seconds": float(np.median(waits)),
        "p95_seconds": float(np.quantile(waits, 0.95)),
        "longest_seconds": max(waits),
        "open_seconds": opened - started,
        "store_seconds": stored - opened,
    }


def _answer_rows(ask: Callable[..., Any], truth: np.ndarray) -> list[float]:
    """Return the waits from an answer to the next row during refits."""
    waits: list[float] = []
    turn, was_fitting = ask("turn", by="checker"), False
    with ThreadPoolExecutor(1) as background:
        news = background.submit(ask, "news")
        while len(waits) < ANSWERS:
            time.sleep(PAUSE_SECONDS)
            row, started = turn["card"]["row"], time.perf_counter()
            answer = {"row": row, "verdict": "yes" if truth[row] else "no"}
            turn = ask("turn", by="checker", answer=answer)
            wait = time.perf_counter() - started
            if news.done():
                latest, news = news.result(), background.submit(ask, "news")
                if latest["failure"]:
                    raise RuntimeError(latest["failure"])
                was_fitting = latest["fitting"]
            if was_fitting:
                waits.append(wait)
    return waits


@contextmanager
def _server(file: Path) -> Iterator[Callable[..., Any]]:
    """Start the command, and yield a function that makes one of the page's requests."""
    options = ["--label", "label", "--recall", "0.95", "--no-browser"]
    command = [sys.executable, "-m", "liois", "review", str(file), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            if not (address := urlsplit(server.stdout.readline().strip())).netloc:
                raise RuntimeError("the server did not start")

            def ask(path: str, **body: Any) -> Any:
                with closing(HTTPConnection(address.netloc)) as connection:
                    method, content = ("POST", json.dumps(body)) if body else ("GET", None)
                    headers = {"Content-Type": "application/json"}
                    connection.request(method, f"/{path}?{address.query}", content, headers)
                    return json.load(connection.getresponse())

            yield ask
        finally:
            server.kill()


NEXT_ROW = Study(
    "The wait for the next row of `liois review` during a refit, and the job file's times",
    wait_for_rows,
    grid(table=TABLES, seed=[0]),
    settings={"pause_seconds": PAUSE_SECONDS, "answers": ANSWERS},
    alone=True,
)
