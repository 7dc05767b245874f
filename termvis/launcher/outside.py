"""Outside tmux: make a session for the host, attach to it, and end as the host does."""

import os
import re
import select
import signal
import socket
import subprocess
import sys
import time
from typing import NoReturn

from termvis.errors import TermvisError
from termvis.launcher import channel
from termvis.launcher.host import Host, end_as
from termvis.launcher.wishes import Wishes
from termvis.panes.tmux import INSTALL_HINT, Tmux, TmuxError, unaliased
from termvis.system import paths

ERASE_TMUX_FAREWELL = "\x1b[A\x1b[2K"
CLIENT_STOP_S = 1.0
#: Under `exit-unattached on` the server ends after a detach, and we must not then say that the host is running.
SERVER_EXIT_S = 0.3


def run_in_new_session(host: Host, wishes: Wishes) -> NoReturn:
    """Raises only while the host has not started."""
    if not (os.isatty(0) and os.isatty(1)):
        raise TermvisError("there is no terminal for a rail, so the command runs without one")
    name = re.sub(r"[^\w-]", "_", wishes.name or os.path.basename(host.argv[0]), flags=re.ASCII)[:20]
    session, path = f"{name}-{os.getpid()}", os.path.join(paths.runtime_dir(), f"launch-{os.getpid()}.sock")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path)
        try:
            listener.listen()
            inner = [sys.executable, "-P", "-m", "termvis.launcher.session", path]
            client = _start_client(host, "new-session", "-s", session, "-n", name, *inner)
            while not select.select([listener], [], [], 0.05)[0]:
                if client.poll() is not None:
                    raise TermvisError("tmux could not open a session, so the command runs without a rail")
            line = listener.accept()[0]
        finally:
            os.unlink(path)
    umask = os.umask(0o077)
    channel.send(line, tuple(host), tuple(wishes), os.getcwd(), umask)
    try:
        _follow(line, client, host, session)
    except (OSError, TermvisError) as error:
        sys.exit(f"termvis: {error}; the command may still be running: `tmux attach -t {session}`")


def _start_client(host: Host, *command: str) -> subprocess.Popen[bytes]:
    environment = {name: value for name, value in host.environment.items() if name not in (b"TMUX", b"TMUX_PANE")}
    try:
        return subprocess.Popen(["tmux", *unaliased(command)], env=environment)
    except FileNotFoundError:
        raise TermvisError(INSTALL_HINT) from None


def _follow(line: socket.socket, client: subprocess.Popen[bytes], host: Host, session: str) -> NoReturn:
    os.environ.pop("TMUX", None)
    while True:
        if _has_stopped(client):  # at tmux's own key for that
            _suspend(client)
        attached = client.returncode is None
        match channel.receive(line) if select.select([line], [], [], 0.1 if attached else SERVER_EXIT_S)[0] else None:
            case (channel.STOPPED,):
                _hand_terminal_back(client)
                _suspend(client)
                channel.send(line)
            case (channel.ENDED, status, screen):
                line.close()
                _wait_for(client)  # it stays for as long as the user has other windows in the session
                sys.stdout.buffer.write((ERASE_TMUX_FAREWELL + screen).encode())
                sys.stdout.flush()
                end_as(status)
            case ():  # the pane was killed
                _wait_for(client)
                sys.exit(128 + signal.SIGHUP)
            case None if not attached:
                print(f"termvis: {host.argv[0]} is still running; come back with `tmux attach -t {session}`")
                sys.exit(0)


def _hand_terminal_back(client: subprocess.Popen[bytes]) -> None:
    """To detach would end the whole server under `exit-unattached on`, and run the user's hooks."""
    try:
        Tmux("", 0).run(["suspend-client", "-t", os.ttyname(0)])
    except TmuxError:
        if not _has_stopped(client) and client.returncode is None:  # or else the user has just detached
            raise
    deadline = time.monotonic() + CLIENT_STOP_S
    while not _has_stopped(client) and client.returncode is None and time.monotonic() < deadline:
        time.sleep(0.005)


def _suspend(client: subprocess.Popen[bytes]) -> None:
    os.killpg(0, signal.SIGTSTP)  # the user's shell takes over, and `fg` brings us back
    client.send_signal(signal.SIGCONT)  # with no such shell neither of us has stopped, but the client waits for this
    client.send_signal(signal.SIGWINCH)  # a stopped job is not told of a resize


def _wait_for(client: subprocess.Popen[bytes]) -> None:
    while _has_stopped(client, wait=True):
        _suspend(client)


def _has_stopped(client: subprocess.Popen[bytes], wait: bool = False) -> bool:
    """As against ended, which it notes in `returncode`."""
    if client.returncode is not None:
        return False
    pid, status = os.waitpid(client.pid, os.WUNTRACED | (0 if wait else os.WNOHANG))
    if pid and not os.WIFSTOPPED(status):
        client.returncode = os.waitstatus_to_exitcode(status)
    return bool(pid) and os.WIFSTOPPED(status)
