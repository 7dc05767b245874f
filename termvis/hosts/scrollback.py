"""The rows that leave by the top of the screen between two looks."""

from termvis.screen import Screen

#: The old end of the scrollback is known again by this many rows.
LANDMARK_ROWS = 8


class Scrollback:
    def __init__(self) -> None:
        self.length = -1  # at the last look
        self._end: tuple[str, ...] = ()
        self._showed_transcript = False

    def passed(self, screen: Screen, shows_transcript: bool) -> tuple[str, ...]:
        """Since the last look, if the transcript showed at both. A viewer or a menu leaves rows there too."""
        rows = self._growth(screen) if shows_transcript and self._showed_transcript else ()
        self.length, self._end = screen.scrolled, screen.above[-LANDMARK_ROWS:]
        self._showed_transcript = shows_transcript
        return rows

    def _growth(self, screen: Screen) -> tuple[str, ...]:
        above = screen.above
        if screen.scrolled >= self.length:
            return above[max(0, len(above) - (screen.scrolled - self.length)) :]
        # It was cleared, or it was full and tmux has dropped its oldest tenth.
        ends = range(len(above), LANDMARK_ROWS - 1, -1) if any(self._end) else ()
        return next((above[end:] for end in ends if above[end - LANDMARK_ROWS : end] == self._end), ())
