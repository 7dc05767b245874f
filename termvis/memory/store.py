"""The records in RAM, kept in step with a file that others write too, and that may fail."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from termvis.data.text import printable
from termvis.memory.database import DamagedError, Database, NewerError, Vectors, identity, is_damage, set_aside
from termvis.memory.lexical import Index
from termvis.memory.records import Layer, Record

_FILE_ERRORS = (sqlite3.Error, OSError, UnicodeDecodeError, DamagedError, NewerError)


class Store:
    def __init__(self, path: str | None, on_forgetting: Callable[[], None]) -> None:
        self.path = path
        self.records: dict[str, Record] = {}
        self.vectors: dict[str, Vectors] = {}
        self.index = Index()
        self.unsaved: set[str] = set()  # changed or removed
        self.fault: str | None = None  # why the file cannot be written now
        self.notice: str | None = None  # what happened to it earlier
        self._on_forgetting = on_forgetting
        self._database: Database | None = None
        self._inode: int | None = None
        self._stamps: dict[str, int] = {}  # as the file had them
        self._forgettings: int | None = None

    def layer(self, layer: Layer) -> list[Record]:
        return [record for record in self.records.values() if record.layer == layer]

    def put(self, record: Record) -> None:
        self._hold(record)
        self.unsaved.add(record.id)

    def remove(self, key: str) -> None:
        self._drop(key)
        if key in self._stamps:
            self.unsaved.add(key)
        else:
            self.unsaved.discard(key)

    def refresh(self) -> None:
        """Take in what other processes wrote."""
        with self._guarded():
            if (database := self._connected(create=False)) and database.has_news():
                database.begin(writing=False)
                self._load(database)
                database.commit()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One transaction, on the latest records. What cannot be saved stays in RAM, and goes with the next."""
        if not self._begin() and self.fault is None:
            self._begin()  # a damaged file has just been set aside
        try:
            yield
        finally:
            if self.path is None:
                self.unsaved.clear()
            elif self._database and not self._save(self._database) and self.fault is None and self._begin():
                self._save(self._database)

    def scrub(self) -> None:
        self._on_forgetting()
        with self._guarded():
            if self._database:
                self._database.scrub()
                self._forgettings = self._database.forgettings()

    def flush(self) -> None:
        if self.unsaved:
            with self.changing():
                pass

    def close(self) -> None:
        self.refresh()
        self.flush()
        self._disconnect()

    def _begin(self) -> bool:
        with self._guarded():
            if database := self._connected(create=True):
                database.begin(writing=True)
                if database.has_news():
                    self._load(database)
            return True
        return False

    def _save(self, database: Database) -> bool:
        with self._guarded():
            stamps = {key: stamp for key, stamp in self._stamps.items() if key not in self.unsaved}
            for key in self.unsaved:
                if key in self.records:
                    stamps[key] = database.write(self.records[key], self.vectors.get(key, {}))
                else:
                    database.delete(key)
            database.commit()
            self._stamps, self.unsaved, self.fault = stamps, set(), None
            return True
        return False

    def _connected(self, create: bool) -> Database | None:
        if self.path is None:
            return None
        if (inode := identity(self.path)) != self._inode:
            self._disconnect()
            self._inode, self.fault = inode, None
            if inode is None:  # to remove the file is to forget
                self._keep_only(set())
                self._on_forgetting()
        # After a fault only a write tries again, so that reading stays cheap.
        if self._database is None and (create or (inode is not None and self.fault is None)):
            try:
                self._database = Database(self.path)
            except sqlite3.OperationalError:
                self._read_frozen(self.path)
                raise
            finally:
                self._inode = self._database.inode if self._database else inode or identity(self.path)
        return self._database

    def _read_frozen(self, path: str) -> None:
        """A file that cannot be written may still be read. The caller reports the first error."""
        if not self._stamps:
            with suppress(*_FILE_ERRORS):
                database = Database(path, frozen=True)
                try:
                    self._load(database)
                finally:
                    database.close()

    def _load(self, database: Database) -> None:
        """Where both have changed a record, the file wins: a recall here must not undo a fix or a forget there."""
        stamps = database.stamps()
        for stamp in stamps.difference(self._stamps.values()):
            record, vectors = database.read(stamp)
            self._hold(record)
            self._stamps[record.id] = stamp
            self.vectors[record.id] = vectors
            self.unsaved.discard(record.id)
        self._keep_only(stamps)
        before, self._forgettings = self._forgettings, database.forgettings()
        if before not in (None, self._forgettings):
            self._on_forgetting()

    def _keep_only(self, stamps: set[int]) -> None:
        for key in [key for key, stamp in self._stamps.items() if stamp not in stamps]:
            self._drop(key)
            del self._stamps[key]
            self.unsaved.discard(key)

    def _hold(self, record: Record) -> None:
        before = self.records.get(record.id)
        if before is None or before.text != record.text:
            self.index.add(record.id, record.text)
            self.vectors.pop(record.id, None)
        self.records[record.id] = record

    def _drop(self, key: str) -> None:
        self.records.pop(key, None)
        self.vectors.pop(key, None)
        self.index.remove(key)

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except _FILE_ERRORS as error:
            self._disconnect()
            if isinstance(error, NewerError):
                self.fault = printable(f"memory is not being saved: {self.path} is from a newer termvis; upgrade")
            elif self.path and is_damage(error):
                self._start_anew(self.path)
            else:
                self.fault = cannot_save(self.path, error)

    def _start_anew(self, path: str) -> None:
        try:
            kept = set_aside(path, self._inode) or f"{path}.damaged-*"
        except OSError as error:
            self.fault = cannot_save(f"{path} is damaged", error)
            return
        self.notice = printable(f"the memory file was damaged, so a new one is begun; the old one is kept as {kept}")
        self._stamps, self.unsaved, self._inode, self.fault = {}, set(self.records), None, None


def cannot_save(where: str | None, error: Exception) -> str:
    cause = getattr(error, "strerror", None) or error
    return printable(f"memory is not being saved: {where}: {cause}; check the free space and the permissions")
