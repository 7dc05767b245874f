"""Ten tmux servers with 20 hosts each, joined: on this machine, and with nine of them behind an sshd."""

import os
import signal
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import measuring
from measuring import hosts_in, hub_pid, report, timed

from termvis.panes.alerts import MESSAGE_MS
from tests.live.test_all_day import WORKING, dialog, show
from tests.sshd import Sshd
from tests.tmux_server import TERMVIS, Terminal, TmuxServer, running, until

SERVERS, HOSTS = 10, 20


def servers(tmux: TmuxServer) -> None:
    terminal = tmux.attach()
    with ExitStack() as stack:
        everyone = [tmux, *(stack.enter_context(TmuxServer(tmux.home)) for _ in range(SERVERS - 1))]
        _fill(everyone)
        cold = statistics.median(_end_hub() or _open_board(tmux, terminal) for _ in range(5))
        warm = statistics.median(_open_board(tmux, terminal) for _ in range(9))
        report("10 servers of 20 hosts: `board` until it shows all, with the hub running and without", warm, cold)
        report("Their `status --all`", timed(tmux, TERMVIS, "status", "--all", runs=5))
        _open_board(tmux, terminal, close=False)
        report("Their hub's CPU at rest, with a board open", *_cpu_at_rest([hub_pid()]), unit="%")


def remotes(tmux: TmuxServer) -> None:
    terminal = tmux.attach()
    with ExitStack() as stack:
        homes = [Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(SERVERS)]
        sshd = stack.enter_context(Sshd(homes[0]))
        sshd.leads_to(homes[0])
        boxes = [stack.enter_context(TmuxServer(home)) for home in homes[1:]]
        host = _fill([tmux, *boxes])
        alone = statistics.median(_open_board(tmux, terminal, HOSTS) for _ in range(9))
        for number, box in enumerate(boxes):
            command = [*sshd.ssh, "box", "env", f"HOME={box.home}"]
            tmux.termvis("remote", "add", f"box{number}", "--", *command).check_returncode()
        _open_board(tmux, terminal)
        opening = statistics.median(_open_board(tmux, terminal) for _ in range(9))
        report("`board` until it shows 20 hosts, and those of 9 remotes with 20 each too", alone, opening)
        report("Their `status --all`", timed(tmux, TERMVIS, "status", "--all", runs=5))
        hub = hub_pid()
        here = [hub, *(pid for pid, (parent, _) in running().items() if parent == hub)]
        costs = _cpu_at_rest(here, sshd.logins())
        report("Their CPU at rest: the hub with its nine ssh, and the nine far ends with their sshd", *costs, unit="%")
        _open_board(tmux, terminal, close=False)
        delays = []
        for _ in range(15):
            show(host, WORKING, "working")
            until(lambda: "NEEDS YOU" not in tmux.screen("%0"))
            time.sleep(MESSAGE_MS / 1000 + 0.5)  # the last notice holds the terminal still
            terminal.forget()
            host.paint(dialog())
            until(lambda: host.state == "approval", every=0.002)
            began = time.perf_counter()
            until(lambda: terminal.shows("NEEDS YOU"), every=0.001)
            delays.append((time.perf_counter() - began) * 1000)
        report("From a remote's own state to the board: median and worst", statistics.median(delays), max(delays))


def _fill(everyone: list[TmuxServer]):
    """Returns a host of the last server."""
    for server in everyone:
        server.termvis("plugin", "load")
        hosts = hosts_in(server, HOSTS)
    time.sleep(3)
    return hosts[0]


def _open_board(tmux: TmuxServer, terminal: Terminal, hosts: int = 0, close: bool = True) -> float:
    terminal.forget()
    began = time.perf_counter()
    terminal.type("termvis board\r")
    until(lambda: terminal.shows("READY"), 60, 0.001)
    until(lambda: f"{hosts or SERVERS * HOSTS} at rest" in tmux.screen("%0"), 60, 0.005)
    took = time.perf_counter() - began
    if close:
        terminal.type("q")
        time.sleep(0.5)
    return took * 1000


def _end_hub() -> None:
    if pid := hub_pid():
        os.kill(pid, signal.SIGTERM)
        until(lambda: not hub_pid())


def _cpu_at_rest(*groups: list[int]) -> list[float]:
    """In nanoseconds from the scheduler, since a clock tick is too coarse for so little."""

    def used(pids: list[int]) -> int:
        return sum(
            int(task.read_text().split()[0]) for pid in pids for task in Path(f"/proc/{pid}/task").glob("*/schedstat")
        )

    time.sleep(5)
    before = list(map(used, groups))
    time.sleep(measuring.idle_s)
    return [(used(pids) - began) / 1e7 / measuring.idle_s for pids, began in zip(groups, before, strict=True)]
