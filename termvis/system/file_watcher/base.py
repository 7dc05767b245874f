"""What the watchers of both systems have in common."""

import asyncio
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection

#: Editors save in several steps.
SETTLE_S = 0.03


class BaseWatcher(ABC):
    """Calls back, in the event loop, soon after one of the paths, or something directly inside one, has changed."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._loop, self._on_change = asyncio.get_running_loop(), on_change
        self._paths: frozenset[str] = frozenset()

    def follow(self, paths: Collection[str]) -> None:
        """In place of the earlier ones. They need not exist yet. Raises OSError at the system's limit on watches."""
        self._paths = frozenset(paths) | frozenset(map(os.path.realpath, paths))
        self._watch()

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def _watch(self) -> None: ...

    def _nearest_folders(self) -> frozenset[str]:
        return frozenset(map(_nearest_folder, self._paths))


def _nearest_folder(path: str) -> str:
    while not os.path.isdir(path):
        path = os.path.dirname(path)
    return path
