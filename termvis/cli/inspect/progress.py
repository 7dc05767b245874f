"""Says how far a long job has come, on standard error."""

import sys
import time
from collections.abc import Callable
from functools import partial
from types import TracebackType
from typing import Self, TextIO

from termvis.emulator.cast import Progress

#: Between two reports: in a terminal, where each replaces the last, and in a log.
_REDRAW_S, _NEW_LINE_S = 0.1, 5.0
_BAR_CELLS = 20


class Meter:
    """A job that is done within `quiet_s` says nothing."""

    def __init__(
        self, quiet_s: float = 1.0, stream: TextIO | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._stream, self._clock = stream or sys.stderr, clock
        self._due, self._is_drawn = clock() + quiet_s, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._is_drawn:
            self._is_drawn = False
            print("\r\x1b[K", end="", file=self._stream, flush=True)

    def stage(self, doing: str) -> Progress:
        return partial(self.show, doing)

    def show(self, doing: str, share: float) -> None:
        if (now := self._clock()) < self._due:
            return
        share = min(share, 0.99)  # it is not done until the line has gone
        if self._stream.isatty():
            bar = ("━" * round(share * _BAR_CELLS)).ljust(_BAR_CELLS, "┄")
            # Wrapping is off meanwhile, or a narrow pane would get a new line each time.
            line = f"\r\x1b[?7ltermvis: {doing} {share:4.0%} {bar}\x1b[K\x1b[?7h"
            self._due, self._is_drawn = now + _REDRAW_S, True
        else:
            line, self._due = f"termvis: {doing}, {share:.0%}\n", now + _NEW_LINE_S
        print(line, end="", file=self._stream, flush=True)
