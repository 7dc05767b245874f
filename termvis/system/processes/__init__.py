"""What is running. Each question is about one process, and starts no program."""

from collections.abc import Iterator
from math import inf

from termvis.system import IS_MACOS
from termvis.system.processes.process import Process

if IS_MACOS:
    from termvis.system.processes import macos as _system
else:
    from termvis.system.processes import linux as _system  # type: ignore[no-redef]

__all__ = ["YOUNG_S", "Process", "Processes", "age", "environment", "open_files", "start_ticks", "working_folder"]

_MAX_DEPTH, _MAX_FAMILY = 32, 64
#: A host that we find at this age has just started, and has done no work before we came.
YOUNG_S = 10.0


class Processes:
    """The tree of processes."""

    def get(self, pid: int) -> Process | None:
        """None if it has ended, even if nobody has reaped it yet."""
        return _system.get(pid)

    def arguments(self, pid: int) -> list[str]:
        """One empty word if they are not known."""
        return _system.command_line(pid).rstrip("\0").split("\0")

    def children(self, pid: int, of_all_threads: bool = False) -> list[int]:
        """The oldest first. Linux lists them by thread, and those of the main thread are quicker to get."""
        return _system.children(pid, of_all_threads)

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

    def youngest_age(self, pid: int) -> float | None:
        """For how many seconds the youngest of its descendants has run, if it has any."""
        family = [pid]
        for member in family:
            if len(family) <= _MAX_FAMILY:
                family += self.children(member, of_all_threads=True)
        youngest = min((age(member) for member in family[1:] if self.get(member)), default=inf)
        return youngest if youngest < inf else None


def age(pid: int) -> float:
    """In seconds, and endless where that is not known."""
    return _system.age(pid)


def start_ticks(pid: int) -> str:
    """When it started, as Linux counts. With its pid, that names one process for good. Empty on macOS."""
    return _system.start_ticks(pid)


def working_folder(pid: int) -> str:
    """Empty if it is not ours to see, or if its path leads somewhere else for us, as a sandbox's may."""
    return _system.working_folder(pid)


def environment(pid: int) -> dict[str, str]:
    """As it was at the start. Empty if it is not ours to see."""
    return _system.environment(pid)


def open_files(pid: int) -> list[str]:
    """Their paths. Nothing is read from them."""
    return _system.open_files(pid)
