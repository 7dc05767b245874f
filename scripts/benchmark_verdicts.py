"""The benchmark's parts for verdicts, and for the work trees and logs on which they rest."""

import json
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from agents import PASSED, Agent, make_project, pass_a_turn, source_file
from measuring import dice, median_ms, report, timed, usage, words

from termvis.panes import options
from termvis.sidecar.client import Client
from tests.sources.logs.hosts import day_records
from tests.tmux_server import TERMVIS, TmuxServer, until

_LONG_AGO = {"timestamp": "2026-01-01T00:00:00.000Z"}


def verdicts(tmux: TmuxServer) -> None:
    figures = {}
    for files, edits in ((100, 3), (50_000, 300)):
        project = make_project(tmux, files)
        agent = Agent(tmux, project, "termvis", "run", "--")
        agent.puppet.reaches("idle")
        with Client.of(tmux.handle) as feed:
            feed.call("host.subscribe")
            turns = [_turn(agent, feed, lambda: _edit(project, files, edits)) for _ in range(5)]  # noqa: B023
        found = {
            "from the host's last output to the verdict": statistics.median(whole for whole, _ in turns),
            "from `idle` to the verdict, the median": statistics.median(part for _, part in turns),
            "from `idle` to the verdict, the slowest of five": max(part for _, part in turns),
        }
        for name, *rest in (["status"], *([name, "-t", agent.pane] for name in ("diff", "explain", "wait"))):
            found[f"`{name}`"] = timed(tmux, TERMVIS, name, *rest, runs=5)
        with Client.of(tmux.handle) as client:
            found["JSON-RPC `host.diff`"] = median_ms(lambda: client.call("host.diff", {"pane": agent.pane}), 5)  # noqa: B023
        found["`dismiss`"] = _dismiss(agent)
        for what, figure in found.items():
            figures.setdefault(what, []).append(figure)
        tmux("kill-pane", "-t", agent.pane)
    for what, pair in figures.items():
        report(f"3 edits among 100 files, and 300 among 50,000: {what}", *pair)


def _edit(project: Path, files: int, edits: int) -> None:
    for number in dice.sample(range(files), edits):
        source_file(project, number).write_text("".join(f"{words(6)}\n" for _ in range(40)))


def _turn(agent: Agent, feed: Client, work: Callable[[], None]) -> tuple[float, float]:
    """The milliseconds to its verdict: from its last output, and from when it counted as idle."""

    def when(check: Callable[[dict], object]) -> float:
        while not (rows and check(rows[-1])):
            news = feed.notifications(30)
            rows.extend(row for _, one in news for row in one["hosts"] if row["pane"] == agent.pane)
            assert time.perf_counter() < deadline, rows[-1:]
        return time.perf_counter() * 1000

    rows, deadline = [], time.perf_counter() + 60
    agent.begin()
    when(lambda row: row["state"] == "working")
    work()
    time.sleep(0.3)  # the tests take a while
    agent.run("pytest", 0, PASSED)
    ended = time.perf_counter() * 1000
    agent.end()
    idle, judged = when(lambda row: row["state"] == "idle"), when(lambda row: row["verdict"])
    assert rows[-1]["verdict"] == "passed", rows[-1]
    return judged - ended, judged - idle


def _dismiss(agent: Agent) -> float:
    names = [f"test_{letter}" for letter in "abcdef"]
    agent.begin()
    agent.puppet.reaches("working")
    agent.run("pytest", 1, "".join(f"FAILED t.py::{name} - boom\n" for name in names) + "6 failed in 0.10s")
    agent.end()
    until(lambda: agent.verdict == "failing")
    return median_ms(lambda: agent.tmux.termvis("dismiss", "-t", agent.pane, names.pop()).check_returncode(), 5)


def logs(tmux: TmuxServer) -> None:
    project = make_project(tmux, 10)
    pass_a_turn([first := Agent(tmux, project, "termvis", "run", "--")])  # so that the imports are not counted
    (sidecar,) = tmux.sidecar_pids("main")
    day = "".join(json.dumps(record | _LONG_AGO) + "\n" for record in day_records("claude"))
    megabyte, attached, met = (day * (2**20 // len(day) + 1))[: 2**20].rpartition("\n")[0] + "\n", [], []

    def cost(work: Callable[[], object]) -> tuple[float, float, float]:
        """Its time, and the sidecar's CPU time and its greatest growth meanwhile."""
        Path(f"/proc/{sidecar}/clear_refs").write_text("5")  # it starts the peak anew
        before, began, peak = usage(sidecar), time.perf_counter(), _peak_mb(sidecar)
        work()
        took, cpu_s = time.perf_counter() - began, usage(sidecar).cpu_s - before.cpu_s
        return took * 1000, cpu_s * 1000, _peak_mb(sidecar) - peak

    def attach(agent: Agent) -> None:
        with Client.of(tmux.handle) as client:
            tmux(*options.ask_to_watch(agent.pane))
            tied = f"The host's log is {agent.log.path}"
            until(lambda: tied in str(client.call("host.explain", {"pane": agent.pane})["notes"]), every=0.005)

    for megabytes in (10, 1024):
        agent = Agent(tmux, project)
        with open(agent.log.path, "a") as file:
            file.writelines([megabyte] * megabytes)
        attached.append(cost(lambda agent=agent: attach(agent)))
        pass_a_turn([agent])
        os.truncate(agent.log.path, 0)
    for size, verdict in ((10**3, "passed"), (10**8, "unknown")):  # a line that is skipped may have been a command
        line = json.dumps({"type": "attachment", "data": "x" * size}) + "\n"
        met.append(cost(lambda line=line, it=verdict: (first.log.append(line), pass_a_turn([first], it))))
    for what, pair in (
        ("Attaching to a log of 10 MB and of 1 GB", attached),
        ("A turn after a line of 1 kB and of 100 MB", met),
    ):
        took, cpu, growth = zip(*pair, strict=True)
        report(what, *took)
        report("The sidecar's CPU time for it", *cpu)
        report("The most that its memory grows", *growth, unit="MB")


def _peak_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
