"""Logs that are rows in SQLite. Only the named table is read, by index, and no connection outlives its query."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from urllib.parse import quote

from termvis.hosts.log_rules import LogFormat
from termvis.sources.logs import files
from termvis.sources.logs.reader import Record
from termvis.sources.logs.store import Cursor, Store

#: Sessions are looked for among this many of the latest events.
_RECENT = 3000
#: About the size of an event, to turn a number of bytes into one of rows.
_EVENT_BYTES = 1024
_BATCH = 64


class Database(Store):
    """A log's key is the database's path and the session's id, with `#` between."""

    def __init__(self, log: LogFormat, home: str, pattern: str) -> None:
        super().__init__(log, home)
        self._pattern = pattern

    @property
    def exists(self) -> bool:
        return any(self.matching(self._pattern))

    def cursor(self, key: str, back: int) -> Cursor:
        return Events(self.path(key), self.log.table, key.rpartition("#")[2], back // _EVENT_BYTES)

    def path(self, key: str) -> str:
        return key.rpartition("#")[0]

    def watched(self, key: str) -> str:
        return f"{self.path(key)}-wal"

    def changed_at(self, key: str) -> float:
        return max(super().changed_at(self.path(key)), super().changed_at(self.watched(key)))

    def changed_since(self, since: float) -> Iterator[str | None]:
        latest = f"SELECT aggregate_id FROM {self.log.table} ORDER BY rowid DESC LIMIT {_RECENT}"
        for path in self.matching(self._pattern):
            if self.changed_at(f"{path}#") >= since:
                with _connected(path) as database:
                    sessions = database.execute(f"SELECT DISTINCT aggregate_id FROM ({latest})").fetchall()
                yield from (f"{path}#{session}" for (session,) in sessions)

    def of_session(self, session: str, path: str = "") -> str | None:
        keys = (f"{database}#{session}" for database in self.matching(self._pattern) if "#" not in session)
        return next((key for key in keys if self.cursor(key, 0).first()), None)

    def of_subagent(self, key: str, session: str, name: str) -> Iterable[str]:
        return [f"{self.path(key)}#{name}"] if name and "#" not in name else []


class Events:
    """A place among one session's events."""

    def __init__(self, path: str, table: str, session: str, back: int) -> None:
        self._path, self._table, self._session = path, table, session
        with _connected(path) as database:
            query = f"SELECT coalesce(max(seq), 0) FROM {table} WHERE aggregate_id = ?"
            self._seq = max(-1, int(database.execute(query, [session]).fetchone()[0]) - back)
        self.is_from_start = self._seq < 0

    def first(self) -> Record:
        return next((record for _, record in self._after(-1, 1)), {})

    def records(self) -> Iterator[Record | None]:
        while batch := self._after(self._seq, _BATCH):
            for self._seq, record in batch:
                yield record

    def _after(self, seq: int, count: int) -> list[tuple[int, Record]]:
        query = f"SELECT rowid, seq, type FROM {self._table} WHERE aggregate_id = ? AND seq > ? ORDER BY seq LIMIT ?"
        batch, size = list[tuple[int, Record]](), 0
        with _connected(self._path) as database:
            for row, number, kind in database.execute(query, [self._session, seq, count]).fetchall():
                # A blob knows its length without being read, and a row can have hundreds of megabytes.
                with database.blobopen(self._table, "data", row, readonly=True) as blob:
                    data = blob.read(-1 if len(blob) <= files.MAX_RECORD else files.START)
                    record = files.parse(data) if len(data) == len(blob) else files.unread(data)
                batch.append((number, record | {"type": kind} if isinstance(record, dict) else record))
                if (size := size + len(data)) > files.MAX_RECORD // 8:
                    break
        return batch


def rows_of_copy(path: str, query: str) -> list[tuple[str, str]] | None:
    """From a database in which a reader would lock its owner out. None if it was being written, or is too large."""
    before, data = files.stamp(path), files.piece(path, 0, 4 * files.MAX_RECORD)
    if (
        not data
        or not before
        or before != files.stamp(path)
        or before[1] != len(data)
        or os.path.exists(f"{path}-journal")
    ):
        return None
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.deserialize(data)
            return [(str(text), str(status)) for text, status in database.execute(query).fetchmany(1000)]
        except sqlite3.DatabaseError:
            return None  # it is torn, or has no such table yet


@contextmanager
def _connected(path: str) -> Iterator[sqlite3.Connection]:
    # Without a -wal file nobody has it open, and even `mode=ro` would leave two files behind.
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    try:
        with closing(sqlite3.connect(f"file:{quote(os.fsencode(path))}?{mode}", timeout=0, uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        raise OSError(0, str(error), path) from None
