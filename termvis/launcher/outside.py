"""Outside tmux: make a session for the host, attach to it, and end as the host does."""

import os
import re
import select
import signal
import socket
import subprocess
import sys
from typing import NoReturn

from termvis.errors import TermvisError
from termvis.launcher import channel
from termvis.launcher.host import Host, end_as
from termvis.launcher.wishes import Wishes
from termvis.panes.tmux import INSTALL_HINT, Tmux, TmuxError
from termvis.system import paths

_ERASE_TMUX_FAREWELL = "\x1b[A\x1b[2K"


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
            client = _attach(host, "new-session", "-s", session, "-n", name, *inner)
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


def _attach(host: Host, *command: str) -> subprocess.Popen[bytes]:
    environment = {name: value for name, value in host.environment.items() if name not in (b"TMUX", b"TMUX_PANE")}
    try:
        return subprocess.Popen(["tmux", *command], env=environment)
    except FileNotFoundError:
        raise TermvisError(INSTALL_HINT) from None


def _follow(line: socket.socket, client: subprocess.Popen[bytes], host: Host, session: str) -> NoReturn:
    os.environ.pop("TMUX", None)
    while True:
        attached = client.poll() is None
        match channel.receive(line) if select.select([line], [], [], 0.1)[0] else None:
            case (channel.STOPPED,):
                _detach(client)
                os.killpg(0, signal.SIGTSTP)  # the user's shell takes over, and `fg` brings us back
                client = _attach(host, "attach-session", "-t", f"={session}")
                channel.send(line)
            case (channel.ENDED, status, screen):
                line.close()
                client.wait()  # it stays for as long as the user has other windows in the session
                sys.stdout.buffer.write((_ERASE_TMUX_FAREWELL + screen).encode())
                sys.stdout.flush()
                end_as(status)
            case ():  # the pane was killed
                client.wait()
                sys.exit(128 + signal.SIGHUP)
            case None if not attached:
                print(f"termvis: {host.argv[0]} is still running; come back with `tmux attach -t {session}`")
                sys.exit(0)


def _detach(client: subprocess.Popen[bytes]) -> None:
    try:
        Tmux("", 0).run(["detach-client", "-t", os.ttyname(0)])
    except TmuxError:
        client.terminate()
    client.wait()
    print(_ERASE_TMUX_FAREWELL, end="", flush=True)
