"""JSON-RPC 2.0 over a stream, one message a line."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from termvis.data import untrusted
from termvis.data.wire import Json
from termvis.errors import TermvisError
from termvis.sidecar.client import RpcError

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, INTERNAL_ERROR = -32700, -32600, -32601, -32602, -32603
MAX_LINE = 1 << 20
MAX_BATCH = 1000
#: A subscriber that is this far behind is dropped, so that it costs nobody else.
MAX_BACKLOG = 4 << 20

log = logging.getLogger(__name__)


class Peer:
    """Whoever calls a method."""

    def __init__(self) -> None:
        self.session = ""  # of the soul that it gets when it names none
        self.on_close: list[Callable[[], object]] = []

    def notify(self, method: str, params: Json) -> None:
        """Only a connection can be told anything."""


Method = Callable[[Peer, Json], Awaitable[Any]]
#: Finds a method by its name.
Methods = Callable[[str], Awaitable[Method | None]]


class Connection(Peer):
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__()
        self._reader, self._writer = reader, writer

    def notify(self, method: str, params: Json) -> None:
        if self._writer.transport.get_write_buffer_size() > MAX_BACKLOG:
            self._writer.transport.abort()
        self._send({"jsonrpc": "2.0", "method": method, "params": params})

    async def serve(self, methods: Methods) -> None:
        try:
            while line := await self._read_line():
                if line.strip() and (reply := await self._answer(line, methods)):
                    self._send(reply)
                    await self._writer.drain()
                await asyncio.sleep(0)  # lines that are already buffered would otherwise starve the watcher
        except ConnectionError:
            log.debug("a client vanished")
        finally:
            for callback in self.on_close:
                callback()
            self._writer.close()

    async def _read_line(self) -> bytes:
        too_long = False
        while True:
            try:
                line = await self._reader.readuntil(b"\n")
            except asyncio.IncompleteReadError as end:
                return b"" if too_long else end.partial
            except asyncio.LimitOverrunError as overrun:
                if not too_long:
                    self._send(_error(None, INVALID_REQUEST, "the request is longer than the limit of 1 MiB"))
                too_long = True
                await self._reader.readexactly(overrun.consumed)
            else:
                return b"\n" if too_long else line

    async def _answer(self, line: bytes, methods: Methods) -> Json | list[Json] | None:
        try:
            message = untrusted.parse_json(line, "the request")
        except TermvisError as error:
            return _error(None, PARSE_ERROR, str(error))
        if not isinstance(message, list):
            return await self._call(message, methods)
        if not 0 < len(message) <= MAX_BATCH:
            return _error(None, INVALID_REQUEST, f"a batch holds 1 to {MAX_BATCH} requests")
        replies: list[Json] = []
        for request in message:
            replies += filter(None, [await self._call(request, methods)])
            await asyncio.sleep(0)
        return replies

    async def _call(self, request: Any, methods: Methods) -> Json | None:
        if not isinstance(request, dict) or type(request.get("id")) not in (str, int, float, type(None)):
            return _error(None, INVALID_REQUEST, "a request is an object, whose id is a string, a number or null")
        key, name, params = request.get("id"), request.get("method"), request.get("params", {})
        if request.get("jsonrpc") != "2.0" or not isinstance(name, str) or not isinstance(params, dict | list):
            return _error(key, INVALID_REQUEST, 'a request has "jsonrpc": "2.0", a method, and an object as params')
        try:
            if (method := await methods(name)) is None:
                raise RpcError(NO_METHOD, f"there is no method {name[:80]!r}")
            if isinstance(params, list) and params:
                raise TermvisError("give the parameters by name, in an object")
            reply = {"jsonrpc": "2.0", "id": key, "result": await method(self, dict(params))}
        except TermvisError as error:
            reply = _error(key, error.code if isinstance(error, RpcError) else INVALID_PARAMS, str(error))
        except Exception:
            log.exception("%s failed", name)
            reply = _error(key, INTERNAL_ERROR, "termvis failed; sidecar.log in its state folder says how")
        return reply if "id" in request else None

    def _send(self, message: Json | list[Json]) -> None:
        if not self._writer.is_closing():
            self._writer.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")


def _error(key: Any, code: int, message: str) -> Json:
    return {"jsonrpc": "2.0", "id": key, "error": {"code": code, "message": message}}
