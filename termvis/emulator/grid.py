"""The rows of a screen and of its scrollback: how they scroll, and how tmux resizes them."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from termvis.data.style import Style
from termvis.emulator.row import RIGHT_HALF, Row

HISTORY_LIMIT = 2000  # rows kept for a resize to bring back, as in tmux by default


class Grid:
    """A range of rows includes `top` and excludes `end`."""

    def __init__(self, cols: int, rows: int, *, alternate: bool = False) -> None:
        self.cols = cols
        self.rows = [Row() for _ in range(rows)]
        self.alternate = alternate  # such a screen has no scrollback, and is not reflowed
        self.scrolled = 0
        self._history: deque[Row] = deque(maxlen=HISTORY_LIMIT)
        self._returnable = 0  # a taller screen takes back what has scrolled off, but not what was cleared

    def last_scrolled(self, count: int) -> list[Row]:
        return list(islice(reversed(self._history), count))[::-1]

    def scroll(self, top: int, end: int, count: int, blank: Style) -> None:
        count = min(count, end - top)
        self._remember(self.rows[top : top + count])
        self._pull_up(top, end, count, blank)

    def delete(self, top: int, end: int, count: int, blank: Style) -> None:
        self._pull_up(top, end, min(count, end - top), blank)
        self._unwrap(top - 1)

    def insert(self, top: int, end: int, count: int, blank: Style) -> None:
        count = min(count, end - top)
        self._unwrap(top + count - 1)  # as tmux does, though that row and the next move together
        del self.rows[end - count : end]
        self.rows[top:top] = self._blanks(count, blank)
        self._unwrap(top - 1)

    def erase(self, top: int, end: int, blank: Style) -> None:
        if top < end:
            self.rows[top:end] = self._blanks(end - top, blank)
            self._unwrap(top - 1)

    def clear(self, blank: Style) -> None:
        """What was on the screen goes into the scrollback."""
        if used := max((y + 1 for y, row in enumerate(self.rows) if row.used), default=0):
            self._remember(self.rows[:used])
            self._returnable = 0
        self.rows[:] = self._blanks(len(self.rows), blank)

    def clear_history(self) -> None:
        self._history.clear()
        self.scrolled = self._returnable = 0

    def resize(self, cols: int, rows: int, x: int, y: int) -> tuple[int, int]:
        """Takes the cursor, and gives its new place."""
        y = self._shorten(rows, y) if rows < len(self.rows) else self._lengthen(rows, y)
        if cols == self.cols:
            return x, y
        self.cols = cols
        for row in self.rows:
            row.touch()
        return (x, y) if self.alternate else self._reflow(x, y)

    def _shorten(self, rows: int, y: int) -> int:
        """Rows below the cursor are dropped first, whatever they hold."""
        del self.rows[max(rows, y + 1) :]
        excess = len(self.rows) - rows
        self._remember(self.rows[:excess])
        del self.rows[:excess]
        return y - excess

    def _lengthen(self, rows: int, y: int) -> int:
        count = min(rows - len(self.rows), self._returnable, len(self._history))
        self.rows[:0] = reversed([self._history.pop() for _ in range(count)])
        self.rows += [Row() for _ in range(rows - len(self.rows))]
        self.scrolled -= count
        self._returnable -= count
        return y + count

    def _reflow(self, x: int, y: int) -> tuple[int, int]:
        cursor_row, height = self.rows[y], len(self.rows)
        flowed: list[Row] = []
        for start, line in _lines([*self._history, *self.rows]):
            pieces = list(_fold(line, self.cols))
            # tmux counts the returnable rows from the oldest here, though it takes back the newest.
            growth = len(pieces) - len(line)
            if growth > 0 and start <= self._returnable:
                self._returnable += growth
            elif growth < 0 and len(flowed) < self._returnable:
                self._returnable = max(len(flowed), self._returnable + growth)
            if cursor_row in line:
                before = line[: line.index(cursor_row)]
                offset = sum(row.used for row in (before if x < cursor_row.used else line))
                x, y = _place(pieces, offset + x if x < cursor_row.used else offset)
                y += len(flowed)
            flowed += pieces
        flowed += [Row() for _ in range(height - len(flowed))]
        top = len(flowed) - height
        self.scrolled += top - len(self._history)
        self._returnable = min(self._returnable, top)
        self._history, self.rows = deque(flowed[:top], HISTORY_LIMIT), flowed[top:]
        return (x, y - top) if y >= top else (0, 0)

    def _pull_up(self, top: int, end: int, count: int, blank: Style) -> None:
        self.rows[end:end] = self._blanks(count, blank)
        del self.rows[top : top + count]

    def _blanks(self, count: int, blank: Style) -> list[Row]:
        return [Row(self.cols, blank) for _ in range(count)]

    def _remember(self, rows: list[Row]) -> None:
        if not self.alternate:
            self._history += rows
            self.scrolled += len(rows)
            self._returnable += len(rows)

    def _unwrap(self, y: int) -> None:
        if y >= 0 or self._history:
            (self.rows if y >= 0 else self._history)[y].wrapped = False


def _lines(rows: list[Row]) -> Iterator[tuple[int, list[Row]]]:
    """Rows, grouped as they were before they wrapped, with the index of the first."""
    start = 0
    for end, row in enumerate(rows, 1):
        if not row.wrapped or end == len(rows) or not (rows[end].used or rows[end].wrapped):
            yield start, rows[start:end]
            start = end


def _fold(line: list[Row], cols: int) -> Iterator[Row]:
    if len(line) == 1 and line[0].used <= cols:
        line[0].touch()
        yield line[0]
        return
    chars = [char for row in line for char in row.chars[: row.used]]
    styles = [style for row in line for style in row.styles[: row.used]]
    start, more = 0, True
    while more:
        end = start + cols
        more = end < len(chars)
        if more and cols > 1 and chars[end] == RIGHT_HALF:
            end -= 1
        row = Row()
        row.chars, row.styles, row.wrapped = chars[start:end], styles[start:end], more
        row.used = len(row.chars)
        yield row
        start = end


def _place(pieces: list[Row], offset: int) -> tuple[int, int]:
    y = 0
    while y < len(pieces) - 1 and offset >= pieces[y].used:
        offset -= pieces[y].used
        y += 1
    return offset, y
