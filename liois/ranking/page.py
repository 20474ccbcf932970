"""One self-contained HTML page, on which rows are read and answered."""

import zlib
from dataclasses import dataclass
from datetime import date
from typing import Any

from liois.ranking.answers import AnswerFiles
from liois.ranking.reasons import NO_REASON
from liois.ranking.scores import Scores
from liois.ranking.summary import Summary, batch
from liois.ranking.wording import TITLES, Wording
from liois.tables.spelling import WORD
from liois.templates import render


@dataclass(frozen=True, eq=False, repr=False)
class Page:
    """What the page shows. Nothing in it is read as markup."""

    summary: Summary
    scores: Scores

    def html(self, *, whole: bool = True) -> str:
        """Return the document or, if not ``whole``, a part for a notebook that takes no answers."""
        summary, queues = self.summary, self._queues() if whole else []
        worth_showing = (
            summary["held_out"]["beats_chance"] and summary["next_step"]["list"] == "next"
        )
        lengths = [round(share * batch(summary)) for share in (0.1, 0.25, 0.5, 0.75, 1)]
        return render(
            "ranking/page.html",
            title=summary["title"],
            summary=summary,
            wording=Wording(summary),
            today=date.today(),
            queues=queues,
            forecast=self.scores.counts.forecast("next", lengths) if worth_showing else [],
            job=self._job(queues),
            whole=whole,
        )

    def _queues(self) -> list[dict[str, Any]]:
        """Return the lists to answer, that of the next step first."""
        lists, step = self.scores.lists.copy(), self.summary["next_step"]["list"]
        # Answers make an audit only if its order is kept for the next round.
        if self.summary["handover"]["table"]:
            lists["audit"] = self.scores.audit.to_check
        return [
            {
                "name": name,
                "title": TITLES[name],
                "goal": batch(self.summary) if name == step else len(shown),
                "cards": [self._card(name, row) for row in shown],
            }
            for name in sorted(TITLES, key=lambda name: name != step)
            if name in lists and (shown := lists[name][: self.scores.explained].tolist())
        ]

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

    def _job(self, queues: list[dict[str, Any]]) -> dict[str, Any]:
        """Return what the page's script needs to keep answers and to save them."""
        files = AnswerFiles(self.scores.job.rows)
        positions = [card["position"] for queue in queues for card in queue["cards"]]
        lines = {position: files.lines(position) for position in positions}
        # Pages opened from disk share one store, so each keeps its answers under its own key.
        key = zlib.crc32(ascii([self.summary["title"], self.summary["rounds"], lines]).encode())
        file = self.summary["handover"]["answers"]
        return {"file": file, "header": files.header(), "lines": lines, "storage": f"liois-{key}"}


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
