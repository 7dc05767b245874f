import json
import re
import signal
import subprocess
from pathlib import Path

import pytest
from rich.cells import cell_len

from termvis.cli.start.demo.captions import CAPTIONS
from tests.tmux_server import TERMVIS, Terminal, environment, running, until


def processes_of(folder):
    return [line for _, line in running().values() if folder in line]


def folder_of(parent):
    """By the socket that its tmux client names."""

    def found():
        children = [line for its_parent, line in running().values() if its_parent == parent]
        return re.search(r"(/\S*termvis-demo-\w+)/tmux attach", "\n".join(children))

    return until(found, 60, every=0.2)[1]


def test_inside_tmux_it_shows_the_board_a_jump_a_remembered_fix_and_a_false_claim(tmux, home):
    tmux("resize-window", "-x", "80", "-y", "24")
    tmux.type("%0", "termvis demo; echo ended with $?")

    def shows(*parts):
        until(lambda: all(part in tmux.screen("%0") for part in parts), 60, every=0.1)

    shows("Fix the rounding", "fix/totals", "PASSED")
    shows("prefix G", "NEEDS YOU", "FALSE CLAIM", "PASSED")
    tmux("send-keys", "-t", "%0", "Space")
    shows("prefix A", "Press y", "feat/vat")
    shows("remembers", "test_rounds_once", "shop/cart.py")
    tmux("send-keys", "-t", "%0", "Space")
    shows("never ran them again", "feat/coupons", "test_never_negative")
    tmux("send-keys", "-t", "%0", "Space")
    shows("Your turn")
    tmux("send-keys", "-t", "%0", "q")
    shows("termvis setup", "ended with 0")
    assert "termvis" not in tmux("list-keys", ";", "show-options", "-g", ";", "show-options", "-p")
    assert (len(tmux("list-panes", "-a").splitlines()), list(home.iterdir())) == (1, [])


def test_down_a_pipe_it_is_told_in_words(home):
    said = subprocess.run(
        [TERMVIS, "demo"], env=environment(home), cwd=home, capture_output=True, text=True, timeout=180
    )
    assert (said.returncode, said.stderr, "\x1b" in said.stdout) == (0, "", False)
    memory, claim = said.stdout.partition("The rail remembers")[2].split("The next jump")
    assert ("shop/cart.py" in memory, "test_never_negative; it says that all tests pass" in claim) == (True, True)


@pytest.mark.parametrize("by_key", [True, False], ids=["Ctrl-C", "hang-up"])
def test_outside_tmux_it_takes_only_the_users_looks_and_leaves_nothing(home, by_key):
    (config := home / ".config/termvis/config.json").parent.mkdir(parents=True)
    config.write_text('{"ui.language": "ja", "notify.command": "touch ~/called", "security.network": true}')
    terminal = Terminal([TERMVIS, "demo"], environment(home, GIT_DIR=str(home / "mine.git")), cwd=home)
    folder = folder_of(terminal.process.pid)
    until(lambda: terminal.shows("代役"))
    taken = json.loads(Path(folder, "config/termvis/config.json").read_text())
    assert ("security" in taken, "command" in taken["notify"]) == (False, False)
    terminal.type("\x03") if by_key else terminal.process.send_signal(signal.SIGHUP)
    assert terminal.process.wait(30) == (0 if by_key else 128 + signal.SIGHUP)
    until(lambda: not processes_of(folder))
    assert (Path(folder).exists(), (home / "mine.git").exists()) == (False, False)


def test_every_caption_fits_80_columns():
    assert max(cell_len(line) for each in CAPTIONS.values() for one in each for line in one.split("\n")) < 80
