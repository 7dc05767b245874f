"""Changes to files, from inotify through watchdog."""

import os
from collections.abc import Callable, Collection

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch

from termvis.system.file_watcher.base import SETTLE_S, BaseWatcher

# Not "opened" or "closed": our own reading would wake us.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent,
    events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.DirModifiedEvent,
]  # fmt: skip


class _Folders:
    """One observer for all FileWatchers, and one watch for each folder, since each watch costs two threads."""

    def __init__(self) -> None:
        self._observer: BaseObserver | None = None
        self._watches: dict[str, tuple[int, ObservedWatch, set[FileWatcher]]] = {}

    def add(self, folder: str, watcher: "FileWatcher") -> None:
        inode, watchers = os.stat(folder).st_ino, {watcher}
        if self._observer is None:
            self._observer = Observer()
            self._observer.start()
        if known := self._watches.get(folder):
            watchers |= known[2]
            if known[0] != inode:  # it was made anew
                self._observer.unschedule(self._watches.pop(folder)[1])
        for one in watchers:
            self._watches[folder] = inode, self._observer.schedule(one, folder, event_filter=_CHANGES), watchers

    def remove(self, watcher: "FileWatcher", keep: Collection[str] = ()) -> None:
        for folder, (_, watch, watchers) in list(self._watches.items()):
            if self._observer and watcher in watchers and folder not in keep:
                watchers.remove(watcher)
                self._observer.remove_handler_for_watch(watcher, watch)
                if not watchers:
                    self._observer.unschedule(self._watches.pop(folder)[1])


_FOLDERS = _Folders()


class FileWatcher(BaseWatcher, events.FileSystemEventHandler):
    def __init__(self, on_change: Callable[[], None]) -> None:
        super().__init__(on_change)
        self._folders: frozenset[str] = frozenset()
        self._pending = False

    def _watch(self) -> None:
        self._folders = self._nearest_folders()
        _FOLDERS.remove(self, keep=self._folders)
        for folder in self._folders:
            _FOLDERS.add(folder, self)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if not self._pending and self._matters(event):
            self._pending = True
            self._loop.call_soon_threadsafe(self._loop.call_later, SETTLE_S, self._call_back)

    def stop(self) -> None:
        _FOLDERS.remove(self)

    def _matters(self, event: events.FileSystemEvent) -> bool:
        if isinstance(event, events.DirModifiedEvent):  # a folder on the way may have come or gone
            return self._folders != self._nearest_folders()
        return any(
            os.path.dirname(changed) in self._paths or any(f"{path}/".startswith(f"{changed}/") for path in self._paths)
            for changed in filter(None, map(os.fsdecode, (event.src_path, event.dest_path)))
        )

    def _call_back(self) -> None:
        self._pending = False
        self._on_change()
