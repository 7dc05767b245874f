"""Which host is in a pane, and whether it still runs."""

import os
from collections.abc import Collection
from enum import Enum, auto

from termvis.data.text import excerpt
from termvis.hosts.catalog import GENERIC
from termvis.hosts.profile import Profile, Profiles
from termvis.hosts.recognise import SHELLS, program, recognise, recognise_name
from termvis.hosts.tables import compiled
from termvis.panes import options
from termvis.panes.options import Request
from termvis.panes.survey import Pane
from termvis.system.processes import Processes


class Sighting(Enum):
    SAME = auto()
    LAUNCHED = auto()  # another process is watched from now on
    SWITCHED = auto()  # a wrapper has started the real host, or one has been started or left in a shell
    GONE = auto()


def find_host(pane: Pane, processes: Processes, profiles: Profiles) -> tuple[int, Profile] | None:
    for pid in processes.foreground(pane.pid):
        if name := recognise(processes.arguments(pid), profiles.programs):
            return pid, profiles[name]
    return None


class HostProcess:
    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles
        self.request = Request()  # the watch lasts as long as its process
        self.pid = 0  # of the host itself, which may run inside that process
        self.profile_name = GENERIC
        self.was_asked_for = False  # by the user, as against found by us
        self.is_suspended = False

    @property
    def profile(self) -> Profile:
        """As it stands now: the user may have edited or removed its file."""
        return self._profiles.get(self.profile_name, self._profiles[GENERIC])

    @property
    def name(self) -> str:
        return excerpt(self.request.name, 40) if self.profile_name == GENERIC else self.profile_name

    @property
    def is_shell(self) -> bool:
        return self.request.name in SHELLS

    def follow(self, pane: Pane, processes: Processes) -> Sighting:
        request, sighting = Request.parse(pane.options[options.WATCH]), Sighting.SAME
        self.was_asked_for |= request is not None
        if not self.request.pid or (request and request.pid not in (0, self.request.pid)):
            sighting = self._begin(request or Request(), pane, processes)
        if pane.dead or (process := processes.get(self.request.pid)) is None:
            return Sighting.GONE if sighting is Sighting.SAME else sighting
        self.is_suspended = process.status == "T"
        if self.is_suspended and not self.was_asked_for and find_host(pane, processes, self._profiles):
            sighting, self.is_suspended = self._begin(Request(), pane, processes), False
        if not self.request.host and (self.is_shell or self.profile_name == GENERIC):
            self.pid, profile = find_host(pane, processes, self._profiles) or (self.request.pid, None)
            was, self.profile_name = self.profile_name, profile.name if profile else GENERIC
            if was != self.profile_name and sighting is Sighting.SAME:
                sighting = Sighting.SWITCHED
        return sighting

    def _begin(self, request: Request, pane: Pane, processes: Processes) -> Sighting:
        if not request.pid:
            found = find_host(pane, processes, self._profiles)
            name = os.path.basename(program(processes.arguments(pane.pid))).lstrip("-")
            request = Request(found[0], found[1].name, found[1].name) if found else Request(pane.pid, "", name)
        host = request.host if request.host in self._profiles else recognise_name(request.name, self._profiles.programs)
        self.request, self.pid, self.profile_name = request, request.pid, host or GENERIC
        return Sighting.LAUNCHED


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
