"""Stand-ins on Linux for libproc and kqueue, as Apple's headers and manual describe them. psutil is the real one."""

import ctypes
import os
import select
import selectors  # noqa: F401  # it must choose epoll before it can see our kqueue
from contextlib import suppress
from glob import glob
from pathlib import Path
from typing import NamedTuple

_LIBC, _CDLL = ctypes.CDLL(None, use_errno=True), ctypes.CDLL
_NOTES = {"DELETE": 0x1, "WRITE": 0x2, "ATTRIB": 0x8, "RENAME": 0x20, "REVOKE": 0x40}
_IN_MODIFY, _IN_ATTRIB, _IN_ENTRIES, _IN_DELETE_SELF, _IN_MOVE_SELF = 0x2, 0x4, 0x3C0, 0x400, 0x800


class BsdInfo(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_uint32) for name in ("flags", "status", "xstatus", "pid", "ppid", "uid", "gid")),
        *((name, ctypes.c_uint32) for name in ("ruid", "rgid", "svuid", "svgid", "reserved")),
        ("comm", ctypes.c_char * 16),
        ("name", ctypes.c_char * 32),
        *((name, ctypes.c_uint32) for name in ("nfiles", "pgid", "pjobc", "tdev", "tpgid")),
        ("nice", ctypes.c_int32),
        *((name, ctypes.c_uint64) for name in ("start_seconds", "start_microseconds")),
    )


class Libproc:
    def proc_listchildpids(self, pid, pids, size):
        children = []
        for path in glob(f"/proc/{pid}/task/*/children"):
            with suppress(OSError):
                children += map(int, Path(path).read_text().split())
        newest = children[::-1][: size // ctypes.sizeof(ctypes.c_int)]
        pids[: len(newest)] = newest
        return len(newest)

    def proc_pidinfo(self, pid, flavor, _, buffer, size):
        if flavor == 3 and size >= ctypes.sizeof(BsdInfo):
            with suppress(OSError):
                group = int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[5])
                BsdInfo.from_buffer(buffer).tpgid = max(0, group)
                return ctypes.sizeof(BsdInfo)
        return 0


class Kevent(NamedTuple):
    ident: int
    filter: int
    flags: int
    fflags: int


class Kqueue:
    """It follows the open file, not its name. Of a folder it tells only that an entry has come or gone."""

    def __init__(self):
        self._fd = _LIBC.inotify_init1(os.O_CLOEXEC)
        if self._fd < 0:
            raise OSError(ctypes.get_errno(), "inotify_init1")

    def control(self, changes, _):
        for fd, kind, flags, notes in changes:
            assert (kind, flags) == (select.KQ_FILTER_VNODE, select.KQ_EV_ADD)
            link = f"/proc/self/fd/{fd}"
            means = {"WRITE": _IN_ENTRIES} if os.path.isdir(link) else {"WRITE": _IN_MODIFY, "ATTRIB": _IN_ATTRIB}
            means |= {"DELETE": _IN_DELETE_SELF, "RENAME": _IN_MOVE_SELF}
            mask = sum(bits for name, bits in means.items() if notes & _NOTES[name])
            assert _LIBC.inotify_add_watch(self._fd, link.encode(), mask) >= 0
        return []

    def fileno(self):
        return self._fd

    def close(self):
        os.close(self._fd)


def install(put=setattr):
    put(ctypes, "CDLL", _Library)
    put(os, "O_EVTONLY", os.O_RDONLY)
    names = {"kqueue": Kqueue, "kevent": Kevent, "KQ_FILTER_VNODE": -4, "KQ_EV_ADD": 1}
    for name, value in (names | {f"KQ_NOTE_{name}": bit for name, bit in _NOTES.items()}).items():
        put(select, name, value)


class _Library(_CDLL):
    def __new__(cls, name, *_, **__):
        return Libproc() if name == "/usr/lib/libproc.dylib" else super().__new__(cls)
