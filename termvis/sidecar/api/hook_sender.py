"""Passing a hook's payload to the sidecar. The host waits for this, so it imports little and parses nothing."""

import _socket
import os
import signal
import sys

from termvis.panes.tmux import Tmux
from termvis.sidecar.address import INLET, MAX_HOOK_BYTES, located

#: However stuck the sidecar or our own input is, the host waits no longer.
DEADLINE_S = 1


def forward_hook(host: str) -> None:
    """Exits with status 0 and in silence, whatever happens: hosts show a hook's output, and stop when one fails."""
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    signal.alarm(DEADLINE_S)
    try:
        payload = sys.stdin.buffer.read(MAX_HOOK_BYTES + 1)
        while sys.stdin.buffer.read(1 << 20):  # the host must not get a broken pipe
            pass
        tmux, pane = Tmux.from_environment(), os.environ.get("TMUX_PANE")
        if tmux and pane:
            inlet = _socket.socket(_socket.AF_UNIX)
            inlet.setsockopt(_socket.SOL_SOCKET, _socket.SO_SNDBUF, 1 << 18)  # macOS gives only 8 kB
            inlet.connect(located(tmux, INLET))
            inlet.sendall(f"hook {pane} {host.lower()} {os.getpid()}\n".encode())
            inlet.sendall(payload)
            inlet.shutdown(_socket.SHUT_WR)
            inlet.settimeout(0.2)
            inlet.recv(1)  # the sidecar checks whose descendant we are, so we have to be there
    finally:
        os._exit(0)
