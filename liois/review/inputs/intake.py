"""Build the record from a table: a new one, or one that an earlier round wrote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np
import pandas as pd

from liois.review.inputs.columns import column_names
from liois.review.inputs.copies import find_copies, shared_labels
from liois.review.inputs.label_column import read_labels
from liois.review.inputs.typed_checks import take_column, take_typed
from liois.review.job import stamp
from liois.review.job.answers import Log
from liois.review.job.columns import CHECKS, claimed_results, exactly, free_name, numbered
from liois.review.job.digests import batch_digest
from liois.review.job.draws import Draws, Order
from liois.review.job.options import Options
from liois.review.job.record import Record, key_for, number_in
from liois.review.job.unstamped import ROUND_COLUMNS, old_audit, old_results
from liois.tables.reading import DECIMAL_MARKS, Source, read_table
from liois.tables.spelling import fold_name
from liois.tables.table import Table

# Format 3 fixed no stake, so all its draws get this middling one.
FORMAT_3_RATIO = 0.3
MAX_RUNS_NAMED = 5


@dataclass(frozen=True, eq=False)
class Written:
    """A table, taken apart into the user's columns and what earlier rounds added."""

    own: Table
    results: pd.DataFrame
    """The latest results, as text."""
    stamped: stamp.Stamped | None

    @property
    def stamps(self) -> dict[int, stamp.Stamp]:
        """The stamps that can be trusted, by position."""
        return self.stamped.stamps if self.stamped else {}

    @property
    def checks(self) -> str | None:
        """The name of the column that an earlier round gave to the checks."""
        if self.stamped:
            return self.stamped.edition.checks
        named = list(numbered(self.own, CHECKS).values())
        was_a_round = not set(ROUND_COLUMNS).isdisjoint(self.results)
        return self.own.names[named[-1]] if named and was_a_round else None

    @property
    def called(self) -> dict[int, int | str]:
        """What the report that came with this table called each row."""
        return {row: each.called for row, each in self.stamps.items()}

    def typed_into_label(self, labels: np.ndarray) -> np.ndarray:
        """Mark the listed rows that were given a label, or a "yes", since they were ranked."""
        listed = self.results.reindex(columns=["blank_rank", "suspect_rank"], fill_value="") != ""
        was_blank, was_no = listed.to_numpy().T
        return was_blank & ~np.isnan(labels) | was_no & (labels == 1)


def open_table(
    source: Source, given: Options, sheet: str | None = None, encoding: str | None = None
) -> tuple[Record, Written]:
    """Read a table, and return the job that it holds."""
    expected = [given.label or stamp.COLUMN]
    table = read_table(source, expected, sheet=sheet, encoding=encoding, decimal=given.decimal)
    written = take_apart(table)
    return build_record(written, given), written


def take_apart(table: Table) -> Written:
    """Set aside the results of earlier rounds."""
    if stamped := stamp.read_stamps(table):
        ours = {name: [column] for name, column in claimed_results(table, stamped).items()}
    else:
        ours = old_results(table)
    latest = {name: table.text(columns[0]).astype(object) for name, columns in ours.items()}
    added = {column for columns in ours.values() for column in columns}
    own = table.select([column for column in range(len(table.names)) if column not in added])
    return Written(own, pd.DataFrame(latest, index=range(len(table))), stamped)


def build_record(written: Written, given: Options) -> Record:
    """Return the job that a table holds, with the checks typed into it since it was written."""
    options = _options(written, given)
    written.own.find(str(options.label))  # now, so that a refusal names only the user's columns
    table, checks, second = _with_checks(written, options.verified)
    if options.decimal:
        table = replace(table, decimal=DECIMAL_MARKS[options.decimal])
    labels = read_labels(table, options)
    typed = labels.verdicts(table, table.names.index(checks))
    columns = [c for c, name in enumerate(table.names) if c != labels.column and name != checks]

    keys = _keys(written, table, str(options.label), checks)
    verdicts = [labels.y, labels.coded(typed)]
    first_copy = find_copies(table, columns, verdicts, _known_copies(written.stamps))
    record = Record(
        table=table,
        checks=checks,
        options=options,
        keys=keys,
        first_copy=first_copy,
        labels=shared_labels(labels.y, first_copy),
        log=Log(first_copy),
        draws=Draws.none(len(table)),
        ranked_before=not written.results.columns.empty,
    )
    if written.stamped:
        _resume(record, written.stamped)
        if exactly(written.own, checks) is not None:
            take_typed(record, typed, fresh=~np.isin(np.arange(len(table)), list(written.stamps)))
    else:
        _begin(record, written, typed)
    if second is not None:
        take_column(record, labels.verdicts(table, table.find(second)), second)
    return record


def _options(written: Written, given: Options) -> Options:
    """Without a label, the table's own options hold, but for any that are given."""
    table = written.own
    if not written.stamped:
        if given.label is None:
            raise ValueError(f"name the label column of {table.name} with --label")
        return given
    stored = Options(**written.stamped.edition.options)
    if given.label is not None:
        if fold_name(given.label) != fold_name(str(stored.label)):
            raise ValueError(
                f"the checks in {table.name} are about {stored.label!r}, and say nothing of "
                f"{given.label!r}; begin a new job from the original table or, if the column was "
                "renamed, give it its old name"
            )
        return given

    def still_there(names: Sequence[str]) -> list[str]:
        return [name for name in column_names(table, names) if table.matches(name)]

    return replace(stored, drop=still_there(stored.drop), keep=still_there(stored.keep)).updated(
        given
    )


def _with_checks(written: Written, verified: str | None) -> tuple[Table, str, str | None]:
    """Return the table with a column for checks, its name, and that of a second checker's."""
    table, earlier = written.own, written.checks
    empty = pd.Series([None] * len(table), dtype=object)
    name, second = earlier or free_name(table, CHECKS), None
    if verified is not None:
        # A near miss is taken for a slip, which `find` explains.
        alike = get_close_matches(fold_name(verified), map(fold_name, table.names), cutoff=0.8)
        is_new = not alike or verified == earlier
        asked = verified if is_new else table.names[table.find(verified)]
        column = None if earlier is None else exactly(table, earlier)
        if column is not None and asked != earlier and table.filled(column).any():
            second = asked if alike else None
        else:
            name = asked
    if exactly(table, name) is None:
        table = replace(table, header=[*table.header, name], columns=[*table.columns, empty])
    return table, name, second


def _keys(written: Written, table: Table, label: str, checks: str) -> list[str]:
    """Keep the keys that the stamps give, and number the other rows on from the job's last."""
    stamps = written.stamps
    keys = {row: each.key for row, each in stamps.items()}
    if new := [row for row in range(len(table)) if row not in stamps]:
        batch = batch_digest(table, label, checks)
        start = written.stamped.edition.rows if written.stamped else 0
        keys |= {row: key_for(batch, start + offset) for offset, row in enumerate(new)}
    return [keys[row] for row in range(len(table))]


def _known_copies(stamps: dict[int, stamp.Stamp]) -> dict[int, int]:
    """Point each stamped row to its first copy or, if that is gone, to the first that is left."""
    first = {each.key: row for row, each in stamps.items()}
    return {row: first.setdefault(each.copy_of or each.key, row) for row, each in stamps.items()}


def _resume(record: Record, stamped: stamp.Stamped) -> None:
    """Restore the answers and, if no row is missing, the draws and the order handed out."""
    edition, stamps = stamped.edition, stamped.stamps
    entries = [entry for row, each in stamps.items() for entry in each.entries(row)]
    for _, answer in sorted(entries):
        record.log.add(answer)

    record.flaw = edition.flaw
    record.order = Order(round=edition.round)
    if len(stamps) < edition.rows:
        present = [number_in(each.key) for each in stamps.values()]
        record.flaw = record.flaw or _missing(np.setdiff1d(np.arange(edition.rows), present))
        return

    joined, left = record.draws.joined.copy(), record.draws.left.copy()
    for row, each in stamps.items():
        joined[row], left[row] = each.joined, each.left
    drawn = sorted((row for row in stamps if stamps[row].ratio is not None), key=left.__getitem__)
    ratios = np.array([stamps[row].ratio for row in drawn], float)
    record.draws = Draws(np.array(drawn, int), ratios, joined, left)
    places = {row: each.place for row, each in stamps.items() if each.place is not None}
    random = np.array(sorted(places, key=places.__getitem__), int)
    record.order = Order(random, edition.ratio, edition.round)


def _missing(numbers: np.ndarray) -> str:
    """Name the missing rows, in runs."""
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    named = [f"{run[0]}" if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs]
    listed = ", ".join(named[:MAX_RUNS_NAMED]) + (" and more" if named[MAX_RUNS_NAMED:] else "")
    return (
        f"the table is missing {len(numbers):,} of the job's rows, or their {stamp.COLUMN} "
        f"(rows {listed}, counted from 0 in the first table)"
    )


def _begin(record: Record, written: Written, typed: np.ndarray) -> None:
    """Start the record of a table with no stamps, and carry on an audit of format 3."""
    results = written.results
    rounds = pd.to_numeric(results.reindex(columns=["check_round"])["check_round"], "coerce")
    rounds = rounds.fillna(np.inf).where(typed != "").rank(method="dense")
    take_typed(record, typed, np.ones(len(record), bool), rounds.fillna(1).to_numpy(int))
    record.order = Order(round=max((answer.round for answer in record.log), default=0) + 1)

    audit = old_audit(results[stamp.COLUMN].to_numpy()) if stamp.COLUMN in results else None
    if audit is None:
        if len(record.log) and not set(ROUND_COLUMNS).isdisjoint(results):
            record.flaw = f"the column {stamp.COLUMN} was deleted or changed"
        return
    random, size = audit
    if len(random) < size:
        record.flaw = f"the table is missing {size - len(random):,} of its audit's rows"
        return
    random = random[record.counted[random]]
    record.draws = record.draws.from_pool(np.isin(np.arange(len(record)), random))
    record.order = replace(record.order, random=random, ratio=FORMAT_3_RATIO)
