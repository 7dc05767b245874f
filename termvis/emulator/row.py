"""One row of cells."""

from collections.abc import Sequence
from itertools import repeat

from termvis.data.style import PLAIN, Style
from termvis.emulator.cell import Cell

RIGHT_HALF = ""
_BLANK = Cell()


class Row:
    """Characters and styles lie in two lists, so that a run of text is two slice assignments."""

    __slots__ = ("_cells", "_copy", "_text", "chars", "styles", "used", "wrapped")

    def __init__(self, cols: int = 0, blank: Style = PLAIN) -> None:
        length = 0 if blank == PLAIN else cols
        self.chars = [" "] * length
        self.styles = [blank] * length
        self.used = 0  # how far it has been written, as opposed to erased
        self.wrapped = False  # whether it runs on in the next row
        self._text: str | None = None
        self._cells: tuple[Cell, ...] | None = None
        self._copy: tuple[list[str], list[Style]] | None = None

    def text(self, cols: int) -> str:
        if self._text is None:
            self._text = "".join(self.chars[:cols]).rstrip(" ")
        return self._text

    def cells(self, cols: int) -> tuple[Cell, ...]:
        if self._cells is None:
            pairs = zip(self.chars[:cols], self.styles, strict=False)
            written = map(tuple.__new__, repeat(Cell), pairs)  # Cell() itself runs Python code for each
            self._cells = (*written, *[_BLANK] * (cols - len(self.chars)))
        return self._cells

    def copy(self) -> tuple[list[str], list[Style]]:
        """Its characters and styles, which later output does not change."""
        if self._copy is None:
            self._copy = self.chars[:], self.styles[:]
        return self._copy

    def touch(self) -> None:
        self._text = self._cells = self._copy = None

    def write(self, x: int, chars: Sequence[str], style: Style) -> None:
        """What is left of a wide character that is half overwritten becomes blank."""
        end = x + len(chars)
        if x and self._is_right_half(x):
            self.erase(x - 1, x, PLAIN)
        if self._is_right_half(end):
            self.erase(end, end + 1, PLAIN)
        self._put(x, chars, style)
        self.used = max(self.used, end)

    def erase(self, start: int, end: int, blank: Style) -> None:
        if blank == PLAIN:
            end = min(end, len(self.chars))
        if start < end:
            self._put(start, " " * (end - start), blank)

    def insert(self, x: int, count: int, cols: int, blank: Style) -> None:
        count = max(0, min(count, cols - x))
        self._move(x, x + count, cols - x - count)
        self.erase(x, x + count, blank)

    def delete(self, x: int, count: int, cols: int, blank: Style) -> None:
        count = max(0, min(count, cols - x))
        self._move(x + count, x, cols - x - count)
        self.erase(cols - count, cols, blank)

    def before(self, x: int) -> tuple[int, Cell]:
        """The character that ends at `x`, and its column."""
        self._extend(x)
        x -= 2 if x > 1 and self._is_right_half(x - 1) else 1
        return x, Cell(self.chars[x], self.styles[x])

    def _is_right_half(self, x: int) -> bool:
        return x < len(self.chars) and self.chars[x] == RIGHT_HALF

    def _put(self, x: int, chars: Sequence[str], style: Style) -> None:
        self._extend(x)
        self.chars[x : x + len(chars)] = chars
        self.styles[x : x + len(chars)] = [style] * len(chars)
        self.touch()

    def _move(self, source: int, target: int, count: int) -> None:
        if count > 0:
            self._extend(max(source, target) + count)
            self.chars[target : target + count] = self.chars[source : source + count]
            self.styles[target : target + count] = self.styles[source : source + count]
            self.used = max(self.used, target + count)
            self.touch()

    def _extend(self, length: int) -> None:
        if (missing := length - len(self.chars)) > 0:
            self.chars += [" "] * missing
            self.styles += [PLAIN] * missing
