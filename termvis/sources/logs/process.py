"""What a host's own processes say about its log."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from termvis.hosts.profile import Profile
from termvis.hosts.recognise import recognise
from termvis.system.processes import Processes, environment, working_folder

_MAX_FAMILY = 8


class HostProcesses(NamedTuple):
    pids: list[int]  # launchers first
    folder: str
    environment: Mapping[str, str]
    arguments: str = ""  # one to a line
    is_known: bool = False  # or else the folder and the environment are guesses


def host_processes(pid: int, profile: Profile, folder: str, processes: Processes) -> HostProcesses | None:
    """`pid` may be a shell, a wrapper or a launcher. None if the host runs elsewhere, as behind ssh."""

    def is_host(member: int) -> bool:
        return recognise(processes.arguments(member), [profile.its_programs]) is not None

    family = [next(filter(is_host, (pid, *processes.foreground(pid))), 0)]
    group = process.group if (process := processes.get(family[0])) else None
    for member in family:
        # A daemon, and a host that one of its commands has started, are in groups of their own.
        children = (child for child in map(processes.get, processes.children(member)) if child and child.group == group)
        family += [child.pid for child in children if is_host(child.pid)][: _MAX_FAMILY - len(family)]
    if process is None:
        return None
    arguments = "\n".join(processes.arguments(family[-1]))
    for member in reversed(family):
        # One that has ended, or has made itself undumpable, shows nothing. Its launcher had the same environment.
        if variables := environment(member):
            return HostProcesses(family, working_folder(member) or folder, variables, arguments, is_known=True)
    return HostProcesses(family, folder, os.environ, arguments)
