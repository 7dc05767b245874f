"""A puppet called `ssh` stands for a relay: to termvis, one is a name and a screen."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.tmux_server import ENDED, holds, until

RULE = "─" * 60
PROMPT = "dev@box:~/shop$ "
ASKED = "❯ run the tests\n\n"
FAILED = (
    f"{ASKED}● Bash(pytest)\n  ⎿  Error: Exit code 1\n     FAILED tests/test_cart.py::test_total - assert 1 == 2\n"
    "     ===== 1 failed, 2 passed in 0.10s =====\n\n● One is red\n\n"
)
DIALOG = (
    f"{ASKED}{RULE}\n Bash command\n\n{'╌' * 60}\n git push --force\n{'╌' * 60}\n"
    " Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n Esc to cancel\x1b[?25l"
)
#: Runs its arguments on a terminal of their own, in another folder.
SCRIPT = "import os, pty, sys\nos.chdir(sys.argv[1])\npty.spawn(sys.argv[2:])\n"


def claude(transcript="", hint="? for shortcuts"):
    return f"{transcript}{RULE}\n❯ \n{RULE}\n  ⏸ manual mode on · {hint}\x1b[2A\x1b[3G\x1b[?25h"


WORKING = claude(f"{ASKED}✻ Baking… (2s)\n\n", "esc to interrupt")


def row(tmux, pane="%0"):
    return next((one for one in json.loads(tmux.termvis("status", "--json").stdout) if one["pane"] == pane), {})


def is_named(tmux, name, pane="%0"):
    return tmux.option(pane, "@termvis-host") == name


@pytest.fixture
def shop(tmux, home):
    subprocess.run(["git", "init", "-qb", "local-branch", home / "shop"], check=True)
    return home / "shop"


def test_a_remote_host_is_found_and_followed_to_its_end_with_nothing_of_the_local_project(tmux, shop, home):
    tmux.termvis("plugin", "load")
    tmux.type("%0", f"cd {shop}")
    ssh = tmux.puppet(name="ssh")
    ssh.paint(claude())
    until(lambda: is_named(tmux, "claude"))
    for screen, state in ((WORKING, "working"), (DIALOG, "approval"), (claude(FAILED), "idle")):
        ssh.paint(screen)
        ssh.reaches(state)
    until(lambda: tmux.option("%0", "@termvis-verdict") == "failing")
    assert [row(tmux)[key] for key in ("project", "path", "branch")] == ["ssh", None, None]
    assert "behind ssh" in tmux.termvis("diff", "-t", "%0").stderr
    ssh.order("write", f"\x1b[3B\r\n{PROMPT}")
    until(lambda: ssh.state in ENDED)
    assert list(home.glob(".local/state/termvis/memory/*")) == []


def test_only_a_relay_that_shows_a_live_host_is_watched_and_a_setting_turns_that_off(tmux):
    tmux.termvis("plugin", "load")
    printed, other, relay = (tmux.puppet(name=name, pane=tmux.window()) for name in ("ssh", "player", "ssh"))
    printed.paint(f"\x1b]2;✳ Claude Code\a{DIALOG}\x1b[?25h\n{PROMPT}")
    other.paint(DIALOG)
    relay.paint(DIALOG)
    relay.reaches("approval")
    assert (printed.state, other.state) == ("", "")
    tmux.termvis("settings", "--set", "security.relayPanes=false")
    relay.reaches("")
    relay.paint(DIALOG)
    holds(lambda: row(tmux, relay.pane) == {}, 1)


@pytest.mark.parametrize(("last_words", "verdict"), [("Killed", "crashed"), ("[1]+  Stopped  claude", None)])
def test_a_remote_host_that_goes_in_a_turn_has_crashed_unless_it_was_suspended(tmux, last_words, verdict):
    tmux.termvis("plugin", "load")
    ssh = tmux.puppet(name="ssh")
    for screen, state in ((claude(), "idle"), (WORKING, "working")):
        ssh.paint(screen)
        ssh.reaches(state)
    ssh.order("write", f"\x1b[3B\r\n{last_words}\r\n{PROMPT}")
    until(lambda: ssh.state in ENDED)
    assert [row(tmux).get(key) for key in ("verdict", "host")] == [verdict, verdict and "claude"]


def test_a_watched_shell_leaves_its_project_while_it_runs_a_relay(tmux, shop):
    tmux.type("%0", f"cd {shop}")
    tmux.termvis("toggle", "-t", "%0")
    until(lambda: row(tmux).get("project") == "shop")
    ssh = tmux.puppet(name="ssh")
    until(lambda: row(tmux)["project"] == "ssh")
    ssh.paint(DIALOG)
    until(lambda: is_named(tmux, "claude") and ssh.state == "approval")
    ssh.order("exit", 0)
    until(lambda: [row(tmux)[key] for key in ("project", "host")] == ["shop", "generic"])


def test_a_wrapper_is_followed_onto_another_terminal_and_into_its_hosts_folder(tmux, shop, home):
    (home / "script").write_text(SCRIPT)
    tmux.termvis("plugin", "load")
    host = tmux.puppet(sys.executable, str(home / "script"), str(shop), name="claude")
    host.paint(claude())
    until(lambda: [row(tmux).get(key) for key in ("host", "project", "branch")] == ["claude", "shop", "local-branch"])


@pytest.mark.parametrize("position", ["top", "bottom"])
def test_a_host_in_an_inner_tmux_is_read_past_its_status_line(tmux, home, position):
    (home / "inner.conf").write_text(f"set -g status-position {position}\n")
    inner = [shutil.which("tmux"), "-u", "-f", str(home / "inner.conf"), "-S", f"{tmux.socket}-inner"]
    tmux.termvis("plugin", "load")
    try:
        host = tmux.puppet("env", "-u", "TMUX", *inner, "new-session", name="claude")
        for screen, state in ((claude(), "idle"), (WORKING, "working"), (DIALOG, "approval")):
            host.paint(screen)
            host.reaches(state)
        subprocess.run([*inner, "detach-client", "-s", "0"], env=tmux.env, check=True)
        until(lambda: host.state in ENDED)
        assert row(tmux).get("verdict") is None
    finally:
        subprocess.run([*inner, "kill-server"], env=tmux.env, check=False)


def test_toggle_and_life_obey_host(tmux):
    tmux.puppet(name="ssh").paint("something new")
    tmux.termvis("toggle", "--host", "codex", "-t", "%0")
    until(lambda: is_named(tmux, "codex"))
    tmux.termvis("toggle", "--host", "gemini", "-t", "%0")
    until(lambda: is_named(tmux, "gemini"))
    assert len(tmux.rails()) == 1
    tmux.follow("life", "--host", "claude", "-t", "%0")
    until(lambda: is_named(tmux, "claude"))
