"""Every recording of a host looks the same in the emulator as in tmux."""

from pathlib import Path

import pytest

from termvis.emulator.cast import read_cast
from tests.emulator.twins import Twins

RECORDINGS = sorted((Path(__file__).parents[1] / "recordings").glob("*/*.cast.xz"))
POINTS = 8


def test_there_are_recordings():
    assert RECORDINGS


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_recording_equals_tmux(server, path):
    cast = read_cast(path)
    events = [event for event in cast.events if event.code in ("o", "r")]
    # Looking writes a sequence, which must not land inside one of the recording's.
    gaps = [n for n, event in enumerate(events[1:]) if event.code == "r" or event.data.startswith(("\x1b[", "\r"))]
    points = {*gaps[:: max(1, len(gaps) // POINTS)], len(events) - 1}
    with Twins(server, cast.cols, cast.rows) as twins:
        for n, event in enumerate(events):
            if event.code == "r":
                twins.resize(*event.size)
            else:
                twins.write(event.data)
            if n in points or event.code == "r":
                emulated, real = twins.views()
                assert emulated[0] == real[0], f"at {event.at} s"
                assert emulated[1] == real[1], f"at {event.at} s"
