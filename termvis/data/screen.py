"""A terminal's screen at one moment, from tmux or from a recording."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from termvis.data.style import PLAIN, Style

#: How far into the scrollback we follow what has left the screen between two looks.
ROWS_ABOVE = 1000

Rows = tuple[str, ...]


class Screen(NamedTuple):
    lines: Rows
    cols: int
    title: str = ""
    cursor_x: int = 0
    cursor_y: int = 0
    cursor_shown: bool = True
    alternate: bool = False
    scrolled: int = 0  # lines in the scrollback
    command: str = ""  # the name of the program in the foreground, if known
    above: Rows = ()  # the last rows of the scrollback, if they were asked for
    read_styles: Callable[[int], Sequence[Style]] | None = None  # of a row; few are ever asked for

    @property
    def size(self) -> tuple[int, int]:
        return self.cols, len(self.lines)

    def styles(self, row: int) -> Sequence[Style]:
        """One for each character of `lines[row]`."""
        length, known = len(self.lines[row]), self.read_styles(row) if self.read_styles else ()
        return [*known[:length], *[PLAIN] * (length - len(known))]
