"""A terminal's screen at one moment, from tmux or from a recording."""

from typing import NamedTuple


class Screen(NamedTuple):
    lines: tuple[str, ...]
    cols: int
    title: str = ""
    cursor_x: int = 0
    cursor_y: int = 0
    cursor_shown: bool = True
    alternate: bool = False
    scrolled: int = 0  # lines in the scrollback
    command: str = ""  # the name of the program in the foreground, if known

    @property
    def size(self) -> tuple[int, int]:
        return self.cols, len(self.lines)
