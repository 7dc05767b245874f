"""Time each feature through each interface, at the usual size and at ten times that.

    .venv/bin/python scripts/benchmark.py [launch] [commands] [rail] [python] [rpc] [mcp] [hosts] [traces]

Inputs are drawn from a seed, which --seed changes. Figures are medians, unless they say otherwise.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from measuring import dice, hosts_in, median_ms, private_server, rail_pids, report, timed, usage, words
from PIL import Image

from termvis.memory import Memory
from termvis.render.rail import Rail
from termvis.sidecar.client import Client
from termvis.soul_bios import Engine, Kind, signal
from termvis.view import View
from tests.live.test_all_day import WORKING, dialog
from tests.recorded import FOLDER
from tests.tmux_server import TERMVIS, TmuxServer, until


def launch(tmux: TmuxServer) -> None:
    """One host, bare and then with a rail, as somebody at a terminal meets it."""
    terminal, figures = tmux.attach(140, 40), []

    def until_shown(pane: str, line: str, *marks: str) -> list[float]:
        tmux("send-keys", "-t", pane, "-l", line)
        until(lambda: line[-8:] in terminal.output)
        terminal.forget()
        began = time.perf_counter()
        terminal.type("\r")
        return [until(lambda it=it: terminal.shows(it), 60, 0.0005) and time.perf_counter() - began for it in marks]

    (tmux.home / "flood").write_text("".join(f"\x1b[32m{words(3)}\x1b[m {words(10)}\n" for _ in range(5000)) * 105)
    (tmux.home / "host").write_text('echo UP; while read line; do eval "$line"; done')
    for launcher in ("", "termvis tmux -- "):
        starts = []
        for _ in range(9):
            tmux("select-window", "-t", pane := tmux.window(cols=140), ";", "kill-window", "-a", "-t", pane)
            until(lambda: not tmux.sidecar_pids())
            starts.append(until_shown(pane, f"{launcher}sh host", "UP", *["Soul Says"] * bool(launcher)))
        idle = idle_cost(tmux)[0]
        tmux.type(pane, "for n in $(seq 240); do printf '\\r%d thinking' $n; sleep 0.1; done; echo SPU''N")
        spinning = idle_cost(tmux)[0]
        until(lambda: terminal.shows("SPUN"))
        flood = statistics.median(until_shown(pane, "cat flood; echo EN''DED", "ENDED")[0] for _ in range(3))
        shown = [statistics.median(start[at] for start in starts) * 1000 for at in (0, -1)]
        figures.append((*shown, flood * 1000, idle, spinning, usage(*tmux.sidecar_pids(), *rail_pids(tmux)).pss_mb))
    bare, ours = figures
    report("Launch until the host shows: bare, and with a rail", bare[0], ours[0])
    report("Launch until the rail shows", ours[1])
    report("A flood of 50 MB: bare, and with a rail", bare[2], ours[2])
    report("CPU with a rail in sight: idle, and with a spinner at 10 Hz", ours[3], ours[4], unit="%")
    report("Memory (PSS) for one host with a rail, after the flood", ours[5], unit="MB")


def commands(tmux: TmuxServer) -> None:
    report("An empty Python start", timed(tmux, sys.executable, "-c", ""))
    for name in ("--help", "doctor", "settings", "life"):
        report(f"`{name}`", timed(tmux, TERMVIS, name))
    tmux.attach()
    figures = {}
    for more, size in ((2, 1), (18, 10)):
        host = hosts_in(tmux, more, "termvis", "run", "--")[0]
        host.paint(dialog())
        host.reaches("approval")
        for name in (["status"], ["jump"], ["toggle", "-t", host.pane], ["explain", "-t", host.pane]):
            figures.setdefault(f"`{name[0]}`, with 2 and 20 hosts", []).append(timed(tmux, TERMVIS, *name))
        result = {
            "hook_event_name": "PostToolUse",
            "tool_name": "Bash",
            "tool_response": {"stdout": words(1500 * size)},
        }
        hook = timed(tmux, TERMVIS, "hook", "claude", pane=host.pane, payload=json.dumps(result).encode())
        figures.setdefault("`hook`, with 10 and 100 kB", []).append(hook)
        side = round(1000 * size**0.5)
        Image.frombytes("RGB", (250, 250), dice.randbytes(187_500)).resize((side, side)).save(tmux.home / "a.png")
        figures.setdefault("`render`, of 1 and 10 megapixels", []).append(
            timed(tmux, TERMVIS, "render", "a.png", runs=5)
        )
    for what, pair in figures.items():
        report(what, *pair)
    recording = FOLDER / dice.choice(["codex", "copilot", "claude"]) / "tests-100x30.cast.xz"
    report("`replay`, of half a minute of a host", timed(tmux, TERMVIS, "replay", recording, runs=3))


def rail(_: TmuxServer) -> None:
    engine, figures = Engine("bench", now := time.time()), []
    engine.ingest([signal(Kind.TOOL_FAILURE, now, command=words(4), text=words(9))], now)
    for cols, rows in ((36, 40), (120, 120)):
        painter, view, ticks = Rail({"TMUX": "x"}), View(engine.tick(now)), iter(range(10**6))
        painter.still(view, now, cols, rows)
        animate = median_ms(lambda: painter.paint(view, now + next(ticks) / 4, cols, rows), 400)  # noqa: B023
        news = median_ms(lambda: painter.paint(View(view.frame), now, cols, rows), 100)  # noqa: B023
        figures.append((animate, news))
    report("Rail: a frame of animation, at 36×40 and 120×120", figures[0][0], figures[1][0])
    report("Rail: a new view", figures[0][1], figures[1][1])


def python(_: TmuxServer) -> None:
    rates = []
    for count in (10_000, 100_000):
        happenings = [(dice.choice(list(Kind)), words(3)) for _ in range(count)]
        engine, began = Engine("bench", 0.0), time.process_time()
        for now, (kind, command) in enumerate(happenings):
            engine.ingest([signal(kind, now, command=command)], now)
            engine.tick(now)
        rates.append(count / (time.process_time() - began))
    report("Python: ingest and tick, 10,000 and 100,000 times", *rates, unit="per CPU-second")
    memory, now = Memory.open(".", reflective=True), time.time()
    for layer, count in (("episodic", 200), ("semantic", 100), ("reflective", 64), ("quarantine", 32)):
        for _ in range(count):
            memory.remember(words(15), layer, now)
    recalls = [median_ms(lambda size=size: memory.recall(words(size), now), 200) for size in (6, 60)]
    report("Python: recall with every layer full, by 6 and 60 words", *recalls)


def events(count: int) -> list[dict]:
    return [
        {"kind": dice.choice(["tool.start", "tool.success"]), "payload": {"command": words(4)}} for _ in range(count)
    ]


def rpc(tmux: TmuxServer) -> None:
    with Client.of(tmux.handle) as client:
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
        began, env = time.perf_counter(), tmux.inside | {"TMUX_PANE": pane}
        async with McpClient(StdioServerParameters(command=TERMVIS, args=["mcp"], env=env)) as client:
            await client.list_tools()
            report("MCP: start, and list the tools", (time.perf_counter() - began) * 1000)

            async def call(name: str, arguments: dict) -> float:
                times = []
                for _ in range(15):
                    began = time.perf_counter()
                    assert not (await client.call_tool(f"termvis_{name}", arguments)).is_error
                    times.append(time.perf_counter() - began)
                return statistics.median(times) * 1000

            report("MCP: `soul_event` with a reply", await call("soul_event", {"reply": words(8)}))
            report(
                "MCP: ingest of 100 and 1,000",
                *[await call("signal_ingest", {"events": events(n)}) for n in (100, 1000)],
            )

    asyncio.run(talk(hosts_in(tmux, 1, "termvis", "run", "--")[0].pane))


def idle_cost(tmux: TmuxServer, seconds: float = 20) -> tuple[float, float]:
    time.sleep(3)
    pids = tmux.sidecar_pids() + rail_pids(tmux)
    before = usage(*pids).cpu_s, usage(tmux.pid).cpu_s
    time.sleep(seconds)
    return (usage(*pids).cpu_s - before[0]) / seconds * 100, (usage(tmux.pid).cpu_s - before[1]) / seconds * 100


def hosts(tmux: TmuxServer) -> None:
    tmux.attach()
    tmux.termvis("plugin", "load")
    started = hosts_in(tmux, 20)
    report("20 idle hosts, polled: our CPU, and tmux's", *idle_cost(tmux), unit="%")
    for host in started:
        tmux.termvis("toggle", "-t", host.pane)
    report("20 idle hosts, piped, rails out of sight: our CPU, and tmux's", *idle_cost(tmux), unit="%")
    report(
        "Their memory (PSS): the sidecar's, and each rail's",
        usage(*tmux.sidecar_pids()).pss_mb,
        usage(*rail_pids(tmux)).pss_mb / 20,
        unit="MB",
    )
    for host in started[:5]:
        frames = [f"\x1b[H\x1b[J● {words(300)}\n{WORKING}".replace("\n", "\r\n") for _ in range(900)]
        host.order("play", [(at / 10, frame) for at, frame in enumerate(frames)])
    delays = []
    for _ in range(60):
        host = dice.choice(started[5:])
        host.paint(WORKING)
        host.reaches("working")
        time.sleep(dice.uniform(0, 0.4))
        began = time.perf_counter()
        host.paint(dialog(words(3)))
        until(lambda host=host: host.state == "approval", every=0.005)
        delays.append((time.perf_counter() - began) * 1000)
    report(
        "20 piped hosts, five streaming: a dialog is noticed, median and p95",
        statistics.median(delays),
        sorted(delays)[56],
    )


def traces(tmux: TmuxServer) -> None:
    def line(row: int) -> str:
        return f"\x1b[3{row % 8}m{words(24)[:139]}\x1b[K"

    def project(name: str, screens: Iterable[str], *options: str) -> float:
        rows = [{"version": 2, "width": 140, "height": 40}, *([at / 10, "o", text] for at, text in enumerate(screens))]
        (tmux.home / "in.cast").write_text("".join(json.dumps(row) + "\n" for row in rows))
        began = os.times()
        assert tmux.termvis("record", *options, "-o", name, "in.cast").returncode == 0
        return (sum(os.times()[2:4]) - sum(began[2:4])) * 1000 / (len(rows) - 1)

    def cell() -> str:
        return "\x1b[38;2;{};{};{}m{}".format(*dice.randbytes(3), dice.choice("abcdefgh"))

    text = ("\x1b[H" + "\r\n".join(map(line, range(40))) for _ in range(1000))
    motley = ("\x1b[H" + "".join(cell() for _ in range(140 * 40)) for _ in range(200))
    costs = project("1000.rec", text, "--frames"), project("motley.rec", motley, "--frames")
    report("Traces: CPU for a unique 140×40 frame with its PNG; of text, and with a new colour in each cell", *costs)
    project("10000.rec", ("\r\n" + line(row) for row in range(10_000)), "--no-frames")
    pages = [tmux.home / f"{count}.rec/viewer.html" for count in (1000, 10_000)]
    times = [timed(tmux, TERMVIS, "view", "--no-open", page.parent, runs=1) for page in pages]
    report("Traces: `view`, of 1,000 unique screens and of 10,000 that scroll", *times)
    report("Their viewers' sizes", *(page.stat().st_size / 1e6 for page in pages), unit="MB")
    opening, stepping = zip(*map(in_browser, pages), strict=True)
    report("Opening them in headless Chromium", *opening)
    report("A step to the next frame there", *stepping)


def in_browser(page: Path) -> tuple[float, float]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.perf_counter()
        tab.goto(page.as_uri())
        tab.wait_for_function("() => document.getElementById('frame').textContent")
        opening = (time.perf_counter() - began) * 1000
        return opening, median_ms(
            lambda: (tab.keyboard.press("j"), tab.evaluate("new Promise(requestAnimationFrame)")), 60
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (launch, commands, rail, python, rpc, mcp, hosts, traces)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    dice.seed(arguments.seed)
    print("| | Usual | Ten times, or as stated |\n|---|---|---|")
    for name in arguments.parts:
        with private_server() as server:
            parts[name](server)
