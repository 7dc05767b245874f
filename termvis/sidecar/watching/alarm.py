"""Sleeping until the first of several times, each of which may move meanwhile."""

import asyncio
from collections.abc import Callable


class Alarm:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._times: dict[str, float] = {}
        self._rung: asyncio.Future[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._set_for = 0.0

    async def sleep(self, times: dict[str, float]) -> None:
        self._times, self._rung = times, asyncio.get_running_loop().create_future()
        self._set()
        try:
            await self._rung
        finally:
            self._rung = None
            self._unset()

    def move(self, name: str, time: float) -> None:
        """Also to a later time: waking up only to sleep again costs as much as reading a spinner's frame."""
        if self._rung and self._times.get(name) != time:
            self._times[name] = time
            if min(self._times.values()) != self._set_for:
                self._set()

    def ring(self) -> None:
        if self._rung and not self._rung.done():
            self._rung.set_result(None)

    def _set(self) -> None:
        self._unset()
        self._set_for = min(self._times.values())
        self._timer = asyncio.get_running_loop().call_later(max(0.0, self._set_for - self._clock()), self.ring)

    def _unset(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
