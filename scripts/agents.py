"""Stand-ins for Claude Code at work in a git project, each with its own log. The benchmark and the soak use them."""

import subprocess
import time
from pathlib import Path

from measuring import words

from tests.live.test_all_day import IDLE, WORKING
from tests.sources.logs.hosts import Log
from tests.tmux_server import TmuxServer, until

PASSED = "3 passed in 0.10s"


def source_file(project: Path, number: int) -> Path:
    return project / f"src/{number // 100}/module_{number}.py"


def make_project(tmux: TmuxServer, files: int) -> Path:
    project = tmux.home / f"project-{files}"
    for number in range(files):
        (path := source_file(project, number)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"value = {number % 100}\n")
    written_at = time.time()
    script = (
        "git init -qb main && git add -A && git -c gc.auto=0 -c user.name=t -c user.email=t@example.com commit -qm 1"
    )
    subprocess.run(script, shell=True, cwd=project, env=tmux.env, check=True)
    until(lambda: time.time() > written_at + 1.5)  # what changes just before a turn counts as the turn's
    return project


class Agent:
    """It shows each step, and writes it to its log."""

    def __init__(self, tmux: TmuxServer, project: Path, *launcher: str) -> None:
        self.tmux, self.pane = tmux, tmux.window()
        tmux.type(self.pane, f"cd {project}")
        self.puppet = tmux.puppet(*launcher, name="claude", pane=self.pane)
        self.log = Log("claude", tmux.home, project, time.time)
        self.log.name_for(self.puppet.pid)
        self._transcript = ""
        self.puppet.paint(IDLE)

    @property
    def verdict(self) -> str:
        return self.tmux.option(self.pane, "@termvis-verdict")

    def begin(self) -> None:
        self._transcript = ""
        self.log.prompt(prompt := words(6))
        self._show(f"❯ {prompt}")

    def run(self, command: str, status: int, output: str) -> None:
        self.log.command(command, status, output)
        said = f"Error: Exit code {status}\n{output}" if status else output
        self._show(f"● Bash({command})\n  ⎿  " + "\n     ".join(said.split("\n")[:8]))

    def end(self) -> None:
        self.log.reply()
        self.puppet.paint(f"{self._transcript}● Done\n\n✻ Baked for 2s\n\n{IDLE}")

    def _show(self, rows: str) -> None:
        self._transcript += f"{rows}\n\n"
        self.puppet.paint(self._transcript + WORKING)


def pass_a_turn(agents: list[Agent], expected: str = "passed") -> None:
    for agent in agents:
        agent.begin()
    for agent in agents:
        agent.puppet.reaches("working")
        agent.run("pytest", 0, PASSED)
        agent.end()
    for agent in agents:
        verdict = until(lambda agent=agent: agent.verdict)
        assert verdict == expected, agent.tmux.termvis("explain", "-t", agent.pane).stdout
