"""The private line between a launcher outside tmux and the pane that it made."""

import marshal
import socket
from typing import Any

#: What the pane tells the launcher.
STOPPED, ENDED = "stopped", "ended"


def send(line: socket.socket, *message: Any) -> None:
    data = marshal.dumps(message)
    line.sendall(len(data).to_bytes(8) + data)


def receive(line: socket.socket) -> tuple[Any, ...]:
    """Empty once the other side has gone."""
    size = int.from_bytes(line.recv(8, socket.MSG_WAITALL))
    data = b""
    while len(data) < size and (more := line.recv(size - len(data))):
        data += more
    return tuple(marshal.loads(data)) if size and len(data) == size else ()
