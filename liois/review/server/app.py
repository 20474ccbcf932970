"""What the live page may ask for. Each route is a few lines on top of the job."""

from http import HTTPStatus
from io import BytesIO
from typing import Any, TypeVar
from urllib.parse import quote

from flask import Flask, Response, jsonify, request, send_file
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from liois._internal.templates import render
from liois.review.job.answers import NO, UNSURE, WITHDRAWN, YES
from liois.review.job.options import Options
from liois.review.job_file import Job
from liois.review.queue.prices import GOALS
from liois.review.report.page.documents import TEMPLATES, title_of
from liois.review.report.page.form import question_of
from liois.review.report.page.reading import reading_of
from liois.review.report.page.standing import standing_of
from liois.review.report.wording import count, goal
from liois.review.server import turns
from liois.review.server.downloads import DOWNLOADS, make_download
from liois.review.server.refitting import Refitter
from liois.review.server.uploads import take_uploads
from liois.review.server.worker import Worker

Value = TypeVar("Value")

MAX_UPLOAD, MAX_NAME = 50_000_000, 60
TOO_LARGE = (
    f"That is over {MAX_UPLOAD // 10**6} MB, far more than a page's answers. Nothing was taken. "
    "Give a whole table to `liois review JOB --answers FILE`."
)


def make_app(job: Job, worker: Worker, refitter: Refitter, name: str) -> Flask:
    """Return the app, which serves no file. The page offers ``name`` to whoever opens it."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD
    for kind in HTTPException, ValueError, OSError, RuntimeError:
        app.register_error_handler(kind, _explain)

    @app.get("/")
    def page() -> str:
        rows = job.rows()
        with job.database.reading() as now:
            record = now.record
        shares = sorted({*GOALS, 0.99, record.options.recall or GOALS[0]})
        return render(
            f"{TEMPLATES}/live.html",
            title=title_of(record, rows),
            job=job.path.name,
            name=name,
            question=question_of(record, rows),
            reading=reading_of(record, rows),
            goals={share: goal(share) for share in shares},
            downloads=DOWNLOADS,
            share_days=turns.SHARE_DAYS,
            max_share=turns.MAX_SHARE,
            settings={"max_upload": MAX_UPLOAD, "too_large": TOO_LARGE},
        )

    @app.post("/turn")
    def turn() -> Response:
        by, asked = _name("by"), request.get_json()
        verdicts = _verdicts(asked["answer"]) if "answer" in asked else {}
        show = _get(asked, "show", int) if "show" in asked else None
        doubted = refitter.doubted if asked.get("list") == "doubted" else None
        return jsonify(turns.take_turn(job, by, verdicts, show=show, doubted=doubted))

    @app.get("/news")
    def news() -> Response:
        refitter.ask_if_behind()
        status = job.status()
        with job.database.reading() as now:
            options, holders = now.record.options, turns.holders(now.record)
        standing = standing_of(status, options)
        return jsonify(
            html=render(f"{TEMPLATES}/news.html", standing=standing, holders=holders),
            finished=standing.finished,
            goal=options.recall or "",
            fitting=refitter.is_fitting,
            failure=refitter.failure,
        )

    @app.post("/answers")
    def answers() -> Response:
        return jsonify(turns.answers_of(job, _name("by")))

    @app.post("/goal")
    def set_goal() -> Response:
        job.set_options(Options(recall=_get(request.get_json(), "share", float)))
        refitter.ask()
        return jsonify({})

    @app.post("/download")
    def download() -> Response:
        return _attachment(*make_download(job, worker, _get(request.get_json(), "file", str)))

    @app.post("/share")
    def share() -> Response:
        size, by = _get(request.get_json(), "count", int), _get(request.get_json(), "by", str)
        file, content = turns.hand_out(job, _name("to"), size, by)
        return _attachment(file, content.encode(errors="replace"))

    @app.post("/take-back")
    def take_back() -> Response:
        turns.take_back(job, _get(request.get_json(), "holder", str))
        return jsonify({})

    @app.post("/upload")
    def upload() -> Response:
        if not (new := take_uploads(job, request.files.getlist("files"))):
            return jsonify(said="The job has all of these answers already.")
        refitter.ask()
        return jsonify(said=f"Took in {count(new, 'new answer')}.")

    return app


def _get(values: Any, key: str, kind: type[Value]) -> Value:
    if not isinstance(values, dict) or type(values.get(key)) is not kind:
        raise ValueError(f"the request needs {key!r}, as {kind.__name__}")
    return values[key]


def _verdicts(answer: Any) -> dict[int, str]:
    if (verdict := _get(answer, "verdict", str)) not in (YES, NO, UNSURE, WITHDRAWN):
        raise ValueError(f"{verdict!r} is not an answer")
    return {_get(answer, "row", int): verdict}


def _name(key: str) -> str:
    name = " ".join(_get(request.get_json(), key, str).split())
    if not 0 < len(name) <= MAX_NAME:
        raise ValueError(f"a name has 1 to {MAX_NAME} letters")
    return name


def _attachment(name: str, content: bytes) -> Response:
    response = send_file(BytesIO(content), "application/octet-stream", True, name)
    response.headers["X-File-Name"] = quote(name)
    return response


def _explain(error: Exception) -> Response:
    """Answer a failure with a sentence of plain text, which the page shows as it is."""
    if isinstance(error, HTTPException):
        said = TOO_LARGE if isinstance(error, RequestEntityTooLarge) else error.description
        return Response(said, error.code, mimetype="text/plain")
    is_ours = not isinstance(error, ValueError)
    status = HTTPStatus.INTERNAL_SERVER_ERROR if is_ours else HTTPStatus.BAD_REQUEST
    return Response(f"That did not work: {error}.", status, mimetype="text/plain")
