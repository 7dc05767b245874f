"""Relays that are not the pane's own program, that hide their host, or that split their screen."""

import shutil
import subprocess
import sys

import pytest

from tests.live.test_relays import DIALOG, PROMPT, SCRIPT, claude, is_named, row
from tests.tmux_server import ENDED, holds, until

#: Runs its arguments as its child, as `make` or `git` does. That `ssh` is a shell, which takes `box` for its script.
STARTER = "import subprocess, sys\nsubprocess.run(sys.argv[1:], executable='/bin/sh')\n"


def test_a_wrapper_that_hides_its_host_is_read_as_a_relay(tmux, home):
    (home / "script").write_text(SCRIPT)
    tmux.termvis("plugin", "load")
    host = tmux.puppet(sys.executable, str(home / "script"), str(home), name="unheard-of")
    host.paint(claude())
    until(lambda: is_named(tmux, "claude"))
    host.paint(DIALOG)
    host.reaches("approval")
    assert [row(tmux)[key] for key in ("project", "path")] == ["script", None]
    host.paint(f"{PROMPT}\x1b[?25h")
    until(lambda: host.state in ENDED)


@pytest.mark.parametrize(("arguments", "is_found"), [("box", True), ("box git-receive-pack shop.git", False)])
def test_an_ssh_that_another_program_starts_is_a_relay_only_if_it_logs_in(tmux, home, arguments, is_found):
    (home / "make").write_text(STARTER)
    (home / "screen.txt").write_text(DIALOG)
    (home / "box").write_text("cat screen.txt; read line\n")
    tmux.termvis("plugin", "load")
    tmux.type("%0", f"clear; cd {home}; {sys.executable} make ssh {arguments}")
    if is_found:
        until(lambda: [row(tmux).get(key) for key in ("state", "project")] == ["approval", "ssh:box"])
    else:
        until(lambda: "Esc to cancel" in tmux("capture-pane", "-p", "-t", "%0"))
        holds(lambda: row(tmux) == {}, 3)


def test_a_host_in_an_inner_tmux_is_read_with_a_shell_below_it(tmux):
    inner = [shutil.which("tmux"), "-u", "-f", "/dev/null", "-S", f"{tmux.socket}-inner"]
    tmux.termvis("plugin", "load")
    try:
        host = tmux.puppet("env", "-u", "TMUX", *inner, "new-session", name="claude")
        subprocess.run([*inner, "split-window", "-dv", "echo '$ make'; cat"], env=tmux.env, check=True)
        for screen, state in ((claude(), "idle"), (DIALOG, "approval")):
            host.paint(screen)
            host.reaches(state)
        assert row(tmux)["host"] == "claude"
    finally:
        subprocess.run([*inner, "kill-server"], env=tmux.env, check=False)
