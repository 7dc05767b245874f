"""Where the screen is in a transcript that is longer than it. Rows are numbered on through the scrollback."""

from collections import Counter, deque
from enum import Enum, auto

from termvis.hosts.tables import compiled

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
    BEGAN = auto()  # there was too little before it to go by
    LOST = auto()  # a jump, or other text


class Position:
    """Each text is the rows that have left the screen since the last one, `above` in number, and then the screen's."""

    def __init__(self) -> None:
        self.start = 0  # the latest text's first row
        self.top = 0  # of the furthest screen so far
        self._furthest: list[str] = []  # its rows
        self._settled: list[str] = []  # the first of those, if they are enough to know it by
        self._passed: deque[int] = deque(maxlen=REMEMBERED_LINES)  # the hashes of the lines above it

    def count(self, above: int) -> Move:
        """Where text is only ever added, the scrollback tells."""
        self.start, self.top = self.top, self.top + above
        return Move.FOLLOWED

    def search(self, text: str, above: int, may_page_back: bool) -> Move:
        """Where it is also scrolled, folded and drawn again, its words have to tell."""
        rows = text.split("\n")
        if self._settled and not above and rows[: len(self._settled)] == self._settled:  # as at most looks
            self.start, self._furthest = self.top, rows
            self._settled = rows[: max(len(self._settled), len(rows) - LIVE_ROWS)]
            return Move.FOLLOWED
        lines, known = _lines(rows), _lines(self._furthest)
        offset = self._offset(lines, known)
        first_lines = list(lines.values())[:LANDMARK_LINES]
        if offset is None and may_page_back and lines and all(hash(line) in self._passed for line in first_lines):
            return Move.PAGED_BACK
        self.start = self.top + (_JUMP if offset is None else offset)
        if self.start + above >= self.top:
            shown = [row for row in lines if row >= above]
            if offset is not None:
                self._passed.extend(hash(line) for row, line in known.items() if row < offset + min(shown, default=0))
            self.top, self._furthest = self.start + above, rows[above:]
            landmark = shown[LANDMARK_LINES - 1 : LANDMARK_LINES]
            self._settled = rows[above : max(landmark[0] + 1, len(rows) - LIVE_ROWS)] if landmark else []
        if offset is None:
            return Move.LOST if len(known) > LANDMARK_LINES else Move.BEGAN
        return Move.FOLLOWED

    def _offset(self, lines: dict[int, str], known: dict[int, str]) -> int | None:
        """From the furthest screen. Of those that the lines suggest, the least contradicted, and then the smallest."""
        rows_of: dict[str, list[int]] = {}
        for row, line in lines.items():
            rows_of.setdefault(line, []).append(row)
        votes = Counter([old - new for old, line in known.items() for new in rows_of.get(line, ())[:_TRIED]])
        settled = range(len(self._furthest) - LIVE_ROWS)

        def rank(offset: int) -> tuple[int, int]:
            differing = [row for row in lines if row + offset in settled and known.get(row + offset) != lines[row]]
            return len(differing), abs(offset)

        offsets = [offset for offset, count in votes.most_common(_TRIED) if count >= LANDMARK_LINES]
        return min(offsets, key=rank, default=None)


def _lines(rows: list[str]) -> dict[int, str]:
    """Those that have words, by row. Blank rows and borders are alike everywhere."""
    has_words = compiled(r"\w").search
    return {row: line for row, line in enumerate(rows) if has_words(line)}
