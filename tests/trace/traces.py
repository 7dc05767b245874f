"""Reading a trace back."""

import json
import subprocess

from termvis.emulator.cast import read_cast
from termvis.emulator.terminal import Emulator
from termvis.trace.frames.index import read_index
from tests.emulator.twins import Twins
from tests.tmux_server import TERMVIS, environment


def record(home, *arguments, input=""):
    argv = [TERMVIS, "record", *map(str, arguments)]
    return subprocess.run(
        argv, env=environment(home), cwd=home, input=input, capture_output=True, text=True, timeout=90
    )


def output(trace):
    path = trace / "session.cast"
    return "".join(one.data for one in read_cast(path).events if one.code == "o") if path.exists() else ""


def frames(trace):
    return read_index(trace / "frames") if (trace / "frames/index.jsonl").exists() else []


def timeless(rows):
    return [row | {"render_ms": 0} for row in rows]


def soul(trace):
    return [json.loads(line) for line in (trace / "soul.jsonl").read_text().splitlines()]


def last_frame(trace):
    rows, cast = frames(trace), read_cast(trace / "session.cast")
    emulator = Emulator(cast.cols, cast.rows)
    for event in list(cast.events)[: rows[-1]["cast_events"] if rows else 0]:
        emulator.feed(event.data.encode()) if event.code == "o" else emulator.resize(*event.size)
    return emulator


class _Beside(Twins):
    def __init__(self, server, pane, emulator):
        self.server, self.pane, self.emulator = server, pane, emulator

    def _settle(self):
        """The pane is a program's, so nothing may be written to it."""


def both_screens(server, pane, trace):
    """The cursor, the text and every cell's style: of the last frame, then as tmux has them."""
    views = _Beside(server, pane, last_frame(trace)).views()
    return [(screen._replace(title="", scrolled=0), cells) for screen, cells in views]


def matches(server, pane, trace):
    ours, theirs = both_screens(server, pane, trace)
    return ours == theirs
