"""The whole job: read a table, fit the estimator, report and write."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from liois.auto import AutoLIoISClassifier
from liois.base import check_count, check_number, one_blas_thread
from liois.progress import steps
from liois.ranking import wording
from liois.ranking.evidence import weigh_evidence
from liois.ranking.findings import CURVE_POINTS, PAGE_ROWS, build_page
from liois.ranking.fit import Fit, fit_ranking
from liois.ranking.forecast import forecast, simulate
from liois.ranking.inputs import LabeledRows, Rows, read_labeled
from liois.ranking.output import results_for, with_results, without_earlier_results
from liois.ranking.page import Page
from liois.ranking.quality import judge, obstacle
from liois.ranking.reasons import Explainer
from liois.ranking.report import render
from liois.ranking.results import entries, row_results
from liois.ranking.saving import Files
from liois.ranking.summary import Summary, describe_fit, describe_scored, describe_table
from liois.tables.reading import Source, read_table
from liois.tables.writing import check_room


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """What :func:`rank_table` found. It prints as the report, and a notebook shows its page.

    Attributes
    ----------
    table : pandas.DataFrame
        The rows in their order, on the caller's index, with more columns. ``probability`` is the
        chance of being positive judged from a row's features, and ``probability_given_label``
        takes in its label or check too. ``suspect_rank``, ``blank_rank`` and ``doubt_rank`` count
        from 1 on the unchecked "no", blank and doubted "yes" rows. ``reasons`` explains the first
        200 of each list.
    summary : dict
        The report as plain data, which ``liois rank --json`` prints.
    model : AutoLIoISClassifier
        The fitted estimator. It takes cleaned columns; give raw rows to :meth:`score`.
    page : Page
        What ``--report`` writes; ``page.html()`` returns the document.
    _rows, _reading, _explainer
        What it takes to read and explain another table like the first.
    """

    table: pd.DataFrame
    summary: dict[str, Any]
    model: AutoLIoISClassifier
    page: Page
    _rows: LabeledRows
    _reading: dict[str, Any]
    _explainer: Explainer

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
        rows = self._rows.read_other(other, sheet=sheet, **self._reading)
        for note in rows.notes:
            warnings.warn(f"{rows.table.name}: {note}", stacklevel=2)
        results = _scored(self.model, self._explainer, rows, 0)
        return with_results(rows.table, results_for(rows.table, **results))

    def __repr__(self) -> str:
        return render(self.summary)

    def _repr_html_(self) -> str:
        return self.page.html(whole=False)


def rank_table(
    table: Source,
    label: str,
    *,
    verified: str | None = None,
    positive: Any = (),
    negative: Any = (),
    unlabeled: Any = (),
    id: str | None = None,
    drop: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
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
    """Find the "no" rows to check again, and the blank rows to look at first.

    This is ``liois rank``. Each option has the name of its flag, and messages call it by that:
    ``--drop`` is ``drop=``. Every input is checked before the fit, which is the slow part.

    Parameters
    ----------
    table : DataFrame, str or path
        The rows, or a CSV, TSV, xlsx or Parquet file. A DataFrame is left as it is.
    label : str
        The column that says yes, no or nothing.
    verified : str, optional
        The column with the outcome of a second, reliable check: spelled like the label, and blank
        on unchecked rows. If the table has none yet, ``out`` gains an empty one. The new result
        columns then replace those of the last round.
    positive, negative : value or list, optional
        What means yes and what means no, in place of the usual words.
    unlabeled : value or list, optional
        What means blank, besides an empty cell.
    id : str, optional
        The column that names the rows in the report. By default, the best identifier found.
    drop, keep : str or list of str, optional
        Columns to leave out, and columns to use although they look like identifiers or
        give the label away.
    prior : float, optional
        The share of positives among the blank rows. By default it is estimated.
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
        Write the findings as one self-contained HTML page.
    top : int, default=10
        The rows in each list of the report.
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
    """
    check_count(top, "top", 0)
    check_count(seed, "seed", 0)
    if prior is not None:
        check_number(prior, "prior", 0, 1)
    files = Files(*(None if name is None else Path(name) for name in (out, plot, report)))
    files.check([table, score])
    reading = {"encoding": encoding, "decimal": decimal}

    with steps(4, show=progress) as step, one_blas_thread():
        step("reading")
        whole = read_table(table, [str(label)], sheet=sheet, **reading)
        bare = without_earlier_results(whole)
        is_new = out and score is None and not bare.matches(str(verified))
        rows = read_labeled(
            bare,
            label,
            verified=None if is_new else verified,
            positive=positive,
            negative=negative,
            unlabeled=unlabeled,
            id=id,
            drop=drop,
            keep=keep,
            ranked_before=bare.names != whole.names,
        )
        other = None if score is None else rows.read_other(score, sheet=score_sheet, **reading)
        if files.out:
            check_room(files.out, (other or rows).table)
        if verified is not None:
            files.spare_checks((other or rows).table, str(verified))

        step(f"fitting and scoring {len(rows.table):,} rows")
        fit = fit_ranking(
            rows.X, rows.labels, seed, prior=prior, selection=selection, trust_yes=not doubt_yes
        )

        step("finding reasons")
        explainer = Explainer(fit.model.decision_function, rows.X, seed)
        chances = fit.probability, fit.model.positive_proba_
        results = row_results(rows, *chances, fit.lists, explainer, top)
        listed = {name: entries(rows, results, name, max(top, PAGE_ROWS)) for name in fit.lists}
        found = {name: each[:top] for name, each in listed.items()}

        step("forecasting and reporting")
        summary, curves = _report(rows, fit, found, top, seed, quality)
        summary["importance"] = {name: round(s, 6) for name, s in explainer.importance.items()}
        own = whole if verified is None else rows.table
        results = results_for(own, **results)
        if verified is not None and rows.verified is None:
            results[verified] = None
            summary["notes"].append(f"Nothing is checked yet. Use the new column {verified!r}.")
        written = own, results
        if other:
            scored = _scored(fit.model, explainer, other, top)
            summary["scored"] = describe_scored(other, scored, top)
            summary["notes"] += [f"{other.table.name}: {note}" for note in other.notes]
            listed["scored"] = entries(other, scored, "likeliest_blanks", max(top, PAGE_ROWS))
            written = other.table, results_for(other.table, **scored)
        page = build_page(summary, listed, curves, top)
        if out or plot or report:
            summary["written"] = files.write(*written, rows, fit.model.held_out_proba_, page)
    return Ranking(with_results(own, results), summary, fit.model, page, rows, reading, explainer)


def _report(
    rows: LabeledRows, fit: Fit, lists: Summary, top: int, seed: int, quality: bool
) -> tuple[Summary, Summary]:
    """Return the summary, and for each list a curve of its expected finds."""
    known = rows.labels.known
    evidence = weigh_evidence(rows.X, known, fit.model.held_out_proba_)
    outcomes = simulate(fit, evidence, seed)
    summary = describe_table(rows) | describe_fit(rows, fit, evidence, outcomes, top) | lists
    notes, summary["quality"] = wording.caveats(summary, 0), None
    if quality and (reason := obstacle(fit, evidence)):
        notes.append(f"Quality is not estimated: {reason}.")
    elif quality:
        summary["quality"] = judge(fit, outcomes["likeliest_blanks"], rows.X, known, seed)
    summary["notes"] = notes + fit.notes + rows.notes
    lengths = np.linspace(0, max(top, PAGE_ROWS), CURVE_POINTS + 1).round().astype(int).tolist()
    return summary, {name: forecast(each, lengths) for name, each in outcomes.items()}


def _scored(model: AutoLIoISClassifier, explainer: Explainer, rows: Rows, top: int) -> pd.DataFrame:
    probability = model.predict_proba(rows.X)[:, 1]
    order = np.argsort(-probability, kind="stable")
    lists = {"suspects": order[:0], "likeliest_blanks": order}
    return row_results(rows, probability, probability, lists, explainer, top)
