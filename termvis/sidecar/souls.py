"""The souls that a sidecar holds, and those who follow them."""

import asyncio
import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from termvis import wire
from termvis.config.load import Loaded, Values, load, merge, user_file
from termvis.config.settings import Settings, from_json
from termvis.panes.survey import Survey
from termvis.sidecar.rpc import Connection
from termvis.soul_bios.engine import SPEAKING_FOR_S, Engine, Ingested
from termvis.soul_bios.frame import Says
from termvis.soul_bios.signals import SignalEvent
from termvis.text import excerpt
from termvis.view import Other, View

HISTORY = 200
#: Called with each signal, and with None when a soul ends.
Listener = Callable[["Soul", SignalEvent | None], None]


@dataclass(eq=False)
class Viewer:
    """A rail or a reader."""

    connection: Connection
    pane: str | None  # where it draws; None if it wants every change, seen or not
    shown: tuple[Any, ...] = ()


@dataclass(eq=False)
class Soul:
    engine: Engine
    pane: str | None = None
    folder: str = "/"
    viewers: list[Viewer] = field(default_factory=list)
    files: Loaded = field(default_factory=lambda: Loaded({}, [], []))
    flags: Values = field(default_factory=dict)  # from the launch, and from clients since
    values: Values = field(default_factory=dict)  # both together
    settings: Settings = field(default_factory=Settings)
    history: deque[SignalEvent | Says] = field(default_factory=lambda: deque(maxlen=HISTORY))


class Souls:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.by_id: dict[str, Soul] = {}
        self.listeners: list[Listener] = []
        self.survey = Survey()
        self.problem: str | None = None
        self.user_settings = Settings()
        self.remembered: Values = {}
        self.needing: tuple[Other, ...] = ()
        self.settings_stale = asyncio.Event()

    @property
    def muted(self) -> bool:
        return bool(self.remembered.get("muted"))

    def create(self, session_id: str, pane: str | None = None) -> Soul:
        self.by_id[session_id] = Soul(Engine(session_id, self.clock()), pane)
        return self.by_id[session_id]

    def settle(self, soul: Soul, folder: str, flags: Values) -> None:
        """Give it a project. It starts with the settings as last checked, and any change follows."""
        soul.folder, soul.flags = folder, flags
        self.configure(soul, load(folder, checker=None))
        self.settings_stale.set()

    def adjust(self, soul: Soul, flags: Values) -> None:
        soul.flags = merge(soul.flags, flags)
        self.configure(soul, soul.files)

    def configure(self, soul: Soul, files: Loaded) -> None:
        reply = soul.settings.life.soul.reply
        soul.files, soul.values = files, merge(files.values, soul.flags)
        soul.settings = from_json(soul.values)
        if soul.settings.life.soul.reply not in ("", reply):
            self.speak(soul, Says(excerpt(soul.settings.life.soul.reply, 500), self.clock(), "user"))
        self.show(soul)

    def speak(self, soul: Soul, says: Says | None) -> None:
        soul.engine.says = says
        asyncio.get_running_loop().call_later(SPEAKING_FOR_S + 0.05, self.show, soul)
        soul.history.extend(filter(None, [says]))
        self.show(soul)

    def set_user_values(self, values: Values) -> None:
        self.user_settings = from_json(values)

    def remove(self, soul: Soul) -> None:
        del self.by_id[soul.engine.session_id]
        for viewer in soul.viewers:
            viewer.connection.notify("ended", {})
        for listener in self.listeners:
            listener(soul, None)

    def feel(self, soul: Soul, signals: Sequence[SignalEvent]) -> Ingested:
        ingested = soul.engine.ingest(signals, self.clock())
        soul.history.extend(signals)
        for signal in signals:
            for listener in self.listeners:
                listener(soul, signal)
        self.show(soul)
        return ingested

    def show_all(self) -> None:
        for soul in self.by_id.values():
            self.show(soul)

    def show(self, soul: Soul) -> None:
        """Send a view to each viewer for which something has changed."""
        frame = None
        for viewer in soul.viewers:
            visible = viewer.pane is None or self.survey.is_visible(viewer.pane)
            if not visible and viewer.shown[:1] == (False,):
                continue
            frame = frame or soul.engine.tick(self.clock())
            others = tuple(other for other in self.needing if other.pane != soul.pane)
            view = View(frame, visible, "none", self.problem or _problem(soul.files), soul.values, others, self.muted)
            if (gist := _gist(view)) != viewer.shown:
                viewer.shown = gist
                viewer.connection.notify("view", wire.encode(view))


def _problem(files: Loaded) -> str | None:
    """The file's name will do, where columns are few. What a cloned project's file may not set is not worth one."""
    own = [warning for warning in files.warnings if warning.startswith(user_file())]
    return next((re.sub(r"^/[^:]*/", "", problem) for problem in files.errors + own), None)


def _gist(view: View) -> tuple[Any, ...]:
    """As much of a view as a person could tell from the last one."""
    frame, mood = view.frame, view.frame.mood
    feeling = [round(value, 2) for value in (mood.valence, mood.arousal, mood.dominance, frame.presence.attention)]
    content = frame.host, frame.expression, frame.signals, frame.facts, frame.says
    return (
        view.visible,
        view.model,
        view.problem,
        view.settings,
        view.others,
        view.muted,
        feeling,
        mood.tags,
        frame.presence.mode,
        content,
    )
