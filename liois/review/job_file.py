"""A job in a file of its own, which takes one answer at a time from several checkers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from liois._internal.arguments import check_count
from liois._internal.threads import one_blas_thread
from liois.review.inputs.adding import add_rows
from liois.review.inputs.answer_files import AnswerFiles, answer_sources
from liois.review.inputs.intake import open_table
from liois.review.inputs.rows import LabeledRows, read_rows
from liois.review.job.answers import NO, UNSURE, WITHDRAWN, YES
from liois.review.job.database import Change, Database
from liois.review.job.options import Options
from liois.review.job.record import Record
from liois.review.queue.fit import check_learnable, fit_model
from liois.review.queue.order import queue
from liois.review.queue.progress import Progress
from liois.review.queue.round import Round, begin_round
from liois.review.ranking import Ranking, publish
from liois.review.report.handover import Files
from liois.review.report.remarks import assumption
from liois.review.report.status import Outlook, Status, outlook_of, status_of
from liois.tables.reading import Source
from liois.tables.writing import as_frame

#: A row that was given to a checker by name stays out of the others' queues for this long.
HOLD_SECONDS = 30 * 60
# These say what the stored labels and checks mean.
_FIXED_OPTIONS = ("label", "verified", "positive", "negative", "unlabeled", "decimal")


class Job:
    """A search for the positives in a table, kept as a record in one SQLite file.

    Make one with :meth:`create`, or go on with :meth:`open`. Every change is on disk when its
    method returns, and several processes may use one file. Rows are numbered from 0 in the order
    read, and added rows follow. :ref:`ch-own_table` walks through a whole job.

    Parameters
    ----------
    path : str or path
        An existing job file.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from liois.example import example_table
    >>> with TemporaryDirectory() as folder:
    ...     job = Job.create(f"{folder}/bugs.liois", example_table().head(150), "buggy")
    ...     job.answer({3: True, 5: None}, by="AB")
    ...     job.log()[["row", "answer", "by"]].values.tolist()
    [[3, 'yes', 'AB'], [5, 'unsure', 'AB']]
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)
        self.database = Database(self.path)
        self._read: tuple[Record, LabeledRows] | None = None

    @classmethod
    def create(
        cls,
        path: str | PathLike[str],
        table: Source,
        label: str | None = None,
        *,
        answers: Source | Sequence[Source] = (),
        sheet: str | None = None,
        encoding: str | None = None,
        **options: Any,
    ) -> Self:
        """Make a job file from a table, which may be one that :func:`rank_table` wrote.

        Parameters
        ----------
        path : str or path
            The file to make, by convention ``NAME.liois``. An existing file is never replaced.
        table, label, answers, sheet, encoding, **options
            As for :func:`rank_table`, but for those that name a file to write or to score.

        Returns
        -------
        Job
            The new job.
        """
        if Path(path).exists():
            raise ValueError(f"{path} exists already; open it, or choose another name")
        record, written = open_table(table, Options(label, **options), sheet, encoding)
        AnswerFiles(record, read_rows(record), written.called).take(answer_sources(answers))
        check_learnable(record)
        Database.create(Path(path), record)
        return cls(path)

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        """Open a job file. One that is damaged, or from a later release, is refused untouched.

        Parameters
        ----------
        path : str or path
            The file.

        Returns
        -------
        Job
            The job as it stands.
        """
        return cls(path)

    def next(self, count: int = 25, *, by: str | None = None) -> pd.DataFrame:
        """Return the first rows of the queue. Only a job that has never been fitted must wait.

        Parameters
        ----------
        count : int, default=25
            The most rows to return.
        by : str, optional
            A checker's name. The rows are then kept from other checkers for half an hour.

        Returns
        -------
        pandas.DataFrame
            The user's own columns, indexed by the rows' numbers.
        """
        check_count(count, "count", 0)
        rows = self.take(count, by)
        with self.database.reading() as now:
            table, checks = now.record.table, now.record.checks
        own = table.select([column for column, name in enumerate(table.names) if name != checks])
        frame = as_frame(own).iloc[rows]
        if any(name is not None for name in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        return frame.set_axis(pd.Index(rows, name="row"))

    def answer(self, answers: Mapping[int, bool | None], by: str = "") -> None:
        """Store answers, all or none. A checker's later answer replaces their earlier one.

        Parameters
        ----------
        answers : mapping
            For each row's number: True, False, or None for "unsure".
        by : str, optional
            The checker. If two differ, the row is disputed until someone answers it again.
        """
        self.write({row: _verdict(row, answer) for row, answer in answers.items()}, by)

    def undo(self, rows: Iterable[int], by: str = "") -> None:
        """Take back a checker's answers. The log keeps them, and gains an entry for each.

        Parameters
        ----------
        rows : iterable of int
            The rows' numbers.
        by : str, optional
            The checker.
        """
        self.write(dict.fromkeys(rows, WITHDRAWN), by)

    def take_answers(self, files: Source | Sequence[Source]) -> int:
        """Take in saved pages' answers, typed files, or copies of a table that this job wrote.

        Parameters
        ----------
        files : path, DataFrame or list of these
            In any order. Answers that the job has already change nothing.

        Returns
        -------
        int
            The number of new answers.
        """
        sources, rows = answer_sources(files), self.rows()
        with self.database.changing() as change:
            before = len(change.record.log)
            if len(change.record) != len(rows.table):
                rows = read_rows(change.record)
            AnswerFiles(change.record, rows).take(sources)
            return _close(change, before)

    def add(self, table: Source, *, sheet: str | None = None, encoding: str | None = None) -> None:
        """Add rows, such as next month's. They get their places at the next fit.

        Parameters
        ----------
        table : DataFrame, str or path
            Its columns are matched by name, and it needs no labels. The same table is added once.
        sheet, encoding : str, optional
            As for :func:`rank_table`.
        """
        with self.database.changing() as change:
            record = change.record
            reading = {"sheet": sheet, "encoding": encoding, "decimal": record.options.decimal}
            grown = add_rows(record, read_rows(record), table, **reading)
            if grown is not record:
                read_rows(grown)  # refuses what no later fit could read
                change.record = grown
                change.store_all()

    def rank(self) -> Ranking:
        """Fit the model to all that is known, and put the queue in a new order.

        Returns
        -------
        Ranking
            As from :func:`rank_table`, which also takes a job file, and writes files.
        """
        with one_blas_thread():
            return publish(self.refit(), Files(self.path, is_job=True))

    def log(self) -> pd.DataFrame:
        """Return every answer, in the order in which they came in.

        Returns
        -------
        pandas.DataFrame
            ``row``; ``answer`` (yes, no, unsure or withdrawn); ``by``; ``at``, in UTC and empty
            for a typed check; and whether the row was ``drawn`` at random.
        """
        with self.database.reading() as now:
            entries, record = list(now.record.log), now.record
            drawn = record.all_draws().drawn[record.first_copy]
        rows = np.array([entry.row for entry in entries], int)
        times = pd.to_datetime([entry.at for entry in entries], utc=True, format="ISO8601")
        answers, checkers = [entry.verdict for entry in entries], [entry.by for entry in entries]
        return pd.DataFrame(
            {"row": rows, "answer": answers, "by": checkers, "at": times, "drawn": drawn[rows]}
        )

    # The rest serves `rank_table` and the server.

    def take(self, count: int, by: str | None, seconds: float = HOLD_SECONDS) -> np.ndarray:
        """Return the queue's first rows that are with no other checker, and hold them for ``by``.

        :meta private:
        """
        self._fit_once()
        with self.database.changing() as change:
            rows, record = queue(change.record), change.record
            others = [row for row, checker in record.held.items() if checker != by]
            rows = rows[~np.isin(rows, others)][:count]
            if by is not None:
                change.hold(rows, by, seconds)
        return rows

    def write(self, verdicts: Mapping[int, str], by: str) -> None:
        """Append an entry for each row.

        :meta private:
        """
        with self.database.changing() as change:
            self.write_in(change, verdicts, by)

    def write_in(self, change: Change, verdicts: Mapping[int, str], by: str) -> None:
        """Do so as part of a larger change.

        :meta private:
        """
        record, before = change.record, len(change.record.log)
        at = datetime.now(UTC).isoformat(timespec="milliseconds")
        for row, verdict in verdicts.items():
            if (
                isinstance(row, bool)
                or not isinstance(row, Integral)
                or row not in range(len(record))
            ):
                raise ValueError(
                    f"{self.path} has no row {row!r}; its rows are 0 to {len(record) - 1}"
                )
            record.log.answer(int(row), verdict, str(by), at, record.order.round)
        _close(change, before)

    def set_options(self, given: Options) -> None:
        """Store the options that are given, unless they would change what the record means.

        :meta private:
        """
        with self.database.reading() as now:
            record = now.record.snapshot()
        options = record.options.updated(given)
        if options == record.options:
            return
        for name in _FIXED_OPTIONS:
            if getattr(options, name) != getattr(record.options, name):
                raise ValueError(
                    f"{self.path} was made with another --{name}, which cannot change; leave it "
                    "out, or make a new job"
                )
        read_rows(replace(record, options=options))  # refuses a column that is not there
        with self.database.changing() as change:
            change.store_options(change.record.options.updated(given))

    def rows(self) -> LabeledRows:
        """Return how the table is read. It is kept until the table or the options change.

        :meta private:
        """
        with self.database.reading() as now:
            record = now.record
            if self._read and _same_input(record, self._read[0]):
                return self._read[1]
            record = record.snapshot()
        self._read = record, read_rows(record)
        return self._read[1]

    def refit(self) -> Round:
        """Fit with the file unlocked, so that answers go on, and then store the new order.

        :meta private:
        """
        while True:
            with self.database.reading() as now:
                seen = now.record.snapshot()
            rows = read_rows(seen)
            fit = fit_model(seen, rows)
            with self.database.changing() as change:
                if not _same_input(change.record, seen):
                    continue
                this = begin_round(change.record.snapshot(), rows, fit)
                change.record = this.record
                change.store_order()
            # The forecasts are slow, and answers need not wait for them.
            outlook = outlook_of(this, assumption(this))
            with self.database.changing() as change:
                change.store_report(dict(outlook))
            return this

    def status(self) -> Status:
        """Return where the job stands after the latest answer, without a fit.

        :meta private:
        """
        self._fit_once()
        rows = self.rows()
        with self.database.reading() as now:
            record, outlook = now.record.snapshot(), cast(Outlook, now.report)
        return status_of(Progress(record), rows, outlook)

    def _fit_once(self) -> None:
        with self.database.reading() as now:
            fitted = bool(now.report)
        if not fitted:
            with one_blas_thread():
                self.refit()


def _verdict(row: int, answer: object) -> str:
    if answer is None:
        return UNSURE
    if isinstance(answer, bool | np.bool_):
        return YES if answer else NO
    raise ValueError(f"the answer to row {row} must be True, False or None, not {answer!r}")


def _close(change: Change, before: int) -> int:
    """Finish a change that logged answers, and count them."""
    new = len(change.record.log) - before
    if new and change.record.options.prior is not None:
        change.store_options(change.record.options.after_answers())
    return new


def _same_input(one: Record, other: Record) -> bool:
    return one.table is other.table and one.options.after_answers() == other.options.after_answers()
