"""Plugins: Python entry points that the user's own file lists as trusted. docs/interfaces.md describes the hooks."""

import copy
import logging
import queue
import threading
import time
from collections.abc import Collection
from typing import Any

from termvis.data.text import excerpt

GROUP = "termvis.plugins"
#: For one hook, and for importing a plugin.
PATIENCE_S, LOADING_S = 1.0, 10.0

log = logging.getLogger(__name__)


class _Plugin:
    """Each runs on a thread of its own, so that one which hangs holds up nobody."""

    def __init__(self, name: str) -> None:
        self.name, self._fault = name, ""
        self._calls: queue.Queue[tuple[str, Any, queue.SimpleQueue[Any]] | None] = queue.Queue(10_000)
        self._deadline: float | None = time.monotonic() + LOADING_S
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def fault(self) -> str:
        """Why it has been set aside."""
        if (deadline := self._deadline) and time.monotonic() > deadline:
            self._set_aside("it is too slow")
        return self._fault

    def send(self, hook: str, argument: Any) -> queue.SimpleQueue[Any]:
        answer: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            self._calls.put_nowait((hook, copy.deepcopy(argument), answer))
        except queue.Full:
            self._set_aside("it does not keep up")
        return answer

    def ask(self, hook: str, argument: Any) -> Any:
        answer = self.send(hook, argument)
        while not self.fault:
            try:
                return answer.get(timeout=0.02)
            except queue.Empty:
                continue
        return None

    def stop(self) -> None:
        self._fault = self._fault or "it is no longer trusted"
        if not self._calls.full():
            self._calls.put(None)

    def _work(self) -> None:
        from importlib.metadata import entry_points

        try:
            if not (found := entry_points(group=GROUP, name=self.name)):
                return self._set_aside("it is not installed in termvis's environment")
            plugin, self._deadline = found[self.name].load(), None
            while not self._fault and (call := self._calls.get()):
                hook, argument, answer = call
                self._deadline = time.monotonic() + PATIENCE_S
                answer.put(getattr(plugin, hook)(argument) if hasattr(plugin, hook) else None)
                self._deadline = None
        except BaseException as error:  # noqa: BLE001 - it is reported, whatever it is
            self._set_aside(f"it raised {type(error).__name__}: {excerpt(str(error), 120)}")
        return None

    def _set_aside(self, why: str) -> None:
        if not self._fault:
            self._fault = why
            log.warning("plugin %s is set aside: %s", self.name, why)


class Plugins:
    def __init__(self, trusted: Collection[str] = ()) -> None:
        self._plugins: dict[str, _Plugin] = {}
        self.trust(trusted)

    def __bool__(self) -> bool:
        return any(not plugin.fault for plugin in self._plugins.values())

    def trust(self, names: Collection[str]) -> None:
        for name in self._plugins.keys() - names:
            self._plugins[name].stop()
        self._plugins = {name: self._plugins.get(name) or _Plugin(name) for name in names}

    @property
    def problems(self) -> list[str]:
        return [f"plugin {name} is set aside: {one.fault}" for name, one in self._plugins.items() if one.fault]

    def tell(self, hook: str, argument: dict[str, Any]) -> None:
        """Returns at once."""
        for plugin in self._plugins.values():
            if not plugin.fault:
                plugin.send(hook, argument)

    def transform(self, hook: str, context: dict[str, str]) -> dict[str, str]:
        """Each in turn may return a context with other strings."""
        for plugin in self._plugins.values():
            changed = None if plugin.fault else plugin.ask(hook, context)
            for key, value in changed.items() if isinstance(changed, dict) else ():
                context = context | {key: value} if key in context and isinstance(value, str) else context
        return context
