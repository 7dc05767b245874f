"""One soul as the sidecar holds it: its engine, its settings, and those who follow it."""

import os
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from termvis.cognition.intelligent import IntelligentEngine
from termvis.config.settings import Settings
from termvis.config.values import Loaded, Values
from termvis.render.view import Event
from termvis.session.assessment import Assessment
from termvis.sidecar.api.rpc import Peer
from termvis.soul_bios.frame import Says
from termvis.soul_bios.signals import SignalEvent

HISTORY = 200


@dataclass(eq=False)
class Viewer:
    """A rail, a reader, or a client that has subscribed to frames."""

    peer: Peer
    pane: str | None  # where it draws; None if it wants every change, seen or not
    frames_only: bool = False
    shown: tuple[Any, ...] = ()


@dataclass(eq=False)
class Soul:
    engine: IntelligentEngine
    pane: str | None = None
    born: float = 0.0
    folder: str = "/"
    place: str = ""  # of a host behind a relay, which has no folder here
    viewers: list[Viewer] = field(default_factory=list)
    recorders: list[Callable[[str, bytes], None]] = field(default_factory=list)  # told what happens in its pane
    files: Loaded = field(default_factory=lambda: Loaded({}, [], []))
    flags: Values = field(default_factory=dict)  # from the launch, and from clients since
    values: Values = field(default_factory=dict)  # both together
    settings: Settings = field(default_factory=Settings)
    assessment: Assessment = field(default_factory=Assessment)  # of its host's session
    fault: str = ""  # in reading its pane
    complaint: tuple[str, float] = ("", 0.0)  # and until when it shows
    events: tuple[Event, ...] = ()  # the latest, as a rail shows them
    last_said: Says | None = None
    history: deque[SignalEvent | Says] = field(default_factory=lambda: deque(maxlen=HISTORY))

    @property
    def project(self) -> str:
        return self.place or os.path.basename(self.folder) or "/"

    def tell_recorders(self, what: str, data: bytes = b"") -> None:
        for tell in self.recorders:
            tell(what, data)
