"""Time each feature through each interface, at the usual size and at ten times that.

    .venv/bin/python scripts/benchmark.py [PART ...]

Inputs are drawn from a seed, which --seed changes. Figures are medians, unless they say otherwise.
"""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

import measuring
from benchmark_hosts import hosts, rails
from benchmark_mcp import mcp_hosts
from benchmark_remotes import remotes, servers
from benchmark_soul import mcp, python, rpc, speech
from benchmark_traces import traces
from benchmark_verdicts import logs, verdicts
from measuring import (
    dice,
    hosts_in,
    idle_cost,
    median_ms,
    picture,
    private_server,
    rail_pids,
    report,
    timed,
    usage,
    words,
)

from termvis.render.rail.rail import Rail
from termvis.render.view import View
from termvis.soul_bios import Engine, Kind, signal
from tests.recorded import Recording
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

    (tmux.home / "host").write_text('echo UP; while read line; do eval "$line"; done')
    for launcher in ("", "termvis tmux -- "):
        starts = []
        for _ in range(7):
            tmux("select-window", "-t", pane := tmux.window(cols=140), ";", "kill-window", "-a", "-t", pane)
            until(lambda: not tmux.sidecar_pids())
            starts.append(until_shown(pane, f"{launcher}sh host", "UP", *["Soul Says"] * bool(launcher)))
        idle = idle_cost(tmux)[0]
        frames = round(measuring.idle_s * 10) + 15
        tmux.type(pane, f"for n in $(seq {frames}); do printf '\\r%d thinking' $n; sleep 0.1; done; echo SPU''N")
        spinning = idle_cost(tmux)[0]
        until(lambda: terminal.shows("SPUN"))
        shown = [statistics.median(start[at] for start in starts) * 1000 for at in (0, -1)]
        figures.append((*shown, idle, spinning))
    bare, ours = figures

    # In turns, since one flood's time varies by more than the cost that we look for.
    (tmux.home / "flood").write_text("".join(f"\x1b[32m{words(3)}\x1b[m {words(10)}\n" for _ in range(5000)) * 105)
    floods = {tmux.window("sh", "host", cols=140): [], pane: []}
    for flooded in [*floods] * 5:
        tmux.type(flooded, "clear")  # or the redraw shows the last flood's end
        until(lambda it=flooded: "ENDED" not in tmux.screen(it))
        tmux("select-window", "-t", flooded)
        terminal.forget()
        floods[flooded] += until_shown(flooded, "cat flood; echo EN''DED", "ENDED")
    memory = usage(*tmux.sidecar_pids(), *rail_pids(tmux)).pss_mb
    report("Launch until the host shows: bare, and with a rail", bare[0], ours[0])
    report("Launch until the rail shows", ours[1])
    report("A flood of 50 MB: bare, and with a rail", *(statistics.median(took) * 1000 for took in floods.values()))
    report("CPU with a rail in sight: idle, and with a spinner at 10 Hz", ours[2], ours[3], unit="%")
    report("Memory (PSS) for one host with a rail, after the floods", memory, unit="MB")


def commands(tmux: TmuxServer) -> None:
    report("An empty Python start", timed(tmux, sys.executable, "-c", ""))
    for name in ("--help", "doctor", "settings", "life"):
        report(f"`{name}`", timed(tmux, TERMVIS, name, runs=7))
    figures, recording = {}, Recording(dice.choice(["codex", "copilot", "claude"]) + "/tests-100x30")
    (host,) = hosts_in(tmux, 1, "termvis", "run", "--")
    for size in (1, 10):
        result = {
            "hook_event_name": "PostToolUse",
            "tool_name": "Bash",
            "tool_response": {"stdout": words(1500 * size)},
        }
        hook = timed(tmux, TERMVIS, "hook", "claude", pane=host.pane, payload=json.dumps(result).encode())
        figures.setdefault("`hook`, with 10 and 100 kB", []).append(hook)
        render = timed(tmux, TERMVIS, "render", picture(tmux, size), runs=3)
        figures.setdefault("`render`, of 1 and 10 megapixels", []).append(render)
        replay = timed(tmux, TERMVIS, "replay", repeated(tmux, recording, size), runs=3)
        figures.setdefault("`replay`, of a host's turn with tests, once and ten times over", []).append(replay)
        (tmux.home / "flood").write_text("".join(f"{words(14)}\n" for _ in range(5000)) * 10 * size)
        for name in ("life", "record"):
            through = timed(tmux, "sh", "-c", f"rm -rf *.rec; {TERMVIS} {name} -- cat flood >/dev/null", runs=1)
            figures.setdefault(f"`{name} -- cat`, off a terminal, of 5 and 50 MB", []).append(through)
    for what, pair in figures.items():
        report(what, *pair)


def repeated(tmux: TmuxServer, recording: Recording, times: int) -> Path:
    header = {"version": 2, "width": recording.cast.cols, "height": recording.cast.rows, "command": recording.host}
    length, output = recording.events[-1].at, [event for event in recording.events if event.code == "o"]
    rows = [header, *([turn * length + it.at, "o", it.data] for turn in range(times) for it in output)]
    (path := tmux.home / "host.cast").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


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


PARTS = (
    launch, commands, rail, rails, hosts, servers, remotes, verdicts, logs, python, rpc, mcp, mcp_hosts, speech, traces,
)  # fmt: skip

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="PART", help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=measuring.idle_s, help="over which a share of CPU is taken")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"there is no part {unknown.pop()!r}; choose from {', '.join(parts)}")
    dice.seed(arguments.seed)
    measuring.idle_s = arguments.seconds
    print("| | Usual | Ten times, or as stated |\n|---|---|---|")
    for name in arguments.parts:
        began = time.monotonic()
        with private_server() as server:
            parts[name](server)
        print(f"({name} took {time.monotonic() - began:.0f} s)", file=sys.stderr)
