"""A terminal that shows what a tmux pane would. Where versions of tmux differ, it follows 3.6.

The exceptions are where 3.6a keeps a tab in a captured line, runs adjacent flags into one cell, and breaks a reflowed
line of wide characters early. There it follows 3.2a and 3.3a.
"""

import codecs
import re
from functools import partial

from termvis.data.screen import Screen
from termvis.data.style import Style
from termvis.emulator.cell import Cell
from termvis.emulator.display import Display
from termvis.emulator.interpreter import Interpreter
from termvis.emulator.parser import Parser
from termvis.emulator.row import Row

MAX_COLS, MAX_ROWS = 1000, 500
STRING_TIMEOUT_S = 5  # as in tmux
_SLICE = 1 << 16  # bytes decoded at once
#: What a log is made of: text, styles and erasures within a line. None of it moves the cursor up, or sets a mode.
_LOG = re.compile(rb"(?:[^\x08\x0e\x0f\x1b]++|\x1b\[[0-9;:]*+[mK])*+")
_STYLE = re.compile(rb"\x1b\[[0-9;:]*m")


class Emulator:
    """A size beyond the limits is clamped to them."""

    def __init__(self, cols: int, rows: int) -> None:
        self._display = Display(*_clamp(cols, rows))
        self._parser = Parser(Interpreter(self._display))
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._taken: tuple[tuple[Cell, ...], ...] = ()
        self._string_began = 0.0

    def feed(self, data: bytes, now: float = 0.0) -> None:
        """A sequence or a character may be split anywhere between two calls.

        `now` is in seconds. Without it, a string that is never terminated swallows all that follows.
        """
        if self._parser.in_string and now - self._string_began >= STRING_TIMEOUT_S:
            self._parser.abandon()
        strings = self._parser.strings_begun
        for start in range(0, len(data), _SLICE):
            self._parser.feed(self._decoder.decode(data[start : start + _SLICE]))
        if self._parser.strings_begun > strings:
            self._string_began = now

    def skim(self, data: bytes, now: float = 0.0) -> None:
        """As `feed`, but the lines of a flood that only scroll past are not drawn, and are not in the scrollback."""
        start = data.find(b"\n") + 1
        self.feed(data[:start], now)
        log = _LOG.match(data, start)
        is_plain = self._parser.is_at_rest and self._display.region == (0, self._display.lines - 1)
        end = log.end() if log and start and is_plain else start
        # One screenful of lines takes the cursor to the bottom, and a second one replaces every row.
        for _ in range(2 * self._display.lines + 1):
            end = max(start, data.rfind(b"\r\n", start, end))
        reset = max(start, data.rfind(b"\x1b[0m", start, end), data.rfind(b"\x1b[m", start, end))
        self.feed(b"".join(_STYLE.findall(data, reset, end)) + data[end:], now)

    def resize(self, cols: int, rows: int) -> None:
        self._display.set_size(*_clamp(cols, rows))

    def screen(self, rows_above: int = 0) -> Screen:
        """Unlike tmux's history_size, `scrolled` has no upper limit."""
        display, grid = self._display, self._display.grid
        return Screen(
            lines=tuple([row.text(grid.cols) for row in grid.rows]),
            cols=grid.cols,
            title=display.title.strip(),
            cursor_x=display.cursor.x,
            cursor_y=display.cursor.y,
            cursor_shown=not display.cursor.hidden,
            alternate=grid.alternate,
            scrolled=display.normal.scrolled,
            above=tuple([row.text(grid.cols) for row in grid.last_scrolled(rows_above)]),
            read_styles=partial(_styles, [row.copy() for row in grid.rows]),
        )

    def cells(self) -> tuple[tuple[Cell, ...], ...]:
        """By row, then by column. Later output does not change what is returned."""
        grid = self._display.grid
        return tuple([row.cells(grid.cols) for row in grid.rows])

    def rows(self) -> list[Row]:
        """The rows themselves, for reading. Each keeps its identity as it scrolls."""
        return self._display.grid.rows[:]

    def take_dirty(self) -> list[int]:
        """The rows whose cells differ from what they were at the last call; at first, all."""
        before, self._taken = self._taken, self.cells()
        return [y for y, row in enumerate(self._taken) if before[y : y + 1] != (row,)]


def _styles(rows: list[tuple[list[str], list[Style]]], row: int) -> list[Style]:
    """A cell holds no character, one, or one with its combining marks."""
    return [style for chars, style in zip(*rows[row], strict=True) for _ in chars]


def _clamp(cols: int, rows: int) -> tuple[int, int]:
    return max(1, min(cols, MAX_COLS)), max(1, min(rows, MAX_ROWS))
