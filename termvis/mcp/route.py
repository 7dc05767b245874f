"""Where a call goes: to the sidecar of the tmux server that we are in, or to souls of our own."""

import asyncio
import os
from typing import Any

from termvis.data.wire import Json
from termvis.panes.tmux import Tmux
from termvis.sidecar.address import RPC, is_listening, located
from termvis.sidecar.api.rpc import Peer
from termvis.sidecar.client import Client
from termvis.sidecar.service import Service


class Route:
    def __init__(self) -> None:
        self.own, self._peer = Service(os.getcwd()), Peer()
        self._peer.session = f"mcp-{os.getpid()}"

    async def here(self, method: str, params: Json) -> Any:
        return await self.own.call(method, params, self._peer)

    async def to_soul(self, method: str, params: Json) -> tuple[str, Any]:
        """The session that was reached, and its answer."""
        tmux = Tmux.from_environment()
        if tmux and is_listening(located(tmux, RPC)):
            return await asyncio.to_thread(self._to_sidecar, tmux, method, params)
        return params.get("sessionId") or self._peer.session, await self.here(method, params | {"cwd": None})

    def _to_sidecar(self, tmux: Tmux, method: str, params: Json) -> tuple[str, Any]:
        with Client.of(tmux, start=False) as client:
            caller = {"pid": str(os.getpid()), "pane": os.environ.get("TMUX_PANE")}
            session = params.get("sessionId") or client.call("host.locate", caller)["pane"] or self._peer.session
            return session, client.call(method, params | {"sessionId": session, "cwd": os.getcwd()})
