"""Add another table's rows to a job, which goes on with all that it has learned."""

from dataclasses import replace

import numpy as np
import pandas as pd

from liois.review.inputs.copies import find_copies, shared_labels
from liois.review.inputs.intake import take_apart
from liois.review.inputs.label_column import read_labels
from liois.review.inputs.rows import LabeledRows
from liois.review.inputs.typed_checks import take_typed, with_checks
from liois.review.job.answers import Log
from liois.review.job.columns import exactly
from liois.review.job.digests import batch_digest
from liois.review.job.record import Record, key_for, number_in
from liois.tables.reading import Source, read_table
from liois.tables.spelling import TEXT, Cells
from liois.tables.table import Table
from liois.tables.writing import as_frame


def add_rows(record: Record, rows: LabeledRows, source: Source, **reading: str | None) -> Record:
    """Return the record with the new rows after its own. A table that it has changes nothing."""
    written = take_apart(read_table(source, list(rows.X), **reading))
    new = written.own
    if record.has_batch(batch := batch_digest(new, str(record.options.label), record.checks)):
        return record
    if not {each.key for each in written.stamps.values()}.isdisjoint(record.keys):
        raise ValueError(f"{new.name} was written by this job; give it to --answers instead")
    if written.stamped and written.checks != record.checks and written.checks in new.names:
        header = [record.checks if name == written.checks else name for name in new.header]
        new = replace(new, header=header)
    other = rows.read_other(new)

    table = _joined(with_checks(record, rows.labels), new)
    _check_read_alike(table, rows, other.X, new.name)
    labels = read_labels(table, record.options)
    typed = labels.verdicts(table, table.names.index(record.checks))
    columns = [
        column
        for column, name in enumerate(table.names)
        if column != labels.column and name != record.checks
    ]
    known = dict(enumerate(record.first_copy.tolist()))
    first_copy = find_copies(table, columns, [labels.y, labels.coded(typed)], known)

    start = max(map(number_in, record.keys)) + 1
    grown = replace(
        record,
        table=table,
        keys=[*record.keys, *(key_for(batch, start + offset) for offset in range(len(new)))],
        first_copy=first_copy,
        labels=shared_labels(labels.y, first_copy),
        log=Log(first_copy, record.log),
        draws=record.draws.with_rows(len(new)),
        options=record.options.after_answers(),
    )
    take_typed(grown, typed, fresh=np.arange(len(table)) >= len(record))
    return grown


def _joined(old: Table, new: Table) -> Table:
    """Stack two tables by their columns' names. A column that one of them lacks is empty there."""
    pairs: list[tuple[int | None, int | None]] = []
    free = list(range(len(new.names)))
    for column, name in enumerate(old.names):
        match = next((each for each in new.matches(name) if each in free), None)
        if match is not None and exactly(old, new.names[match]) not in (None, column):
            match = None
        if match is not None:
            free.remove(match)
        pairs.append((column, match))
    pairs += [(None, column) for column in free]
    header = [*old.header, *(new.header[column] for column in free)]

    columns = [_stacked(old, above, new, below) for above, below in pairs]
    if old.indexed and new.indexed and not old.rows.append(new.rows).has_duplicates:
        index = old.rows.append(new.rows)
    elif old.rows.dtype.kind in "iu" and old.rows.name is None:
        index = old.rows.append(pd.Index(old.rows.max() + 1 + np.arange(len(new))))
    else:
        index = old.rows.append(new.rows)
    if old.indexed:
        columns = [
            each.set_axis(index) if isinstance(each, pd.Series) else each for each in columns
        ]
    notes = [*old.notes, *(f"{new.name}: {note}" for note in new.notes)]
    return replace(old, header=header, columns=columns, rows=index, notes=notes)


def _stacked(old: Table, above: int | None, new: Table, below: int | None) -> Cells:
    parts = (old, above), (new, below)
    if all(isinstance(table.columns[c], np.ndarray) for table, c in parts if c is not None):
        texts = [
            np.full(len(table), "", TEXT) if c is None else table.text(c) for table, c in parts
        ]
        return np.concatenate(texts)
    starts, present = (0, len(old)), []
    for (table, column), start in zip(parts, starts, strict=True):
        if column is not None:
            cells = as_frame(table.select([column])).iloc[:, 0]
            present.append(cells.set_axis(range(start, start + len(table))))
    return pd.concat(present).reindex(range(len(old) + len(new))).rename(present[0].name)


def _check_read_alike(table: Table, rows: LabeledRows, added: pd.DataFrame, name: str) -> None:
    """Refuse if numbers or dates would mean something else once both tables share a column."""
    for feature, column in rows.sources.items():
        if rows.typed[column].kind in ("numbers", "dates"):
            apart = pd.concat([rows.X[feature], added[feature]], ignore_index=True)
            together = pd.Series(table.typed[column].values).replace([np.inf, -np.inf], np.nan)
            if not apart.equals(together):
                raise ValueError(
                    f"{name} spells column {feature!r} in another way than {rows.table.name} does; "
                    "save it with the same decimal mark and form of dates"
                )
