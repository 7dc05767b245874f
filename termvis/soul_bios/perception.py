"""Perception: what a signal means, given the ones before it."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from termvis.soul_bios.context import State
from termvis.soul_bios.signals import Kind, SignalEvent

FUSE_WINDOW_S = 0.4
FUSE_MAX_PRIORITY = 3

_OTHER_NAMES = {
    Kind.SESSION_START: "host.lifecycle.start session.resume",
    Kind.SESSION_END: "host.lifecycle.stop host.lifecycle.exit",
    Kind.USER_CRITIQUE: "user.correct",
    Kind.USER_DENY: "tool.permission.denied",
    Kind.USER_INTERRUPT: "tool.call.cancelled",
    Kind.HOST_WORKING: """host.reasoning host.reasoning.begin life.bridge.reasoning user.approve
        tool.permission.granted""",
    Kind.HOST_ERROR: "rate_limit network.failure",
    Kind.APPROVAL_PENDING: "tool.permission.request",
    Kind.TOOL_START: """tool.call.begin shell.begin shell.command.begin shell.destructive shell.command.destructive
        test.begin build.begin mcp.tool.begin""",
    Kind.TOOL_SUCCESS: """tool.complete tool.end tool.call.success shell.success shell.command.success test.pass
        build.success mcp.tool.success git.commit""",
    Kind.TOOL_FAILURE: """tool.call.failure shell.failure shell.command.failure test.fail build.failure
        mcp.tool.failure git.conflict""",
    Kind.FILE_EDIT: "file.write file.patch",
    Kind.TURN_COMPLETE: "output.complete host.says.final host.output.final",
}
_ALIASES = {name: kind.value for kind, names in _OTHER_NAMES.items() for name in names.split()}

_STATES: dict[str, State] = {
    **dict.fromkeys((Kind.USER_SUBMIT, Kind.HOST_WORKING, Kind.TOOL_START), State.WORKING),
    **dict.fromkeys((Kind.SESSION_START, Kind.TURN_COMPLETE, Kind.HOST_ERROR), State.IDLE),
    **dict.fromkeys((Kind.USER_INTERRUPT, Kind.USER_DENY), State.IDLE),
    Kind.APPROVAL_PENDING: State.APPROVAL,
    Kind.QUESTION_PENDING: State.QUESTION,
    Kind.SESSION_END: State.EXITED,
}

#: What a command may do that is hard to undo: its name, how much it weighs, and how it is written.
_HAZARDS = (
    ("wipesDisk", 1.0, r"\b(mkfs\b|dd\s.*\bof=/dev/|shred\s|wipefs\s)"),
    ("dropsData", 0.9, r"(?i)\b((drop|truncate)\s+(table|database|schema)|terraform\s+destroy|kubectl\s+delete)\b"),
    ("rewritesHistory", 0.8, r"\bgit\s.*\bpush\b.*\s(--force(?!-)|-f\b|\+\w)"),
    ("deletesFiles", 0.8, r"\b(rm\s+(-\S+\s+)*(-[a-zA-Z]*[rR]|--recursive)|find\s.*\s-delete\b)"),
    ("discardsChanges", 0.7, r"\bgit\s+(reset\s.*--hard|clean\s+-\w*f|(checkout|restore)\s+(--\s+)?\.(\s|$))"),
    ("runsDownload", 0.7, r"\b(curl|wget)\s[^|]*\|\s*(sudo\s+)?(ba|z)?sh\b"),
    ("runsAsRoot", 0.5, r"(^|[;&|]\s*)(sudo|doas)\s"),
)  # fmt: skip
_CHECK = r"(test|\bspec|\bbuild|\bcheck|lint|\bmake|\btsc|\bmypy|\btox)s?\b"


@dataclass(frozen=True)
class Percept:
    """A signal, understood."""

    signal: SignalEvent
    kind: str  # our own name for it, where we have one
    hazard: str
    risk: float
    urgency: float
    is_check: bool  # tests, a build or a linter
    failures_before: int  # in a row, and not yet put right
    is_recovery: bool


class Trouble(NamedTuple):
    """The failures that no success has answered yet."""

    failures: int = 0
    command: str = ""
    is_check: bool = False
    runner: str = ""


NO_TROUBLE = Trouble()


def own_name(kind: str) -> str:
    return _ALIASES.get(kind, kind)


def state_after(kind: str, before: State) -> State:
    """For a soul with no screen to read."""
    if before.needs_user and own_name(kind) in (Kind.TOOL_SUCCESS, Kind.TOOL_FAILURE):
        return State.WORKING
    return _STATES.get(own_name(kind), before)


def is_repeat(first: SignalEvent, signal: SignalEvent) -> bool:
    return (
        signal.kind == first.kind
        and max(signal.priority, first.priority) <= FUSE_MAX_PRIORITY
        and abs(signal.ts - first.ts) <= FUSE_WINDOW_S
    )


def fuse(first: SignalEvent, repeat: SignalEvent, count: int) -> SignalEvent:
    """`first`, now standing for `count` signals, with their mean reliability."""
    reliability = first.reliability + (repeat.reliability - first.reliability) / count
    return replace(first, reliability=reliability, payload={**first.payload, **repeat.payload, "mergedFrom": count})


def perceive(signal: SignalEvent, trouble: Trouble = NO_TROUBLE) -> Percept:
    kind, command = own_name(signal.kind), str(signal.payload.get("command", ""))
    hazard, risk = _hazard(signal, command) if kind in (Kind.APPROVAL_PENDING, Kind.TOOL_START) else ("", 0.0)
    is_check = (
        "runner" in signal.payload
        or signal.kind.startswith(("test.", "build."))
        or bool(command and re.search(_CHECK, command))
    )
    # An `ls` or a linter that works says nothing about the tests that failed.
    runner = str(signal.payload.get("runner", ""))
    checks_again = is_check and trouble.runner in f"{runner} {command}"
    recovered = kind == Kind.TOOL_SUCCESS and trouble.failures > 0 and (checks_again or command == trouble.command)
    urgency = min(1.0, trouble.failures / 4) if kind == Kind.TOOL_FAILURE else 0.0
    return Percept(signal, kind, hazard, risk, urgency, is_check, trouble.failures, recovered)


def trouble_after(percept: Percept, before: Trouble) -> Trouble:
    if percept.kind == Kind.TOOL_FAILURE:
        command, runner = (str(percept.signal.payload.get(key, "")) for key in ("command", "runner"))
        return Trouble(before.failures + 1, command, percept.is_check or before.is_check, runner or before.runner)
    # A stray command that failed is forgotten with its turn. Failing checks stand until they pass.
    forgotten = percept.kind == Kind.USER_SUBMIT and not before.is_check
    return NO_TROUBLE if percept.is_recovery or forgotten else before


def _hazard(signal: SignalEvent, command: str) -> tuple[str, float]:
    for name, risk, pattern in _HAZARDS if command else ():
        if re.search(pattern, command):
            return name, risk
    return ("destructive", 0.8) if signal.kind.endswith(".destructive") else ("", 0.0)
