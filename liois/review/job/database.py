"""The job file: a record in one SQLite database, which several processes may use at once."""

import json
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from liois.review.job import cells
from liois.review.job.answers import Answer, Log
from liois.review.job.draws import Draws, Order
from liois.review.job.options import Options
from liois.review.job.record import Record

SUFFIX, FORMAT = ".liois", 4
_SQLITE, _APPLICATION = b"SQLite format 3\0", int.from_bytes(b"LIoS")
_WAIT_SECONDS = 60
_DAMAGE = (BadZipFile, zlib.error, KeyError, IndexError, TypeError, UnicodeError, EOFError)
_SCHEMA = f"""
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE parts (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, content BLOB NOT NULL);
    CREATE TABLE answers (
        entry INTEGER PRIMARY KEY, row INTEGER NOT NULL, verdict TEXT NOT NULL, by TEXT NOT NULL,
        at TEXT, round INTEGER NOT NULL, level INTEGER NOT NULL, source TEXT NOT NULL,
        checksum INTEGER NOT NULL
    );
    CREATE TABLE holds (row INTEGER PRIMARY KEY, by TEXT NOT NULL, until REAL NOT NULL);
"""


def is_job_file(path: Path) -> bool:
    """Tell whether a file claims to be a job, by its name or by its first bytes."""
    if path.suffix.lower() == SUFFIX:
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


class Database:
    """A job file, and its record as it stood when this object last looked.

    The record is in parts, which are replaced whole: ``table``, ``rows``, ``options`` and
    ``order``, and ``report`` for what the last fit said. Answers are only ever appended.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._revisions: dict[str, int] = {}
        self._parts: dict[str, Any] = {}
        self._log: Log | None = None
        if not path.is_file():
            raise FileNotFoundError(2, os.strerror(2), str(path))
        with self._transaction("DEFERRED") as connection:
            if connection.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                raise self._damaged("its pages do not fit together")
            self._catch_up(connection)

    @classmethod
    def create(cls, path: Path, record: Record) -> "Database":
        """Write a new job file, whole or not at all, and never over an existing file."""
        draft = path.with_name(f".liois-{os.urandom(6).hex()}.part")
        try:
            with closing(sqlite3.connect(draft)) as connection:
                connection.executescript(_SCHEMA)
                with connection:
                    Change(connection, record, {}).store_all()
            # Claiming the name first keeps two commands from each making the job.
            path.touch(exist_ok=False)
            draft.replace(path)
        except FileExistsError:
            raise ValueError(f"{path} exists already; open it, or choose another name") from None
        except sqlite3.Error as error:
            raise ValueError(f"cannot write {path}: {error}") from error
        finally:
            draft.unlink(missing_ok=True)
        return cls(path)

    @contextmanager
    def reading(self) -> Iterator["View"]:
        """Yield the job as it is now. It is shared between threads, so use it inside the block."""
        with self._lock:
            with self._transaction("DEFERRED") as connection:
                record = self._catch_up(connection)
            yield View(record, self._parts.get("report", {}))

    @contextmanager
    def changing(self) -> Iterator["Change"]:
        """Yield the job with other writers locked out. All is on disk when the block ends."""
        with self._lock:
            try:
                with self._transaction("IMMEDIATE") as connection:
                    record = self._catch_up(connection)
                    change = Change(connection, record, self._parts.get("report", {}))
                    yield change
                    change.store_answers()
            except BaseException:
                self._log = None  # it may hold answers that the file does not
                raise

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        # With a connection of its own, no transaction leaves the file open or locked.
        address = f"{self.path.resolve().as_uri()}?mode=rw"
        try:
            with closing(
                sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)
            ) as connection:
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute(f"BEGIN {kind}")
                self._check_format(connection)
                yield connection
                connection.execute("COMMIT")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname == "SQLITE_ERROR":
                raise self._damaged(error) from error
            raise OSError(f"cannot use {self.path}: {error}; it is as it was") from error
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from error

    def _check_format(self, connection: sqlite3.Connection) -> None:
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (format,) = connection.execute("PRAGMA user_version").fetchone()
        if application != _APPLICATION:
            raise ValueError(f"{self.path} is not a job file of liois, or is damaged")
        if format > FORMAT:
            raise ValueError(
                f"{self.path} is from a later release of liois (format {format}, and this one "
                f"reads up to {FORMAT}); upgrade liois to open it"
            )

    def _damaged(self, cause: object) -> ValueError:
        return ValueError(f"{self.path} is damaged ({cause}); it was left as it is")

    def _catch_up(self, connection: sqlite3.Connection) -> Record:
        """Read what has changed since the last look, and put the record together."""
        try:
            for name, revision in connection.execute("SELECT name, revision FROM parts").fetchall():
                if self._revisions.get(name) != revision:
                    part = connection.execute("SELECT content FROM parts WHERE name = ?", [name])
                    self._parts[name] = _read_part(name, part.fetchone()[0])
                    self._revisions[name] = revision
                    if name == "rows":
                        self._log = None
            rows = self._parts["rows"]
            if self._log is None:
                self._log = Log(rows["first_copy"])
            query = "SELECT * FROM answers WHERE entry > ? ORDER BY entry"
            for entry, *values, checksum in connection.execute(query, [len(self._log)]):
                if (entry, checksum) != (len(self._log) + 1, _checksum(values)):
                    raise self._damaged(f"answer {entry} is not as it was written")
                self._log.add(Answer(*values))
            holds, now = connection.execute("SELECT * FROM holds").fetchall(), time.time()
            return Record(
                table=self._parts["table"],
                options=self._parts["options"],
                log=self._log,
                numbered=True,
                held={row: by for row, by, until in holds if until > now},
                shown=[row for row, _, _ in holds],
                **rows,
                **self._parts["order"],
            )
        except _DAMAGE as error:
            raise self._damaged(error) from error


class View:
    """The record, and the plain data that its last fit left for reports."""

    def __init__(self, record: Record, report: dict[str, Any]) -> None:
        self.record = record
        self.report = report


class Change(View):
    """One transaction. Answers added to the record's log are stored when it ends."""

    def __init__(self, connection: sqlite3.Connection, record: Record, report: dict) -> None:
        super().__init__(record, report)
        self._connection = connection

    def store_all(self) -> None:
        """Store the whole record."""
        record = self.record
        self._put("table", cells.pack(record.table))
        names = "checks", "keys", "first_copy", "labels", "flaw", "ranked_before"
        self._put("rows", _packed({name: getattr(record, name) for name in names}))
        self.store_options(record.options)
        self.store_order()
        self.store_answers()

    def store_options(self, options: Options) -> None:
        """Replace the options."""
        self.record.options = options
        self._put("options", _packed(options.given()))

    def store_order(self) -> None:
        """Store the record's draws and its latest order, which belong together."""
        self._put("order", _packed({name: vars(getattr(self.record, name)) for name in _ORDER}))

    def store_report(self, report: dict[str, Any]) -> None:
        """Replace what the last fit said."""
        self._put("report", _packed(report))

    def store_answers(self) -> None:
        """Append the entries that the file lacks, which take the place of their rows' holds."""
        (stored,) = self._connection.execute("SELECT ifnull(max(entry), 0) FROM answers").fetchone()
        new = self.record.log.since(stored)
        entries = [astuple(answer) for answer in new]
        self._connection.executemany(
            f"INSERT INTO answers VALUES (NULL, {', '.join('?' * (len(fields(Answer)) + 1))})",
            [(*values, _checksum(values)) for values in entries],
        )
        answered = [[int(self.record.first_copy[answer.row])] for answer in new]
        self._connection.executemany("DELETE FROM holds WHERE row = ?", answered)

    def hold(self, rows: Iterable[int], by: str, seconds: float) -> None:
        """Keep rows out of other checkers' queues for a while."""
        holds = [(int(row), by, time.time() + seconds) for row in rows]
        self._connection.executemany("INSERT OR REPLACE INTO holds VALUES (?, ?, ?)", holds)

    def release(self, rows: Iterable[int]) -> None:
        """End the holds on these rows, which still count as shown."""
        ended = [[int(row)] for row in rows]
        self._connection.executemany("UPDATE holds SET until = 0 WHERE row = ?", ended)

    def _put(self, name: str, content: bytes) -> None:
        self._connection.execute(
            "INSERT INTO parts VALUES (?, 1, ?) ON CONFLICT (name) "
            "DO UPDATE SET revision = revision + 1, content = excluded.content",
            [name, content],
        )


_ORDER = {"draws": Draws, "order": Order}


def _checksum(values: Iterable[Any]) -> int:
    return zlib.crc32(json.dumps(list(values)).encode())


def _packed(content: dict[str, Any]) -> bytes:
    """Compress JSON, which also gives it a checksum."""

    def listed(array: np.ndarray) -> dict[str, Any]:
        return {"array of": array.dtype.name, "values": array.tolist()}

    return zlib.compress(json.dumps(content, default=listed).encode(), level=1)


def _read_part(name: str, content: bytes) -> Any:
    def restored(item: dict[str, Any]) -> Any:
        is_array = list(item) == ["array of", "values"]
        return np.array(item["values"], item["array of"]) if is_array else item

    if name == "table":
        return cells.unpack(content)
    part = json.loads(zlib.decompress(content), object_hook=restored)
    if name == "options":
        return Options(**part)
    if name == "order":
        return {piece: kind(**part[piece]) for piece, kind in _ORDER.items()}
    return part
