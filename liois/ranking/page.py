"""One self-contained HTML page, on which rows are read and answered."""

import zlib
from dataclasses import dataclass
from datetime import date
from typing import Any

from liois._internal.templates import render
from liois.ranking.reasons import NO_REASON
from liois.ranking.scores import Scores
from liois.ranking.summary import Summary
from liois.tables.spelling import WORD

Queues = dict[str, list[dict[str, Any]]]


@dataclass(frozen=True, eq=False, repr=False)
class Page:
    """What the page shows. Nothing in it is read as markup."""

    summary: Summary
    scores: Scores

    def html(self, *, whole: bool = True) -> str:
        """Return the document or, if not ``whole``, a part for a notebook that takes no answers."""
        queues = self._queues() if whole else {}
        values = {"summary": self.summary, "queues": queues, "job": self._job(queues)}
        return render("ranking/page.html", today=date.today(), whole=whole, **values)

    def _queues(self) -> Queues:
        """Return the lists to answer, that of the next step first."""
        lists, step = self.scores.lists.copy(), self.summary["next_step"]["list"]
        # Answers make an audit only if its order is kept for the next round.
        if self.summary["handover"]["table"]:
            lists["audit"] = self.scores.audit.to_check
        return {
            name: [self._card(name, row) for row in lists[name][: self.scores.explained].tolist()]
            for name in sorted(["next", "audit", "doubted"], key=lambda name: name != step)
            if len(lists.get(name, []))
        }

    def _card(self, name: str, row: int) -> dict[str, Any]:
        """Describe a row in full. One of the audit has nothing that could lead the checker."""
        rows, explainer, blind = self.scores.job.rows, self.scores.explainer, name == "audit"
        table, reasons = rows.table, self.scores.results["reasons"][row]
        features = {column: feature for feature, column in rows.sources.items()}
        fields = []
        for column, heading in enumerate(table.names):
            cell = table.cell(row, column).strip()
            if not cell or column in (rows.id_column, rows.verified) + (rows.label,) * blind:
                continue
            words = []
            if column in features and not blind:
                words = explainer.telling_words(features[column], cell, name == "doubted")
            fields.append((heading, marked(cell, words)))
        return {
            "position": row,
            "row": table.row(row),
            "id": "" if rows.id_column is None else table.cell(row, rows.id_column),
            "reasons": "" if blind or reasons == NO_REASON else reasons,
            "fields": fields,
        }

    def _job(self, queues: Queues) -> dict[str, Any]:
        """Return what the page's script needs to keep answers and to save them."""
        files = self.scores.job.answer_files
        positions = [card["position"] for cards in queues.values() for card in cards]
        lines = {position: files.lines(position) for position in positions}
        # Pages opened from disk share one store, so each keeps its answers under its own key.
        key = zlib.crc32(ascii([self.summary["title"], self.summary["rounds"], lines]).encode())
        file = self.summary["handover"]["answers"]
        return {"file": file, "header": files.header, "lines": lines, "storage": f"liois-{key}"}


def marked(text: str, words: list[str]) -> list[str]:
    """Cut a text into parts, of which every second is one of the words.

    >>> marked("A Free prize, for free", ["free"])
    ['A ', 'Free', ' prize, for ', 'free', '']
    """
    cuts = [0]
    for start, end in (match.span(1) for match in WORD.finditer(text) if match[1].lower() in words):
        # In scripts without spaces the words overlap.
        cuts += [max(start, cuts[-1]), end]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
