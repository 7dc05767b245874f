"""What the sidecar sends to a rail or a reader."""

from dataclasses import dataclass, field
from typing import Literal

from termvis.data.review import Review
from termvis.data.wire import Json, Record
from termvis.soul_bios.context import HostContext
from termvis.soul_bios.frame import SoulFrame


@dataclass(frozen=True)
class Event(Record):
    """A signal, already judged, so that a rail need not know one command from another."""

    kind: str
    """Our own name for it."""
    ts: float
    id: str
    values: Json
    """What may be shown of its payload. That may come from outside, so a value may be of any type."""
    is_check: bool = False
    is_failure: bool = False
    """A `grep` with no match is none."""
    is_full_pass: bool = False
    """The whole suite passed, and left nothing failing."""
    may_write: bool = False


@dataclass(frozen=True)
class Evidence(Record):
    """The figures behind a verdict and its flags."""

    counts: dict[str, int] = field(default_factory=dict)
    """Of the check that passed."""
    times: dict[str, int] = field(default_factory=dict)
    """How often each failing test has failed since it last passed."""
    flags: dict[str, str] = field(default_factory=dict)
    """What raised each: a command, a file or a figure."""


@dataclass(frozen=True)
class Other(Record):
    """Another host on this server."""

    pane: str
    place: str
    host: HostContext
    project: str = ""
    branch: str = ""
    counts: dict[str, int] = field(default_factory=dict)
    """Of the check that passed."""
    is_unseen: bool = False
    """It has a result that the user has not looked at."""


@dataclass(frozen=True)
class View(Record):
    frame: SoulFrame
    visible: bool = True
    """Whether anybody can see the pane that shows this."""
    model: Literal["none", "ready", "calling", "failed"] = "none"
    problem: str | None = None
    """A fault of termvis's own that the user should know of, in one line."""
    settings: Json = field(default_factory=dict)
    """What differs from the defaults, for this host's project and launch."""
    others: tuple[Other, ...] = ()
    """The first few, the most urgent first."""
    muted: bool = False
    recording: bool = False
    review: Review = field(default_factory=Review)
    project: str = ""
    place: str = ""
    """The host's session and window, such as `work:2`."""
    evidence: Evidence = field(default_factory=Evidence)
    events: tuple[Event, ...] | None = None
    """More than the frame's few signals, oldest first. Read them through `history`."""
    more_others: int = 0
    """How many hosts `others` leaves out."""

    def history(self) -> tuple[Event, ...]:
        """A view that was made from a frame alone has the frame's signals."""
        if self.events is not None:
            return self.events
        from termvis.render.events import extended

        return extended((), self.frame.signals)
