"""The benchmark's parts for the soul, its memory and its speech, through each interface."""

import asyncio
import statistics
import time

from measuring import dice, hosts_in, median_ms, picture, report, timed, words

from termvis.memory import Memory
from termvis.memory.records import LIMITS
from termvis.sidecar.client import Client
from termvis.soul_bios import Engine, Kind, signal
from tests.cognition.servers import ModelServer
from tests.cognition.test_speech import answers, settings_for
from tests.live.test_settings import configure
from tests.tmux_server import TERMVIS, TmuxServer, until


def full_memory(tmux: TmuxServer) -> Memory:
    memory = Memory.open(str(tmux.home), reflective=True)
    for layer, count in LIMITS.items():
        for _ in range(count):
            memory.remember(words(15), layer, time.time())
    return memory


def python(tmux: TmuxServer) -> None:
    rates = []
    for count in (10_000, 100_000):
        happenings = [(dice.choice(list(Kind)), words(3)) for _ in range(count)]
        engine, began = Engine("bench", 0.0), time.process_time()
        for now, (kind, command) in enumerate(happenings):
            engine.ingest([signal(kind, now, command=command)], now)
            engine.tick(now)
        rates.append(count / (time.process_time() - began))
    report("Python: ingest and tick, 10,000 and 100,000 times", *rates, unit="per CPU-second")
    memory, now = full_memory(tmux), time.time()
    recalls = [median_ms(lambda size=size: memory.recall(words(size), now), 200) for size in (6, 60)]
    report("Python: recall with every layer full, by 6 and 60 words", *recalls)
    memory.close()
    commands = (timed(tmux, TERMVIS, "memory", *command, runs=7) for command in (["list"], ["search", words(6)]))
    report("`memory list` and `memory search`, with every layer full", *commands)


def events(count: int) -> list[dict]:
    return [
        {"kind": dice.choice(["tool.start", "tool.success"]), "payload": {"command": words(4)}} for _ in range(count)
    ]


def rpc(tmux: TmuxServer) -> None:
    full_memory(tmux).close()
    with Client.of(tmux.handle) as client:
        client.call("sidecar.hold", {"cwd": str(tmux.home)})

        def call(method: str, **params: object) -> float:
            return median_ms(lambda: client.call(method, params))

        report("JSON-RPC: recall, by 6 and 60 words", *(call("memory.recall", query=words(n)) for n in (6, 60)))
        panels = (call("soul.renderTick", width=cols, height=rows) for cols, rows in ((36, 40), (120, 120)))
        report("JSON-RPC: `soul.renderTick`, at 36×40 and 120×120", *panels)
        blocks = (call("renderBlock", source={"path": str(picture(tmux, size))}) for size in (1, 10))
        report("JSON-RPC: `renderBlock`, of 1 and 10 megapixels", *blocks)
        batches = events(100), events(1000)
        report(
            "JSON-RPC: ingest of 100 and 1,000",
            *(median_ms(lambda it=it: client.call("signal.ingest", {"events": it})) for it in batches),
        )
        report("JSON-RPC: ingest of one", median_ms(lambda: client.call("signal.ingest", {"events": events(1)}), 300))
        report("JSON-RPC: `soul.tick`", median_ms(lambda: client.call("soul.tick"), 1000))


def mcp(tmux: TmuxServer) -> None:
    from mcp import Client as McpClient
    from mcp import StdioServerParameters

    async def talk(pane: str) -> None:
        env = tmux.inside | {"TMUX_PANE": pane}
        async with McpClient(StdioServerParameters(command=TERMVIS, args=["mcp"], env=env, cwd=tmux.home)) as client:
            await client.list_tools()

            async def call(name: str, arguments: dict) -> float:
                times = []
                for _ in range(15):
                    began = time.perf_counter()
                    assert not (await client.call_tool(f"termvis_{name}", arguments)).is_error
                    times.append(time.perf_counter() - began)
                return statistics.median(times) * 1000

            report(
                "MCP: recall, by 6 and 60 words", *[await call("memory_recall", {"query": words(n)}) for n in (6, 60)]
            )
            images = [await call("render_image", {"path": str(picture(tmux, size))}) for size in (1, 10)]
            report("MCP: `render_image`, of 1 and 10 megapixels", *images)
            report("MCP: `soul_event` with a reply", await call("soul_event", {"reply": words(8)}))
            report(
                "MCP: ingest of 100 and 1,000",
                *[await call("signal_ingest", {"events": events(n)}) for n in (100, 1000)],
            )

    full_memory(tmux).close()
    asyncio.run(talk(hosts_in(tmux, 1, "termvis", "run", "--")[0].pane))


def speech(tmux: TmuxServer) -> None:
    with ModelServer("compatible") as model:
        model.answer = answers()
        configure(tmux.home, settings_for(model))
        tmux("set-environment", "-g", "MY_KEY", model.key)
        with Client.of(tmux.handle) as client:

            def speak() -> None:
                session = {"sessionId": words(1)}  # a new soul has no pause to keep
                failure = {"kind": "tool.failure", "payload": {"command": "pytest", "text": words(4)}}
                client.call("signal.ingest", session | {"events": [failure]})
                until(lambda: "says" in client.call("soul.tick", session), every=0.005)

            report("Speech: from a failure to a sentence, with a model that answers at once", median_ms(speak, 7))
