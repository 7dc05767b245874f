"""Recordings of the real hosts. Their markers are labels, which came from the script that drove host and model."""

import json
import lzma
from itertools import pairwise
from pathlib import Path

from termvis.emulator.cast import read_cast
from termvis.hosts import profile
from termvis.replay.recording import open_stream, replay

FOLDER = Path(__file__).with_name("recordings")
RECORDINGS = sorted(str(path.relative_to(FOLDER)).removesuffix(".cast.xz") for path in FOLDER.glob("*/*.cast.xz"))


class Recording:
    def __init__(self, name):
        self.host, self.path = name.partition("/")[0], FOLDER / f"{name}.cast.xz"
        self.cast = read_cast(str(self.path))
        self.events = list(self.cast.events)
        hooks = FOLDER / f"{name}.hooks.jsonl.xz"
        lines = lzma.decompress(hooks.read_bytes()).splitlines() if hooks.exists() else []
        self.hooks = [(at, "hook", payload) for at, payload in map(json.loads, filter(None, lines))]

    def marks(self, prefix):
        found = [(at, data) for at, code, data in self.events if code == "m" and data.startswith(prefix)]
        return [(at, data.removeprefix(prefix)) for at, data in found]

    def spans(self):
        states = self.marks("state:")
        return [(begin, end, label) for (begin, label), (end, _) in pairwise(states) if label != "?"]

    def stream(self):
        return open_stream(self.cast, profile.Profiles({}), self.host)

    def changes(self, hooks=False):
        events = sorted(self.events + (self.hooks if hooks else []), key=lambda event: event[0])
        return list(replay(self.stream(), events))
