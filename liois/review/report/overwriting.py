"""Refuse to write a table over a file that holds checks which the job lacks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from liois.review.inputs.answer_files import row_names
from liois.review.inputs.intake import Written, take_apart
from liois.review.inputs.rows import LabeledRows
from liois.review.job.answers import UNANSWERED
from liois.review.job.record import Record
from liois.tables.reading import read_tables

ADVICE = "give --out a new name"


def spare_checks(out: Path, record: Record, rows: LabeledRows, keeps_job: bool = True) -> None:
    """Refuse to replace ``out`` by the job's table or, unless it ``keeps_job``, by another."""
    if not out.is_file():
        return
    try:
        sheets = [take_apart(each) for each in read_tables(out, [str(record.options.label)])]
    except ValueError as error:
        raise ValueError(f"{out} cannot be read, so it may hold checks; {ADVICE}") from error
    if len(sheets) > 1:
        raise ValueError(f"{out} has {len(sheets)} sheets, which would be lost; {ADVICE}")

    for old in sheets:
        same = _same_rows(old, record, rows) if keeps_job else [None] * len(old.own)
        for column, name in enumerate(old.own.names):
            if lost := _count_lost(old, column, same, record, rows):
                raise ValueError(
                    f"{out} holds checks in {name!r} that {record.table.name} lacks, and "
                    f"{lost:,} would be lost; to use them, give {out} to --answers, or {ADVICE}"
                )


def _same_rows(old: Written, record: Record, rows: LabeledRows) -> list[int | None]:
    """Find each of the file's rows in the job: by its stamp, else its id, else its position."""
    names: list = list(range(len(old.own)))
    ours: list = list(range(len(record)))
    if old.stamped:
        names = [old.stamps[row].key if row in old.stamps else None for row in names]
        ours = record.keys
    elif rows.id_column is not None:
        ids = old.own.matches(rows.table.names[rows.id_column])
        if ids and len(set(own_ids := row_names(rows.table, rows.id_column))) == len(record):
            names, ours = row_names(old.own, ids[0]), own_ids
    positions = {name: row for row, name in enumerate(ours)}
    return [positions.get(name) for name in names]


def _count_lost(
    old: Written, column: int, same: Sequence[int | None], record: Record, rows: LabeledRows
) -> int:
    """Count the answers in one column, wherever they were typed, that the job does not have."""
    name, labels = old.own.names[column], rows.labels
    verdicts = labels.verdicts(old.own, column, strict=False)
    if name in (old.checks, record.checks):
        said = [{verdict} for verdict in verdicts.tolist()]
        for line, stamp in old.stamps.items():
            said[line] |= {answer.verdict for _, answer in stamp.entries(line)}
        filled = old.own.filled(column)
        return sum(
            not _logged(record, row) >= (said[line] if filled[line] else said[line] - {UNANSWERED})
            for line, row in enumerate(same)
        )

    own = record.table.matches(name)
    if labels.column in own:
        typed = old.typed_into_label(labels.coded(verdicts))
    else:
        # In a ranked table, a column of answers that this run was not told of.
        is_data = name in rows.X or any(record.table.filled(each).mean() > 0.5 for each in own)
        typed = (verdicts != UNANSWERED) & (not old.results.columns.empty and not is_data)
    if not typed.any():
        return 0
    if not own:
        return int(typed.sum())
    kept = labels.verdicts(record.table, own[0], strict=False)
    lines: list[int] = np.flatnonzero(typed).tolist()
    return sum((row := same[line]) is None or kept[row] != verdicts[line] for line in lines)


def _logged(record: Record, row: int | None) -> set[str]:
    return set() if row is None else {answer.verdict for answer in record.log.about(row)}
