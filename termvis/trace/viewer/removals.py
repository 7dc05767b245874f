"""Which of a frame's sequences took each character of the frame before off the screen."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from termvis.emulator.row import Row
from termvis.emulator.terminal import Emulator

_TEXT = r"[^\x00-\x1f\x7f]++"
#: Styles, and moves of the cursor.
_HARMLESS = r"(?:\x1b\[[0-9;:]*+[mA-Hdf]|\r)*+"
#: What may remove something: a stretch of writing along one line, or one other sequence or control.
_STEP = re.compile(
    rf"{_HARMLESS}({_TEXT}(?:(?:\x1b\[[0-9;:]*+[mCG])++{_TEXT})*+|\x1b\[[0-?]*+[ -/]*+[@-~]|\x1b[ -/]*+[0-~]|.|\Z)",
    re.DOTALL,
)


class Removal(NamedTuple):
    start: int  # in the frame's output, in characters
    end: int  # the same as `start` for a resize
    row: int  # of the frame before
    columns: str  # a bit for each, in hexadecimal; empty if the whole row has left the screen


@dataclass(slots=True)
class _Watched:
    y: int
    chars: list[str]  # as the frame before had them
    left: list[int]  # the columns that still have theirs, and are not blank
    seen: object  # the row's copy at the last look


class Removals:
    """Plays one frame's events, step by step for as long as anything of the frame before is left."""

    def __init__(self, emulator: Emulator, may_skim: bool) -> None:
        self._emulator, self._feed_rest = emulator, emulator.skim if may_skim else emulator.feed
        self._rows: list[Row] = []
        self._watched: dict[Row, _Watched] = {}
        self.found: list[Removal] = []
        self.offset = 0

    def begin_frame(self) -> None:
        self.found, self.offset, self._rows = [], 0, self._emulator.rows()
        known, self._watched = self._watched, {}
        for y, row in enumerate(self._rows):
            chars, watched = row.copy()[0], known.get(row)
            if not watched or watched.chars is not chars:
                watched = _Watched(y, chars, [x for x, char in enumerate(chars) if char != " "], row.copy())
            if watched.left:
                watched.y, self._watched[row] = y, watched

    def output(self, text: str, now: float) -> None:
        at = 0
        while self._watched and at < len(text) and (step := _STEP.match(text, at)):
            self._emulator.feed(step[0].encode(), now)
            self._look(self.offset + step.start(1), self.offset + (at := step.end()))
        if at < len(text):
            self._feed_rest(text[at:].encode(), now)
        self.offset += len(text)

    def resize(self, cols: int, rows: int) -> None:
        self._emulator.resize(cols, rows)
        self._look(self.offset, self.offset, cols)

    def _look(self, start: int, end: int, cols: int | None = None) -> None:
        if (rows := self._emulator.rows()) != self._rows:
            self._rows = rows
            gone = sorted(self._watched.pop(row).y for row in self._watched.keys() - rows)
            self.found += [Removal(start, end, y, "") for y in gone]
        for row in [row for row, watched in self._watched.items() if row.copy() is not watched.seen]:
            watched = self._watched[row]
            watched.seen, old, new = row.copy(), watched.chars, row.chars[:cols]
            lost = {x for x in watched.left if x >= len(new) or new[x] != old[x]}
            if lost:
                self.found.append(Removal(start, end, watched.y, f"{sum(1 << x for x in lost):x}"))
                watched.left = [x for x in watched.left if x not in lost]
            if not watched.left:
                del self._watched[row]
