import json
import subprocess
from contextlib import closing

import pytest

from termvis.render.pictures.capabilities import Output, probe
from tests.render.pictures.conftest import needs_chafa
from tests.tmux_server import TERMVIS, Terminal, environment, until

pytestmark = needs_chafa
KITTY, ATTRIBUTES = "\x1bP>|kitty(0.35.2)\x1b\\", "\x1b[?62;c"


@pytest.fixture
def termvis(home):
    def run(*arguments):
        return subprocess.run([TERMVIS, *arguments], env=environment(home), cwd=home, capture_output=True, text=True)

    return run


def test_render_prints_json_or_one_line_of_error(termvis, picture):
    result = json.loads(termvis("render", picture, "--json", "--alt", "halves", "--height", "3").stdout)
    assert (result["mode"], result["altText"], result["payload"].count("\n")) == ("mono", "halves", 2)
    assert set(result["metrics"]) == {"renderMs", "fallback"}
    for command in ("render", "avatar"):
        done = termvis(command, "none.png")
        assert (done.returncode, done.stdout, done.stderr) == (1, "", "termvis: none.png does not exist\n")


@pytest.mark.parametrize(
    ("answer", "start"),
    [
        (KITTY + ATTRIBUTES, "\x1b_G"),
        ("\x1bP>|iTerm2 3.5.0\x1b\\\x1b[?62;4c", "\x1b]1337"),
        ("\x1b[6;18;9t\x1b[?63;1;4;6c", "\x1bP0"),
        ("\x1b[?4;6c", "\x1b[0m"),
        (ATTRIBUTES, "\x1b[0m"),
    ],
)
def test_the_terminals_answer_decides(home, picture, answer, start):
    with closing(Terminal([TERMVIS, "render", picture], environment(home, SSH_CONNECTION="slow"))) as terminal:
        until(lambda: "\x1b[c" in terminal.output)
        terminal.type(answer)
        assert until(lambda: terminal.output.partition("\x1b[c")[2][5:] and terminal.output).count(f"\x1b[c{start}")


def test_kitty_in_tmux_needs_passthrough_and_every_client(tmux):
    def protocol(pane="%0"):
        return probe(tmux.inside | {"TMUX_PANE": pane}, Output(True), tmux=tmux.handle).pixel_protocol

    def attach(name):
        client = tmux.attach()
        until(lambda: "\x1b[>q" in client.output)
        client.type(name)
        until(lambda: name[4:-2] in tmux("list-clients", "-F", "#{client_termtype}"))

    tmux("set", "-g", "allow-passthrough", "on")
    assert protocol() == "none"
    attach(KITTY)
    assert (protocol(), protocol(tmux.window()), protocol("%99")) == ("kitty", "none", "none")
    tmux("set", "-g", "allow-passthrough", "off")
    assert protocol() == ("none" if tmux("show", "-gv", "allow-passthrough") else "kitty")
    tmux("set", "-g", "allow-passthrough", "on")
    attach(KITTY.replace("35", "26"))
    assert protocol() == "none"


@pytest.mark.parametrize(
    ("answer", "protocol"),
    [
        ("off|1|1\n9|18|RGB,sixel|XTerm(379)", "sixels"),
        ("on|0|1\n9|18|RGB,sixel|XTerm(379)", "none"),
        ("off|1|1\n0|0|RGB,sixel|XTerm(379)", "none"),
        ("off|1|1\n9|18|sixel|foot(1.16)\n9|18|RGB|", "none"),
    ],
)
def test_sixels_in_tmux_need_its_own_support_and_every_clients(answer, protocol):
    class Server:
        def run(self, *_):
            return answer

    assert probe({"TMUX": "x", "TMUX_PANE": "%0"}, Output(True), tmux=Server()).pixel_protocol == protocol


def test_with_no_terminal_only_save_saves(termvis, picture, configure):
    file = configure({"life": {"title": "mine"}})
    shown = json.loads(termvis("avatar", picture, "--json", "--width", "12", "--scale", "0.5").stdout)
    assert (shown["avatarScale"], shown["saved"], shown["payload"].count("\n")) == (0.5, None, 5)
    assert "--save" in termvis("avatar", picture).stderr
    assert json.loads(file.read_text()) == {"life": {"title": "mine"}}
    assert termvis("avatar", picture, "--fit", "Cover", "--save").returncode == 0
    assert {"title": "mine", "avatar": picture, "avatarFit": "cover"}.items() <= json.loads(file.read_text())[
        "life"
    ].items()


@pytest.mark.parametrize("last", ["Enter", "q", "Escape"])
def test_the_keys_change_the_preview_and_enter_saves_it(tmux, picture, configure, last):
    file = configure({})
    pane = tmux.window("termvis", "avatar", picture)
    until(lambda: "contain" in tmux.screen(pane))
    tmux("send-keys", "-t", pane, "f", "Up", "Right", "+", "W", "h")
    until(lambda: "height   13" in tmux.screen(pane))
    tmux("send-keys", "-t", pane, last)
    until(lambda: "aved" in tmux.screen(pane))
    chosen = {"": picture, "Width": 30, "Height": 13, "Fit": "cover", "Align": "top,right", "Scale": 1.1}
    expected = {"life": {f"avatar{key}": value for key, value in chosen.items()}} if last == "Enter" else {}
    assert json.loads(file.read_text()) == expected
