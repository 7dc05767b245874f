"""Processes, from /proc. psutil would add megabytes to the sidecar, and reads every process to find one's children."""

import os
from contextlib import suppress
from math import inf

from termvis.system.processes.process import Process

#: It has ended, or is not ours to see.
_UNSEEN = (FileNotFoundError, NotADirectoryError, ProcessLookupError, PermissionError)
#: Some kernels and sandboxes have no such file.
LISTS_CHILDREN = os.path.exists(f"/proc/self/task/{os.getpid()}/children")


def get(pid: int) -> Process | None:
    if not (fields := _status(pid)) or fields[0] == "Z":
        return None
    return Process(pid, int(fields[1]), int(fields[2]), int(fields[5]), is_stopped=fields[0] == "T")


def command_line(pid: int) -> str:
    return _read(f"/proc/{pid}/cmdline")


def children(pid: int, of_all_threads: bool) -> list[int]:
    if not LISTS_CHILDREN:
        return [int(one) for one in _list("/proc") if one.isdecimal() and _status(int(one))[1:2] == [str(pid)]]
    threads = _list(f"/proc/{pid}/task") if of_all_threads else [str(pid)]
    return [int(child) for thread in threads for child in _read(f"/proc/{pid}/task/{thread}/children").split()]


def start_ticks(pid: int) -> str:
    return "".join(_status(pid)[19:20])


def age(pid: int) -> float:
    if not (ticks := start_ticks(pid)):
        return inf
    return float(_read("/proc/uptime").split()[0]) - int(ticks) / os.sysconf("SC_CLK_TCK")


def working_folder(pid: int) -> str:
    link = f"/proc/{pid}/cwd"
    with suppress(*_UNSEEN):
        return os.readlink(link) if os.path.samefile(link, os.readlink(link)) else ""
    return ""


def environment(pid: int) -> dict[str, str]:
    return dict(entry.partition("=")[::2] for entry in _read(f"/proc/{pid}/environ", -1).split("\0") if entry)


def open_files(pid: int) -> list[str]:
    paths = []
    for name in _list(f"/proc/{pid}/fd"):
        with suppress(*_UNSEEN):
            paths.append(os.readlink(f"/proc/{pid}/fd/{name}"))
    return paths


def _status(pid: int) -> list[str]:
    """The fields of proc_pid_stat(5), from the third on."""
    return _read(f"/proc/{pid}/stat").rpartition(")")[2].split()


def _read(path: str, limit: int = 4096) -> str:
    with suppress(*_UNSEEN), open(path, "rb", buffering=0) as file:
        return os.fsdecode(file.read(limit))
    return ""


def _list(folder: str) -> list[str]:
    with suppress(*_UNSEEN):
        return os.listdir(folder)
    return []
