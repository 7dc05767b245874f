"""The host's own log as a live source. A host without one costs nothing: the rest is imported when it is needed."""

import asyncio
import time
from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING

from termvis.sources.source import LiveSource, Subject

if TYPE_CHECKING:
    from termvis.sources.logs.follower import Follower
    from termvis.system.file_watcher import FileWatcher

#: It gives the event loop back after this long.
SLICE_S = 0.002
#: If the system allows no more watches, the log is read this often.
UNWATCHED_S = 1.0


class LogSource(LiveSource):
    name = "the host's log"

    _follower: "Follower | None" = None
    _watcher: "FileWatcher | None" = None
    _watched: frozenset[str] = frozenset()
    _reading: Iterator[None] | None = None
    _timer: asyncio.Handle | None = None
    _followed: object = None
    _reads_again = _is_turned_off = _is_unwatched = False

    def follow(self, subject: Subject) -> None:
        log = subject.profile.log
        self._is_turned_off = log is not None and not subject.settings.security.host_logs
        followed = None if self._is_turned_off or log is None else (subject.pid, log)
        is_new, self._followed = followed != self._followed, followed
        if is_new:
            earlier = self._follower
            self.close()
            if earlier:
                asyncio.get_running_loop().call_soon(earlier.stop)
        if is_new and followed and log:
            from termvis.sources.logs.follower import Follower

            self._follower = Follower(subject, log, self._deliver, self._clock)
        if self._follower and (self._follower.see(subject) or is_new):
            self._wake()

    async def refresh(self) -> None:
        if self._follower and self._reading is None:
            self._wake()
            await asyncio.sleep(0)

    def finish(self) -> None:
        if follower := self._follower:
            reading, self._reading = self._reading, None
            for steps in (reading or (), follower.read(is_last=True)):
                for _ in steps:
                    pass

    def notes(self) -> list[str]:
        if self._is_turned_off:
            return ["The host's log is not read: security.hostLogs is false."]
        polled = ["The system allows no more file watches, so the log is polled."] * self._is_unwatched
        return self._follower.notes() + polled if self._follower else []

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._watcher:
            self._watcher.stop()
        self._follower = self._watcher = self._reading = self._timer = None
        self._watched = frozenset()

    def _wake(self) -> None:
        self._reads_again = True
        self._go_on_after(0.0)

    def _go_on_after(self, delay: float) -> None:
        if self._timer:
            self._timer.cancel()
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(delay, self._go_on) if delay else loop.call_soon(self._go_on)

    def _go_on(self) -> None:
        if (follower := self._follower) is None:
            return
        if self._reading is None:
            self._reading, self._reads_again = follower.read(), False
        until = time.monotonic() + SLICE_S
        for _ in self._reading:
            if self._follower is not follower:
                return
            if time.monotonic() > until:
                self._go_on_after(0.0)
                return
        if self._follower is follower:
            self._reading = None
            self._watch(frozenset(follower.watched))
            delay = min(follower.due - self._clock(), UNWATCHED_S if self._is_unwatched else inf)
            if self._reads_again or delay < inf:
                self._go_on_after(0.0 if self._reads_again else max(delay, 0.01))

    def _watch(self, paths: frozenset[str]) -> None:
        if paths == self._watched:
            return
        from termvis.system.file_watcher import FileWatcher

        self._watcher = self._watcher or FileWatcher(self._wake)
        self._watched, self._reads_again = paths, True  # for what was written before the watch began
        try:
            self._watcher.follow(paths)
            self._is_unwatched = False
        except OSError:
            self._is_unwatched = True
