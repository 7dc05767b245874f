"""The memories that are open. The souls of one folder share one."""

from collections.abc import Iterable

from termvis.cognition.recollector import Recollector
from termvis.memory import Memory
from termvis.sidecar.souls.soul import Soul


class Memories:
    def __init__(self) -> None:
        self._open: dict[tuple[str, str, bool], Recollector] = {}

    def give_to(self, soul: Soul) -> None:
        """A soul with no folder, or with `memory.scope` session, has one of its own."""
        key = soul.folder, soul.settings.profile, soul.settings.memory.reflective
        if soul.settings.memory.scope == "project" and soul.folder != "/":
            soul.engine.memory = self._open.setdefault(key, Recollector(lambda: Memory.open(*key)))
        elif soul.engine.memory in self._open.values():
            soul.engine.memory = Recollector()

    def close_unused(self, souls: Iterable[Soul]) -> None:
        used = {soul.engine.memory for soul in souls}
        for key in [key for key, memory in self._open.items() if memory not in used]:
            self._open.pop(key).close()
