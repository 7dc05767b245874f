"""A memory, for asyncio: on a thread of its own, so that a slow disk holds up nothing else."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from termvis.memory import Memory

T = TypeVar("T")
#: One for all memories, which also keeps each one's calls in order.
_THREAD = ThreadPoolExecutor(1, thread_name_prefix="memory")


class Recollector:
    """`opener` is called at the first use."""

    def __init__(self, opener: Callable[[], Memory] = Memory.transient) -> None:
        self._opener = opener
        self._memory: Memory | None = None

    @property
    def problem(self) -> str | None:
        return self._memory.problem if self._memory else None

    def use(self, work: Callable[[Memory], T]) -> asyncio.Future[T]:
        def run() -> T:
            self._memory = self._memory or self._opener()
            return work(self._memory)

        # Shielded, so that what was observed is stored though its soul ends meanwhile.
        return asyncio.shield(asyncio.wrap_future(_THREAD.submit(run)))

    def close(self) -> None:
        def run() -> None:
            memory, self._memory = self._memory, None
            if memory:
                memory.close()

        _THREAD.submit(run)
