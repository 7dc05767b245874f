"""One watched pane: which host is in it, how its output reaches us, and what we publish about it."""

import logging
import os
from collections.abc import Callable, Mapping
from math import inf

from termvis.data import untrusted
from termvis.data.screen import Screen
from termvis.data.text import excerpt
from termvis.errors import TermvisError
from termvis.hosts.catalog import GENERIC
from termvis.hosts.profile import Profile
from termvis.hosts.recognise import program, recognise
from termvis.panes import options
from termvis.panes.options import Request
from termvis.panes.survey import Pane
from termvis.sidecar.souls.registry import Souls
from termvis.sidecar.watching.drain import Drain
from termvis.soul_bios.context import State
from termvis.soul_bios.recap import Absence
from termvis.soul_bios.signals import Kind, SignalEvent, signal
from termvis.sources import hooks
from termvis.sources.observer import SHELLS, Observer
from termvis.system.processes import Processes

RECAP_SHOWS_S = 45.0
_OUTDATES_RECAP = (Kind.USER_SUBMIT, Kind.HOST_WORKING, Kind.USER_DENY, Kind.TOOL_FAILURE, Kind.TURN_COMPLETE)

log = logging.getLogger(__name__)
Profiles = Mapping[str, Profile]


def find_host(pane: Pane, processes: Processes, profiles: Profiles) -> tuple[int, Profile] | None:
    for pid in processes.foreground(pane.pid):
        if profile := recognise(processes.arguments(pid), profiles.values()):
            return pid, profile
    return None


class Watch:
    def __init__(self, pane: Pane, souls: Souls, profiles: Profiles, wake: Callable[[], None]) -> None:
        self.pane, self._souls, self._profiles, self._wake = pane, souls, profiles, wake
        self.soul = souls.create(pane.id, pane.id)
        self.request = Request()
        self.observer = Observer(profiles[GENERIC], profiles[GENERIC], GENERIC, souls.clock())
        self.drain: Drain | None = None
        self.unseen = bool(pane.options[options.UNSEEN])
        self.hooks_heard = self.hooks_dropped = 0
        self.asked = False  # by the user, as against found by us
        self._had_rail = False
        self._pipe = pane.options[options.PIPE]
        self.holds_pipe = False  # from when tmux gives it, which is before the drain has it
        self._pipe_requested = self.is_suspended = self._awaits_survey = False
        self._looked_at = 0.0
        self._absence: Absence | None = None
        self._must_look = True

    @property
    def due(self) -> float:
        if self.is_suspended or self._awaits_survey or self.observer.context.state is State.EXITED:
            return inf
        return -inf if self._must_look else self.observer.due

    @property
    def is_abandoned(self) -> bool:
        """A shell with no host in it, whose rail has been closed or whose recording has ended."""
        is_bare_shell = self.request.name in SHELLS and self.observer.profile.name == GENERIC
        is_shown = self.pane.id in self._souls.survey.rails or bool(self.soul.viewers or self.soul.recorders)
        return self._had_rail and not is_shown and is_bare_shell and self.request.pid == self.pane.pid

    def follow(self, pane: Pane, processes: Processes) -> bool:
        """Catch up with a survey. Returns whether the host is still there."""
        was_resized = (pane.width, pane.height) != (self.pane.width, self.pane.height)
        self.pane, request = pane, Request.parse(pane.options[options.WATCH])
        self.holds_pipe &= pane.piped  # a handover can fail, and the next pipe is then not ours to close
        if was_resized:
            self._tell_recorders("resize")
        self.asked, self._awaits_survey = self.asked or request is not None, False
        if not self.request.pid or (request and request.pid not in (0, self.request.pid)):
            self._begin(request or Request(), processes)
        self._had_rail |= pane.id in self._souls.survey.rails or bool(self.soul.recorders)
        process = processes.get(self.request.pid)
        if pane.dead or process is None:
            return False
        if self.is_suspended != (process.status == "T"):
            self.is_suspended, self._must_look = not self.is_suspended, True
            if self.is_suspended:
                self.feel(self.observer.stop(State.IDLE, self._souls.clock()))
        if self.is_suspended and not self.asked and (found := find_host(pane, processes, self._profiles)):
            self._begin(Request(), processes)
            self.is_suspended = False
        self._follow_user()
        had_output = pane.activity >= int(self._looked_at)
        if not self.request.host and (self.request.name in SHELLS or self.observer.profile.name == GENERIC):
            found = find_host(pane, processes, self._profiles)
            self._switch(found[1] if found else self._profiles[GENERIC])
        if self.observer.profile is not (
            edited := self._profiles.get(self.observer.profile.name, self._profiles[GENERIC])
        ):
            self.observer.profile, self._must_look = edited, True
        if pane.path and pane.path != self.soul.folder and self.request.name in SHELLS:
            self._souls.settle(self.soul, pane.path, self.soul.flags)
        size = self.observer.screen and self.observer.screen.size
        self._must_look |= (had_output and not self.drain) or size != (pane.width, pane.height)
        return True

    def wants_pipe(self) -> bool:
        """We never take a pipe from someone else, nor back once it was closed."""
        if not self.asked or self._pipe_requested or self._pipe == "theirs":
            return False
        if self.pane.piped:
            # "ours" is a dead sidecar's pipe, which tmux drops at the host's next output.
            self._pipe = self._pipe or "theirs"
            return False
        self._pipe, self._pipe_requested, self.holds_pipe = "ours", True, True
        return True

    def miss_pipe(self) -> None:
        """tmux has not given it after all. The next survey says whether somebody else was quicker."""
        if not self.drain:
            self._pipe, self._pipe_requested, self.holds_pipe = "", False, False

    def claim_pipe(self) -> bool:
        """For a recording, which is the user asking anew. False if someone else holds the pipe."""
        if self._pipe == "theirs" and not self.pane.piped:
            self._pipe, self._pipe_requested = "", False
        return self._pipe == "ours" or not self.pane.piped

    def receive_pipe(self, fd: int) -> None:
        self.close_pipe()
        self.drain, self._must_look = Drain(fd, self._on_output, self._on_pipe_closed), True
        self._pipe, self.holds_pipe = "ours", True
        self._wake()

    def is_ancestor_of(self, sender: int) -> bool:
        """Whether a hook or an MCP server with this process id speaks for our host."""
        others = {pane.pid for pane in self._souls.survey.panes.values() if pane.id != self.pane.id}
        return hooks.is_from_pane(sender, self.pane.pid, others, self.observer.profile, Processes())

    def receive_hook(self, host: str, sender: int, payload: bytes) -> None:
        profile = self.observer.profile
        if host not in (profile.name, profile.frame_host):
            return
        if not self.is_ancestor_of(sender):
            self.hooks_dropped += 1
            return
        try:
            entry = hooks.entry(profile, untrusted.parse_json(payload, f"a hook payload from {host}"))
        except TermvisError as error:
            log.warning("%s", error)
            return
        self.hooks_heard += 1
        if entry:
            self.feel(self.observer.hear(entry, self._souls.clock()))
            self._wake()

    def close_pipe(self) -> None:
        if self.drain:
            self.drain.close()
        self.drain = None

    def begin_look(self) -> None:
        self._looked_at, self._must_look = self._souls.clock(), False
        self.observer.pace.looked(self._looked_at)

    def look_again(self) -> None:
        """After the next survey has said who is in the pane."""
        self._must_look = self._awaits_survey = True

    def see(self, screen: Screen) -> None:
        self.feel(self.observer.see(screen, self._souls.clock()))

    def end(self) -> None:
        if self.observer.context.state is not State.EXITED:
            self.feel(self.observer.stop(State.EXITED, self._souls.clock()))

    def feel(self, signals: list[SignalEvent]) -> None:
        if signals or self.soul.engine.host != self.observer.context:
            self.soul.engine.host = self.observer.context
            self.unseen |= any(one.kind in (Kind.TURN_COMPLETE, Kind.HOST_ERROR) for one in signals)
            if self._absence:
                self._absence.note(self.observer.context, signals, self._souls.clock())
            elif any(one.kind in _OUTDATES_RECAP for one in signals):
                self.soul.engine.notes.pop("recap", None)
            self._souls.feel(self.soul, signals)

    def published(self) -> dict[str, str]:
        """What the pane's options should say."""
        self.unseen = self.unseen and not self._souls.survey.is_looked_at(self.pane.id)
        values = {
            options.STATE: self.observer.context.state.value,
            options.SINCE: str(int(self.observer.context.since or 0)),
            options.HOST: self.observer.profile.name,
            options.UNSEEN: "1" if self.unseen else "",
            options.PIPE: self._pipe,
        }
        return values | ({options.WATCH: str(self.request)} if self.asked else {})

    def _follow_user(self) -> None:
        now, notes = self._souls.clock(), self.soul.engine.notes
        if not self._souls.survey.is_in_sight(self.pane.id):
            self._absence = self._absence or Absence(self.observer.context, now)
        elif self._absence:
            if recap := self._absence.recap(now):
                notes["recap"] = recap
            self._absence = None
        if "recap" in notes and now - notes["recap"].ts > RECAP_SHOWS_S:
            del notes["recap"]

    def _begin(self, request: Request, processes: Processes) -> None:
        if self.request.pid:
            self.end()
        # A host that an earlier sidecar had announced has not just started.
        is_new = bool(self.request.pid) or self.pane.options[options.STATE] in ("", State.EXITED)
        if not request.pid:
            found = find_host(self.pane, processes, self._profiles)
            name = os.path.basename(program(processes.arguments(self.pane.pid))).lstrip("-")
            request = Request(found[0], found[1].name, found[1].name) if found else Request(self.pane.pid, "", name)
        self.request = request
        self._souls.settle(self.soul, self.pane.path or "/", self.pane.flags)
        profile = self._profiles.get(request.host) or recognise([request.name], self._profiles.values())
        self._observe(profile or self._profiles[GENERIC], announce=is_new)
        state, since = self.pane.options[options.STATE], self.pane.options[options.SINCE]
        if not is_new and state in set(State) and since.isdecimal():
            self.observer.resume(State(state), min(int(since), self._souls.clock()))

    def _switch(self, profile: Profile) -> None:
        """A wrapper has started the real host, or one has been started or left in a shell."""
        if profile.name != self.observer.profile.name:
            if self.observer.profile.name != GENERIC:
                self.end()
            self._observe(profile, announce=self.request.name in SHELLS and profile.name != GENERIC)

    def _observe(self, profile: Profile, announce: bool) -> None:
        now, name = self._souls.clock(), excerpt(self.request.name, 40) if profile.name == GENERIC else profile.name
        reports = self.observer.reports if self.observer.profile.name == GENERIC else None
        self.observer, self._must_look = Observer(profile, self._profiles[GENERIC], name, now), True
        self.observer.reports = reports or self.observer.reports
        self.feel([signal(Kind.SESSION_START, now, host=profile.name)] if announce else [])

    def _tell_recorders(self, what: str, data: bytes = b"") -> None:
        for tell in self.soul.recorders:
            tell(what, data)

    def _on_output(self, data: bytes) -> None:
        self._tell_recorders("output", data)
        due = self.observer.pace.due
        self.observer.output(data, self._souls.clock())
        if self.observer.pace.due < due:
            self._wake()

    def _on_pipe_closed(self) -> None:
        self.close_pipe()
        if self.observer.context.state is not State.EXITED:  # or else we have closed it ourselves
            self._tell_recorders("unpiped")
        self._pipe, self.holds_pipe, self._must_look = "theirs", False, True
        self.observer.reports.forget()  # they are sent only on change, and we would miss the next
        self._wake()
