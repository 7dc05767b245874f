"""Noticing edits at rest. The hosts of one work tree share the looks."""

import asyncio
from collections.abc import Callable
from weakref import WeakValueDictionary

from termvis.errors import TermvisError
from termvis.sources.work_tree import git

#: Of one core: right after a pass, when an edit is likeliest, and in the long run.
CPU_SHARE, LASTING_CPU_SHARE = 0.004, 0.0005
MIN_INTERVAL_S = 2.0
BACK_OFF = 1.25
#: The interval grows no further than this, unless the cost of a look demands it.
BACK_OFF_LIMIT_S = 60.0

Fingerprint = Callable[[], int]
_pollers: "WeakValueDictionary[bytes, Poller]" = WeakValueDictionary()


class Poller:
    def __init__(self) -> None:
        self._hosts: dict[Callable[[], None], Fingerprint] = {}
        self._told: dict[Callable[[], None], int | None] = {}  # the fingerprint at each host's last look
        self._cost_s = self._interval_s = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._look: asyncio.Task[None] | None = None

    @classmethod
    def of(cls, root: bytes) -> "Poller":
        return _pollers.setdefault(root, cls())

    def add(self, on_change: Callable[[], None], fingerprint: Fingerprint, cost_s: float) -> None:
        if on_change not in self._hosts:
            self._hosts[on_change], self._cost_s, self._interval_s = fingerprint, cost_s, 0.0
            self._plan()

    def remove(self, on_change: Callable[[], None]) -> None:
        if on_change == next(iter(self._hosts), None):  # the fingerprints were its own
            self._told.clear()
        self._told.pop(on_change, None)
        if self._hosts.pop(on_change, None) and not self._hosts and self._timer:
            self._timer.cancel()

    def look(self) -> "asyncio.Task[None]":
        if self._look is None or self._look.done():
            self._look = asyncio.create_task(self._compare())
        return self._look

    async def _compare(self) -> None:
        if not self._hosts:
            return
        found: int | None
        try:
            found, self._cost_s = await git.in_thread(next(iter(self._hosts.values())))
        except (TermvisError, OSError):
            found = None  # each host will meet this itself, and say so
        for on_change in list(self._hosts):
            if found is None or found != self._told.get(on_change):
                self._told[on_change] = found
                on_change()
        self._plan()

    def _plan(self) -> None:
        if self._timer:
            self._timer.cancel()
        backed_off = min(self._interval_s * BACK_OFF, max(BACK_OFF_LIMIT_S, self._cost_s / LASTING_CPU_SHARE))
        self._interval_s = max(MIN_INTERVAL_S, self._cost_s / CPU_SHARE, backed_off)
        if self._hosts:
            self._timer = asyncio.get_running_loop().call_later(self._interval_s, self.look)
