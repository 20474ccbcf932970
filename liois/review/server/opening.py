"""Find the job that a command means: make it from a table, or go on with it."""

from collections.abc import Sequence
from pathlib import Path

from liois.review.inputs.intake import open_table
from liois.review.job.answers import DISPUTED, UNANSWERED
from liois.review.job.database import SUFFIX, is_job_file
from liois.review.job.options import Options
from liois.review.job.record import Record
from liois.review.job_file import Job
from liois.review.report.handover import quote
from liois.review.report.wording import count


def open_job(
    source: Path,
    given: Options,
    *,
    answers: Sequence[Path] = (),
    add: Path | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Job:
    """Open a job file, or a table's job, which lies beside it and is made if there is none."""
    if str(source) == "-":
        raise ValueError("a job is kept beside its table, so name a file and not standard input")
    path, is_job = source.with_suffix(SUFFIX), is_job_file(source)
    if is_job:
        job = Job.open(source)
        job.set_options(given)
    elif path.exists():
        job = Job.open(path)
        _resume(job, source, given, sheet, encoding, takes_checks=source in answers)
    else:
        job = Job.create(path, source, sheet=sheet, encoding=encoding, **given.given())

    if answers:
        job.take_answers(answers)
    if add is not None:
        job.add(add, sheet=sheet if is_job else None, encoding=encoding)
    return job


def _resume(
    job: Job,
    source: Path,
    given: Options,
    sheet: str | None,
    encoding: str | None,
    *,
    takes_checks: bool,
) -> None:
    """Refuse unless the job holds all that the table does, so that nothing is passed over."""
    with job.database.reading() as now:
        record = now.record.snapshot()
    go_on = f"liois review {quote(str(job.path))}"
    choices = (
        f"Go on with the job as it is with `{go_on}`, give it new rows with `{go_on} --add TABLE`, "
        "or rename it to begin a new job"
    )
    try:
        table, _ = open_table(source, record.options, sheet, encoding)
    except ValueError as error:
        raise ValueError(f"{job.path} exists, and does not fit: {error}. {choices}") from error
    if not set(table.keys) <= set(record.keys):
        raise ValueError(f"{job.path} exists, and has other rows or cells than {source}. {choices}")
    if not takes_checks and (unknown := _checks_not_in(record, table)):
        raise ValueError(
            f"{source} has {count(unknown, 'check')} that {job.path} lacks. Take them in with "
            f"`{go_on} --answers {quote(str(source))}`, or go on without them with `{go_on}`"
        )
    # The same command names the same prior, which was a share of the rows unchecked back then.
    job.set_options(given.after_answers() if len(record.log) > len(table.log) else given)


def _checks_not_in(record: Record, table: Record) -> int:
    rows = {key: row for row, key in enumerate(record.keys)}
    return sum(
        state not in (answer.verdict for answer in record.log.about(rows[key]))
        for key, state in zip(table.keys, table.log.states().tolist(), strict=True)
        if state not in (UNANSWERED, DISPUTED)
    )
