"""Perception: what a signal means, given the ones before it."""

from dataclasses import dataclass, replace

from termvis.checks import hazards
from termvis.checks.failures import NONE, Failures, Outcome
from termvis.checks.run import from_payload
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


@dataclass(frozen=True)
class Percept:
    """A signal, understood."""

    signal: SignalEvent
    kind: str  # our own name for it, where we have one
    hazard: str = ""
    risk: float = 0.0
    outcome: Outcome | None = None  # of a command that has ended

    @property
    def is_check(self) -> bool:
        return self.outcome is not None and self.outcome.run.is_check

    @property
    def is_failure(self) -> bool:
        """A `grep` with no match is none."""
        return self.kind == Kind.TOOL_FAILURE and self.outcome is not None and self.outcome.run.kind != "lookup"

    @property
    def is_good_news(self) -> bool:
        """A command has succeeded, and no check still fails or has been weakened."""
        outcome = self.outcome
        return (
            self.kind == Kind.TOOL_SUCCESS and outcome is not None and not (outcome.failures.open or outcome.weakened)
        )

    @property
    def is_recovery(self) -> bool:
        return self.outcome is not None and self.outcome.is_recovery and self.is_good_news

    @property
    def failures_before(self) -> int:
        """In a row, of what this command ran."""
        return self.outcome.failures_before if self.outcome else 0

    @property
    def flags(self) -> list[object]:
        """Of the turn that it ends."""
        return flags if isinstance(flags := self.signal.payload.get("flags"), list) else []

    @property
    def urgency(self) -> float:
        return min(1.0, self.failures_before / 4) if self.is_failure else 0.0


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
        and all(signal.payload.get(key) == first.payload.get(key) for key in ("file", "command"))
        and max(signal.priority, first.priority) <= FUSE_MAX_PRIORITY
        and abs(signal.ts - first.ts) <= FUSE_WINDOW_S
    )


def fuse(first: SignalEvent, repeat: SignalEvent, count: int) -> SignalEvent:
    """`first`, now standing for `count` signals, with their mean reliability."""
    reliability = first.reliability + (repeat.reliability - first.reliability) / count
    return replace(first, reliability=reliability, payload={**first.payload, **repeat.payload, "mergedFrom": count})


def perceive(signal: SignalEvent, failures: Failures = NONE, outcome: Outcome | None = None) -> Percept:
    """With no `outcome` from a Session, a command is judged by its payload and the `failures` before it."""
    kind = own_name(signal.kind)
    if kind in (Kind.TOOL_SUCCESS, Kind.TOOL_FAILURE):
        is_check = signal.kind.startswith(("test.", "build."))
        outcome = outcome or failures.after(from_payload(signal.payload, kind == Kind.TOOL_SUCCESS, is_check))
        return Percept(signal, kind, outcome=outcome)
    return Percept(signal, kind, *(_hazard(signal) if kind in (Kind.APPROVAL_PENDING, Kind.TOOL_START) else ("", 0.0)))


def failures_after(percept: Percept, before: Failures) -> Failures:
    if percept.outcome:
        return percept.outcome.failures
    if percept.kind == Kind.USER_DISMISS:
        return before.dismissed(str(percept.signal.payload.get("text", "")))
    if percept.signal.kind == Kind.SESSION_START:
        return NONE
    return before.new_turn() if percept.kind == Kind.USER_SUBMIT else before


def _hazard(signal: SignalEvent) -> tuple[str, float]:
    name, risk = hazards.hazard(str(signal.payload.get("command", "")))
    return ("destructive", 0.8) if not name and signal.kind.endswith(".destructive") else (name, risk)
