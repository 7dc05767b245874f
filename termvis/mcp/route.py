"""Where a call goes: to the sidecar of the tmux server that we are in, or to souls of our own."""

import asyncio
import os
import time
from typing import Any

from termvis.data.wire import Json
from termvis.panes.tmux import Tmux
from termvis.sidecar.address import RPC, is_listening, located
from termvis.sidecar.api.operations import table
from termvis.sidecar.api.operations.sessions import Sessions
from termvis.sidecar.api.rpc import Peer
from termvis.sidecar.client import Client
from termvis.sidecar.service import Service
from termvis.sidecar.souls.registry import Souls


class Route:
    def __init__(self, caller: int) -> None:
        """`caller` is the process that the host started, whose ancestry leads to the pane."""
        self._caller, self._folder, self._peer = caller, os.getcwd(), Peer()
        self._peer.session = f"mcp-{caller}"
        self._own: tuple[Service, asyncio.Task[None]] | None = None

    async def here(self, method: str, params: Json) -> Any:
        if not self._own:  # most hosts never need it
            service = Service(self._folder)
            self._own = service, asyncio.create_task(service.configurer.run())
        return await self._own[0].call(method, params, self._peer)

    async def without_settings(self, method: str, params: Json) -> Any:
        """For what needs no soul either. To follow the settings' files would cost this host 3 MB."""
        return await table.methods(Sessions(Souls(time.time), self._folder))[method](self._peer, params)

    def close(self) -> None:
        if self._own:
            service, configuring = self._own
            configuring.cancel()
            service.close()

    async def to_soul(self, method: str, params: Json) -> tuple[str, Any]:
        """The session that was reached, and its answer."""
        tmux = Tmux.from_environment()
        if tmux and is_listening(located(tmux, RPC)):
            return await asyncio.to_thread(self._to_sidecar, tmux, method, params)
        return params.get("sessionId") or self._peer.session, await self.here(method, params | {"cwd": None})

    def _to_sidecar(self, tmux: Tmux, method: str, params: Json) -> tuple[str, Any]:
        with Client.of(tmux, start=False) as client:
            caller = {"pid": str(self._caller), "pane": os.environ.get("TMUX_PANE")}
            session = params.get("sessionId") or client.call("host.locate", caller)["pane"] or self._peer.session
            return session, client.call(method, params | {"sessionId": session, "cwd": self._folder})
