"""Facts: what has been observed and still holds. docs/soul.md lists their kinds and values."""

from termvis.soul_bios.frame import Fact
from termvis.soul_bios.perception import Percept
from termvis.soul_bios.signals import Kind

#: Each topic holds one fact at most. The most important comes first.
_TOPICS = ("hazard", "recap", "error", "outcome", "memory", "turn")
_OUTCOME_KEYS = ("command", "runner", "passed", "failed", "errors", "exitCode", "text")

Ledger = dict[str, Fact]


def note(ledger: Ledger, percept: Percept) -> Ledger:
    """The ledger after one more signal."""
    kind, ts, payload = percept.kind, percept.signal.ts, percept.signal.payload
    about = {key: value for key in _OUTCOME_KEYS if isinstance(value := payload.get(key), str | int | float)}
    ledger = {topic: fact for topic, fact in ledger.items() if topic != "hazard"}
    if kind == Kind.APPROVAL_PENDING and percept.hazard:
        ledger["hazard"] = Fact("hazard", ts, {"hazard": percept.hazard})
    elif kind == Kind.HOST_ERROR:
        ledger["error"] = Fact("hostError", ts, about)
    elif kind in (Kind.USER_SUBMIT, Kind.HOST_WORKING):
        ledger.pop("error", None)
        ledger.pop("turn", None)
    elif kind == Kind.TOOL_FAILURE:
        ledger["outcome"] = Fact("failed", ts, {**about, "times": percept.failures_before + 1})
    elif percept.is_recovery:
        ledger["outcome"] = Fact("recovered", ts, {**about, "times": percept.failures_before})
    elif kind == Kind.TOOL_SUCCESS and percept.is_check:
        ledger["outcome"] = Fact("passed", ts, about)
    elif kind == Kind.TURN_COMPLETE and isinstance(seconds := payload.get("seconds"), int | float):
        ledger["turn"] = Fact("turn", ts, {"seconds": seconds})
    return ledger


def facts(ledger: Ledger) -> tuple[Fact, ...]:
    return tuple(ledger[topic] for topic in _TOPICS if topic in ledger)
