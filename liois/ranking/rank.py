"""The whole job: read a table, score its rows, report, and write."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import pandas as pd

from liois._internal.arguments import check_count, check_number
from liois._internal.progress import steps
from liois._internal.templates import render
from liois._internal.threads import one_blas_thread
from liois.auto import AutoLIoISClassifier
from liois.ranking.checks import read_round
from liois.ranking.handover import hand_over
from liois.ranking.output import with_results
from liois.ranking.page import Page
from liois.ranking.saving import destinations, write_files
from liois.ranking.scores import Scores, fit_model
from liois.ranking.sparing import spare_checks
from liois.ranking.summary import summarise
from liois.tables.reading import Source, read_table
from liois.tables.spelling import printable
from liois.tables.table import Table
from liois.tables.writing import check_room

# The options that say what the columns mean, and those that say how the labels arose.
COLUMNS = ("label", "verified", "positive", "negative", "unlabeled", "id", "group", "drop", "keep")
MODEL = ("missed", "prior", "selection", "doubt_yes")


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """What :func:`rank_table` found. It prints as the report, and a notebook shows it as a page.

    Attributes
    ----------
    table : pandas.DataFrame
        The rows in their order, on the caller's index, with a column for checks and the results.
        ``next_rank`` counts from 1 down the unchecked "no" and blank rows, likeliest first, and
        ``audit_rank`` has them in the audit's random order. :ref:`own_table-columns` gives the
        rest. Fill in checks, and pass it to :func:`rank_table` for the next round.
    summary : dict
        The report as plain data, which ``liois rank --json`` prints. ``left`` has the range of
        positives among the unchecked rows, and whether it is ``measured``. ``recall_at_least``
        holds with 95% confidence, and is None before an audit.
    model : AutoLIoISClassifier
        The fitted estimator. It takes cleaned columns; give raw rows to :meth:`score`.
    page : Page
        What ``--report`` writes; ``page.html()`` returns the document.
    """

    table: pd.DataFrame
    summary: dict[str, Any]
    model: AutoLIoISClassifier
    page: Page
    _reading: dict[str, Any]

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
        rows = self.page.scores.job.rows.read_other(other, sheet=sheet, **self._reading)
        for note in rows.notes:
            warnings.warn(f"{rows.table.name}: {note}", stacklevel=2)
        return with_results(rows.table, self.page.scores.of_other(rows))

    def __repr__(self) -> str:
        return render("ranking/report.txt", summary=self.summary, safe=printable)

    def _repr_html_(self) -> str:
        return self.page.html(whole=False)


def rank_table(
    table: Source,
    label: str,
    *,
    verified: str | None = None,
    answers: Source | Sequence[Source] = (),
    positive: Any = (),
    negative: Any = (),
    unlabeled: Any = (),
    id: str | None = None,
    group: str | None = None,
    drop: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    recall: float | None = None,
    new_audit: bool = False,
    missed: float | None = None,
    prior: float | None = None,
    selection: str = "auto",
    doubt_yes: bool = False,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    score: Source | None = None,
    plot: str | PathLike[str] | None = None,
    report: str | PathLike[str] | None = None,
    top: int = 10,
    quality: bool = True,
    sheet: str | None = None,
    score_sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    progress: bool = False,
) -> Ranking:
    """List the rows to check next, and say how many positives are left.

    This is ``liois rank``. Each option has the name of its flag, and messages call it by that:
    ``--drop`` is ``drop=``. Every input is checked before the fit, which is the slow part.
    :ref:`ch-own_table` walks through a whole job.

    Parameters
    ----------
    table : DataFrame, str or path
        The rows, or a CSV, TSV, xlsx or Parquet file. A DataFrame is left as it is.
    label : str
        The column that says yes, no or nothing.
    verified : str, optional
        The column of reliable checks: spelled like the label, and blank on unchecked rows. By
        default, the one that an earlier run added, or else a new one called ``checked``.
    answers : path or list of paths, optional
        Files of answers to add to the checks, such as the page saves. Each has the id column, or
        ``row``, and ``checked``.
    positive, negative : value or list, optional
        What means yes and what means no, in place of the usual words.
    unlabeled : value or list, optional
        What means blank, besides an empty cell.
    id : str, optional
        The column that names the rows in the report. By default, the best identifier found.
    group : str, optional
        The column whose value the rows of one case share. By default, an id that repeats.
    drop, keep : str or list of str, optional
        Columns to leave out, and columns to use although they look like identifiers or
        give the label away.
    recall : float, optional
        The share of all positives to find. The report then says whether you may stop.
    new_audit : bool, default=False
        Draw a new audit in place of one that has begun.
    missed : float, optional
        The share of positives that the labeling missed; 0 if a "no" is reliable. By default,
        anything from none to half.
    prior : float, optional
        The share of positives among the unchecked blank rows, if you know it.
    selection : {"auto", "random", "features", "class"}, default="auto"
        How the labeled rows were chosen: as a fair sample, for something in their columns, or
        class by class.
    doubt_yes : bool, default=False
        Allow that a "yes" is wrong, and list the doubtful ones.
    seed : int, default=0
        The same seed gives the same result.
    out : str or path, optional
        Write the rows with the added columns as CSV, TSV, xlsx or Parquet, as the name says.
    score : DataFrame, str or path, optional
        A second table to score and report on. ``out`` then holds its rows.
    plot : str or path, optional
        Draw the probabilities by kind of row, as PNG, SVG, PDF or JPEG.
    report : str or path, optional
        Write one self-contained HTML page, on which the listed rows can be answered.
    top : int, default=10
        The rows in each list of the report. The page has 200, or this many if that is more.
    quality : bool, default=True
        Estimate the accuracy and the like on the blank rows; ``--no-quality`` turns it off.
    sheet, score_sheet : str, optional
        The sheets of ``table`` and ``score``, where several could hold the rows.
    encoding : str, optional
        That of the text files. By default it is detected.
    decimal : {"point", "comma"}, optional
        The decimal mark, where cells like 1,234 leave it open.
    progress : bool, default=False
        Show the current step on standard error, once a run has become long.

    Returns
    -------
    Ranking
        The rows with their scores, the report and the model.

    Examples
    --------
    >>> from liois.example import example_table
    >>> ranking = rank_table(example_table().head(150), "buggy")
    >>> ranking.summary["columns_left_out"]
    {'file': 'identifier'}
    >>> ranking.table.nsmallest(3, "suspect_rank")["buggy"].tolist()
    ['no', 'no', 'no']
    >>> ranking.summary["left"]["measured"]
    False
    """
    if isinstance(answers, str | PathLike | pd.DataFrame | Table):
        answers = [answers]
    answers = list(answers or ())
    options, reading = dict(locals()), {"encoding": encoding, "decimal": decimal}
    check_count(top, "top", 0)
    check_count(seed, "seed", 0)
    if recall is not None:
        check_number(recall, "recall", 0, 1)
    files = destinations(options, sources=[table, score, *answers])

    with steps(4, show=progress) as step, one_blas_thread():
        step("reading")
        cells = read_table(table, [str(label)], sheet=sheet, **reading)
        job = read_round(cells, answers, **{name: options[name] for name in COLUMNS})
        other = None if score is None else job.rows.read_other(score, sheet=score_sheet, **reading)
        if "out" in files:
            check_room(files["out"], (other or job.rows).table)
            spare_checks(files["out"], other or job.rows, job.rows)

        step(f"scoring {len(cells):,} rows")
        model = fit_model(job.rows, seed, **{name: options[name] for name in MODEL})
        scores = Scores(job, model, other, seed, top, recall, new_audit, quality)

        step("reporting")
        summary = summarise(scores, top, files, hand_over(options, rank_table.__kwdefaults__ or {}))
        page = Page(summary, scores)

        step("writing")
        write_files(files, page)
    return Ranking(with_results(job.rows.table, scores.results), summary, model, page, reading)
