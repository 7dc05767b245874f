"""What the sidecar sends to a rail or a reader."""

from dataclasses import dataclass, field
from typing import Literal

from termvis.data.review import Review
from termvis.data.wire import Json, Record
from termvis.soul_bios.context import HostContext
from termvis.soul_bios.frame import SoulFrame


@dataclass(frozen=True)
class Other(Record):
    """A host that needs the user."""

    pane: str
    place: str
    host: HostContext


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
    muted: bool = False
    recording: bool = False
    review: Review = field(default_factory=Review)
