"""Which moments are worth a call to a model, and when what was said about one has become untrue."""

from typing import Literal, NamedTuple

from termvis.soul_bios.context import Verdict
from termvis.soul_bios.perception import Percept
from termvis.soul_bios.signals import Kind, SignalEvent

LONG_TURN_S = 120

Reason = Literal["verdict", "long turn", "recovery", "failure", "host error", "risky approval"]
_MOVED_ON = (Kind.HOST_WORKING, Kind.USER_SUBMIT, Kind.SESSION_END)
_ANSWERED = (*_MOVED_ON, Kind.USER_DENY, Kind.USER_INTERRUPT, Kind.TOOL_START, Kind.TURN_COMPLETE)
#: A plain `failing` is not among them: its failure was an occasion already.
_BAD_NEWS = (Verdict.WEAKENED, Verdict.CRASHED)


class Occasion(NamedTuple):
    reason: Reason
    signal: SignalEvent
    hazard: str = ""
    failures_before: int = 0

    def is_contradicted_by(self, later: Percept) -> bool:
        """That the host goes on working contradicts nothing about a test."""
        match self.reason:
            case "failure":
                return later.is_recovery
            case "recovery":
                if _verdict(later) not in (None, Verdict.PASSED, Verdict.ANSWERED):
                    return True
                return later.kind == Kind.TOOL_FAILURE and (later.is_check or _same_command(self.signal, later.signal))
            case "risky approval":
                return later.kind in (*_ANSWERED, Kind.APPROVAL_PENDING)
            case "host error" | "long turn":
                return later.kind in _MOVED_ON
            case "verdict":
                return later.kind in (*_MOVED_ON, Kind.HOST_VERDICT)


def occasion(percept: Percept) -> Occasion | None:
    payload = percept.signal.payload
    reason: Reason
    if percept.is_failure:
        reason = "failure"
    elif percept.is_recovery and percept.is_check:
        reason = "recovery"
    elif _verdict(percept) in _BAD_NEWS or (percept.kind == Kind.TURN_COMPLETE and "contradicted" in percept.flags):
        reason = "verdict"
    elif percept.kind == Kind.HOST_ERROR:
        reason = "host error"
    elif percept.kind == Kind.APPROVAL_PENDING and percept.risk > 0:
        reason = "risky approval"
    elif (
        percept.kind == Kind.TURN_COMPLETE
        and isinstance(took := payload.get("seconds"), int | float)
        and took >= LONG_TURN_S
    ):
        reason = "long turn"
    else:
        return None
    return Occasion(reason, percept.signal, percept.hazard, percept.failures_before)


def _verdict(percept: Percept) -> object:
    return percept.signal.payload.get("verdict") if percept.kind in (Kind.TURN_COMPLETE, Kind.HOST_VERDICT) else None


def _same_command(one: SignalEvent, other: SignalEvent) -> bool:
    return bool(one.payload.get("command") == other.payload.get("command"))
