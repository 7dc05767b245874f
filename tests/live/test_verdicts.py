"""The verdict in every place that tells of a host, with a real work tree."""

import json
import os
import signal
import subprocess
import time

import pytest

from tests.live.test_all_day import RULE, show, status
from tests.live.test_settings import configure
from tests.tmux_server import TERMVIS, until

BOX = f"\n{RULE}\n❯ \n{RULE}\n"
FAILED = "Error: Exit code 1\n     FAILED t.py::test_total - boom\n     1 failed, 2 passed in 0.10s"
PASSED = "3 passed in 0.10s"


class Agent:
    """It adds to its transcript, as Claude Code does."""

    def __init__(self, tmux, *launcher):
        pane = tmux.window(rows=60)
        tmux.type(pane, "cd shop")
        self.host, self.transcript = tmux.puppet(*launcher, name="claude", pane=pane), ""
        self.tmux, self.pane = tmux, pane
        show(self.host, f"{BOX}  ? for shortcuts", "idle")

    @property
    def row(self):
        return next((row for row in status(self.tmux) if row["pane"] == self.pane), {})

    def add(self, rows):
        self.transcript += f"{rows}\n\n"
        show(self.host, f"{self.transcript}✢ Musing…\n{BOX}  esc to interrupt", "working")
        return self

    def run(self, command, output):
        steps = len(self.evidence["steps"])
        self.add(f"● Bash({command})\n  ⎿  {output}")
        until(lambda: len(self.evidence["steps"]) > steps)
        return self

    @property
    def evidence(self):
        return json.loads(self.tmux.termvis("explain", "--json", "-t", self.pane).stdout)["evidence"]

    def end(self):
        self.transcript += "● Done\n\n✻ Baked for 2s\n\n"
        show(self.host, f"{self.transcript}{BOX}  ? for shortcuts", "idle")
        return until(lambda: self.tmux.option(self.pane, "@termvis-verdict"))


@pytest.fixture
def notices(home):
    (shop := home / "shop").mkdir()
    (shop / "cart.py").write_text("a = 1\n")
    script = (
        "git init -q -b fix/totals && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm Start"
    )
    subprocess.run(script, shell=True, cwd=shop, check=True)
    (log := home / "notices").touch()
    configure(home, {"notify": {"command": f'echo "$TERMVIS_VERDICT|$TERMVIS_TEXT" >>{log}'}})
    # What changes in the second before a turn counts as the turn's.
    until(lambda: time.time() - (shop / "cart.py").stat().st_ctime > 1.5)
    return lambda: log.read_text().splitlines()


def test_a_failure_is_told_once_and_can_be_dismissed(tmux, notices):
    agent = Agent(tmux, "termvis", "run", "--")
    assert agent.add("❯ test it").run("pytest", FAILED).end() == "failing"
    row = agent.row
    assert (row["failing"], row["flags"], row["task"], row["branch"]) == (
        ["t.py::test_total"],
        [],
        "test it",
        "fix/totals",
    )
    assert (row["changes"], row["plan"]) == ({"files": [], "added": 0, "removed": 0}, None)
    assert tmux.format("%0", "#{@termvis-status}") == "✗1"
    assert "failing" in tmux.termvis("status").stdout.splitlines()[1]
    assert "The verdict is failing, test_total." in tmux.termvis("explain", "-t", agent.pane).stdout
    waited = tmux.termvis("wait", "-t", agent.pane, "--json", "--expect", "passed")
    assert (waited.returncode, json.loads(waited.stdout)["verdict"]) == (1, "failing")

    assert agent.add("❯ say hello").end() == "failing"
    assert until(lambda: notices()[1:] and notices()) == [
        "failing|[main:1] shop (claude): failing, test_total",
        "failing|[main:1] shop (claude): it has stopped, and the checks stand as before",
    ]
    assert "these fail: t.py::test_total" in tmux.termvis("dismiss", "-t", agent.pane, "test_other").stderr
    assert tmux.termvis("dismiss", "-t", agent.pane, "total").stdout == "Dismissed t.py::test_total\n"
    assert (agent.row["verdict"], len(notices())) == ("answered", 2)


def test_a_pass_holds_until_anyone_changes_code(tmux, home, notices):
    agent = Agent(tmux, "termvis", "run", "--").add("❯ fix it")
    (home / "shop/cart.py").write_text("a = 2\n")
    assert (agent.end(), agent.row["changes"]) == ("unchecked", {"files": ["cart.py"], "added": 1, "removed": 1})
    assert agent.add("❯ test it").run("pytest", PASSED).end() == "passed"
    assert tmux.format("%0", "#{@termvis-status}") == "✓1"
    assert tmux.termvis("wait", "-t", agent.pane, "--expect", "passed").returncode == 0
    until(lambda: len(notices()) == 2)
    (home / "shop/cart.py").write_text("a = 3\n")
    until(lambda: agent.row["verdict"] == "unchecked")
    assert (tmux.format("%0", "#{@termvis-status}"), len(notices())) == ("◇1", 2)


def test_a_script_is_given_no_pass_that_an_edit_has_just_undone(tmux, home, notices):
    agent = Agent(tmux, "termvis", "run", "--")
    assert agent.add("❯ test it").run("pytest", PASSED).end() == "passed"
    (home / "shop/cart.py").write_text("a = 2\n")
    waited = tmux.termvis("wait", "--json", "--expect", "passed")
    assert (waited.returncode, json.loads(waited.stdout)["verdict"]) == (1, "unchecked")

    assert agent.add("❯ test it again").run("pytest", PASSED).end() == "passed"
    (home / "shop/cart.py").write_text("a = 3\n")
    assert "unchecked" in tmux.termvis("board").stdout.lower()


def test_a_killed_host_keeps_its_row_until_the_user_has_seen_it(tmux, notices):
    agent = Agent(tmux, TERMVIS, "tmux", "--").add("❯ go on")
    os.kill(agent.host.pid, signal.SIGKILL)
    until(lambda: not tmux.rails() and notices())
    assert (agent.row["state"], tmux.option(agent.pane, "@termvis-verdict")) == ("exited", "crashed")
    assert notices() == ["crashed|[main:1] shop (claude): crashed, it went away in the middle of a turn"]
    tmux.attach()
    tmux.termvis("jump", pane="%0")
    until(lambda: not tmux("show-options", "-p", "-t", agent.pane))
    assert status(tmux) == []


@pytest.mark.parametrize("seen_by", ["jump", "dismiss"])
def test_a_host_that_takes_its_pane_with_it_has_crashed_unless_the_user_killed_the_pane(tmux, notices, seen_by):
    tmux.termvis("plugin", "load")
    killed, crashed = (Agent(tmux, "exec").add("❯ go on") for _ in range(2))
    tmux("kill-pane", "-t", killed.pane)
    os.kill(crashed.host.pid, signal.SIGKILL)
    until(lambda: notices() and [(row["pane"], row["verdict"]) for row in status(tmux)] == [(crashed.pane, "crashed")])
    assert notices() == ["crashed|[main:2] shop (claude): crashed, it went away in the middle of a turn"]
    until(lambda: tmux.format("%0", "#{@termvis-status}") == "✗1")
    done = tmux.termvis("jump", pane="%0") if seen_by == "jump" else tmux.termvis("dismiss", "-t", crashed.pane)
    assert "crashed" in done.stdout + done.stderr
    assert status(tmux) == []


def test_two_hosts_that_edit_one_file_collide_and_a_destructive_command_calls_at_once(tmux, notices):
    agents = [Agent(tmux, "termvis", "run", "--").add("❯ go on") for _ in range(2)]
    for agent in agents:
        agent.add("● Update(cart.py)\n  ⎿  Added 1 line")
    until(lambda: len(notices()) == 2)
    agents[0].run("git push --force", "done")
    until(lambda: len(notices()) == 3)
    assert [line.partition("): ")[2] for line in notices()] == [
        *["another host is changing the same work: claude: cart.py"] * 2,
        "it ran this without approval: git push --force",
    ]
    assert (agents[0].row["flags"], agents[0].row["verdict"]) == (["destructive", "collision"], None)


def test_a_pattern_that_never_ends_costs_only_its_own_pane(tmux, home, notices):
    (hosts := home / ".config/termvis/hosts").mkdir()
    (hosts / "slow.toml").write_text("version = 1\n[[rules]]\nname = 'x'\nstate = 'idle'\nmatch.screen = '(a+)+b'\n")
    agent, pane = Agent(tmux, "termvis", "run", "--"), tmux.window()
    slow = tmux.puppet("termvis", "run", "--host", "slow", "--", pane=pane)
    slow.paint("a" * 70)
    until(lambda: "a pattern takes too long" in tmux.termvis("explain", "-t", pane).stdout)
    show(slow, "a" * 70 + "\nProceed? (y/n) ", "approval")
    assert agent.add("❯ go on").end() == "answered"
    assert (home / ".local/state/termvis/sidecar.log").read_text().count("takes too long") == 1


def test_a_run_that_ends_before_the_first_look_is_told_and_the_one_above_it_is_not(tmux, home, notices):
    (home / "pytest").write_text('#!/bin/sh\necho "FAILED t.py::test_$1 - boom"\necho "1 failed in 0.10s"\nexit 1\n')
    (home / "pytest").chmod(0o755)
    tmux.type("%0", "./pytest old; termvis run -- ./pytest quick")
    assert until(notices) == [f"failing|[main:0] {home.name} (pytest): failing, test_quick"]
    assert until(lambda: status(tmux))[0]["failing"] == ["t.py::test_quick"]
