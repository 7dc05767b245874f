"""What a host's own processes say about its log."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from termvis.hosts.profile import Profile
from termvis.hosts.recognise import recognise
from termvis.system.processes import Processes

_MAX_FAMILY = 8


class HostProcesses(NamedTuple):
    pids: list[int]  # launchers first
    folder: str
    environment: Mapping[str, str]
    arguments: str = ""  # one to a line
    is_known: bool = False  # without /proc, the rest is a guess


def host_processes(pid: int, profile: Profile, folder: str, processes: Processes) -> HostProcesses | None:
    """`pid` may be a shell, a wrapper or a launcher. None if the host runs elsewhere, as behind ssh."""
    if processes.is_slow:
        return HostProcesses([pid], folder, os.environ)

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
        with suppress(FileNotFoundError, ProcessLookupError, PermissionError):
            with open(f"/proc/{member}/environ", "rb") as file:
                environment = dict(os.fsdecode(entry).partition("=")[::2] for entry in file.read().split(b"\0"))
            return HostProcesses(family, os.readlink(f"/proc/{member}/cwd"), environment, arguments, is_known=True)
    return HostProcesses(family, folder, os.environ, arguments)


def open_files(pid: int) -> list[str]:
    """Only their names are read."""
    paths = []
    with suppress(FileNotFoundError, ProcessLookupError, PermissionError):
        for name in os.listdir(f"/proc/{pid}/fd"):
            with suppress(FileNotFoundError):
                paths.append(os.readlink(f"/proc/{pid}/fd/{name}"))
    return paths
