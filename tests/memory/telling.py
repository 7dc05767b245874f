"""Signals as the narrator makes them."""

from termvis.soul_bios.signals import Kind, signal

T0 = 1_800_000_000.0
DAY = 86400.0
ROUNDING = "tests/test_cart.py::test_rounding - assert 10.01 == 10.0"


def tell(memory, kind, now, session="a", **payload):
    return memory.observe(signal(kind, now, **payload), session, now)


def fail(memory, now, text=ROUNDING, session="a", command="pytest", runner="pytest"):
    return tell(memory, Kind.TOOL_FAILURE, now, session, command=command, runner=runner, text=text)


def fix(memory, now, *files, session="a", command="pytest", runner="pytest"):
    for file in files:
        tell(memory, Kind.FILE_EDIT, now, session, file=file)
    tell(memory, Kind.TOOL_SUCCESS, now, session, command=command, runner=runner)


def texts(memory, layer=None):
    return [record.text for record in memory.records(layer)]
