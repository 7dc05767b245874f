"""What runs in a pane: a host, perhaps inside a wrapper, or a relay to somewhere else."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from termvis.hosts import relays
from termvis.hosts.recognise import Programs, recognise
from termvis.hosts.relays import Relay
from termvis.system.processes import Processes, working_folder

_MAX_PROCESSES = 64


class Foreground(NamedTuple):
    pid: int = 0  # of the host or the relay
    host: str | None = None  # the profile's name, for a host on this machine
    relay: Relay | None = None  # also a wrapper, if its host works in a folder that we cannot see
    folder: str = ""  # of a host inside a wrapper. tmux knows only the wrapper's
    is_script: bool = False  # one with a host's name, which may yet start a relay
    wrapper: Relay | None = None  # in which no host's process shows. It is a relay once its screen shows a host

    @property
    def possible_relay(self) -> Relay | None:
        return self.relay or self.wrapper


class _Member(NamedTuple):
    pid: int
    arguments: list[str]
    wrapper: str  # the name of the one that it runs in, if any
    has_terminal: bool  # all above it only pass the terminal on


def foreground(pane_pid: int, processes: Processes, known: Iterable[Programs]) -> Foreground:
    found = wrapped = Foreground()
    for pid, arguments, wrapper, has_terminal in islice(_members(pane_pid, processes), _MAX_PROCESSES):
        if name := recognise(arguments, known):
            folder = working_folder(pid) if wrapper else ""
            unseen = Relay(wrapper, wrapper) if wrapper and not folder else None
            host = Foreground(pid, name, unseen, folder, is_script=relays.passes_terminal_on(arguments))
            found = found if found.host else host
            if not host.is_script:
                return found._replace(is_script=False)
        elif not found.relay and (relay := relays.relay_of(arguments)):
            if has_terminal or relays.is_interactive(arguments):
                found = found._replace(pid=found.pid or pid, relay=relay)
        elif has_terminal and not wrapped.pid and (name := relays.wrapper_name(arguments)):
            wrapped = Foreground(pid, wrapper=Relay(name, name))
    return found if found.pid else wrapped


def _members(pane_pid: int, processes: Processes) -> Iterator[_Member]:
    """The pane's job, parents first, and the jobs that a wrapper in it runs on another terminal or on none."""
    waiting, seen = [(pane_pid, "", True)], set[int]()
    for leader, wrapper, has_terminal in waiting:
        blocked = set[int]()
        for pid in processes.foreground(leader):
            if pid in seen or (process := processes.get(pid)) is None:
                continue
            seen.add(pid)
            arguments, is_reached = processes.arguments(pid), has_terminal and process.parent not in blocked
            yield _Member(pid, arguments, wrapper, is_reached)
            if not (is_reached and relays.passes_terminal_on(arguments)):
                blocked.add(pid)
            if name := relays.wrapper_name(arguments):
                wrapper = wrapper or name
                waiting += [(child, wrapper, is_reached) for child in processes.children(pid)[:8]]
