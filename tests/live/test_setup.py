import json
import os
import re
import signal
import string
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from termvis.cli.set_up.setup_words import WORDS
from termvis.config.load import load, user_file
from termvis.panes.plugin import tmux_conf
from tests.live.test_all_day import IDLE, WORKING
from tests.live.test_verdicts import Agent
from tests.tmux_server import TERMVIS, Terminal, environment, until

#: So that no test raises a notice on the desktop of this machine.
OVER_SSH = {"SSH_CONNECTION": "test"}
DEFAULTS = "\n" * 13


def test_the_defaults_set_up_tmux_at_once_and_keep_the_users_status_line(tmux, home):
    (conf := home / ".tmux.conf").write_text("set -g mouse on")
    tmux("set", "-g", "status-right", "#(echo $USER) %H;x", ";", "set", "-g", "@termvis-jump-key", "J")
    before, terminal = tmux("show-options", "-g", ";", "show-options", "-gw"), tmux.attach()
    said = tmux.termvis("setup", input=DEFAULTS, **OVER_SSH).stdout
    added = ["set -g @termvis-marks on", "set -g focus-events on", tmux_conf.plugin_line()]
    assert conf.read_text().splitlines() == ["set -g mouse on", *added]
    assert load("/").values == {"version": 1, "life": {"autoRail": "each"}, "notify": {"desktop": True}}
    shown = [said.index(part) for part in (added[2], added[0], "life.autoRail", "notify.desktop", added[1], "Saved")]
    assert shown == sorted(shown)
    assert [line.split()[:2] for line in said.splitlines()[-3:]] == [["C-b", "V"], ["C-b", "J"], ["C-b", "G"]]
    until(lambda: terminal.shows("\x1b]9;termvis: This is how"))
    tmux.termvis("plugin", "load")
    tmux("set", "-g", "@termvis-status", "▲2")
    assert tmux("show-options", "-gv", "status-right").count("@termvis") == 1
    assert tmux.format("%0", "#{E:window-status-format}").startswith("0:")
    assert "Add it?" not in tmux.termvis("setup", input=DEFAULTS, **OVER_SSH).stdout
    tmux.termvis("plugin", "unload")
    tmux("set", "-gu", "@termvis-marks")
    until(lambda: tmux("show-options", "-g", ";", "show-options", "-gw") == before)


def test_the_marks_show_in_a_server_that_starts_from_the_file(tmux, home):
    (conf := home / ".tmux.conf").write_text(f"set -g status on\n{tmux_conf.plugin_line()}\n")
    tmux_conf.add(["@termvis-marks"], plugin=False)
    assert conf.read_text().startswith("set -g @termvis-marks on\n")
    tmux("source-file", conf)
    host = tmux.puppet("termvis", "run", "--", name="claude")
    host.paint(IDLE)
    host.reaches("idle")
    host.paint(WORKING)
    until(lambda: "►1 " in tmux.format("%0", "#{T:status-right}"))
    assert tmux.format("%0", "#{E:window-status-current-format}").endswith("►")


@pytest.mark.parametrize(
    ("arguments", "typed"), [(["--yes"], DEFAULTS), ([], ""), ([], "\n" * 12 + "n\n"), ([], "\nn\nn\n" + "\n" * 5)]
)
def test_tmux_conf_is_not_edited_unasked(tmux, home, arguments, typed):
    tmux.termvis("setup", *arguments, input=typed, **OVER_SSH)
    assert not (home / ".tmux.conf").exists()
    assert "termvis" not in tmux("list-keys", ";", "show-options", "-g")


def test_outside_tmux_the_test_notice_comes_through_this_terminal_and_the_bell_is_the_fallback(home):
    terminal = Terminal([TERMVIS, "setup", "--language", "ja"], environment(home, TERM="foot", **OVER_SSH))
    terminal.type("\n" * 6 + "n\n" + "\n" * 6)
    assert terminal.process.wait(60) == 0
    until(lambda: terminal.shows("\x1b]777;notify;termvis;エージェント") and terminal.shows("prefix G"))
    assert load("/").values["notify"] == {"desktop": True, "bell": True}


def test_each_language_has_the_same_blanks():
    for wordings in WORDS.values():
        blanks = [{name for _, name, _, _ in string.Formatter().parse(one) if name} for one in wordings]
        assert blanks == [blanks[0]] * 3


def test_the_recipe_for_a_phone_posts_the_verdict(tmux):
    posts = []

    class Phone(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append((self.headers["Title"], self.rfile.read(int(self.headers["Content-Length"])).decode()))
            self.send_response(200)
            self.end_headers()

    recipe = re.search(r'(?m)^\{"notify".*', (Path(__file__).parents[2] / "docs/tmux.md").read_text())[0]
    with HTTPServer(("127.0.0.1", 0), Phone) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        local = json.loads(recipe.replace("https://ntfy.sh", f"http://127.0.0.1:{server.server_port}"))
        assert "https" not in local["notify"]["command"]
        Path(user_file()).parent.mkdir(parents=True)
        Path(user_file()).write_text(json.dumps(local))
        tmux.termvis("setup", input="\nn\nn\nn\n\n\n" + "\n" * 4)
        assert posts == [("termvis ", "This is how an agent will call you.")]
        os.kill(Agent(tmux, TERMVIS, "run", "--").add("❯ go on").host.pid, signal.SIGKILL)
        until(lambda: posts[1:])
        server.shutdown()
    assert (posts[1][0], "(claude)" in posts[1][1]) == ("claude crashed", True)
