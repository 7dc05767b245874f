"""Changes to files, from kqueue.

Neither of watchdog's observers fits. FSEvents reports all that happens below a folder, however deep, and may hold back
a write until the file is closed, which a host's log never is. Its kqueue observer opens every entry of the folder.
"""

import asyncio
import heapq
import os
import select
import stat
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Any

from termvis.system.file_watcher.base import SETTLE_S, BaseWatcher

#: Each watched file takes a descriptor. So in a followed folder, only this many of the latest files are watched.
MAX_ENTRIES = 256
_UNSEEN = (FileNotFoundError, NotADirectoryError, PermissionError)
_BSD: Any = select  # mypy knows these names only on macOS
#: It lets us watch without keeping a volume from being ejected.
_O_EVTONLY: int = vars(os)["O_EVTONLY"]
_CHANGES = _BSD.KQ_NOTE_WRITE | _BSD.KQ_NOTE_ATTRIB | _BSD.KQ_NOTE_DELETE | _BSD.KQ_NOTE_RENAME | _BSD.KQ_NOTE_REVOKE

#: For a path and each entry in it: when it was last written, and what else tells one version from another.
_Stamps = dict[str, tuple[int, int, int, int]]


class FileWatcher(BaseWatcher):
    """kqueue names no entry of a folder, and stays with a file that is replaced. So we look, and then watch afresh."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        super().__init__(on_change)
        self._stamps: dict[str, _Stamps] = {}  # by followed path
        self._held = ExitStack()
        self._timer: asyncio.TimerHandle | None = None

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._held.close()
        self._timer, self._stamps = None, {}

    def _watch(self) -> None:
        earlier = self._stamps
        self.stop()
        self._stamps, folders = self._look()
        if any(earlier.get(path, stamps) != stamps for path, stamps in self._stamps.items()):
            self._loop.call_soon(self._on_change)
        with ExitStack() as held:
            queue = held.enter_context(closing(_BSD.kqueue()))
            for path in folders.union(*map(_latest, self._stamps.values())):
                with suppress(*_UNSEEN):
                    held.callback(os.close, fd := os.open(path, _O_EVTONLY | os.O_NONBLOCK))
                    queue.control([_BSD.kevent(fd, _BSD.KQ_FILTER_VNODE, _BSD.KQ_EV_ADD, _CHANGES)], 0)
            self._loop.add_reader(queue.fileno(), self._settle)
            held.callback(self._loop.remove_reader, queue.fileno())
            self._held = held.pop_all()
        if (self._stamps, folders) != self._look():  # it changed before the watch began
            self._settle()

    def _look(self) -> tuple[dict[str, _Stamps], frozenset[str]]:
        return {path: _stamps(path) for path in self._paths}, self._nearest_folders()

    def _settle(self) -> None:
        self._held.close()
        self._timer = self._loop.call_later(SETTLE_S, self._watch_again)

    def _watch_again(self) -> None:
        try:
            self._watch()
        except OSError:  # no descriptor is free for now
            self._timer = self._loop.call_later(1.0, self._watch_again)


def _stamps(path: str) -> _Stamps:
    """Of regular files. A folder's own times say nothing that its files do not."""
    entries, stamps = [path], _Stamps()
    with suppress(*_UNSEEN):
        entries = [os.path.join(path, name) for name in os.listdir(path)]
    for entry in entries:
        with suppress(OSError):
            if stat.S_ISREG((found := os.stat(entry)).st_mode):
                stamps[entry] = found.st_mtime_ns, found.st_ctime_ns, found.st_ino, found.st_size
    return stamps


def _latest(stamps: _Stamps) -> list[str]:
    return heapq.nlargest(MAX_ENTRIES, stamps, key=stamps.__getitem__)
