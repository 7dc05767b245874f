"""The SQLite file: its format, and nothing of what the records mean."""

import fcntl
import glob
import json
import os
import sqlite3
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from urllib.parse import quote

from termvis.data import wire
from termvis.memory.records import Record
from termvis.system.files import private

#: The statements that lead to version 1, 2 and so on. Add to the end, and never edit one.
MIGRATIONS = [
    (
        "CREATE TABLE records (stamp INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL)",
        """CREATE TABLE vectors (id TEXT NOT NULL, embedder TEXT NOT NULL, dimensions INTEGER NOT NULL,
            vector BLOB NOT NULL, PRIMARY KEY (id, embedder))""",
        "CREATE TABLE forgettings (count INTEGER NOT NULL)",
        "INSERT INTO forgettings VALUES (0)",
    ),
]
BUSY_S = 3.0

Vectors = dict[str, "array[float]"]  # by embedder


class NewerError(Exception):
    """A later termvis wrote the file."""


class DamagedError(Exception):
    """The file is not what termvis wrote."""


def is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    # The plain SQLITE_ERROR is a missing table or column.
    codes = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
    return isinstance(error, DamagedError | UnicodeDecodeError) or code in codes


def identity(path: str) -> int | None:
    """It changes when the file is removed or replaced."""
    try:
        return os.stat(path).st_ino
    except (FileNotFoundError, NotADirectoryError):
        return None


def set_aside(path: str, inode: int | None) -> str | None:
    """The damaged file's new name, or None if another process was first."""
    with _alone(path):
        if inode is None or identity(path) != inode:
            return None
        kept = next(name for number in count(1) if not os.path.exists(name := f"{path}.damaged-{number}"))
        for suffix in ("-wal", "-shm", ""):
            if os.path.exists(path + suffix):
                os.rename(path + suffix, kept + suffix)
        return kept


def remove_set_aside(path: str) -> None:
    for kept in glob.glob(f"{glob.escape(path)}.damaged-*"):
        os.unlink(kept)


@contextmanager
def _alone(path: str) -> Iterator[None]:
    """SQLite does not wait for others when it turns a new file to WAL, and knows nothing of renaming."""
    folder = os.open(os.path.dirname(path), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


class Database:
    def __init__(self, path: str, frozen: bool = False) -> None:
        """A `frozen` one only reads, and needs no room or permission for the -shm file."""
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with _alone(path):
            if identity(path) is None:
                os.close(private(path, os.O_CREAT | os.O_WRONLY))  # SQLite gives -wal and -shm the same mode
            self.inode = identity(path)
            self._seen = -1
            address = f"file:{quote(os.fsencode(path))}?{'immutable=1' if frozen else 'mode=rw'}"
            self._sql = sqlite3.connect(
                address, timeout=BUSY_S, isolation_level=None, check_same_thread=False, uri=True
            )
            try:
                self._sql.text_factory = bytes.decode
                self._version()
                if not frozen:
                    self._prepare()
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._sql.close()

    def begin(self, writing: bool) -> None:
        self._sql.execute("BEGIN IMMEDIATE" if writing else "BEGIN")

    def commit(self) -> None:
        self._sql.commit()

    def has_news(self) -> bool:
        """Whether another connection has written since this was last asked."""
        before, self._seen = self._seen, self._one("PRAGMA data_version")
        return before != self._seen

    def stamps(self) -> set[int]:
        """Each write of a record gives it a new one."""
        self._version()
        return {stamp for (stamp,) in self._sql.execute("SELECT stamp FROM records").fetchall()}

    def forgettings(self) -> int:
        return self._one("SELECT count FROM forgettings")

    def read(self, stamp: int) -> tuple[Record, Vectors]:
        try:
            (data,) = self._sql.execute("SELECT record FROM records WHERE stamp = ?", (stamp,)).fetchone()
            record = wire.decode(Record, json.loads(data))
            rows = self._sql.execute("SELECT embedder, vector FROM vectors WHERE id = ?", (record.id,))
            return record, {embedder: array("f", vector) for embedder, vector in rows}
        except (ValueError, TypeError, AttributeError) as error:
            raise DamagedError from error

    def write(self, record: Record, vectors: Vectors) -> int:
        stamp = int.from_bytes(os.urandom(7))
        data = json.dumps(wire.encode(record), ensure_ascii=False)
        self.delete(record.id)
        self._sql.execute("INSERT INTO records VALUES (?, ?, ?)", (stamp, record.id, data))
        rows = [(record.id, embedder, len(vector), vector.tobytes()) for embedder, vector in vectors.items()]
        self._sql.executemany("INSERT INTO vectors VALUES (?, ?, ?, ?)", rows)
        return stamp

    def delete(self, key: str) -> None:
        self._sql.execute("DELETE FROM records WHERE id = ?", (key,))
        self._sql.execute("DELETE FROM vectors WHERE id = ?", (key,))

    def scrub(self) -> None:
        """Leave no trace of what was deleted, and let other processes know."""
        self._sql.execute("UPDATE forgettings SET count = count + 1")
        self._sql.execute("VACUUM")
        if self._one("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise sqlite3.OperationalError("another program is reading it")

    def _one(self, query: str) -> int:
        if (row := self._sql.execute(query).fetchone()) is None:
            raise DamagedError
        return int(row[0])

    def _version(self) -> int:
        if (version := self._one("PRAGMA user_version")) > len(MIGRATIONS):
            raise NewerError
        return version

    def _prepare(self) -> None:
        if self._sql.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise DamagedError
        pragmas = ("journal_mode=WAL", "synchronous=NORMAL", "secure_delete=ON", "temp_store=MEMORY", "cache_size=-256")
        for pragma in (*pragmas, "wal_autocheckpoint=128"):
            self._sql.execute(f"PRAGMA {pragma}").fetchall()
        for version in range(self._version(), len(MIGRATIONS)):
            self.begin(writing=True)
            for statement in (*MIGRATIONS[version], f"PRAGMA user_version = {version + 1}"):
                self._sql.execute(statement)
            self.commit()
