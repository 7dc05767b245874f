import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from termvis.system import paths
from tests.tmux_server import TERMVIS, until

FAILURE = {"hook_event_name": "PostToolUseFailure", "tool_input": {"command": "make"}, "error": "Exit code 2"}
IDLE = "{0}\n❯ \n{0}\n  ? for shortcuts".format("─" * 40)


def hook_command(host, payload):
    return f"echo {shlex.quote(json.dumps(payload))} | termvis hook {host}"


def explanation(tmux, pane):
    return tmux.termvis("explain", "-t", pane).stdout


def test_a_hook_adds_detail_and_leaves_the_state_to_the_screen(tmux):
    events, host = tmux.events(), tmux.puppet("termvis", "run", "--", name="claude")
    host.paint(IDLE)
    host.reaches("idle")
    host.order("shell", hook_command("claude", FAILURE))
    until(lambda: "tool.failure" in events.kinds)
    failure = events.signals[events.kinds.index("tool.failure")]
    assert (failure["payload"], host.state) == ({"command": "make", "exitCode": 2, "check": "build"}, "idle")
    why = explanation(tmux, "%0")
    assert all(part in why for part in ("shortcuts-hint", "| ? for shortcuts", "mood:tool.failure", "1 heard"))


def test_a_hook_that_names_another_pane_is_dropped(tmux):
    first = tmux.puppet("termvis", "run", "--", name="claude")
    second = tmux.puppet("termvis", "run", "--", name="claude", pane=tmux.window())
    until(lambda: first.state and second.state)
    second.order("shell", "unset TMUX_PANE; " + hook_command("claude", FAILURE))
    second.order("shell", "export TMUX_PANE=%0; " + hook_command("claude", FAILURE))
    until(lambda: "0 heard, 1 dropped" in explanation(tmux, "%0"))
    assert "0 heard, 0 dropped" in explanation(tmux, second.pane)


def test_hooks_from_codexs_shared_daemon_are_dropped(tmux, home):
    host, prompt = tmux.puppet("termvis", "run", "--", name="codex"), {"hook_event_name": "Interrupt"}
    until(lambda: host.state)
    (home / "daemon").write_text(hook_command("codex", prompt) + "; true")
    host.order("shell", f"sh {home}/daemon app-server --managed-daemon")
    tmux.termvis("hook", "codex", pane="%0", input=json.dumps(prompt))
    host.order("shell", hook_command("codex", prompt))
    until(lambda: "1 heard, 2 dropped" in explanation(tmux, "%0"))


@pytest.mark.parametrize("payload", ["", "{", "[]", "[" * 100_000, "x" * (17 << 20)], ids=len)
def test_whatever_comes_the_hook_is_silent_and_succeeds(tmux, payload):
    host = tmux.puppet("termvis", "run", "--", name="claude")
    host.paint(IDLE)
    host.reaches("idle")
    for arguments in (["claude"], ["nobody"], []):
        done = tmux.termvis("hook", *arguments, pane="%0", input=payload)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert "No signal" not in explanation(tmux, "%0")


@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "gemini"])
@pytest.mark.parametrize("path", [os.path.dirname(TERMVIS), "/nowhere"], ids=["installed", "uninstalled"])
def test_the_installed_command_cannot_block_a_host(host, path):
    for (handler,) in json.loads(Path(paths.bundled("hooks"), f"{host}.json").read_text())["hooks"].values():
        command = handler.get("bash") or handler["hooks"][0]["command"]
        done = subprocess.run(["/bin/sh", "-c", command], env={"PATH": path}, input=b"{}", capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_host_behind_a_wrapper_is_recognised_and_let_go(tmux, home):
    (home / "wrapper").write_text('sleep 0.5; "$1"; true')
    host = tmux.puppet("termvis", "run", "--", "sh", "wrapper", name="2.1.34")
    host.paint(IDLE)
    until(lambda: tmux.option("%0", "@termvis-host") == "claude")
    host.order("exit", 0)
    host.reaches("")


def test_a_saved_screen_has_no_secret_and_replays_to_the_same_state(tmux, home):
    host = tmux.puppet("termvis", "run", "--", name="claude")
    host.paint("● export API_TOKEN=abcdef123456\n\n✢ Musing…\n" + IDLE)
    host.reaches("working")
    tmux.termvis("explain", "--save", "bug.cast")
    assert "abcdef123456" not in (home / "bug.cast").read_text()
    assert "working   claude/spinner" in tmux.termvis("replay", "bug.cast").stdout
