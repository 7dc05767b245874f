"""The souls that a sidecar holds, and those who follow them."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from termvis.checks.failures import Outcome
from termvis.cognition.intelligent import IntelligentEngine
from termvis.cognition.jobs import run_in_child
from termvis.config.load import load, user_file
from termvis.config.settings import Settings, from_json
from termvis.config.values import Loaded, Values, merge
from termvis.data import wire
from termvis.data.text import excerpt
from termvis.panes.survey import Survey
from termvis.render import events
from termvis.render.view import View
from termvis.sidecar.souls import views
from termvis.sidecar.souls.memories import Memories
from termvis.sidecar.souls.provider_keys import ProviderKeys
from termvis.sidecar.souls.soul import Soul, Viewer
from termvis.soul_bios.context import State
from termvis.soul_bios.engine import SPEAKING_FOR_S, Ingested
from termvis.soul_bios.frame import Says, SoulFrame
from termvis.soul_bios.perception import state_after
from termvis.soul_bios.signals import SignalEvent
from termvis.system.plugins import Plugins

COMPLAINT_S = 30.0
#: A launcher's keys are here by then.
KEYS_COME_S = 2.0
#: Called with each signal, and with None when a soul ends.
Listener = Callable[[Soul, SignalEvent | None], None]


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
        self._keys, self._memories = ProviderKeys(), Memories()
        self.hosts, self.elsewhere = views.Hosts(), views.Elsewhere()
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
        self._keys.receive(pane, variables)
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
        self._keys.give_to(soul)
        self._memories.give_to(soul)
        self._memories.close_unused(self.by_id.values())
        if soul.settings.life.soul.reply not in ("", reply):
            self.speak(soul, Says(excerpt(soul.settings.life.soul.reply, 500), self.clock(), "user"))
        self.show(soul)

    def speak(self, soul: Soul, says: Says) -> None:
        soul.engine.say(says)
        self.show(soul)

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
        self._memories.close_unused(self.by_id.values())
        for viewer in soul.viewers:
            viewer.peer.notify("ended", {})
        for listener in self.listeners:
            listener(soul, None)

    def feel(
        self, soul: Soul, signals: Sequence[SignalEvent], outcomes: Mapping[str, Outcome] | None = None
    ) -> Ingested:
        now = self.clock()
        ingested, signals = soul.engine.ingest(signals, now, outcomes), [one for one in signals if not one.expired(now)]
        soul.history.extend(signals)
        soul.events = events.extended(soul.events, signals, outcomes)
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
        problems = complaint, soul.fault, self.problem, _problem(soul.files), soul.engine.memory.problem, no_key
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
            if not visible and views.knows_it_is_hidden(viewer):
                continue
            frame = frame or soul.engine.tick(self.clock())
            views.send(viewer, self._view(soul, frame, visible))

    def _view(self, soul: Soul, frame: SoulFrame, visible: bool) -> View:
        pane = self.survey.panes.get(soul.pane or "")
        others, more_others = self.hosts.without(soul.pane)
        return View(
            frame,
            visible,
            soul.engine.voice.status,
            self.problem_of(soul),
            soul.values,
            others,
            self.muted,
            bool(soul.recorders),
            soul.assessment.review,
            project=views.project(soul),
            place=views.label(pane.place, 40) if pane else "",
            evidence=views.evidence(soul.assessment),
            events=soul.events,
            more_others=more_others,
        )


def _problem(files: Loaded) -> str | None:
    """Without its folder, to fit a rail. Warnings about a project's file are left to `doctor`."""
    own = [warning for warning in files.warnings if warning.startswith(user_file())]
    return next((re.sub(r"^/[^:]*/", "", problem) for problem in files.errors + own), None)
