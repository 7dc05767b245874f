"""What a process may see and do. A worker has the shared server's rights, so those must equal its host's."""

import _socket
import os
import sys
from errno import EINVAL, ENOENT

#: The lines of /proc/PID/status that say who a process is, and what it has given up.
_STATUS = ("Uid", "Gid", "Groups", "Cap", "NoNewPrivs", "Seccomp")
#: tmux and GNOME's terminals give each pane a cgroup, which sets no limits.
_PANE_CGROUPS = ("/tmux-spawn-", "/vte-spawn-")
_SOL_LOCAL, _LOCAL_PEERPID = 0, 2


class UnprovenError(Exception):
    """Two processes may differ in their rights."""


def of(pid: int) -> list[object]:
    """Equal for two processes only if each may do what the other may."""
    try:
        return _on_macos(pid) if sys.platform == "darwin" else _on_linux(pid)
    except OSError as error:
        raise UnprovenError(f"the rights of process {pid} cannot be read: {error.strerror}") from None


def check_peer(line: _socket.socket) -> int:
    """The pid at the other end, by the kernel's word, if it has our rights. Both ends must ask: a Landlock sandbox
    shows only in that a process inside it cannot inspect one outside."""
    if sys.platform == "darwin":
        peer = line.getsockopt(_SOL_LOCAL, _LOCAL_PEERPID, 4)
    else:
        peer = line.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
    pid = int.from_bytes(peer[:4], sys.byteorder)
    if of(pid) != of(os.getpid()):
        raise UnprovenError(f"process {pid} has other rights")
    return pid


def _on_linux(pid: int) -> list[object]:
    status = _lines(pid, "status", _STATUS)
    # A filter cannot be read. But those that the first process has, as in a container, are the same for all.
    if "Seccomp:\t0" not in status:
        filters = _lines(pid, "status", "Seccomp_filters")
        if not filters or filters != _lines(1, "status", "Seccomp_filters"):
            raise UnprovenError("a seccomp filter is in force")
    namespaces = [os.readlink(f"/proc/{pid}/ns/{name}") for name in sorted(os.listdir(f"/proc/{pid}/ns"))]
    root = os.stat(f"/proc/{pid}/root")
    cgroups = _lines(pid, "cgroup")
    for prefix in _PANE_CGROUPS:
        cgroups = [line.rpartition("/")[0] if prefix in line[line.rfind("/") :] else line for line in cgroups]
    hard_limits = [line[47:] for line in _lines(pid, "limits")]
    return [status, namespaces, root.st_dev, root.st_ino, cgroups, hard_limits, _security_label(pid)]


def _on_macos(pid: int) -> list[object]:
    """Only its owner can reach the socket, so the user is the same. Privacy permissions, such as that for Documents,
    belong to the responsible app: the terminal or the editor."""
    import ctypes

    try:
        system = ctypes.CDLL(None)
        is_sandboxed = system.sandbox_check(pid, None, 0)
        app = system.responsibility_get_pid_responsible_for_pid(pid)
    except AttributeError:
        raise UnprovenError("this macOS does not tell of sandboxes") from None
    if is_sandboxed or app <= 0:
        raise UnprovenError("a sandbox may be in force")
    return [app]


def _security_label(pid: int) -> list[str]:
    """SELinux's or AppArmor's."""
    try:
        return _lines(pid, "attr/current")
    except OSError as error:
        if error.errno not in (EINVAL, ENOENT):  # with these, the system has neither
            raise
        return []


def _lines(pid: int, name: str, starts: str | tuple[str, ...] = "") -> list[str]:
    with open(f"/proc/{pid}/{name}", "rb") as file:
        return [line for line in os.fsdecode(file.read()).split("\n") if line.startswith(starts)]
