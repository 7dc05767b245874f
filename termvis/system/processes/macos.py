"""Processes, from psutil and libproc.

psutil does not know which job has a terminal, and asks about every process to find one's children. libproc does those.
"""

import ctypes
import os
import struct
import time
from collections.abc import Callable
from math import inf
from typing import TypeVar

import psutil

from termvis.system.processes.process import Process

T = TypeVar("T")

_LIBPROC = ctypes.CDLL("/usr/lib/libproc.dylib")
#: PROC_PIDTBSDINFO, and of its `struct proc_bsdinfo` only `e_tpgid`. Both are in <sys/proc_info.h>.
_BSD_INFO, _FOREGROUND_GROUP = 3, struct.Struct("112xi20x")
_MAX_CHILDREN = 1024


def get(pid: int) -> Process | None:
    def read(process: psutil.Process) -> Process | None:
        with process.oneshot():
            parent, status = process.ppid(), process.status()
        if status == psutil.STATUS_ZOMBIE:
            return None
        return Process(pid, parent, os.getpgid(pid), _foreground_group(pid), status == psutil.STATUS_STOPPED)

    return _ask(pid, read, None)


def command_line(pid: int) -> str:
    """Of another user's process, such as sudo, macOS tells only the name."""
    return "\0".join(_ask(pid, psutil.Process.cmdline, list[str]())) or _ask(pid, psutil.Process.name, "")


def children(pid: int, of_all_threads: bool) -> list[int]:
    pids = (ctypes.c_int * _MAX_CHILDREN)()
    count = _LIBPROC.proc_listchildpids(pid, pids, ctypes.sizeof(pids))
    return [child for child in reversed(pids[: max(0, count)]) if child]  # the kernel lists the newest first


def start_ticks(pid: int) -> str:
    return ""


def age(pid: int) -> float:
    return max(0.0, time.time() - _ask(pid, psutil.Process.create_time, -inf))


def working_folder(pid: int) -> str:
    folder = _ask(pid, psutil.Process.cwd, "")
    return folder if os.path.isdir(folder) else ""


def environment(pid: int) -> dict[str, str]:
    """macOS also hides that of its own programs, and may lose that of one which has set its title."""
    return _ask(pid, psutil.Process.environ, dict[str, str]())


def open_files(pid: int) -> list[str]:
    return _ask(pid, lambda process: [file.path for file in process.open_files()], list[str]())


def _foreground_group(pid: int) -> int:
    """The buffer stays zero if the process is another user's."""
    info = ctypes.create_string_buffer(_FOREGROUND_GROUP.size)
    _LIBPROC.proc_pidinfo(pid, _BSD_INFO, ctypes.c_uint64(0), info, len(info))
    return int(_FOREGROUND_GROUP.unpack(info.raw)[0])


def _ask(pid: int, question: Callable[[psutil.Process], T], unknown: T) -> T:
    """`unknown` if it has ended, or is not ours to see. psutil has three ways to say so while a process exits."""
    try:
        return question(psutil.Process(pid)) if 0 < pid < 2**31 else unknown
    except (psutil.Error, OSError, RuntimeError):
        return unknown
