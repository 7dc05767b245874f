"""The souls that a sidecar holds, and those who follow them."""

import asyncio
import os
import re
from collections import ChainMap, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from termvis.cognition.intelligent import IntelligentEngine
from termvis.cognition.jobs import run_in_child
from termvis.cognition.recollector import Recollector
from termvis.config import providers
from termvis.config.load import load, user_file
from termvis.config.settings import Settings, from_json
from termvis.config.values import Loaded, Values, merge
from termvis.data import wire
from termvis.data.text import excerpt
from termvis.memory import Memory
from termvis.panes.survey import Survey
from termvis.render.view import Other, View
from termvis.sidecar.api.rpc import Peer
from termvis.soul_bios.context import State
from termvis.soul_bios.engine import SPEAKING_FOR_S, Ingested
from termvis.soul_bios.frame import Says
from termvis.soul_bios.perception import state_after
from termvis.soul_bios.signals import SignalEvent
from termvis.system.plugins import Plugins

HISTORY = 200
COMPLAINT_S = 30.0
MAX_KEY_SETS = 100
#: A launcher's keys are here by then.
KEYS_COME_S = 2.0
#: Called with each signal, and with None when a soul ends.
Listener = Callable[["Soul", SignalEvent | None], None]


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
    viewers: list[Viewer] = field(default_factory=list)
    recorders: list[Callable[[str, bytes], None]] = field(default_factory=list)  # told what happens in its pane
    files: Loaded = field(default_factory=lambda: Loaded({}, [], []))
    flags: Values = field(default_factory=dict)  # from the launch, and from clients since
    values: Values = field(default_factory=dict)  # both together
    settings: Settings = field(default_factory=Settings)
    complaint: tuple[str, float] = ("", 0.0)  # and until when it shows
    last_said: Says | None = None
    history: deque[SignalEvent | Says] = field(default_factory=lambda: deque(maxlen=HISTORY))


class Souls:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.by_id: dict[str, Soul] = {}
        self.listeners: list[Listener] = []
        self.survey = Survey()
        self.problem: str | None = None
        self.user_values: Values = {}
        self.user_settings = Settings()
        self.plugins = Plugins()
        self.remembered: Values = {}
        self._keys: dict[str, dict[str, str]] = {}  # by pane, the latest last
        self._memories: dict[tuple[str, str, bool], Recollector] = {}
        self.needing: tuple[Other, ...] = ()
        self.settings_stale = asyncio.Event()

    @property
    def muted(self) -> bool:
        return bool(self.remembered.get("muted"))

    def create(self, session_id: str, pane: str | None = None) -> Soul:
        engine = IntelligentEngine(session_id, clock=self.clock, runner=run_in_child)
        soul = self.by_id[session_id] = Soul(engine, pane, born=self.clock())
        engine.on_change = lambda: self.show(soul)
        return soul

    def receive_keys(self, pane: str, variables: dict[str, str]) -> None:
        """They serve this pane's soul, and any soul that was handed none of its own."""
        self._keys = {owner: keys for owner, keys in self._keys.items() if owner != pane}
        self._keys = dict([*self._keys.items(), (pane, variables)][-MAX_KEY_SETS:])
        for soul in self.by_id.values():
            self.configure(soul, soul.files)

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
        own = self._keys.get(soul.pane or "", {})
        # Another pane's key must not decide where `auto` sends this one's work.
        name = providers.chosen(soul.settings.cognition.llm, own)
        values = merge(soul.values, {"cognition": {"llm": {"provider": name}}}) if name else soul.values
        soul.engine.voice.configure(values, ChainMap(own, *reversed(self._keys.values()), dict(os.environ)))
        self._give_memory(soul)
        if soul.settings.life.soul.reply not in ("", reply):
            self.speak(soul, Says(excerpt(soul.settings.life.soul.reply, 500), self.clock(), "user"))
        self.show(soul)

    def speak(self, soul: Soul, says: Says) -> None:
        soul.engine.say(says)
        self.show(soul)

    def _give_memory(self, soul: Soul) -> None:
        """The souls of one folder share one. A soul with no folder, or with `memory.scope` session, has its own."""
        key = soul.folder, soul.settings.profile, soul.settings.memory.reflective
        if soul.settings.memory.scope == "project" and soul.folder != "/":
            soul.engine.memory = self._memories.setdefault(key, Recollector(lambda: Memory.open(*key)))
        elif soul.engine.memory in self._memories.values():
            soul.engine.memory = Recollector()
        self._close_unused_memories()

    def _close_unused_memories(self) -> None:
        used = {soul.engine.memory for soul in self.by_id.values()}
        for key in [key for key, memory in self._memories.items() if memory not in used]:
            self._memories.pop(key).close()

    def set_user_values(self, values: Values) -> None:
        self.user_values, self.user_settings = values, from_json(values)
        self.plugins.trust(self.user_settings.security.trusted_plugins)

    def add_viewer(self, soul: Soul, viewer: Viewer) -> None:
        soul.viewers.append(viewer)
        viewer.peer.on_close.append(lambda: soul.viewers.remove(viewer))
        self.show(soul)
        self.settings_stale.set()  # its project's file is followed from now on

    def complain(self, soul: Soul, complaint: str) -> None:
        soul.complaint = complaint, self.clock() + COMPLAINT_S
        self.show(soul)

    def remove(self, soul: Soul) -> None:
        del self.by_id[soul.engine.session_id]
        soul.engine.dispose()
        self._close_unused_memories()
        for viewer in soul.viewers:
            viewer.peer.notify("ended", {})
        for listener in self.listeners:
            listener(soul, None)

    def feel(self, soul: Soul, signals: Sequence[SignalEvent]) -> Ingested:
        now = self.clock()
        ingested, signals = soul.engine.ingest(signals, now), [one for one in signals if not one.expired(now)]
        soul.history.extend(signals)
        for signal in signals:
            if (
                soul.pane is None
                and (state := state_after(signal.kind, soul.engine.host.state)) is not soul.engine.host.state
            ):
                approval: Literal["pending", "free"] = "pending" if state is State.APPROVAL else "free"
                soul.engine.host = replace(soul.engine.host, state=state, since=now, approval_state=approval)
            for listener in self.listeners:
                listener(soul, signal)
        if self.plugins:
            self.plugins.tell("on_frame", wire.encode(soul.engine.tick(now)))
        self.show(soul)
        return ingested

    def problem_of(self, soul: Soul) -> str | None:
        no_key = soul.engine.voice.missing_key if self.clock() - soul.born > KEYS_COME_S else ""
        complaint = soul.complaint[0] if self.clock() < soul.complaint[1] else ""
        problems = complaint, self.problem, _problem(soul.files), soul.engine.memory.problem, no_key
        return next(filter(None, [*problems, *self.plugins.problems]), None)

    def show_all(self) -> None:
        for soul in self.by_id.values():
            self.show(soul)

    def show(self, soul: Soul) -> None:
        """Send a view to each viewer for which something has changed."""
        frame, says = None, soul.engine.says
        if says and says is not soul.last_said:
            soul.last_said = says
            soul.history.append(says)
            asyncio.get_running_loop().call_later(SPEAKING_FOR_S + 0.05, self.show, soul)
        for viewer in soul.viewers:
            visible = viewer.pane is None or self.survey.is_visible(viewer.pane)
            if not visible and viewer.shown[:1] == (False,):
                continue
            frame = frame or soul.engine.tick(self.clock())
            others = tuple(other for other in self.needing if other.pane != soul.pane)
            view = View(
                frame,
                visible,
                soul.engine.voice.status,
                self.problem_of(soul),
                soul.values,
                others,
                self.muted,
                bool(soul.recorders),
            )
            if (gist := _gist(view)) != viewer.shown:
                viewer.shown = gist
                news = ("soul.frame", wire.encode(frame)) if viewer.frames_only else ("view", wire.encode(view))
                viewer.peer.notify(*news)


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
        view.recording,
        feeling,
        mood.tags,
        frame.presence.mode,
        content,
    )
