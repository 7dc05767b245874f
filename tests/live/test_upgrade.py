"""A sidecar of the first release, taken from the git history, hands over to this one."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import termvis
from tests.live.test_all_day import IDLE, WORKING, dialog, show
from tests.tmux_server import TmuxServer, holds, until

FIRST_RELEASE = "92d75f4"
PACKAGE = Path(termvis.__file__).parent


@pytest.fixture
def old(home):
    """The `termvis` command of an installation of its own, which borrows our dependencies."""
    archive = subprocess.run(["git", "archive", FIRST_RELEASE, "termvis"], cwd=PACKAGE.parent, capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout has no history")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "old"], check=True)
    (site,) = (home / "old").glob("lib/*/site-packages")
    subprocess.run(["tar", "-x", "-C", site], input=archive.stdout, check=True)
    (site / "borrowed.pth").write_text("\n".join(path for path in sys.path if path.endswith("site-packages")))
    return [str(home / "old/bin/python"), "-P", "-m", "termvis"]


@pytest.mark.parametrize("how", ["in place", "a second installation"])
def test_the_first_release_hands_over_with_its_hosts_rails_and_plugin(home, old, how):
    def run(command, *arguments):
        return subprocess.check_output([*command, *arguments], env=tmux.inside, cwd=home, text=True)

    def places():
        return tmux("list-panes", "-a", "-F", "#{pane_id} #{pane_left} #{pane_width} #{pane_dead}")

    with TmuxServer(home) as tmux:
        terminal = tmux.attach()
        run(old, "plugin", "load")
        launched = tmux.puppet(*old, "tmux", "--", name="claude")
        noticed = tmux.puppet(name="claude", pane=tmux.window())
        show(launched, WORKING, "working")
        show(noticed, dialog(), "approval")
        rail = tmux.rail()
        until(lambda: "WORKING" in tmux.screen(rail).upper())
        sidecar, drawer = tmux.sidecar_pids("main"), tmux.format(rail, "#{pane_pid}")
        before, processes = (places(), launched.sizes, noticed.sizes), len(tmux.sidecar_pids())

        if how == "in place":
            (package,) = (home / "old").glob("lib/*/site-packages/termvis")
            shutil.copytree(PACKAGE, package.with_name("new"))
            package.rename(home / "gone")
            package.with_name("new").rename(package)
            new = old
        else:
            new = [sys.executable, "-P", "-m", "termvis"]
            assert all("verdict" in row for row in json.loads(run(new, "status", "--json")))
        until(lambda: len(pids := tmux.sidecar_pids("main")) == 1 and pids != sidecar, 60)
        until(lambda: tmux.format(rail, "#{pane_pid}") != drawer)
        assert new[0] in tmux.format(rail, "#{pane_start_command}")
        holds(lambda: (launched.state, noticed.state) == ("working", "approval"), 1)

        show(launched, IDLE, "idle")
        until(lambda: "UNKNOWN" in tmux.screen(rail))  # it has joined late
        until(lambda: tmux.format(launched.pane, "#{pane_pipe}") == "1")
        assert (places(), launched.sizes, noticed.sizes) == before
        show(tmux.puppet(name="claude", pane=tmux.window()), WORKING, "working")  # the plugin still finds hosts
        sidecar = tmux.sidecar_pids("main")
        assert len(json.loads(run(old, "status", "--json"))) == 3
        terminal.type("\x02V")  # as the first release bound it
        until(lambda: rail not in tmux.rails())
        assert tmux.sidecar_pids("main") == sidecar
        until(lambda: len(tmux.sidecar_pids()) <= processes)
