"""What is running: read from /proc where there is one, and otherwise from `ps`."""

import os
import subprocess
from collections.abc import Iterator
from functools import cached_property
from glob import glob
from math import inf
from typing import NamedTuple

_MAX_DEPTH, _MAX_FAMILY = 32, 64
#: A host that we find at this age has just started, and has done no work before we came.
YOUNG_S = 10.0


class Process(NamedTuple):
    pid: int
    parent: int
    group: int
    foreground_group: int  # of its terminal
    status: str  # a letter, as in ps(1)


class Processes:
    """One look at the process table. Make a new one for the next."""

    def __init__(self, procfs: bool = os.path.exists(f"/proc/self/task/{os.getpid()}/children")) -> None:
        self._procfs = procfs

    @property
    def is_slow(self) -> bool:
        """Whether the first look has to wait for `ps`."""
        return not self._procfs

    def get(self, pid: int) -> Process | None:
        """None if it has ended, even if nobody has reaped it yet."""
        if not self._procfs:
            process = self._listing[pid][0] if pid in self._listing else None
        elif fields := _read(f"/proc/{pid}/stat").rpartition(")")[2].split():
            process = Process(pid, int(fields[1]), int(fields[2]), int(fields[5]), fields[0])
        else:
            process = None
        return process if process and process.status != "Z" else None

    def arguments(self, pid: int) -> list[str]:
        if self._procfs:
            return _read(f"/proc/{pid}/cmdline").rstrip("\0").split("\0")
        return self._listing[pid][1].split() if pid in self._listing else [""]

    def ancestry(self, pid: int) -> Iterator[int]:
        """Itself, its parent, and so on."""
        for _ in range(_MAX_DEPTH):
            if pid <= 1 or (process := self.get(pid)) is None:
                return
            yield pid
            pid = process.parent

    def foreground(self, pid: int) -> Iterator[int]:
        """The job that has this process's terminal, parents first. In a sandbox with no terminal, its own job."""
        process = self.get(pid)
        group = (process.foreground_group if process.foreground_group > 0 else process.group) if process else 0
        waiting = [group]
        for member in waiting:
            if len(waiting) <= _MAX_DEPTH and (found := self.get(member)) and found.group == group:
                yield member
                waiting += self.children(member)[:8]

    def children(self, pid: int, of_all_threads: bool = False) -> list[int]:
        if self._procfs:
            lists = glob(f"/proc/{pid}/task/*/children") if of_all_threads else [f"/proc/{pid}/task/{pid}/children"]
            return [int(child) for path in lists for child in _read(path).split()]
        return [child for child, (process, *_) in self._listing.items() if process.parent == pid]

    def youngest_age(self, pid: int) -> float | None:
        """For how many seconds the youngest of its descendants has run, if it has any."""
        family = [pid]
        for member in family:
            if len(family) <= _MAX_FAMILY:
                family += self.children(member, of_all_threads=True)
        youngest = min((self._age(member) for member in family[1:] if self.get(member)), default=inf)
        return youngest if youngest < inf else None

    def _age(self, pid: int) -> float:
        if self._procfs:
            return age(pid)
        days, _, clock = self._listing[pid][2].rpartition("-")
        return int(days or 0) * 86400.0 + sum(int(part) * 60**n for n, part in enumerate(clock.split(":")[::-1]))

    @cached_property
    def _listing(self) -> dict[int, tuple[Process, str, str]]:
        columns = [f"-o{column}=" for column in ("pid", "ppid", "pgid", "tpgid", "stat", "etime", "args")]
        text = subprocess.check_output(["ps", "-Aww", *columns], text=True, errors="replace", timeout=5)
        rows = (line.split(None, 6) for line in text.split("\n"))
        return {
            int(pid): (Process(int(pid), int(parent), int(group), int(foreground), status[0]), arguments, elapsed)
            for pid, parent, group, foreground, status, elapsed, arguments in (r for r in rows if len(r) == 7)
        }


def start_ticks(pid: int) -> str:
    """When it started, as the kernel counts. With its pid, that names one process for good."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            return file.read().rpartition(b")")[2].split()[19].decode()
    except (FileNotFoundError, ProcessLookupError):
        return ""


def age(pid: int) -> float:
    """In seconds, and endless where that is not known."""
    if not (ticks := start_ticks(pid)):
        return inf
    with open("/proc/uptime", "rb") as file:
        return float(file.read().split()[0]) - int(ticks) / os.sysconf("SC_CLK_TCK")


def working_folder(pid: int) -> str:
    """Empty if it is not ours to see, or if its path leads somewhere else for us, as a sandbox's may."""
    link = f"/proc/{pid}/cwd"
    try:
        return os.readlink(link) if os.path.samefile(link, os.readlink(link)) else ""
    except (FileNotFoundError, NotADirectoryError, ProcessLookupError, PermissionError):
        return ""


def _read(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.read(4096))
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return ""  # it has ended, or is not ours to see
