"""Where a job stands, as the page lays it out: a few figures, a chart, and the sentences."""

from dataclasses import dataclass

from liois.review.job.options import Options
from liois.review.report import remarks
from liois.review.report.headlines import headlines, methods
from liois.review.report.page.chart import Chart, chart_of
from liois.review.report.status import Status
from liois.review.report.wording import goal, percent, span


@dataclass(frozen=True)
class Figure:
    """A number that stays in view."""

    name: str
    value: str
    caption: str
    way: float | None = None
    """The part of the way to the goal, if there is one."""


@dataclass(frozen=True)
class Standing:
    """All that the page says of a `Status`."""

    finished: bool
    verdict: str
    figures: list[Figure]
    chart: Chart
    sentences: dict[str, str]
    """By their headings. None is empty."""
    actions: list[str]
    remarks: list[str]
    methods: str


def standing_of(status: Status, options: Options) -> Standing:
    """Word the status."""
    said, chart = headlines(status), chart_of(status["rounds"])
    sentences = {
        "Found": said["found"],
        "Left": said["left"],
        "Latest": said["latest"],
        "Proof": said["proof"],
    }
    found = Figure("Found", f"{chart.finds:,}", f"in {chart.checks:,} checked")
    return Standing(
        finished=status["next_step"]["list"] is None,
        verdict=said["verdict"],
        figures=[found, _left(status), _proved(status)],
        chart=chart,
        sentences={heading: text for heading, text in sentences.items() if text},
        actions=remarks.actions(status),
        remarks=remarks.checking(status),
        methods=methods(status, options),
    )


def _left(status: Status) -> Figure:
    """An assumed range stands only beside its assumption, for which there is no room here."""
    left = status["left"]
    if not left["measured"]:
        return Figure("Left", "?", "not measured yet")
    ends = span(left["low"], left["high"], left["rows"])
    return Figure("Left", ends, f"in {left['rows']:,} unchecked")


def _proved(status: Status) -> Figure:
    proved, target = status["recall_at_least"], status["next_step"]["target"]
    value = "?" if proved is None else f"{'≥ ' if proved < 1 else ''}{percent(proved)}"
    if target is None:
        return Figure("Share found", value, "no goal set")
    return Figure("Share found", value, f"goal {goal(target)}", min((proved or 0) / target, 1))
