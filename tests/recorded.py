"""Recordings of the real hosts. Their markers are labels, which came from the script that drove host and model."""

import json
import lzma
from itertools import pairwise
from pathlib import Path

from termvis.emulator.cast import read_cast
from termvis.hosts import profile
from termvis.replay.recording import open_stream, replay

FOLDER = Path(__file__).with_name("recordings")
GRACE_S, DIALOG_S = 0.35, 0.2


def recordings(pattern):
    return sorted(str(path.relative_to(FOLDER)).removesuffix(".cast.xz") for path in FOLDER.glob(f"{pattern}.cast.xz"))


RECORDINGS = recordings("*/*")


class Recording:
    def __init__(self, name, host=""):
        self.host, self.path = host or name.partition("/")[0], FOLDER / f"{name}.cast.xz"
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

    def wrong_spans(self, changes):
        """The labelled spans in which the state was another, once there had been time to notice."""

        def states(begin, end, label):
            settled = begin + (DIALOG_S if label in ("approval", "question") else GRACE_S)
            before = [one for one in changes if one.at <= settled][-1:]
            return {one.frame.host.state for one in (*before, *(one for one in changes if settled < one.at <= end))}

        return [span for span in self.spans() if states(*span) != {span[2]}]

    def changes(self, hooks=False):
        events = sorted(self.events + (self.hooks if hooks else []), key=lambda event: event[0])
        return list(replay(self.stream(), events))
