"""Memory files: opening, bringing up to date, merging, and rescuing what a bad one holds.

Hold `lock.locked` on their folder while one is opened, merged or set aside.
"""

import glob
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from urllib.parse import quote

from termvis.memory.database import VERSION, DamagedError, Database, Entry, NewerError, Vectors, decoded
from termvis.memory.migration import upgraded
from termvis.memory.places import tree_named_in
from termvis.memory.reduction import Reducer
from termvis.system.files import private

FILE_ERRORS = (sqlite3.Error, OSError, UnicodeDecodeError, DamagedError, NewerError)
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=NORMAL",
    "secure_delete=ON",
    "temp_store=MEMORY",
    "cache_size=-1024",
    "wal_autocheckpoint=128",
)


def is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    # The plain SQLITE_ERROR is a missing table or column.
    codes = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
    return isinstance(error, DamagedError | UnicodeDecodeError) or code in codes


def inode_of(path: str) -> int | None:
    """It changes when the file is removed or replaced."""
    try:
        return os.stat(path).st_ino
    except (FileNotFoundError, NotADirectoryError):
        return None


def connect(path: str, reducer: Reducer) -> Database:
    """To a file of this version, which is made or migrated if need be."""
    if inode_of(path) is None:
        os.close(private(path, os.O_CREAT | os.O_WRONLY))  # SQLite gives -wal and -shm the same mode
    database = _database(path, "mode=rw")
    try:
        version = database.version()
        if database.sql.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise DamagedError
        for pragma in _PRAGMAS:
            database.sql.execute(f"PRAGMA {pragma}").fetchall()
        if version < VERSION:
            _migrate(database, version, path, reducer)
        database.entries()  # damage inside a row shows only when it is read
    except BaseException:
        database.close()
        raise
    return database


def _migrate(database: Database, version: int, path: str, reducer: Reducer) -> None:
    with database.transaction(writing=True):
        entries = _upgraded(database.entries(), path, reducer) if version else []
        for table in ("records", "vectors", "forgettings") if version else ():
            database.sql.execute(f"DROP TABLE {table}")
        database.make_tables()
        database.add(entries)
    if version:
        database.scrub()


def _upgraded(entries: list[Entry], path: str, reducer: Reducer) -> list[Entry]:
    trees = reducer.trees + tree_named_in(path, (record.text for record, _ in entries))
    reducer = Reducer(reducer.key, trees)  # where its commands began is not known
    return [upgraded(entry, reducer) for entry in entries]


def migrate_all(folder: str, key: bytes) -> None:
    """Once. The file of a project that is never opened again would otherwise keep its secrets.

    One that fails here is migrated, or reported, when its project is opened.
    """
    if not os.path.exists(done := os.path.join(folder, f"version-{VERSION}")):
        for path in glob.glob(os.path.join(glob.escape(folder), "*.db")):
            with suppress(*FILE_ERRORS):
                connect(path, Reducer(key)).close()
        for kept in glob.glob(os.path.join(glob.escape(folder), "*.db.damaged-*")):
            with suppress(OSError):
                _mask_secrets(kept)
        with suppress(OSError):
            os.close(private(done, os.O_CREAT | os.O_WRONLY))


def merge(database: Database, source: str, path: str, reducer: Reducer) -> str | None:
    """Move all records of `source` into `database`, whose file is `path`. A crash only leaves it to be done again.

    A damaged source gives what it can and is set aside, and its new name is returned.
    """
    try:
        other = connect(source, reducer)
    except FILE_ERRORS as error:
        if not is_damage(error):
            raise
        _take(database, rescued(source, reducer))
        return set_aside(source, beside=path)
    with closing(other), other.transaction(writing=True):  # nobody writes to it between the copy and its removal
        _take(database, other.entries())
        for kept in _set_aside_copies(source):  # so that `forget --all` still finds them
            os.rename(kept, _unused_name(path))
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                os.unlink(source + suffix)
    return None


def _take(database: Database, entries: list[Entry]) -> None:
    database.sql.execute("PRAGMA synchronous=FULL")  # the other copy is about to go
    with database.transaction(writing=True):
        database.add(entries)
        # Left to move on by themselves, each would push a record out of a layer that is now overfull.
        for record in database.records("quarantine"):
            database.put(replace(record, layer="episodic"))
    database.sql.execute("PRAGMA synchronous=NORMAL")


def rescued(path: str, reducer: Reducer) -> list[Entry]:
    """What can still be read of a file that is damaged or cannot be written. The caller reports which."""
    # An immutable file needs no room or permission for -shm, but its WAL is not read.
    for option in ("mode=ro", "immutable=1"):
        with suppress(*FILE_ERRORS), closing(_database(path, option)) as database:
            version, entries = database.version(), list(_readable(database))
            return entries if version == VERSION else _upgraded(entries, path, reducer)
    return []


def _readable(database: Database) -> Iterator[Entry]:
    with suppress(*FILE_ERRORS):
        for (data,) in database.sql.execute("SELECT CAST(record AS BLOB) FROM records"):
            with suppress(DamagedError):
                record, vectors = decoded(data), Vectors()
                with suppress(*FILE_ERRORS):
                    vectors = database.vectors_of(record.id)
                yield record, vectors


def set_aside(path: str, beside: str) -> str:
    """The damaged file's new name."""
    kept = _unused_name(beside)
    for suffix in ("-wal", "-shm", ""):
        if os.path.exists(path + suffix):
            os.rename(path + suffix, kept + suffix)
            _mask_secrets(kept + suffix)
    return kept


def _mask_secrets(path: str) -> None:
    """A damaged file cannot be migrated. Each byte keeps its place, for whoever tries to recover the rest."""
    from termvis.data.redaction import secrets_in

    with open(path, "r+b") as file:
        for text in re.finditer(rb"[ -~]{8,}", file.read()):
            for start, end in secrets_in(text[0].decode()):
                os.pwrite(file.fileno(), b"*" * (end - start), text.start() + start)


def remove_set_aside(path: str) -> None:
    for kept in _set_aside_copies(path):
        os.unlink(kept)


def _set_aside_copies(path: str) -> list[str]:
    return glob.glob(f"{glob.escape(path)}.damaged-*")


def _unused_name(path: str) -> str:
    return next(name for number in count(1) if not os.path.exists(name := f"{path}.damaged-{number}"))


def _database(path: str, option: str) -> Database:
    return Database(f"file:{quote(os.fsencode(path))}?{option}")
