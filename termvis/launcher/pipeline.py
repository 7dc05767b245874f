"""A host whose output is no terminal. The output passes through byte for byte, and the reader's lines go to stderr."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import IO, NoReturn

from termvis.config.settings import Settings
from termvis.hosts import profile
from termvis.hosts.catalog import GENERIC
from termvis.launcher.host import Host, end_as
from termvis.render.reader import Reader
from termvis.render.view import View
from termvis.replay.stream import Change, Stream
from termvis.sources.observer import Observer

#: The emulator is slower than a host can be. It gets the end of what has come, this often, and never holds it up.
FEED_EVERY_S, FEED_BYTES = 0.1, 8192
SIZE = (200, 100)
#: Enough to empty the largest pipe, of 1 MiB.
READS_AFTER_EXIT = 17


class _Commentary:
    def __init__(self, name: str, settings: Settings) -> None:
        generic = profile.built_in(GENERIC)  # off a terminal, no host draws its usual screen
        self._stream = Stream(Observer(generic, generic, name, time.time()), *SIZE, time.time())
        self._reader, self._lines = Reader(settings), list[str]()
        self._unread, self._fed_at = b"", 0.0
        self.mid_line = False  # of the host's, on the stream that we write to

    def output(self, data: bytes) -> None:
        self._unread = (self._unread + data)[-FEED_BYTES:]

    def catch_up(self, ended: bool = False) -> None:
        now = time.time()
        if self._unread and (ended or now - self._fed_at >= FEED_EVERY_S):
            self._note(self._stream.output(self._unread.replace(b"\n", b"\r\n"), now))
            self._unread, self._fed_at = b"", now
        self._note(self._stream.end(now) if ended else self._stream.advance(now))
        if self._lines and (ended or not self.mid_line):
            text, self._lines = "\n" * self.mid_line + "".join(f"[termvis] {line}\n" for line in self._lines), []
            with suppress(OSError):  # nobody reads it, which is no reason to disturb the host
                os.write(2, text.encode(errors="replace"))

    def _note(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self._lines = (self._lines + self._reader.lines(View(change.frame)))[-100:]


def run_in_pipeline(host: Host, name: str, settings: Settings) -> NoReturn:
    one_stream = os.path.sameopenfile(1, 2)
    errors = subprocess.STDOUT if one_stream else None if os.isatty(2) else subprocess.PIPE
    child = _start(host, errors)
    for from_keyboard in (signal.SIGINT, signal.SIGQUIT):
        signal.signal(from_keyboard, signal.SIG_IGN)  # the host gets these itself
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: child.send_signal(number))
    pipes = {pipe: fd for pipe, fd in ((child.stdout, 1), (child.stderr, 2)) if pipe}
    commentary = _Commentary(name, settings)
    last_reads = READS_AFTER_EXIT
    while pipes and last_reads:
        has_exited = child.poll() is not None
        last_reads -= has_exited
        for pipe in select.select(pipes, [], [], 0 if has_exited else FEED_EVERY_S)[0]:
            if _pass_on(data := os.read(pipe.fileno(), 1 << 16), pipes[pipe]):
                commentary.output(data)
                commentary.mid_line = (
                    not data.endswith(b"\n") if one_stream or pipes[pipe] == 2 else commentary.mid_line
                )
            else:
                pipe.close()  # if our reader has gone, the host now gets the SIGPIPE that it would have
                del pipes[pipe]
        commentary.catch_up()
    status = child.wait()
    commentary.catch_up(ended=True)
    sys.stderr.flush()
    if pipes and os.fork() == 0:
        _pass_on_the_rest(pipes)
    end_as(status)


def _start(host: Host, errors: int | None) -> subprocess.Popen[bytes]:
    def start(path: str, argv: list[str]) -> subprocess.Popen[bytes]:
        output = subprocess.PIPE
        return subprocess.Popen(
            argv, executable=path, env=host.environment, stdout=output, stderr=errors, close_fds=False
        )

    return host.run_by(start)


def _pass_on_the_rest(pipes: dict[IO[bytes], int]) -> NoReturn:
    """For what the host has left running in the background, which a shell would not wait for."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    while pipes:
        for pipe in select.select(pipes, [], [])[0]:
            if not _pass_on(os.read(pipe.fileno(), 1 << 16), pipes[pipe]):
                pipe.close()
                del pipes[pipe]
    os._exit(0)


def _pass_on(data: bytes, fd: int) -> bool:
    """False at the end, from either side."""
    rest = memoryview(data)
    try:
        while rest:
            select.select([], [fd], [])
            rest = rest[os.write(fd, rest) :]
    except BrokenPipeError:
        return False
    return bool(data)
