"""The rows that leave by the top of the screen between two readings."""

from termvis.screen import ROWS_ABOVE, Screen

#: The old end of the scrollback is known again by this many rows.
LANDMARK_ROWS = 8


class Scrollback:
    def __init__(self) -> None:
        self.length = -1  # at the last look
        self._end: tuple[str, ...] = ()
        self._unread: tuple[str, ...] = ()
        self._footer: str | None = None

    def see(self, screen: Screen, has_footer: bool, repainting: bool) -> None:
        # A new size reflows the scrollback, so its length then says nothing.
        passed = None if repainting or screen.alternate else self._passed(screen)
        # A footer never scrolls. It gets there when the screen is cleared, and then the same rows are drawn again.
        self._unread = () if passed is None or self._footer in passed else (self._unread + passed)[-ROWS_ABOVE:]
        self._footer = _last_words(screen) if has_footer else None
        self.length, self._end = screen.scrolled, screen.above[-LANDMARK_ROWS:]

    def take(self) -> tuple[str, ...]:
        unread, self._unread = self._unread, ()
        return unread

    def _passed(self, screen: Screen) -> tuple[str, ...] | None:
        """Since the last look. None if the scrollback does not go on from there."""
        above = screen.above
        if 0 <= self.length <= screen.scrolled:
            return above[max(0, len(above) - (screen.scrolled - self.length)) :]
        # When it is full, tmux drops its oldest tenth.
        ends = range(len(above), LANDMARK_ROWS - 1, -1) if any(self._end) else ()
        return next((above[end:] for end in ends if above[end - LANDMARK_ROWS : end] == self._end), None)


def _last_words(screen: Screen) -> str | None:
    return next((line for line in reversed(screen.lines) if any(map(str.isalnum, line))), None)
