"""One round of a job in one call: read, take the answers, fit, report and write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from liois._internal.progress import steps
from liois._internal.threads import one_blas_thread
from liois.review.inputs.adding import add_rows
from liois.review.inputs.answer_files import AnswerFiles, answer_sources
from liois.review.inputs.intake import open_table
from liois.review.inputs.rows import LabeledRows, Rows, read_rows
from liois.review.inputs.typed_checks import with_checks
from liois.review.job.database import is_job_file
from liois.review.job.options import Options
from liois.review.job.record import Record
from liois.review.job_file import Job
from liois.review.queue.fit import fit_model
from liois.review.queue.round import begin_round
from liois.review.ranking import Ranking, publish
from liois.review.report.handover import Files
from liois.review.report.overwriting import spare_checks
from liois.review.report.saving import claim
from liois.tables.reading import Source
from liois.tables.writing import check_room


def rank_table(
    table: Source,
    label: str | None = None,
    *,
    verified: str | None = None,
    answers: Source | Sequence[Source] = (),
    add: Source | None = None,
    positive: Any = (),
    negative: Any = (),
    unlabeled: Any = (),
    id: str | None = None,
    group: str | None = None,
    drop: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    recall: float | None = None,
    value: str | None = None,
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
        The rows, a CSV, TSV, xlsx or Parquet file, or a job file. A DataFrame is left as it is.
        A job file keeps the answers, rows and options that it is given.
    label : str, optional
        The column that says yes, no or nothing. Leave it out to go on with a table that an
        earlier round wrote, under that round's options.
    verified : str, optional
        The column of reliable checks: spelled like the label, and blank on unchecked rows. By
        default, the one that an earlier run added, or else a new one called ``checked``.
    answers : path or list of paths, optional
        Files of answers to add to the checks, such as the page saves. Each has the id column, or
        ``row``, and ``checked``; or it is a checker's copy of a written table. A star in a name
        matches any text.
    add : DataFrame, str or path, optional
        More rows for the job, such as next month's.
    positive, negative : value or list, optional
        What means yes and what means no, in place of the usual words.
    unlabeled : value or list, optional
        What means blank, besides an empty cell.
    id : str, optional
        The column that names the rows in the report. By default, the best identifier found.
    group : str, optional
        The column whose value the rows of one case share; by default, an id that repeats. They
        share a fold when the model is tested, but each is checked and counted by itself.
    drop, keep : str or list of str, optional
        Columns to leave out, and columns to use although they look like identifiers or
        give the label away.
    recall : float, optional
        The share of all positives to find. The report then says whether you may stop.
    value : str, optional
        A column of amounts. The likely rows are then ordered by probability times amount.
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
    given = Options(
        label=label,
        verified=verified,
        positive=positive,
        negative=negative,
        unlabeled=unlabeled,
        id=id,
        group=group,
        value=value,
        drop=drop,
        keep=keep,
        recall=recall,
        missed=missed,
        prior=prior,
        selection=selection,
        doubt_yes=doubt_yes,
        seed=seed,
        top=top,
        quality=quality,
        decimal=decimal,
    )
    inputs = _Inputs(table, answer_sources(answers), add, score, sheet, score_sheet, encoding)
    source = _path(table)
    files = Files(
        source=source,
        is_job=source is not None and is_job_file(source),
        answers=tuple(filter(None, map(_path, inputs.answers))),
        out=_path(out),
        plot=_path(plot),
        report=_path(report),
        scored=score is not None,
    )
    read = list(filter(None, [source, *files.answers, _path(add), _path(score)]))
    with claim(files, read), steps(3, show=progress) as step, one_blas_thread():
        step("reading")
        return (_rank_job if files.is_job else _rank_table)(inputs, given, files, step)


@dataclass(frozen=True, eq=False)
class _Inputs:
    """What a run reads, and how."""

    table: Any
    answers: list[Source]
    add: Source | None
    score: Source | None
    sheet: str | None
    score_sheet: str | None
    encoding: str | None


def _rank_table(
    inputs: _Inputs, given: Options, files: Files, step: Callable[[str], None]
) -> Ranking:
    record, written = open_table(inputs.table, given, inputs.sheet, inputs.encoding)
    rows = read_rows(record)
    taken = AnswerFiles(record, rows, written.called).take(inputs.answers)
    misplaced = written.typed_into_label(rows.labels.y) & np.isnan(record.log.checks())
    if inputs.add is not None:
        reading = {"encoding": inputs.encoding, "decimal": record.options.decimal}
        record = add_rows(record, rows, inputs.add, **reading)
    if taken or inputs.add is not None:
        rows = read_rows(record)
    other = _check_outputs(record, rows, inputs, files)

    step(f"scoring {len(record):,} rows")
    this = begin_round(record, rows, fit_model(record, rows))
    step("reporting")
    typed = int(misplaced.sum())
    return publish(this, files, other=other, encoding=inputs.encoding, typed_into_label=typed)


def _rank_job(
    inputs: _Inputs, given: Options, files: Files, step: Callable[[str], None]
) -> Ranking:
    job = Job.open(inputs.table)
    job.set_options(given)
    if inputs.answers:
        job.take_answers(inputs.answers)
    if inputs.add is not None:
        job.add(inputs.add, sheet=inputs.sheet, encoding=inputs.encoding)
    with job.database.reading() as now:
        record = now.record.snapshot()
    other = _check_outputs(record, job.rows(), inputs, files)

    step(f"scoring {len(record):,} rows")
    this = job.refit()
    step("reporting")
    return publish(this, files, other=other, encoding=inputs.encoding)


def _check_outputs(record: Record, rows: LabeledRows, inputs: _Inputs, files: Files) -> Rows | None:
    """Read the table to score, if any, and see that ``out`` can be written with nothing lost."""
    other = None
    if inputs.score is not None:
        reading = {"encoding": inputs.encoding, "decimal": record.options.decimal}
        other = rows.read_other(inputs.score, sheet=inputs.score_sheet, **reading)
    if files.out:
        check_room(files.out, other.table if other else with_checks(record, rows.labels))
        spare_checks(files.out, record, rows, keeps_job=other is None)
    return other


def _path(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | PathLike) else None
