"""A subscription that outlives a restart of the sidecar."""

import os
import select
import time
from typing import Any

from termvis.panes.tmux import Tmux, TmuxError
from termvis.sidecar.address import ensure_running
from termvis.sidecar.client import Client, DisconnectedError, RpcError

#: Whoever opened us has usually just started the sidecar, and after a crash its supervisor does.
PATIENCE_S = 1.0
RESTART_EVERY_S = 15.0


class Subscription:
    def __init__(self, tmux: Tmux, method: str, params: dict[str, Any], client: Client | None = None) -> None:
        self._tmux, self._method, self._params = tmux, method, params
        self._client: Client | None = None
        self._lost_at = time.monotonic()
        self._start_at = self._lost_at + PATIENCE_S
        if client:
            self._subscribe(client)

    @property
    def is_lost(self) -> bool:
        """There has been no sidecar for long enough that what it last said may be untrue."""
        return self._client is None and time.monotonic() - self._lost_at > 2 * PATIENCE_S

    def wait(self, timeout: float | None, *also: int) -> list[tuple[str, Any]]:
        """As `Client.notifications`. Raises EOFError once the tmux server has gone."""
        try:
            if self._client is None:
                self._subscribe(Client.of(self._tmux, start=False))
            assert self._client
            return self._client.notifications(timeout, *also)
        except RpcError:
            return [("ended", {})]  # while we were apart
        except DisconnectedError:
            self._recover()
            pause = 0.25 if self.is_lost else 0.02
            select.select(also, [], [], pause if timeout is None else min(timeout, pause))
            return []

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _subscribe(self, client: Client) -> None:
        try:
            client.call(self._method, self._params)
        except BaseException:
            client.close()
            raise
        self._client = client

    def _recover(self) -> None:
        now = time.monotonic()
        if self._client:
            self._client.close()
            self._client, self._lost_at, self._start_at = None, now, now + PATIENCE_S
        if now > self._start_at:
            self._start_at = now + RESTART_EVERY_S
            try:
                os.kill(self._tmux.pid, 0)
                ensure_running(self._tmux)
            except (ProcessLookupError, TmuxError):
                raise EOFError from None
