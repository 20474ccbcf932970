"""What a ranking gives back, and the files that it writes."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

import pandas as pd

from liois.auto import AutoLIoISClassifier
from liois.review.inputs.rows import Rows
from liois.review.inputs.typed_checks import with_checks
from liois.review.job.columns import named_for, with_results
from liois.review.queue.round import Round
from liois.review.report.figures import figures_of
from liois.review.report.handover import Files
from liois.review.report.page import Page
from liois.review.report.reasons import Explainer
from liois.review.report.results import results_of, results_of_other
from liois.review.report.saving import write_all
from liois.review.report.summary import Summary, add_scored, summarise
from liois.review.report.terminal import as_text
from liois.tables.reading import Source
from liois.tables.writing import output_format, write_table


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """What :func:`rank_table` found. It prints as the report, and a notebook shows it as a page.

    Attributes
    ----------
    table : pandas.DataFrame
        The rows in their order, on the caller's index, with a column for checks and the results.
        ``queue_rank`` counts from 1 down the rows to check, which mix the likeliest
        (``next_rank``) with random ones (``audit_rank``). :ref:`own_table-columns` gives the
        rest. Fill in checks, and pass it to :func:`rank_table` for the next round.
    summary : dict
        The report as plain data, which ``liois rank --json`` prints. ``left`` has the range of
        positives among the unchecked rows, and whether it is ``measured``. ``recall_at_least``
        holds with 95% confidence, and is None until then.
    model : AutoLIoISClassifier
        The fitted estimator. It takes cleaned columns; give raw rows to :meth:`score`.
    page : Page
        What ``--report`` writes; ``page.html()`` returns the document.
    """

    table: pd.DataFrame
    summary: Summary
    model: AutoLIoISClassifier
    page: Page
    _round: Round
    _explainer: Explainer
    _encoding: str | None

    def score(self, other: Source, *, sheet: str | None = None) -> pd.DataFrame:
        """Score the rows of another table, which needs no labels.

        Parameters
        ----------
        other : DataFrame, str or path
            Its columns are matched by name. Anything skipped or assumed gives a warning.
        sheet : str, optional
            The sheet, if it is a workbook with several.

        Returns
        -------
        pandas.DataFrame
            Its rows with the added columns. All count as blank, so ``suspect_rank`` is empty.
        """
        decimal = self._round.record.options.decimal
        read = self._round.rows.read_other
        rows = read(other, sheet=sheet, encoding=self._encoding, decimal=decimal)
        for note in rows.notes:
            warnings.warn(f"{rows.table.name}: {note}", stacklevel=2)
        return with_results(rows.table, results_of_other(self._round, self._explainer, rows))

    def __repr__(self) -> str:
        return as_text(self.summary)

    def _repr_html_(self) -> str:
        return self.page.html(whole=False)


def publish(
    this: Round,
    files: Files,
    *,
    other: Rows | None = None,
    encoding: str | None = None,
    typed_into_label: int = 0,
) -> Ranking:
    """Report on a round, and write its files. With an ``other`` table, they are about that."""
    record, model = this.record, this.fit.model
    explainer = Explainer(model.decision_function, this.rows, record.options.seed)
    table, results = with_checks(record, this.rows.labels), results_of(this, explainer)
    figures = figures_of(this, explainer.importance, typed_into_label)
    summary = summarise(this, figures, results, files)

    shown, added = table, results
    if other is not None:
        shown, added = other.table, results_of_other(this, explainer, other)
        add_scored(summary, other, added, record.options.top)
    page = Page(summary, this)

    writers: dict[Path, Callable[[IO[bytes]], object]] = {}
    if files.out:
        format, named = output_format(files.out), named_for(shown, added)
        writers[files.out] = partial(write_table, format=format, table=shown, added=named)
    if files.plot:
        # Matplotlib is slow to load, and most runs draw nothing.
        from liois.review.report import plot

        labels, held_out = record.labels[record.counted], model.held_out_proba_
        kind = files.plot.suffix[1:].lower()
        writers[files.plot] = partial(plot.save_plot, format=kind, labels=labels, held_out=held_out)
    if files.report:
        writers[files.report] = lambda file: file.write(page.html().encode(errors="replace"))
    write_all(writers)
    return Ranking(with_results(table, results), summary, model, page, this, explainer, encoding)
