import os
import shutil
import signal
from pathlib import Path

import pytest

import termvis
from termvis.system.processes import Processes
from tests.live.test_all_day import IDLE, WORKING, claude, dialog, show
from tests.tmux_server import TmuxServer, holds, running, until


@pytest.mark.parametrize(
    "noise",
    [
        "head -c 300000 /dev/urandom",
        r"printf '\377\376\300\200\033]7501;state=\033]0;never ends\033P\033[999999999;'",
        "head -c 10000000 /dev/zero | tr '\\0' x",
    ],
    ids=["binary", "unterminated", "one long line"],
)
def test_after_any_output_the_state_is_right_again(tmux, noise):
    host = claude(tmux, "termvis", "run", "--")
    host.reaches("idle")
    sidecar = tmux.sidecar_pids("main")
    host.order("shell", noise)
    host.order("write", "\x18\x1b\\\x1bc")
    show(host, dialog(), "approval")
    assert tmux.sidecar_pids("main") == sidecar


def test_an_upgrade_under_a_running_sidecar(home):
    package = shutil.copytree(Path(termvis.__file__).parent, home / "site/termvis")
    with TmuxServer(home, PYTHONPATH=str(package.parent)) as tmux:
        tmux.attach()
        host = tmux.puppet("termvis", "tmux", "--", name="claude")
        show(host, WORKING, "working")
        old = tmux.sidecar_pids("main")
        profile = package / "hosts/profiles/claude/screen.toml"
        profile.write_text(profile.read_text().replace('"shortcuts-hint"', '"from-the-upgrade"'))
        os.utime(package / "__init__.py")
        until(lambda: tmux.sidecar_pids("main") not in ([], old))
        show(host, IDLE, "idle")
        why = tmux.termvis("explain").stdout
        assert ("from-the-upgrade" in why, "turn.complete" in why, "session.start" in why) == (True, True, False)
        until(lambda: "UNKNOWN" in tmux.screen(tmux.rail()))


def test_the_sidecar_outlives_its_doorbell(tmux):
    host = claude(tmux, "termvis", "run", "--")
    host.reaches("idle")
    (sidecar,) = tmux.sidecar_pids("main")

    def doorbells():
        return [pid for pid, (parent, line) in running().items() if parent == sidecar and " wait" in line]

    (killed,) = until(doorbells)
    os.kill(killed, signal.SIGKILL)
    until(lambda: doorbells() not in ([], [killed]))
    show(host, dialog(), "approval")


def test_a_supervisor_that_is_killed_while_its_sidecar_starts(tmux):
    host = claude(tmux, "termvis", "run", "--")
    host.reaches("idle")
    (first,) = tmux.sidecar_pids("main")
    supervisor = Processes().get(first).parent
    os.kill(first, signal.SIGKILL)

    def successor():
        processes = Processes()
        children = processes.children(supervisor)
        return next((pid for pid in children if pid != first and "termvis.sidecar.main" in processes.arguments(pid)), 0)

    os.kill(orphan := until(successor, every=0), signal.SIGSTOP)
    try:
        os.kill(supervisor, signal.SIGKILL)
        holds(lambda: tmux.sidecar_pids("main") == [orphan], 1)
    finally:
        os.kill(orphan, signal.SIGCONT)
    until(lambda: tmux.sidecar_pids("main") not in ([], [orphan]))
    show(host, dialog(), "approval")
