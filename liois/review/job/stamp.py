"""The written table's form of the record: a stamp on each row, in the column ``audit_state``.

A stamp is ``liois 4``, a checksum, and JSON: the `Edition`, which all rows repeat so that any of
them can tell what the table was, and the row's own `Stamp`.
"""

import json
import re
import zlib
from collections import Counter, defaultdict
from dataclasses import MISSING, astuple, dataclass, field, fields
from typing import Any

import numpy as np

from liois.review.job.answers import Answer
from liois.review.job.database import FORMAT
from liois.review.job.digests import cell_digests, digest
from liois.review.job.draws import NEVER
from liois.review.job.record import Record
from liois.tables.table import Table

COLUMN = "audit_state"
_STAMP = re.compile(r"liois (\d{1,4}) ([0-9a-f]{8}) (.*)", re.DOTALL)


@dataclass(frozen=True)
class Edition:
    """What holds for a whole written table."""

    id: str
    """Tells this table from the job's other rounds."""
    rows: int
    round: int
    ratio: float
    options: dict[str, Any]
    witnesses: list[str]
    """The columns whose cells show that a stamp is still on its row."""
    checks: str = "checked"
    renamed: dict[str, str] = field(default_factory=dict)
    """The result columns that got another name, because the user's table had the usual one."""
    flaw: str = ""


@dataclass(frozen=True)
class Stamp:
    """What the record holds on one row."""

    key: str
    called: int | str
    """What the report that came with this table called the row."""
    cells: list[str]
    copy_of: str = ""
    joined: int = NEVER
    left: int = NEVER
    ratio: float | None = None
    """The stake, if the row was drawn."""
    place: int | None = None
    """Its place in the latest random order."""
    answers: list[list[Any]] = field(default_factory=list)
    """Each entry's place in the log, followed by its fields but for the row."""

    def entries(self, row: int) -> list[tuple[int, Answer]]:
        """Return the answers with their places, for the row that has this position now."""
        return [(place, Answer(row, *values)) for place, *values in self.answers]


@dataclass(frozen=True)
class Stamped:
    """The stamps that a table came with."""

    column: int
    edition: Edition
    stamps: dict[int, Stamp]
    """By position, the stamps that are whole, of this edition, and still on their rows."""


def write_stamps(record: Record, witnesses: list[int], renamed: dict[str, str]) -> list[str]:
    """Return the stamp of each row."""
    table, draws, order = record.table, record.draws, record.order
    answers = defaultdict(list)
    for place, answer in enumerate(record.log):
        answers[answer.row].append([place, *astuple(answer)[1:]])
    ratios = dict(zip(draws.rows.tolist(), draws.ratios.tolist(), strict=True))
    places = {row: place for place, row in enumerate(order.random.tolist())}
    cells = [cell_digests(table, column) for column in witnesses]

    stamps = [
        _json(
            Stamp(
                key=record.keys[row],
                called=record.row_name(row),
                cells=[column[row] for column in cells],
                copy_of=record.keys[first] if first != row else "",
                joined=int(draws.joined[row]),
                left=int(draws.left[row]),
                ratio=ratios.get(row),
                place=places.get(row),
                answers=answers.get(row, []),
            )
        )
        for row, first in enumerate(record.first_copy.tolist())
    ]
    edition = Edition(
        id=digest(stamps),
        rows=len(record),
        round=order.round,
        ratio=order.ratio,
        options=record.options.after_answers().given(),
        witnesses=[table.names[column] for column in witnesses],
        checks=record.checks,
        renamed=renamed,
        flaw=record.flaw,
    )
    shared = _json(edition)
    contents = (f"[{shared},{stamp}]" for stamp in stamps)
    return [f"liois {FORMAT} {_checksum(content)} {content}" for content in contents]


def read_stamps(table: Table) -> Stamped | None:
    """Find the column of stamps, whatever it is called now, and read those that can be trusted."""
    for column, cells in enumerate(table.columns):
        if cells.dtype.kind in "biufmM":
            continue
        text = table.text(column)
        candidates = np.flatnonzero(np.strings.startswith(text, "liois ")).tolist()
        read = {row: parts for row in candidates if (parts := _parse(table, text[row]))}
        if read:
            ((commonest, _),) = Counter(about["id"] for about, _ in read.values()).most_common(1)
            ours = {row: parts for row, parts in read.items() if parts[0]["id"] == commonest}
            edition = Edition(**next(iter(ours.values()))[0])
            stamps = {row: Stamp(**own) for row, (_, own) in ours.items()}
            return Stamped(column, edition, _on_their_rows(table, edition, stamps))
    return None


def _parse(table: Table, text: str) -> list[dict[str, Any]] | None:
    match = _STAMP.fullmatch(text.strip())
    if match and int(match[1]) > FORMAT:
        raise ValueError(
            f"{table.name} is from a later release of liois (format {match[1]}, and this one "
            f"reads up to {FORMAT}); upgrade liois to open it"
        )
    return json.loads(match[3]) if match and match[2] == _checksum(match[3]) else None


def _on_their_rows(table: Table, edition: Edition, stamps: dict[int, Stamp]) -> dict[int, Stamp]:
    """Drop the stamps that no cell of their row vouches for, and a second one with the same key."""
    present = {
        place: cell_digests(table, columns[0])
        for place, name in enumerate(edition.witnesses)
        if len(columns := table.matches(name)) == 1
    }
    rows: dict[str, int] = {}
    for row, stamp in stamps.items():
        if not present or any(cells[row] == stamp.cells[place] for place, cells in present.items()):
            rows.setdefault(stamp.key, row)
    return {row: stamps[row] for row in rows.values()}


def _json(part: Edition | Stamp) -> str:
    """Spell the fields that differ from their defaults, in ASCII so that no encoding harms them."""
    content = {}
    for each in fields(part):
        default = each.default if each.default_factory is MISSING else each.default_factory()
        if (value := getattr(part, each.name)) != default:
            content[each.name] = value
    return json.dumps(content, separators=(",", ":"))


def _checksum(content: str) -> str:
    return f"{zlib.crc32(content.encode(errors='replace')):08x}"
