"""The JSON-RPC methods that termvis's own commands use."""

from termvis import wire
from termvis.config.load import nested
from termvis.errors import TermvisError
from termvis.sidecar import roster, signal_log
from termvis.sidecar.client import NO_HOST, RpcError
from termvis.sidecar.explanation import explanation
from termvis.sidecar.rpc import Connection, Method
from termvis.sidecar.souls import Soul, Souls, Viewer
from termvis.sidecar.watch import Watch
from termvis.sidecar.watcher import Watcher
from termvis.soul_bios.signals import SignalEvent
from termvis.wire import Json


class PaneMethods:
    """Their few parameters are checked by hand, so that a sidecar with only rails for clients needs no pydantic."""

    def __init__(self, souls: Souls, watcher: Watcher) -> None:
        self._souls, self._watcher = souls, watcher
        self._tour = roster.Tour()

    def table(self) -> dict[str, Method]:
        return {
            "host.adjust": self.adjust,
            "host.explain": self.explain,
            "host.history": self.history,
            "host.list": self.list_hosts,
            "host.next": self.next_host,
            "host.subscribe": self.follow_hosts,
            "signal.subscribe": self.follow_signals,
            "view.subscribe": self.follow_views,
        }

    async def adjust(self, _: Connection, params: Json) -> Json:
        given = {f"life.soul.{key}": value for key in ("reply", "session") if (value := _text(params, key))}
        self._souls.adjust((await self._watch(params)).soul, nested(given))
        return {"ok": True}

    async def explain(self, _: Connection, params: Json) -> Json:
        watch = await self._watch(params)
        notes = [f"Hooks: {watch.hooks_heard} heard, {watch.hooks_dropped} dropped as not from this pane."]
        notes += filter(None, [self._souls.problem_of(watch.soul)])
        why = explanation(watch.observer, watch.soul.engine, self._souls.clock())
        return why | {"piped": watch.drain is not None, "notes": notes}

    async def history(self, _: Connection, params: Json) -> list[Json]:
        return [wire.encode(item) for item in (await self._watch(params)).soul.history]

    async def list_hosts(self, _: Connection, params: Json) -> list[Json]:
        await self._watcher.refresh()
        return self._rows()

    async def next_host(self, _: Connection, params: Json) -> Json:
        await self._watcher.refresh()
        watch = self._tour.next(self._watcher.watches.values(), self._souls.survey)
        return {"pane": watch and watch.pane.id}

    async def follow_hosts(self, connection: Connection, params: Json) -> Json:
        def send() -> None:
            connection.notify("hosts", {"hosts": self._rows()})

        await self._watcher.refresh()
        self._watcher.on_change.append(send)
        connection.on_close.append(lambda: self._watcher.on_change.remove(send))
        send()
        return {"ok": True}

    async def follow_views(self, connection: Connection, params: Json) -> Json:
        soul = (await self._watch(params)).soul
        viewer = Viewer(connection, _text(params, "viewer"))
        soul.viewers.append(viewer)
        connection.on_close.append(lambda: soul.viewers.remove(viewer))
        self._souls.show(soul)
        self._souls.settings_stale.set()  # its project's file is followed from now on
        return {"sessionId": soul.engine.session_id}

    async def follow_signals(self, connection: Connection, params: Json) -> Json:
        only = (await self._watch(params)).soul if "pane" in params else None

        def forward(soul: Soul, signal: SignalEvent | None) -> None:
            if signal and only in (None, soul):
                connection.notify("signal", signal_log.line(soul, signal))
            elif only is soul:
                connection.notify("ended", {})

        self._souls.listeners.append(forward)
        connection.on_close.append(lambda: self._souls.listeners.remove(forward))
        return {"ok": True}

    def _rows(self) -> list[Json]:
        return [roster.row(watch, self._souls.clock()) for watch in roster.in_order(self._watcher.watches.values())]

    async def _watch(self, params: Json) -> Watch:
        await self._watcher.refresh()
        pane = _text(params, "pane")
        if pane not in self._watcher.watches:
            raise RpcError(NO_HOST, f"no host is watched in pane {pane}; start one with `termvis tmux -- COMMAND`")
        return self._watcher.watches[pane]


def _text(params: Json, key: str) -> str | None:
    value = params.get(key)
    if value is not None and not isinstance(value, str):
        raise TermvisError(f"{key} must be a string")
    return value
