"""Signals: the things that happen to a host."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, Literal

from termvis.data.wire import Instant, Limits, Record, Unit

Source = Literal["user.input", "host.lifecycle", "tool.output", "file.change", "telemetry", "memory"]


class Kind(StrEnum):
    """The kinds that termvis itself reports. Any other is accepted from outside."""

    SESSION_START = "session.start"
    SESSION_END = "session.end"
    USER_SUBMIT = "user.submit"
    USER_PRAISE = "user.praise"
    USER_CRITIQUE = "user.critique"
    USER_INTERRUPT = "user.interrupt"
    USER_DENY = "user.deny"
    USER_DISMISS = "user.dismiss"
    HOST_WORKING = "host.working"
    HOST_ERROR = "host.error"
    HOST_VERDICT = "host.verdict"
    HOST_FLAG = "host.flag"
    APPROVAL_PENDING = "approval.pending"
    QUESTION_PENDING = "question.pending"
    TOOL_START = "tool.start"
    TOOL_SUCCESS = "tool.success"
    TOOL_FAILURE = "tool.failure"
    FILE_EDIT = "file.edit"
    TURN_COMPLETE = "turn.complete"


_PRIORITY = {
    Kind.HOST_WORKING: 2,
    Kind.TOOL_START: 3,
    Kind.FILE_EDIT: 3,
    Kind.SESSION_START: 3,
    Kind.APPROVAL_PENDING: 5,
    Kind.QUESTION_PENDING: 5,
    Kind.TOOL_FAILURE: 5,
    Kind.HOST_ERROR: 5,
}
_SOURCE: dict[str, Source] = {"user": "user.input", "tool": "tool.output", "file": "file.change"}


def _new_id() -> str:
    from uuid import uuid4  # a rail only reads signals, and starts sooner without it

    return str(uuid4())


@dataclass(frozen=True)
class SignalEvent(Record):
    """One thing that happened."""

    kind: Annotated[str, Limits(min_length=1, max_length=120)]
    ts: Instant
    source: Source = "telemetry"
    priority: Annotated[int, Limits(ge=0, le=5)] = 0
    """Repeats of priority 3 or less are fused as noise."""
    reliability: Unit = 1.0
    """Scales its effect on mood."""
    ttl_ms: Annotated[int, Limits(ge=0, le=2**53)] | None = None
    """It is dropped if it arrives later than this after `ts`."""
    payload: dict[str, Any] = field(default_factory=dict)
    id: Annotated[str, Limits(max_length=120)] = field(default_factory=_new_id)
    schema_version: Literal["1.0.0"] = "1.0.0"

    def expired(self, now: float) -> bool:
        return self.ttl_ms is not None and (now - self.ts) * 1000 > self.ttl_ms


def usual_priority(kind: Kind) -> int:
    return _PRIORITY.get(kind, 4)


def signal(kind: Kind, ts: float, **payload: Any) -> SignalEvent:
    """A signal with its kind's usual source and priority. What is unknown (None or "") stays out of the payload."""
    source = _SOURCE.get(kind.partition(".")[0], "host.lifecycle")
    known = {key: value for key, value in payload.items() if value not in (None, "")}
    return SignalEvent(kind.value, ts, source, usual_priority(kind), payload=known)
