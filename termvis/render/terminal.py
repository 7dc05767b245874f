"""The terminal that a rail owns while it runs."""

import os
import select
import signal
import sys
import termios
import tty
from typing import Self

_ENTER, _LEAVE = "\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l"


class Terminal:
    """The alternate screen, keys as they are typed, and resizes, until the `with` ends."""

    def __enter__(self) -> Self:
        self._signals, wakeup = os.pipe()
        os.set_blocking(wakeup, False)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        for number in (signal.SIGWINCH, signal.SIGCONT):
            signal.signal(number, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
        self._modes = termios.tcgetattr(0) if os.isatty(0) else None
        self.fds = [self._signals, 0] if self._modes else [self._signals]
        if self._modes:
            tty.setcbreak(0)
        self.size = os.get_terminal_size(1)
        self.write(_ENTER)
        return self

    def __exit__(self, *_: object) -> None:
        self.write(_LEAVE)
        if self._modes:
            termios.tcsetattr(0, termios.TCSAFLUSH, self._modes)

    def write(self, text: str) -> None:
        if text:
            sys.stdout.buffer.write(text.encode())
            sys.stdout.buffer.flush()

    def events(self) -> tuple[str, bool]:
        """The keys that have been typed, and whether all must be drawn again. It does not wait."""
        ready = select.select(self.fds, [], [], 0)[0]
        if self._signals in ready:
            os.read(self._signals, 4096)
            self.size = os.get_terminal_size(1)
        keys = os.read(0, 4096) if 0 in ready else b""
        if 0 in ready and not keys:
            raise EOFError
        return keys.decode(errors="ignore"), self._signals in ready
