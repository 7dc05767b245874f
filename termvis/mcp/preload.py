"""What the shared server loads and builds once, so that no worker has to. It reads nothing of any host's."""

import asyncio
from dataclasses import is_dataclass

from mcp import Client

import termvis.trace.tapes.terminal  # noqa: F401
from termvis.config.check import check_flags
from termvis.config.settings import from_json
from termvis.data import wire
from termvis.data.text import redact
from termvis.mcp.route import Route
from termvis.mcp.server import make_server
from termvis.mcp.tools import soul_tools
from termvis.mcp.trace_tools import Terminals
from termvis.sidecar.api.operations import parameters
from termvis.soul_bios import Engine


def rehearse() -> None:
    """The SDK, pydantic and our own modules build much on first use. None of this starts a thread."""
    asyncio.run(_converse())
    for kind in vars(parameters).values():
        if isinstance(kind, type) and is_dataclass(kind):
            wire.json_schema(kind)
    from_json({})
    check_flags({})
    redact("token=a")
    wire.encode(Engine("", now=0.0).tick(0.0))


async def _converse() -> None:
    for mode in ("auto", "legacy"):
        async with Client(make_server(soul_tools(Route(0)) | Terminals("/").tools()), mode=mode) as client:
            await client.list_tools()
            await client.call_tool("list", {})
