"""Recording a program on a pseudo-terminal, with the user's terminal passed through, or with none."""

import os
import select
import signal
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from termvis.emulator.terminal import MAX_COLS, MAX_ROWS
from termvis.launcher.host import Host
from termvis.trace.recorder import leader
from termvis.trace.recorder.answers import Answers
from termvis.trace.recorder.recording import Recording

_READ_BYTES = 1 << 16
_LAST_READS = 256  # more than a terminal holds: a job that was left in the background may write for ever
_END_OF_INPUT_EVERY_S = 0.3
#: What a terminal on macOS shows for the end-of-file character. On Linux it shows nothing.
_END_OF_INPUT_ECHO = b"^D\b\b"


def has_terminal() -> bool:
    return os.isatty(0) and os.isatty(1)


def terminal_size(cols: int | None, rows: int | None) -> tuple[int, int]:
    """What is not given is the user's terminal's."""
    own_cols, own_rows = os.get_terminal_size(1) if has_terminal() else (0, 0)
    return min(cols or own_cols or 80, MAX_COLS), min(rows or own_rows or 24, MAX_ROWS)


class Program:
    def __init__(self, host: Host, recording: Recording, cols: int | None, rows: int | None) -> None:
        self._recording, self._given, self._size = recording, (cols, rows), terminal_size(cols, rows)
        self._master, self._slave = os.openpty()
        self._modes = termios.tcgetattr(0) if has_terminal() else None
        self._answers = None if self._modes else Answers(*self._size)
        self._typed, self._has_input = b"", bool(self._modes) or not os.isatty(0)
        self._has_ended_input = False
        if self._modes:
            termios.tcsetattr(self._slave, termios.TCSANOW, self._modes)
        elif host.environment.get(b"TERM", b"dumb") == b"dumb":
            host = host._replace(environment=host.environment | {b"TERM": b"xterm-256color"})
        termios.tcsetwinsize(self._slave, self._size[::-1])
        os.set_blocking(self._master, False)
        self._leader = leader.start(host, self._slave)

    def run(self) -> int:
        """Returns its exit status. A negative one is a signal's number."""
        try:
            self._take_terminal()
            with _signals(signal.SIGCHLD, signal.SIGWINCH, signal.SIGTSTP, *leader.PASSED_ON) as signals:
                while (status := self._status()) is None:
                    self._step(signals)
            for _ in range(_LAST_READS):
                if not self._pass_output():
                    break
            return status
        finally:
            self._give_terminal_back()
            os.close(self._master)
            os.close(self._slave)

    def _step(self, signals: int) -> None:
        readers = [signals, self._master, *[0] * (self._has_input and not self._typed)]
        timeout = None if self._has_input else _END_OF_INPUT_EVERY_S
        readable, writable, _ = select.select(readers, [self._master] * bool(self._typed), [], timeout)
        for number in os.read(signals, 64) if signals in readable else b"":
            if number == signal.SIGWINCH:
                self._follow_size()
            elif number != signal.SIGCHLD:
                os.kill(self._leader, number)
        if self._master in readable:
            self._pass_output()
        if 0 in readable:
            self._has_input = False
            with suppress(OSError):  # the terminal has gone
                self._typed += (keys := os.read(0, _READ_BYTES))
                self._has_input = bool(keys)
        if writable:
            with suppress(BlockingIOError):
                self._typed = self._typed[os.write(self._master, self._typed) :]
        if not (readable or self._typed):
            self._end_input()

    def _pass_output(self) -> bool:
        data = b""
        with suppress(BlockingIOError):  # a read gives 4 KB at most, and a flood is cheaper in larger events
            while len(data) < _READ_BYTES and (more := os.read(self._master, _READ_BYTES)):
                data += more
        if not data:
            return False
        if self._has_ended_input:  # we typed it, so it is no part of what the program showed
            data = data.replace(_END_OF_INPUT_ECHO, b"")
        self._recording.output(data)
        if self._answers and len(self._typed) < _READ_BYTES:
            self._typed += self._answers.to(data)
        with suppress(OSError):  # the terminal has gone, and SIGHUP tells the program so
            rest = data if self._modes else b""
            while rest:
                select.select([], [1], [])
                rest = rest[os.write(1, rest) :]
        return True

    def _end_input(self) -> None:
        """For a program that reads lines. To a full-screen one, the end-of-file character would be a key."""
        modes = termios.tcgetattr(self._slave)
        if modes[tty.LFLAG] & termios.ICANON and not select.select([self._slave], [], [], 0)[0]:
            self._typed, self._has_ended_input = modes[tty.CC][termios.VEOF], True

    def _status(self) -> int | None:
        pid, status = os.waitpid(self._leader, os.WNOHANG | os.WUNTRACED)
        if pid and os.WIFSTOPPED(status):
            self._suspend()
        elif pid:
            return os.waitstatus_to_exitcode(status)
        return None

    def _suspend(self) -> None:
        """The program has stopped, so the user's shell must see its job stop too."""
        if self._modes:
            self._pass_output()
            self._give_terminal_back()
            handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.kill(0, signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, handler)
            self._take_terminal()
            self._follow_size()
        os.kill(self._leader, signal.SIGCONT)

    def _follow_size(self) -> None:
        if (size := terminal_size(*self._given)) != self._size:
            self._size = size
            self._recording.resize(*size)
            termios.tcsetwinsize(self._master, size[::-1])

    def _take_terminal(self) -> None:
        if self._modes:
            with suppress(termios.error):  # it has gone
                tty.setraw(0, termios.TCSADRAIN)

    def _give_terminal_back(self) -> None:
        if self._modes:
            with suppress(termios.error):  # it has gone
                termios.tcsetattr(0, termios.TCSADRAIN, self._modes)


@contextmanager
def _signals(*numbers: signal.Signals) -> Iterator[int]:
    """A file from which each of these signals can be read, as a byte."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    wakeup = signal.set_wakeup_fd(writer)
    handlers = {number: signal.signal(number, lambda *_: None) for number in numbers}
    try:
        yield reader
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(wakeup)
        os.close(reader)
        os.close(writer)
