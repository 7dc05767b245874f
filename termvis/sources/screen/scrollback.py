"""The rows that leave by the top of the screen between two looks."""

from termvis.data.screen import ROWS_ABOVE, Rows, Screen

#: The old end of the scrollback is known again by this many rows.
LANDMARK_ROWS = 8


class Scrollback:
    def __init__(self) -> None:
        self.length = -1  # at the last look
        self.missed_rows = False  # more had left by then than it could give
        self._end: Rows = ()
        self._showed_transcript = False

    def passed(self, screen: Screen, shows_transcript: bool) -> Rows:
        """Since the last look, if the transcript showed at both. A viewer or a menu leaves rows there too."""
        rows = self._growth(screen) if shows_transcript and self._showed_transcript else ()
        self.missed_rows = len(rows) >= ROWS_ABOVE if rows else self.length not in (-1, screen.scrolled)
        self.length, self._end = screen.scrolled, screen.above[-LANDMARK_ROWS:]
        self._showed_transcript = shows_transcript
        return rows

    def _growth(self, screen: Screen) -> Rows:
        """The length gives only the least: when the scrollback is full, tmux drops its oldest tenth."""
        above, grown = screen.above, screen.scrolled - self.length
        if grown >= len(above):
            return above
        for end in range(len(above) - max(0, grown), 0, -1):
            if above[max(0, end - LANDMARK_ROWS) : end] == self._end[-end:]:
                return above[end:]
        return ()
