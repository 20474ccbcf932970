"""Fill the page's templates. Nothing that comes from a table is read as markup."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import PurePath

import numpy as np

from liois._internal.templates import render
from liois.review.inputs.rows import LabeledRows
from liois.review.job.record import Record
from liois.review.queue.round import Round
from liois.review.report.page.form import Sheet, question_of, sheet_of
from liois.review.report.page.standing import Standing, standing_of
from liois.review.report.summary import Entry, Summary, title
from liois.review.report.wording import count, quoted

TEMPLATES = "review/report/page"
#: A page has at least so many rows of each list.
MIN_ROWS = 200


@dataclass(frozen=True, eq=False, repr=False)
class Page:
    """A round's report, with a form for the queue's first rows."""

    summary: Summary
    round: Round

    def html(self, *, whole: bool = True) -> str:
        """Return the document or, if not ``whole``, a part for a notebook that takes no answers."""
        summary, sheet = self.summary, self._sheet() if whole else None
        report = {
            "title": summary["title"],
            "whole": whole,
            "today": date.today(),
            "standing": self._standing(),
            "summary": summary,
            "notes": [note for note in summary["notes"] if note not in summary["actions"]],
            "listings": self._listings(beside_form=sheet is not None),
        }
        if sheet is None:
            return render(f"{TEMPLATES}/report.html", **report)
        question = question_of(self.round.record, self.round.rows)
        return render(f"{TEMPLATES}/round.html", question=question, sheet=sheet, name="", **report)

    def _standing(self) -> Standing:
        """Open with the same sentences as the terminal."""
        opening = self.summary["opening"]
        standing = standing_of(self.summary, self.round.record.options)
        sentences = standing.sentences | {"Found": opening["found"], "Next": opening["next"]}
        return replace(standing, sentences=sentences, actions=self.summary["actions"])

    def _sheet(self) -> Sheet | None:
        """Return the rows to answer, if there are any."""
        summary, this = self.summary, self.round
        names = ["queue", "doubted"] if summary["next_step"]["list"] else ["doubted"]
        most = max(this.record.options.top, MIN_ROWS)
        lists = {name: this.lists[name][:most] for name in names if len(this.lists.get(name, []))}
        if "scored" in summary or not lists:
            return None
        file = summary["handover"]["answers"] or "answers*.csv"
        return sheet_of(this.record, this.rows, lists, summary["batch"], file)

    def _listings(self, *, beside_form: bool) -> dict[str, list[Entry]]:
        """Return the lists by their headings. Beside a form they would lead the checker."""
        summary, listings = self.summary, {}
        if scored := summary.get("scored"):
            heading = f"Likeliest of the {count(scored['rows'])} scored in {scored['table']}"
            listings[heading] = scored["likeliest"]
        elif not beside_form:
            doubtful = f"Most doubtful {quoted(summary['words']['yes'])} rows"
            listings["Likeliest rows"] = summary["next"] if summary["next_step"]["list"] else []
            listings[doubtful] = summary.get("doubted", [])
        return {heading: entries for heading, entries in listings.items() if entries}


def share_page(record: Record, rows: LabeledRows, share: np.ndarray, name: str, stem: str) -> str:
    """Return a page with only these rows, for the colleague of this name to answer."""
    return render(
        f"{TEMPLATES}/offline.html",
        title=title_of(record, rows),
        today=date.today(),
        question=question_of(record, rows),
        sheet=sheet_of(record, rows, {"queue": share}, len(share), f"{stem}_answers*.csv"),
        name=name,
    )


def title_of(record: Record, rows: LabeledRows) -> str:
    """Name the job."""
    label = record.table.names[rows.labels.column]
    return title(label, rows.labels.words["yes"], PurePath(record.table.name).name)
