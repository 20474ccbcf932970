"""One self-contained HTML page, on which rows are read and answered."""

from dataclasses import dataclass
from html import escape

from liois.review.queue.round import Round
from liois.review.report.reasons import Explainer
from liois.review.report.summary import Summary
from liois.review.report.terminal import as_text


@dataclass(frozen=True, eq=False, repr=False)
class Page:
    """What the page shows. Nothing in it is read as markup."""

    summary: Summary
    round: Round
    explainer: Explainer

    def html(self, *, whole: bool = True) -> str:
        """Return the document or, if not ``whole``, a part for a notebook that takes no answers."""
        return f"<pre>{escape(as_text(self.summary))}</pre>"
