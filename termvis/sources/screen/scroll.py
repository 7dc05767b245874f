"""Where the screen is in a transcript that is longer than it."""

from collections import deque
from enum import Enum, auto

#: One screen is found in another by this many of its first lines.
LANDMARK_LINES = 3
REMEMBERED_LINES = 1000
#: More rows than a screen has.
_FAR = 10_000

_Lines = list[tuple[int, str]]


class Position(Enum):
    FOLLOWED = auto()  # it overlaps the furthest screen so far
    PAGED_BACK = auto()  # it shows text that had left by the top
    LOST = auto()  # a jump, or a repaint


class Scroll:
    def __init__(self) -> None:
        self.top = 0  # the screen's first row, on a scale that means something only from one jump to the next
        self._furthest: _Lines = []
        self._passed: deque[int] = deque(maxlen=REMEMBERED_LINES)

    def see(self, transcript: str, may_page_back: bool) -> Position:
        # Blank lines and borders are alike everywhere.
        lines = [(row, line) for row, line in enumerate(transcript.split("\n")) if any(map(str.isalnum, line))]
        if index := _find(self._furthest, within=lines):  # first, as it is the safer reading of text that repeats
            self.top = self._furthest[0][0] - lines[index][0]
            return Position.FOLLOWED
        if (index := _find(lines, within=self._furthest)) is not None:
            self.top, position = self._furthest[index][0] - lines[0][0], Position.FOLLOWED
            self._passed.extend(hash(line) for _, line in self._furthest[:index])
        elif may_page_back and lines and all(hash(line) in self._passed for _, line in lines[:LANDMARK_LINES]):
            return Position.PAGED_BACK
        else:
            self.top, position = self.top + _FAR, Position.LOST
        self._furthest = [(self.top + row, line) for row, line in lines]
        return position


def _find(lines: _Lines, within: _Lines) -> int | None:
    landmark, words = [line for _, line in lines[:LANDMARK_LINES]], [line for _, line in within]
    return next((index for index in range(len(words)) if words[index : index + LANDMARK_LINES] == landmark), None)
