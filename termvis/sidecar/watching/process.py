"""Which host is in a pane, and whether it still runs."""

import os
from collections.abc import Collection
from enum import Enum, auto
from math import inf

from termvis.data.text import excerpt
from termvis.hosts.catalog import GENERIC
from termvis.hosts.profile import Profile, Profiles
from termvis.hosts.recognise import SHELLS, program, recognise, recognise_name
from termvis.hosts.relays import Relay, is_bare_shell, relay_of
from termvis.hosts.tables import compiled
from termvis.panes import options
from termvis.panes.options import Request
from termvis.panes.survey import Pane
from termvis.sidecar.watching.foreground import Foreground, foreground
from termvis.sources.screen.inner_window import InnerWindow
from termvis.sources.screen.recognition import ShownHost
from termvis.system.processes import Processes, working_folder


class Sighting(Enum):
    SAME = auto()
    LAUNCHED = auto()  # another process is watched from now on
    SWITCHED = auto()  # a wrapper has started the real host, or one has been started or left in a shell or a relay
    GONE = auto()


class HostProcess:
    def __init__(self, profiles: Profiles, shown: str = "") -> None:
        """`shown` is the host that the plugin has seen behind the pane's relay. The watch then ends with it."""
        self._profiles, self._ends_with_shown = profiles, bool(shown)
        self.request = Request()  # the watch lasts as long as its process
        self.profile_name = GENERIC
        self.was_asked_for = False  # by the user, as against found by us
        self.is_suspended = False
        self.shown = ShownHost(profiles, name=shown)
        self._front = Foreground()
        self._is_at_a_shell = False  # an interactive one, in which hosts come and go
        self._told: object = None  # who was there, and where, at the last sighting

    @property
    def pid(self) -> int:
        """Of the host itself, which may run inside the watched process."""
        return self._front.pid if self._front.host else self.request.pid

    @property
    def profile(self) -> Profile:
        """As it stands now: the user may have edited or removed its file."""
        return self._profiles.get(self.profile_name, self._profiles[GENERIC])

    @property
    def name(self) -> str:
        if self.profile_name != GENERIC:
            return self.profile_name
        return self.relay.name if self.relay and self.shown.name else excerpt(self.request.name, 40)

    @property
    def has_host(self) -> bool:
        """As against a shell, a build or a relay that shows no agent."""
        return self.profile_name != GENERIC or bool(self.shown.name)

    @property
    def is_shell(self) -> bool:
        return self.request.name in SHELLS

    @property
    def relay(self) -> Relay | None:
        """What stands between us and a host whose folder is not ours. Any program that shows a host may be one."""
        if self._front.relay or self._front.host or self.shown.name in ("", self.request.host):
            return self._front.relay
        return self._front.wrapper or Relay(self.request.name, excerpt(self.request.name, 40))

    @property
    def folder(self) -> str:
        """The host's own: tmux gives that of the job's first process. The root stands for no project."""
        return "/" if self.relay else self._front.folder or (working_folder(self.pid) if self._front.host else "")

    @property
    def goes_by_screen(self) -> bool:
        """Whether its screen says which host is there, and when that has gone."""
        if self.request.host:
            may_end_unseen = self._is_at_a_shell or bool(self._front.relay and not self._front.host)
            return may_end_unseen and self.request.host != GENERIC
        return not self._front.host and bool(self._front.possible_relay or not self._is_at_a_shell)

    @property
    def was_found_by_screen(self) -> bool:
        return self._ends_with_shown and not self.was_asked_for

    @property
    def may_live_on(self) -> bool:
        """If it goes now, it may only have gone out of sight."""
        return (self.goes_by_screen and self.shown.may_live_on) or bool(self.relay and self.relay.is_multiplexer)

    @property
    def due(self) -> float:
        """When the same screen will mean that the host has gone."""
        return self.shown.due if self.goes_by_screen else inf

    @property
    def has_gone(self) -> bool:
        return self._ends_with_shown and not self.shown.name

    def follow(self, pane: Pane, processes: Processes) -> Sighting:
        request, is_new = Request.parse(pane.options[options.WATCH]), False
        self.was_asked_for |= request is not None
        if not self.request.pid or (request and request.pid not in (0, self.request.pid)):
            self._begin(request or Request(), pane, processes)
            is_new = True
        elif request and request.host not in ("", self.request.host):
            self.request = self.request._replace(host=request.host)
            self.shown = ShownHost(self._profiles, request.host)
        if pane.dead or self.has_gone or (process := processes.get(self.request.pid)) is None:
            return Sighting.LAUNCHED if is_new else Sighting.GONE
        self.is_suspended = process.is_stopped
        self._is_at_a_shell = self.is_shell and is_bare_shell(processes.arguments(process.pid))
        if self.is_suspended and not self.was_asked_for and self._look_up(pane, processes).host:
            self._begin(Request(), pane, processes)
            is_new, self.is_suspended = True, False
        elif self._front.host and not (self.is_shell or self._front.is_script):
            if self._front.folder and pane.pid not in processes.ancestry(self.pid):
                return Sighting.GONE  # its wrapper has died, and has left it without a screen
        elif not (self.is_suspended or is_new):
            self._follow_front(self._look_up(pane, processes))
        has_switched = self._decide()
        return Sighting.LAUNCHED if is_new else Sighting.SWITCHED if has_switched else Sighting.SAME

    def see(self, window: InnerWindow, now: float) -> bool:
        """Returns whether another host, or none, is there now."""
        if self.goes_by_screen:
            self.shown.see(window, now, takes_unknown=self._front.relay is not None or self._ends_with_shown)
        return self._decide()

    def _look_up(self, pane: Pane, processes: Processes) -> Foreground:
        found = foreground(pane.pid, processes, self._profiles.programs)
        if found.pid or self.is_shell:
            return found
        # The launcher may not have become the command yet, or the command has ended.
        host = recognise_name(self.request.name, self._profiles.programs)
        return Foreground(0, host, self._front.relay or relay_of([self.request.name]), is_script=True)

    def _follow_front(self, front: Foreground) -> None:
        has_left_relay = self._front.possible_relay and front.possible_relay != self._front.possible_relay
        if self.shown.has_shown and (has_left_relay or (front.host and not self.request.host)):
            self.shown.forget()
        self._front = front._replace(pid=front.pid or self.request.pid)

    def _decide(self) -> bool:
        """Returns whether the host, or its place, is another than before."""
        if self.has_gone:  # it keeps its name, for a row that outlives it
            return True
        named = self.shown.name if self.goes_by_screen else self.request.host
        self.profile_name = named if named in self._profiles else self._front.host or GENERIC
        told, self._told = self._told, (self.profile_name, self.name, self.has_host, self.relay)
        return told != self._told

    def _begin(self, request: Request, pane: Pane, processes: Processes) -> None:
        if self.request.pid:
            self._ends_with_shown = False
        shown = self.shown.name if self._ends_with_shown else ""
        if not request.pid:
            found = foreground(pane.pid, processes, self._profiles.programs)
            if found.host:
                request = Request(found.pid, request.host or found.host, found.host)
            elif found.possible_relay and shown:
                request = Request(found.pid, "", found.possible_relay.name)
            else:
                name = os.path.basename(program(processes.arguments(pane.pid))).lstrip("-")
                request = Request(pane.pid, request.host, name)
        elif not self.request.pid and pane.options[options.HOST] != GENERIC:
            shown = pane.options[options.HOST]  # as an earlier sidecar saw it
        self.request, self._front = request, Foreground()
        self._follow_front(self._look_up(pane, processes))
        self.shown = ShownHost(self._profiles, request.host, shown if self._front.possible_relay else "")
        self._decide()


def is_from_pane(sender: int, pane: int, other_panes: Collection[int], profile: Profile, processes: Processes) -> bool:
    """$TMUX_PANE is inherited, so it can be wrong. The panes are given by their processes."""
    ancestry = list(processes.ancestry(sender))
    if any(pid in other_panes for pid in ancestry):
        return False
    if pane not in ancestry:
        return profile.shared_daemon is None
    chain = [processes.arguments(pid) for pid in ancestry[: ancestry.index(pane) + 1]]
    if profile.shared_daemon and any(compiled(profile.shared_daemon).search(" ".join(one[:4])) for one in chain):
        return False
    # A host that one of the pane's own tools started: the host's processes come twice, with others between.
    is_host = "".join("h" if recognise(arguments, [profile.its_programs]) else " " for arguments in chain)
    return len(is_host.split()) <= 1
