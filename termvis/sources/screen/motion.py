"""Whether the host keeps changing its transcript by itself."""

from math import inf

from termvis.data.screen import Screen

#: Two changes this close together are activity. One alone may be a redraw or a tip.
TOGETHER_S = 2.5
#: How long a host may take to repaint for a new size.
REPAINT_S = 1.0


class Motion:
    def __init__(self) -> None:
        self.active_at = -inf
        self._changed_at = self._resized_at = -inf
        self._size: tuple[int, int] | None = None
        self._lines: list[str] | None = None

    def repainting(self, now: float) -> bool:
        return now - self._resized_at < REPAINT_S

    def see(self, screen: Screen, transcript: str | None, now: float) -> None:
        if self._size not in (None, screen.size):
            self._resized_at = now
        self._size = screen.size
        if transcript is None:
            return
        lines = transcript.split("\n")
        if self._lines not in (None, lines) and not self._is_typing(lines, screen.cursor_y):
            if not self.repainting(now):
                if now - self._changed_at < TOGETHER_S:
                    self.active_at = now
                self._changed_at = now
            elif now - self.active_at < TOGETHER_S:
                self.active_at = min(now, self._resized_at + REPAINT_S / 2)  # a repaint alone must not keep it going
        self._lines = lines

    def _is_typing(self, lines: list[str], row: int) -> bool:
        old = self._lines or []
        if old[:row] != lines[:row] or old[row + 1 :] != lines[row + 1 :] or row >= min(len(old), len(lines)):
            return False
        shorter, longer = sorted((old[row], lines[row]), key=len)
        is_progress = not longer[len(shorter) :].strip(".#=")
        return longer.startswith(shorter) and not is_progress
