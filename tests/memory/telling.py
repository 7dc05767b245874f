"""Signals as the narrator makes them."""

from weakref import WeakKeyDictionary

from termvis.checks.failures import NONE
from termvis.soul_bios.perception import perceive
from termvis.soul_bios.signals import Kind, signal

T0 = 1_800_000_000.0
DAY = 86400.0
ROUNDING = "tests/test_cart.py::test_rounding - assert 10.01 == 10.0"
_FAILURES = WeakKeyDictionary()  # that stand in each session of a memory


def tell(memory, kind, now, session="a", **payload):
    sessions = _FAILURES.setdefault(memory, {})
    percept = perceive(signal(kind, now, **payload), sessions.get(session, NONE))
    if percept.outcome:
        sessions[session] = percept.outcome.failures
    return memory.observe(percept, session, now)


def fail(memory, now, text=ROUNDING, session="a", command="pytest", runner="pytest", **more):
    return tell(memory, Kind.TOOL_FAILURE, now, session, command=command, runner=runner, text=text, **more)


def fix(memory, now, *files, session="a", command="pytest", runner="pytest", **more):
    for file in files:
        tell(memory, Kind.FILE_EDIT, now, session, file=file)
    tell(memory, Kind.TOOL_SUCCESS, now, session, command=command, runner=runner, **more)


def texts(memory, layer=None):
    return [record.text for record in memory.records(layer)]
