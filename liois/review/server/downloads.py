"""The files that the live page gives at the end of a job, or at any time before."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from liois._internal.threads import one_blas_thread
from liois.review.inputs.typed_checks import with_checks
from liois.review.job.columns import named_for
from liois.review.job_file import Job
from liois.review.ranking import publish
from liois.review.report.handover import Files
from liois.review.server.worker import Worker
from liois.tables.table import Table
from liois.tables.writing import check_room, output_format, write_table

FORMATS = ("csv", "xlsx")


@dataclass(frozen=True)
class Download:
    """A file on offer, and the function that writes it from a job file."""

    description: str
    write: Callable[[Path, Path], None]
    needs_fit: bool = False


def make_download(job: Job, worker: Worker, file: str) -> tuple[str, bytes]:
    """Return the name and content of one of the `DOWNLOADS`, asked for as in ``finds.csv``."""
    name, _, format = file.partition(".")
    if name not in DOWNLOADS or format not in FORMATS:
        raise ValueError(f"there is no download {file!r}")
    download = DOWNLOADS[name]
    with TemporaryDirectory() as folder:
        out = Path(folder, f"{job.path.stem}_{file}")
        write = partial(download.write, job.path, out)
        if download.needs_fit:
            worker.run(write)
        else:
            write()
        return out.name, out.read_bytes()


def _write_ranked(path: Path, out: Path) -> None:
    job = Job.open(path)
    check_room(Path(out.name), job.rows().table)
    with one_blas_thread():
        publish(job.refit(), Files(path, is_job=True, out=out))


def _write_finds(path: Path, out: Path) -> None:
    job = Job.open(path)
    labels = job.rows().labels
    with job.database.reading() as now:
        record = now.record
    table, finds = with_checks(record, labels), np.flatnonzero(record.positive)
    found_by = np.where(np.isnan(record.log.checks()[finds]), "label", "check")
    columns = [
        cells.iloc[finds] if isinstance(cells, pd.Series) else cells[finds]
        for cells in table.columns
    ]
    added = named_for(table, pd.DataFrame({"row": finds, "found_by": found_by}))
    _write(out, replace(table, columns=columns, rows=table.rows[finds]), added)


def _write_log(path: Path, out: Path) -> None:
    job = Job.open(path)
    log, rows = job.log(), job.rows()
    log["at"] = log["at"].dt.strftime("%Y-%m-%dT%H:%M:%SZ")
    if rows.id_column is not None:
        ids = rows.table.text(rows.id_column, log["row"].to_numpy()).tolist()
        log.insert(1, rows.table.names[rows.id_column], ids, allow_duplicates=True)
    _write(out, Table.from_frame(log), pd.DataFrame())


def _write(out: Path, table: Table, added: pd.DataFrame) -> None:
    check_room(Path(out.name), table)
    with out.open("wb") as file:
        write_table(file, output_format(out), table, added)


DOWNLOADS = {
    "finds": Download("The finds alone, those known by their label included", _write_finds),
    "ranked": Download("The whole table, with its checks and results", _write_ranked, True),
    "log": Download("The log of answers: who said what, and when", _write_log),
}
