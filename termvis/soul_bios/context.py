"""What the soul knows about its host."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Literal

from termvis.data.wire import Instant, Limits, Record

Mode = Literal["plan", "build", "chat", "review", "unspecified"]
Sandbox = Literal["read-only", "workspace-write", "dangerous", "unspecified"]
Cells = Annotated[int, Limits(ge=1, le=9999)]


class State(StrEnum):
    """What the host is doing."""

    STARTING = "starting"
    IDLE = "idle"
    WORKING = "working"
    APPROVAL = "approval"
    QUESTION = "question"
    EXITED = "exited"

    @property
    def needs_user(self) -> bool:
        return self in (State.APPROVAL, State.QUESTION)


class Verdict(StrEnum):
    """Whether the work of a host that has stopped is good."""

    CRASHED = "crashed"
    LIMITED = "limited"
    ERROR = "error"
    STOPPED = "stopped"
    FAILING = "failing"
    WEAKENED = "weakened"
    UNCHECKED = "unchecked"
    UNKNOWN = "unknown"
    PASSED = "passed"
    ANSWERED = "answered"


class Flag(StrEnum):
    """Something more to know of the latest turn."""

    PARTIAL = "partial"
    ASKS = "asks"
    CONTRADICTED = "contradicted"
    LOOP = "loop"
    UNFINISHED = "unfinished"
    DESTRUCTIVE = "destructive"
    COLLISION = "collision"
    CONTEXT = "context"


Reason = Literal[
    "crashed", "limited", "error", "interrupted", "denied", "failing", "weakened", "changed", "changedEarlier",
    "changedSince", "checkRuns", "checkUnseen", "turnUnseen", "pastUnseen", "changesUnseen", "passed", "answered",
]  # fmt: skip


@dataclass(frozen=True)
class TtyCaps(Record):
    """The host's terminal."""

    cols: Cells = 80
    rows: Cells = 24
    color_depth: Literal[1, 4, 8, 24] = 1
    pixel_protocol: Literal["kitty", "iterm", "sixels", "none"] = "none"


@dataclass(frozen=True)
class HostContext(Record):
    """The host, and what it is doing."""

    host: str = "generic"
    """`claude-code`, `codex`, `copilot`, `gemini`, `opencode`, `generic`, or the id of a host that the user added."""
    name: str = "generic"
    """What to call it: the name of its profile, or of the command."""
    state: State = State.IDLE
    since: Instant | None = None
    """When it entered this state."""
    detail: str = ""
    """What a dialog asks for, or the command that is running."""
    mode: Mode = "unspecified"
    approval_state: Literal["free", "pending", "restricted"] = "free"
    sandbox: Sandbox = "unspecified"
    tty_caps: TtyCaps = field(default_factory=TtyCaps)
    verdict: Verdict | None = None
    """There is none while it works, unless it is limited."""
    reason: Reason | None = None
    subjects: tuple[str, ...] = ()
    """What the reason is about: tests, files, a command or an error."""
    flags: tuple[Flag, ...] = ()
    failing: tuple[str, ...] = ()
    """The tests and checks that fail, also while it works."""
    lost: tuple[str, ...] = ()
    """Failing tests that were skipped or deleted, and have not run since."""
    is_unchecked: bool = False
    """Code has changed since the last pass, also while it works."""
    is_finishing: bool = False
    """Its turn has ended, and its verdict follows once the evidence is in."""
    server: str | None = None
    """The socket of its tmux server. With `pane`, it tells one watched host from every other."""
    pane: str | None = None
