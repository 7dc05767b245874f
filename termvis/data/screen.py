"""A terminal's screen at one moment, from tmux or from a recording."""

from typing import NamedTuple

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

    @property
    def size(self) -> tuple[int, int]:
        return self.cols, len(self.lines)
