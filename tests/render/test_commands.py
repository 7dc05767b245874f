"""`persona`, `layout-demo`, and the rail's talk with its terminal."""

import json
import subprocess
import sys

import pytest
from rich.cells import cell_len

from termvis.render.rail.gallery import LAYOUTS
from termvis.render.terminal.themes import THEMES
from termvis.soul_bios import Emotion
from tests.tmux_server import TERMVIS, Terminal, environment, until


@pytest.fixture
def run(home):
    def run(*arguments, **variables):
        env = {name: value for name, value in environment(home, **variables).items() if value}
        return subprocess.run([TERMVIS, *arguments], env=env, cwd=home, capture_output=True, text=True, timeout=60)

    return run


def test_persona_prints_a_plain_frame_and_becomes_the_command(run, home):
    persona = {"role": "navigator", "style": "dry", "traits": ["exact", "kind"]}
    (home / "termvis.config.json").write_text(json.dumps({"life": {"soul": {"persona": persona}}}))
    done = run(
        "persona",
        "--title",
        "Deploy",
        "--state",
        "waiting",
        "--message",
        "go on?",
        "--",
        "sh",
        "-c",
        "echo ran; exit 3",
    )
    assert (done.returncode, done.stderr, done.stdout.endswith("\nran\n"), "\x1b" in done.stdout) == (
        3,
        "",
        True,
        False,
    )
    for part in ("Deploy", "NEEDS YOU", "go on?", "quiet-oracle", "navigator", "dry", "exact, kind"):
        assert part in done.stdout


@pytest.mark.parametrize(("arguments", "cause"), [(["--state", "busy"], "no state"), (["--", "no-such"], "not found")])
def test_persona_refuses_before_it_prints(run, arguments, cause):
    done = run("persona", *arguments)
    assert (done.returncode > 0, done.stdout, cause in done.stderr, done.stderr.count("\n")) == (True, "", True, 1)


@pytest.mark.parametrize(("lang", "is_ascii"), [("C", True), ("", False)])
def test_pythons_own_change_of_locale_is_seen_through(run, lang, is_ascii):
    text = run("persona", LANG=lang).stdout
    assert ("READY" in text, text.isascii()) == (True, is_ascii)


@pytest.mark.parametrize("width", [9, 50, 140])
def test_layout_demo_shows_everything_within_the_width(run, width):
    text = run("layout-demo", "--width", str(width)).stdout
    assert all(name[:8] in text for name in (*LAYOUTS, *Emotion, *THEMES))
    assert max(map(cell_len, text.splitlines())) <= width
    assert "\x1b" not in text


def test_layout_demo_can_be_narrowed_and_coloured(run):
    text = run("layout-demo", "--layout", "short", "--language", "zh", "--theme", "neon-vein", FORCE_COLOR="3").stdout
    assert [part in text for part in ("工作中", "┏", "38;2;", "wide", "Emotions")] == [True, True, True, False, False]


def test_the_rail_paints_unanswered_then_follows_the_terminals_background(tmux):
    tmux.puppet("termvis", "run", "--").reaches("idle")
    terminal = Terminal([sys.executable, "-m", "termvis.cli.rail", "%0"], tmux.inside, tmux.home, cols=40, rows=14)
    ground, question = "48;2;18;23;41", "\x1b]11;?"
    try:
        until(lambda: "READY" in terminal.output and ground in terminal.output)
        asked = terminal.output.count(question)
        terminal.type("\x1b[?997;2n")
        until(lambda: terminal.output.count(question) > asked)
        terminal.type("\x1b]11;rgb:ffff/ff")
        terminal.type("ff/ffff\x1b\\")
        until(lambda: ground not in (last := terminal.output.rpartition("\x1b[2J")[2]) and "Soul Says" in last)
    finally:
        terminal.close()
