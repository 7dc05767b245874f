"""Each gap in pyte, compared with tmux: text, styles, cursor, title and scrollback."""

import pytest

from termvis.emulator.terminal import Emulator
from tests.emulator.cases import BEFORE_3_6, CASES, SINCE_3_6
from tests.emulator.twins import Twins, version


def compare(server, steps):
    with Twins(server, 10, 5) as twins:
        for step in steps:
            if isinstance(step, str):
                twins.write(step)
            else:
                twins.resize(*step)
            emulated, real = twins.views()
            assert emulated[0] == real[0]
            assert emulated[1] == real[1]


@pytest.mark.parametrize("name", CASES)
def test_equals_tmux(server, name):
    if name == "DCS" and (3, 4) <= version(server) < (3, 6):
        pytest.skip("this tmux moves the cursor at such a query")
    compare(server, CASES[name])


@pytest.mark.parametrize("name", BEFORE_3_6)
def test_follows_the_older_tmux(server, name):
    if version(server) > (3, 3):
        pytest.skip("this tmux may miscount the width")
    compare(server, BEFORE_3_6[name])


@pytest.mark.parametrize("name", SINCE_3_6)
def test_follows_the_newer_tmux(server, name):
    output, line, column = SINCE_3_6[name]
    emulator = Emulator(10, 5)
    emulator.feed(output.encode())
    assert (emulator.screen().lines[0], emulator.screen().cursor_x) == (line, column)
    if version(server) >= (3, 6):
        compare(server, [output])
