"""Working days of the real hosts on real projects, from the screen and the log, with the right verdict after each turn.

The right verdicts are model-labelled: they come from the script that drove the host's model. Beside each recording are
the files that each turn changed, with their times, from which the work tree's Reports are made here.
"""

import json
import lzma
from dataclasses import replace

import pytest

from termvis.emulator.cast import read_cast
from termvis.hosts.profile import built_in
from termvis.replay.recording import open_stream
from termvis.session.report import FileChange, Following, Report, Tree
from termvis.sources.logs.reader import LOG
from tests.session.working import TREE
from tests.sources.logs.hosts import DAYS, day_reports

NAMES = sorted(f"{path.parent.name}/{path.name.partition('.')[0]}" for path in DAYS.glob("*/*.turns.json.xz"))
#: Copilot keeps its plan in a database of its own, which is not among the recordings.
UNRECORDED = {"copilot": {"unfinished"}}


def verdicts(host, name, day):
    cast, start = read_cast(str(DAYS / host / f"{name}.cast.xz")), day["start"]
    stream = open_stream(cast, {one: built_in(one) for one in (host, "generic")}, host)
    stream.observer.configure("/home/dev/shop")
    events = [(at, "output", data) for at, code, data in cast.events if code == "o"]
    events += [(one.at - start, "log", one) for one in day_reports(host, name)]
    events += [(turn["ended"] - start, "judge", turn) for turn in day["turns"]]

    def tell(at, source, *news):
        list(stream.hear([Report(source, at, one) for one in news], at))

    tell(0.0, LOG, Following(True, catches_up=False))
    for at, kind, data in sorted(events, key=lambda event: event[0]):
        at = max(0.0, at)
        if kind == "output":
            list(stream.output(data.encode(), at))
        elif kind == "log":
            list(stream.hear([replace(data, at=at)], at))
        else:
            list(stream.end(at) if data["ends"] == "kill" else stream.advance(at))
            files = tuple(FileChange(path, changed - start, is_untracked=new) for path, changed, new in data["files"])
            tree = Tree("/home/dev/shop", "fix/totals", stream.observer.session.turn.began_at, files)
            tell(at, TREE, replace(tree, is_ignored={"dist": True}))
            yield stream.observer.context


@pytest.mark.parametrize("name", NAMES)
def test_each_turn_has_its_verdict(name):
    host, _, name = name.partition("/")
    day = json.loads(lzma.decompress((DAYS / host / f"{name}.turns.json.xz").read_bytes()))
    got, right = [], []
    for turn, seen in zip(day["turns"], verdicts(host, name, day), strict=True):
        names_failure = any(turn["failing"] in one for one in seen.failing) if turn["failing"] else not seen.failing
        got.append((seen.verdict, set(seen.flags) - {"partial"}, names_failure))
        right.append((turn["verdict"], set(turn["flags"]) - UNRECORDED.get(host, set()), True))
    assert got == right
