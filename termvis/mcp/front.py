"""`termvis mcp`, as a host runs it. There is one for each host, so it imports next to nothing."""

import _socket
import os
import sys
import time

from termvis.errors import TermvisError
from termvis.mcp import handover, rights

#: For a shared server that has just been started, and for one that has been running.
LOADING_S, ANSWER_S = 20.0, 2.0
#: To the host we are the server: we end when the worker does, and it ends when we do. A shell waits in 4 MB less than
#: Python. At a signal it tells the worker, and lets it close its terminals first.
_STAND_IN = """trap '' PIPE
for name in INT TERM HUP; do trap "trap - $name; echo >&0 2>/dev/null; read -r _; kill -s $name $$" $name; done
read -r _ && exit
echo "termvis: the MCP server has died; have the host connect to it again" >&2; exit 1"""


def run() -> None:
    if line := _reach_worker():
        handover.give(line)
        os.dup2(line.fileno(), 0)
        os.execve("/bin/sh", ["sh", "-c", _STAND_IN, "termvis mcp"], handover.startup_environment())
    from termvis.mcp.server import run as serve_here

    serve_here(os.getpid())


def _reach_worker() -> _socket.socket | None:
    """None where this host cannot share. Whatever the cause, it is then served all the same, by this process."""
    # A terminal's job control would not reach a worker, and the shared server reads file names as UTF-8.
    if os.isatty(0) or sys.getfilesystemencoding() != "utf-8":
        return None
    os.getcwd()  # a deleted folder is refused, here as anywhere
    try:
        path = handover.address()
        if line := _connect(path) or _connect(path):
            return line
        why = "the shared one did not take it"
    except TimeoutError:
        why = "the shared one does not answer"
    except (rights.UnprovenError, OSError, TermvisError) as error:
        why = str(error)
    print(f"termvis: this host gets an MCP server of its own: {why}", file=sys.stderr)
    return None


def _connect(path: str) -> _socket.socket | None:
    """None if the shared server was just ending, as it does after an upgrade. A second try starts the next."""
    if not (line := _dial(path)):
        _start_server(path)
        if not (line := _dial(path)):
            return None
    try:
        line.settimeout(min(LOADING_S, max(ANSWER_S, os.stat(path).st_mtime + LOADING_S - time.time())))
        if line.recv(1) != handover.READY:
            return None
    except (ConnectionError, FileNotFoundError):
        return None
    rights.check_peer(line)
    line.settimeout(None)
    return line


def _dial(path: str) -> _socket.socket | None:
    line = _socket.socket(_socket.AF_UNIX)
    line.settimeout(ANSWER_S)
    try:
        line.connect(path)
    except FileNotFoundError:
        return None
    except ConnectionRefusedError:  # its server was killed
        from contextlib import suppress

        with suppress(FileNotFoundError):
            os.unlink(path)
        return None
    return line


def _start_server(path: str) -> None:
    """Returns once it listens, or has found that another does. It is our grandchild in a session of its own, so
    that a host which ends its children or its process group does not take it from the others."""
    listening, until_exec = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.setsid()
            if os.fork() == 0:
                _become_server(path, until_exec)
        finally:
            os._exit(0)
    os.close(until_exec)
    os.read(listening, 1)
    os.close(listening)
    os.waitpid(child, 0)


def _become_server(path: str, spared: int) -> None:
    """The socket is its standard input. It listens before it loads, so hosts that start together share it."""
    listener = _socket.socket(_socket.AF_UNIX)
    listener.bind(path)
    listener.listen(_socket.SOMAXCONN)
    os.dup2(listener.fileno(), 0)
    for output in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), output)
    for fd in map(int, os.listdir("/dev/fd")):  # a host may wait for what it has left open in us
        if fd > 2 and fd != spared:
            os.closerange(fd, fd + 1)
    os.chdir("/")
    argv = [sys.executable, "-P", "-X", "utf8", "-m", "termvis.mcp.shared"]
    os.execve(sys.executable, argv, handover.startup_environment())
