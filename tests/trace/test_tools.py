import asyncio
import base64
import json
import subprocess
import sys
import time

import pytest
from mcp import Client, StdioServerParameters

from termvis.errors import TermvisError
from termvis.mcp import trace_tools
from termvis.processes import Processes
from tests.tmux_server import TERMVIS, environment, until


@pytest.fixture
def project(home):
    (home / ".config/termvis").mkdir(parents=True)
    (home / ".config/termvis/config.json").write_text('{"security": {"execAllowlist": ["cat", "sh"]}}')
    (folder := home / "project").mkdir()
    return folder


def test_a_client_starts_types_reads_traces_and_stops(home, project):
    async def talk():
        server = StdioServerParameters(command=TERMVIS, args=["mcp"], env=environment(home), cwd=project)
        async with Client(server) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content
                return result.content[0].data if name == "screenshot" else result.content[0].text

            hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools if "_" not in tool.name}
            acting = {name for name, hint in hints.items() if hint.destructive_hint and not hint.read_only_hint}
            assert (acting, len(hints)) == ({"start", "stop", "type", "press"}, 9)
            script = 'echo "in $LANG;"; read -r line; echo "got $line"'
            start = {"command": ["sh", "-c", script], "env": {"LANG": "C"}, "waitFor": "in C;", "trace": {"dir": "t"}}
            one = {"sessionId": json.loads(await call("start", **start))["sessionId"]}
            seen = json.loads(await call("trace", **one))["count"]
            await call("type", text="-l Enter é;", **one)
            await call("press", key="Enter", **one)
            assert await call("wait", text="got -l Enter é;", **one) == await call("text", **one)
            assert base64.b64decode(await call("screenshot", **one)).startswith(b"\x89PNG")
            later = json.loads(await call("trace", since=seen, includePngBytes=True, **one))["frames"]
            assert all(row["seq"] > seen for row in later)
            assert json.loads(await call("list"))["sessions"][0]["exitStatus"] == 0
            summary = json.loads(await call("stop", **one))["trace"]
            assert summary["indexFile"] == str(project / "t/frames/index.jsonl")
            assert all(
                base64.b64decode(row["pngBytes"]) == (project / "t/frames" / row["png"]).read_bytes()
                for row in later
                if row["png"]
            )
            assert summary["count"] >= max(2, seen + len(later))
            left = await call("start", command=["sh", "-c", "echo $$; exec cat"], waitFor="content")
            return int(json.loads(left)["text"])

    pid = asyncio.run(talk())
    until(lambda: Processes().get(pid) is None)


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"command": ["touch", "ran"]}, "execAllowlist"),
        ({"command": ["./cat"]}, "execAllowlist"),
        ({"command": []}, "command"),
        *(({"env": {name: "x"}}, name) for name in ("PATH", "LD_PRELOAD", "BASH_ENV", "PYTHONPATH", "HOME")),
        ({"env": {"LC_ALL": "../locale"}}, "LC_ALL"),
        ({"cwd": ".."}, "inside"),
        ({"cwd": "link"}, "inside"),
        ({"trace": {"dir": "."}}, "exists already"),
        ({"trace": {"dir": "termvis.config.json"}}, "exists already"),
    ],
)
def test_start_refuses(home, project, arguments, why):
    (project / "termvis.config.json").write_text('{"security": {"execAllowlist": ["touch"]}}')
    (project / "link").symlink_to(home)
    start = trace_tools.Terminals(str(project)).tools()["start"].handler
    with pytest.raises(TermvisError, match=why):
        asyncio.run(start({"command": ["cat"]} | arguments))


def test_terminals_are_bounded_also_when_asked_for_at_once(project, monkeypatch):
    async def start_three():
        start = terminals.tools()["start"].handler
        return await asyncio.gather(*(start({"command": ["cat"]}) for _ in range(3)), return_exceptions=True)

    monkeypatch.setattr(trace_tools, "MAX_SESSIONS", 2)
    terminals = trace_tools.Terminals(str(project))
    try:
        assert ["the limit" in str(result) for result in asyncio.run(start_three())] == [False, False, True]
    finally:
        terminals.close()


@pytest.mark.parametrize("module", ["mcp.server", "sidecar.main", "sidecar.recorders"])
def test_nothing_heavy_is_loaded_until_a_terminal_is_wanted(module):
    code = f"import sys, termvis.{module}; print(*sys.modules.keys() & {{'libtmux', 'PIL', 'pyte'}})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_a_tilde_is_the_home_folder(home, project):
    terminals = trace_tools.Terminals(str(project))
    try:
        asyncio.run(
            terminals.tools()["start"].handler({"command": ["cat"], "cwd": "~/project", "trace": {"dir": "~/t"}})
        )
    finally:
        terminals.close()
    assert ((home / "t/session.cast").exists(), list(project.iterdir())) == (True, [])


def test_a_full_trace_is_not_waited_for(project, monkeypatch):
    async def talk():
        tools = terminals.tools()
        trace = {"dir": "t", "maxFrames": 1, "debounceMs": 0}
        started = await tools["start"].handler(
            {"command": ["sh", "-c", "seq 50000; echo end"], "waitFor": "end", "trace": trace}
        )
        return await tools["trace"].handler({"sessionId": started["sessionId"]})

    monkeypatch.setattr(trace_tools, "FRAMES_COME_S", 60)
    terminals, deadline = trace_tools.Terminals(str(project)), time.monotonic() + 60
    try:
        assert (asyncio.run(talk())["count"], time.monotonic() < deadline) == (1, True)
    finally:
        terminals.close()
