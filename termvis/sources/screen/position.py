"""Where the screen is in a transcript that is longer than it. Rows are numbered on through the scrollback."""

from collections import Counter, deque
from enum import Enum, auto

#: A text is found again by at least this many lines.
LANDMARK_LINES = 3
REMEMBERED_LINES = 1000
#: The last rows of a transcript keep changing: a spinner, a running command, a line that grows.
LIVE_ROWS = 8
#: After a jump, the numbers go on from this much further.
_JUMP = 10_000
#: Of a line that repeats, and of the places that it suggests, only so many are tried.
_TRIED = 8


class Move(Enum):
    FOLLOWED = auto()  # it overlaps the furthest screen so far
    PAGED_BACK = auto()  # it shows text that had left by the top
    LOST = auto()  # a jump, or other text


class Position:
    """Each text is the rows that have left the screen since the last one, `above` in number, and then the screen's."""

    def __init__(self) -> None:
        self.start = 0  # the latest text's first row
        self.top = self._end = 0  # of the furthest screen so far
        self._furthest: dict[int, str] = {}  # its lines, by row
        self._passed: deque[int] = deque(maxlen=REMEMBERED_LINES)  # the hashes of those above it

    def count(self, above: int) -> Move:
        """Where text is only ever added, the scrollback tells."""
        self.start, self.top = self.top, self.top + above
        return Move.FOLLOWED

    def search(self, text: str, above: int, may_page_back: bool) -> Move:
        """Where it is also scrolled, folded and drawn again, its words have to tell."""
        rows = text.split("\n")
        lines = {row: line for row, line in enumerate(rows) if any(map(str.isalnum, line))}  # borders are all alike
        start = self._start_of(lines)
        first_lines = list(lines.values())[:LANDMARK_LINES]
        if start is None and may_page_back and lines and all(hash(line) in self._passed for line in first_lines):
            return Move.PAGED_BACK
        self.start = self.top + _JUMP if start is None else start
        if self.start + above >= self.top:
            self.top, self._end = self.start + above, self.start + len(rows)
            if start is not None:
                first = start + min((row for row in lines if row >= above), default=above)
                self._passed.extend(hash(line) for row, line in self._furthest.items() if row < first)
            self._furthest = {self.start + row: line for row, line in lines.items() if row >= above}
        return Move.LOST if start is None else Move.FOLLOWED

    def _start_of(self, lines: dict[int, str]) -> int | None:
        """Of the places that its lines suggest, the one that contradicts the fewest, and then the nearest."""
        rows_of: dict[str, list[int]] = {}
        for row, line in lines.items():
            rows_of.setdefault(line, []).append(row)
        votes = Counter(old - new for old, line in self._furthest.items() for new in rows_of.get(line, ())[:_TRIED])
        starts = [start for start, count in votes.most_common(_TRIED) if count >= LANDMARK_LINES]
        return min(starts, key=lambda start: (self._differing(lines, start), abs(start - self.top)), default=None)

    def _differing(self, lines: dict[int, str], start: int) -> int:
        settled = range(self.top, self._end - LIVE_ROWS)
        return sum(start + row in settled and self._furthest.get(start + row) != line for row, line in lines.items())
