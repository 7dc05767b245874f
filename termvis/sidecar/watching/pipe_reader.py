"""Reading a pane's pipe as fast as it fills."""

import asyncio
import os
import socket
from collections.abc import Callable

#: In a flood, reading in batches this far apart spares tmux and us most wake-ups, and still keeps up.
BATCH_S = 0.004
FLOOD_BYTES = 2048
#: But only if the socket holds a batch. On macOS it holds 8 kB, which only tmux, as the sender, could change.
_BATCH_BYTES = 1 << 17
_READ_BYTES = 1 << 18
_READS_IN_A_ROW = 8


class PipeReader:
    def __init__(self, fd: int, on_output: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        self._fd, self._on_output, self._on_close = fd, on_output, on_close
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._may_batch = _buffer_size(fd) >= _BATCH_BYTES
        os.set_blocking(fd, False)
        os.set_inheritable(fd, False)
        self._loop.add_reader(fd, self._read)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._loop.remove_reader(self._fd)
        os.close(self._fd)

    def _read(self) -> None:
        total = 0
        for _ in range(_READS_IN_A_ROW):
            try:
                data = os.read(self._fd, _READ_BYTES)
            except BlockingIOError:
                break
            if not data:
                self._on_close()
                return
            self._on_output(data)
            total += len(data)
            if total < FLOOD_BYTES:
                break
        if total >= FLOOD_BYTES and self._may_batch:
            self._loop.remove_reader(self._fd)
            self._timer = self._loop.call_later(BATCH_S, self._read)
        elif self._timer:
            self._timer = None
            self._loop.add_reader(self._fd, self._read)


def _buffer_size(fd: int) -> int:
    """tmux made both ends alike."""
    with socket.socket(fileno=os.dup(fd)) as ours:
        return ours.getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF)
