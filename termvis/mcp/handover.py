"""What a front and the shared server agree on: where they meet, and what the one hands to the other.

The worker says READY. The front sends its standard files and its surroundings. The worker says ENDED as it ends.
"""

import _socket  # `socket` would add to each host's time and memory
import marshal
import os
import resource
import sys
from zlib import adler32, crc32

from termvis.mcp import rights
from termvis.system import paths

READY, ENDED = b"r", b"\n"
#: A worker cannot take these from its host, since they have had their effect once Python has started.
_STARTUP_VARIABLES = ("PYTHON", "LD_", "DYLD_")
_LIMITS = sorted({number for name, number in vars(resource).items() if name.startswith("RLIMIT_")})
_STANDARD_FILES = b"".join(fd.to_bytes(4, sys.byteorder) for fd in (0, 1, 2))


def startup_environment() -> dict[str, str]:
    """All that the shared server is given, so that it holds no host's secrets."""
    names = [name for name in sorted(os.environ) if name == "HOME" or name.startswith(_STARTUP_VARIABLES)]
    return {name: os.environ[name] for name in names}


def address() -> str:
    """There is a shared server for each installation, home and set of rights."""
    installation = sys.executable, sys.version, os.path.realpath(__file__)
    niceness = os.getpriority(os.PRIO_PROCESS, 0)
    hard_limits = [resource.getrlimit(number)[1] for number in _LIMITS]  # a worker could not raise them
    identity = ascii((installation, startup_environment(), niceness, hard_limits, rights.of(os.getpid()))).encode()
    return os.path.join(paths.runtime_dir(), f"mcp-{crc32(identity):08x}{adler32(identity):08x}.sock")


def give(line: _socket.socket) -> None:
    """Our standard files, folder, environment, umask and limits."""
    os.umask(umask := os.umask(0o077))
    limits = {number: resource.getrlimit(number) for number in _LIMITS}
    data = marshal.dumps((os.getcwdb(), dict(os.environb), umask, limits))
    line.sendmsg([len(data).to_bytes(8)], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, _STANDARD_FILES)])
    line.sendall(data)


def take(line: _socket.socket) -> None:
    """Makes them this process's own. Raises EOFError if the front has given up."""
    size, passed, _, _ = line.recvmsg(8, _socket.CMSG_SPACE(len(_STANDARD_FILES)))
    folder, environment, umask, limits = marshal.loads(line.recv(int.from_bytes(size), _socket.MSG_WAITALL))
    for standard, fd in enumerate(memoryview(passed[0][2]).cast("i")):
        os.dup2(fd, standard)
        os.close(fd)
    os.chdir(folder)
    os.environb.clear()
    os.environb.update(environment)
    os.umask(umask)
    for number, limit in limits.items():
        if limit != resource.getrlimit(number):
            resource.setrlimit(number, limit)
