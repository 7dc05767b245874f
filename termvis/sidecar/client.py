"""A small blocking client of the sidecar's JSON-RPC socket."""

import _socket  # `socket` would add 0.3 MB to each rail
import json
import select
import time
from collections import deque
from types import TracebackType
from typing import Any, Self

from termvis.errors import TermvisError
from termvis.panes.tmux import Tmux
from termvis.sidecar.address import RPC, address, ensure_running

TIMEOUT_S = 10.0
#: The error code for a pane that has no host, or no longer has one.
NO_HOST = -32001


class RpcError(TermvisError):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class DisconnectedError(TermvisError):
    def __init__(self, why: str = "does not answer") -> None:
        super().__init__(f"the sidecar {why}; see sidecar.log in ~/.local/state/termvis")


class Client:
    def __init__(self, path: str) -> None:
        self._socket = _socket.socket(_socket.AF_UNIX)
        self._socket.settimeout(TIMEOUT_S)
        self._buffer = bytearray()
        self._messages: deque[dict[str, Any]] = deque()
        self._calls = 0
        try:
            self._socket.connect(path)
        except OSError:
            self.close()
            raise DisconnectedError("is not running") from None

    @classmethod
    def of(cls, tmux: Tmux | None = None, start: bool = True) -> Self:
        """A client of this tmux server's sidecar, which is started if need be."""
        tmux, deadline = tmux or Tmux.current(), time.monotonic() + TIMEOUT_S
        if start:
            ensure_running(tmux)
        while True:
            try:
                return cls(address(tmux, RPC))
            except DisconnectedError:
                if not start or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)

    def fileno(self) -> int:
        return self._socket.fileno()

    def tell(self, method: str, params: dict[str, Any] | None = None, **more: int) -> None:
        """A call that gets no answer."""
        request = {"jsonrpc": "2.0", **more, "method": method, "params": params or {}}
        try:
            self._socket.sendall(json.dumps(request).encode() + b"\n")
        except OSError:
            raise DisconnectedError from None

    def call(self, method: str, params: dict[str, Any] | None = None) -> Any:
        self._calls += 1
        self.tell(method, params, id=self._calls)
        while (reply := next((message for message in self._messages if "id" in message), None)) is None:
            self._receive()
        self._messages.remove(reply)
        if "error" in reply:
            raise RpcError(reply["error"]["code"], reply["error"]["message"])
        return reply["result"]

    def notifications(self, timeout: float | None = None, *also: int) -> list[tuple[str, Any]]:
        """The method and parameters of each that has come. Waits for one, or for a file in `also` to be readable."""
        fd = self._socket.fileno()
        if not self._messages and fd in select.select([fd, *also], [], [], timeout)[0]:
            self._receive()
        ready = [(message["method"], message["params"]) for message in self._messages]
        self._messages.clear()
        return ready

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()

    def _receive(self) -> None:
        try:
            data = self._socket.recv(1 << 16)
        except OSError:
            raise DisconnectedError from None
        if not data:
            raise DisconnectedError("has stopped")
        self._buffer += data
        if b"\n" in data:
            *lines, self._buffer = self._buffer.split(b"\n")
            self._messages.extend(map(json.loads, lines))
