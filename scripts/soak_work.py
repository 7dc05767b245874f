"""What goes on beside the soak's recordings: agents with growing logs in a busy work tree, a board, and a remote."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from agents import PASSED, Agent, make_project, pass_a_turn, source_file
from measuring import dice, hosts_in, words

from tests.live.test_all_day import IDLE, WORKING, dialog
from tests.remotes.using import everywhere
from tests.tmux_server import TERMVIS, TmuxServer, until

AGENTS, FILES = 3, 2000
_COMMIT = "git add -A && git -c gc.auto=0 -c user.name=t -c user.email=t@example.com commit -qm Work --allow-empty"


class BusyProject:
    def __init__(self, tmux: TmuxServer) -> None:
        self._tmux, self._project = tmux, make_project(tmux, FILES)
        self.agents = [Agent(tmux, self._project, "termvis", "run", "--") for _ in range(AGENTS)]
        self._working: set[Agent] = set()

    def step(self) -> None:
        for agent in self.agents:
            os.kill(agent.puppet.pid, 0)
            agent.log.write(*({"type": "progress", "data": words(150)} for _ in range(50)))
            if agent not in self._working:
                agent.begin()
                self._working.add(agent)
            elif dice.random() < 0.7:
                failed = f"FAILED t.py::test_{dice.randrange(20)} - {words(3)}\n1 failed in 0.10s"
                agent.run("pytest", *dice.choice([(0, PASSED), (1, failed)]))
            else:
                agent.end()
                self._working.remove(agent)
        for number in dice.sample(range(FILES), 10):
            source_file(self._project, number).write_text(words(200).replace(" ", "\n"))
        source_file(self._project, dice.randrange(FILES)).unlink(missing_ok=True)
        if dice.random() < 0.05:
            subprocess.run(_COMMIT, shell=True, cwd=self._project, env=self._tmux.env, check=True)
        if dice.random() < 0.1:
            self._tmux.termvis(dice.choice(["diff", "explain"]), "-t", dice.choice(self.agents).pane)

    def check(self) -> None:
        """A pass is still seen, and an edit still undoes it."""
        for agent in self._working:
            agent.end()
        for agent in self.agents:
            until(lambda agent=agent: agent.verdict)
        time.sleep(1.5)  # what changes just before a turn counts as the turn's
        pass_a_turn(self.agents)
        source_file(self._project, 0).write_text(words(5))
        panes = {agent.pane for agent in self.agents}
        until(lambda: {row["verdict"] for row in everywhere(self._tmux) if row["target"] in panes} == {"unchecked"})
        print(f"the agents' logs grew to {sum(agent.log.path.stat().st_size for agent in self.agents) / 1e6:.0f} MB")


class Board:
    def __init__(self, tmux: TmuxServer) -> None:
        self._tmux, self.pane = tmux, tmux("new-window", "-dPF#{pane_id}", TERMVIS, "board")
        self.pid = int(tmux.format(self.pane, "#{pane_pid}"))

    def step(self) -> None:
        os.kill(self.pid, 0)
        self._tmux("send-keys", "-t", self.pane, dice.choice(["Up", "Down"]))
        if dice.random() < 0.1:
            self._tmux("select-window", "-t", self.pane)


class Remote:
    """A tmux server with a home of its own, behind a link that is cut, hangs, and is refused for a while."""

    def __init__(self, tmux: TmuxServer, box: TmuxServer) -> None:
        self._tmux, self._down, self._pid, self.drops = tmux, box.home / "down", box.home / "pid", 0
        box.termvis("plugin", "load")
        self._hosts = hosts_in(box, 2)
        link = f'[ -e {self._down} ] && exit 255; [ "$3" = serve ] && echo $$ >{self._pid}; HOME={box.home} exec "$@"'
        tmux.termvis("remote", "add", "box", "--", "sh", "-c", link, "link").check_returncode()

    def step(self) -> None:
        dice.choice(self._hosts).paint(dice.choice([IDLE, WORKING, dialog(words(2))]))
        if self._down.exists():
            if dice.random() < 0.2:
                self._down.unlink()
        elif dice.random() < 0.05 and self._signal_link(dice.choice([signal.SIGKILL, signal.SIGSTOP])):
            self._down.touch()
            self.drops += 1

    def check(self) -> None:
        """It comes back, with what has changed while it was away."""
        self._down.touch()
        until(lambda: self._signal_link(signal.SIGKILL) or all(row["isOld"] for row in self._rows()), 90)
        until(lambda: all(row["isOld"] and not row["verdict"] for row in self._rows()))
        for host in self._hosts:
            host.paint(dialog("make release"))
        self._down.unlink()
        until(lambda: [row.get("detail") for row in self._rows()] == ["make release"] * 2, 90, every=1)
        self._tmux.termvis("remote", "remove", "box").check_returncode()
        for row in self._tmux("list-panes", "-a", "-F", "#{pane_id} #{pane_start_command}").splitlines():
            if "attach" in row:  # a jump has opened it
                self._tmux("kill-pane", "-t", row.split()[0])
        print(f"the remote dropped {self.drops + 1} times")

    def _rows(self) -> list[dict]:
        return [row for row in everywhere(self._tmux) if row["remote"]]

    def _signal_link(self, number: int) -> bool:
        with suppress(OSError, ValueError):  # it is not connected
            pid = int(self._pid.read_text())
            if f"HOME={self._pid.parent}\0".encode() in Path(f"/proc/{pid}/environ").read_bytes():
                os.kill(pid, number)
                return True
        return False
