"""The SDK's transport on standard input and output, with a limit on the length of a line, which it has not."""

import json
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, BinaryIO, cast

from anyio import to_thread
from mcp import types
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from termvis.sidecar.api.rpc import INVALID_REQUEST, MAX_LINE

#: Clients write a request's id before its parameters or after them, so it is within this many bytes of one end.
_END = 512
_SCALAR = rb'(?:"(?:[^"\\]|\\.)*"|-?\d+)'
_MEMBER, _ID = rb'\s*"\w+"\s*:\s*%b\s*' % _SCALAR, rb'\s*"id"\s*:\s*(%b)\s*' % _SCALAR
_ID_FIRST = re.compile(rb"\s*\{(?:%b,)*%b," % (_MEMBER, _ID))
_ID_LAST = re.compile(rb",%b(?:,%b)*\}\s*\Z" % (_ID, _MEMBER))


@asynccontextmanager
async def bounded_stdio() -> AsyncIterator[tuple[Any, Any]]:
    async def lines() -> AsyncIterator[str]:
        while line := await to_thread.run_sync(source.readline, MAX_LINE + 1):
            if len(line) <= MAX_LINE or line.endswith(b"\n"):
                yield line.decode(errors="replace")
            elif found := _ID_FIRST.match(line[:_END]):
                await writer.send(_refusal(found))
                await to_thread.run_sync(_skip_line, source, line)
            else:
                await writer.send(_refusal(_ID_LAST.search(await to_thread.run_sync(_skip_line, source, line))))

    source = _private_input()
    async with stdio_server(stdin=cast(Any, lines())) as (reader, writer):
        yield reader, writer


def _private_input() -> BinaryIO:
    """So that no child reads the host's messages. It is never closed, since a thread may be waiting on it."""
    source, nothing = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return open(source, "rb", buffering=1 << 16, closefd=False)


def _skip_line(source: BinaryIO, start: bytes) -> bytes:
    """Returns its last bytes."""
    end = start[-_END:]
    while not end.endswith(b"\n") and (more := source.readline(1 << 16)):
        end = (end + more)[-_END:]
    return end


def _refusal(found: re.Match[bytes] | None) -> SessionMessage:
    key = None
    with suppress(ValueError):  # a bad escape in it
        key = json.loads(found[1]) if found else None
    error = types.ErrorData(code=INVALID_REQUEST, message="the request is longer than the limit of 1 MiB")
    return SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=key, error=error))
