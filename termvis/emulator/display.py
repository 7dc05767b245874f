"""pyte's screen, mended wherever tmux behaves otherwise.

pyte keeps the cursor, margins, modes, tab stops and title. The cells are in a Grid, because pyte's buffer has no
scrollback, no record of wrapping, and no room for dim or for the kinds of underline.
As in both, a cursor one past the last column means that a wrap is pending.
As in tmux, it can be further out when the alternate screen has just become narrower.
"""

import re

import pyte
from pyte.modes import DECAWM, DECOM, IRM
from pyte.screens import Margins

from termvis.data import characters
from termvis.data.style import PLAIN, Style
from termvis.emulator.grid import Grid
from termvis.emulator.row import RIGHT_HALF, Row

#: ASCII; boxes, blocks and braille, which are narrow and come in long rules; and any other character.
#: The start of a rule goes the long way, since it may join the cell before it.
_RUNS = re.compile(r"([ -~]+)|(?<=[\u2500-\u259f\u2800-\u28ff]{2})([\u2500-\u259f\u2800-\u28ff]+)|(.)", re.DOTALL)


class Display(pyte.Screen):
    def __init__(self, cols: int, rows: int) -> None:
        self.grid = self.normal = Grid(cols, rows)
        self.title = ""
        self._before_alternate: tuple[int, int, Style] | None = None
        super().__init__(cols, rows)

    @property
    def row(self) -> Row:
        return self.grid.rows[self.cursor.y]

    @property
    def region(self) -> Margins:
        return self.margins or Margins(0, self.lines - 1)

    @property
    def blank(self) -> Style:
        """Erasing paints the current background."""
        return PLAIN if self.style.bg is None else Style(bg=self.style.bg)

    def reset(self) -> None:
        title = self.title
        super().reset()
        self.title = title
        self.style = PLAIN
        self.line_drawing = [False, False]  # in G0 and G1
        self._saved = (0, 0, PLAIN, [False, False], 0, False)
        self.grid.clear(PLAIN)

    def set_size(self, cols: int, rows: int) -> None:
        if cols != self.columns:
            self.tabstops = set(range(8, cols, 8))
        if rows != self.lines:
            self.margins = None
        self.columns, self.lines = cols, rows
        self._fit_grid()

    def enter_alternate(self, *, save_cursor: bool) -> None:
        if not self.grid.alternate:
            if save_cursor:
                self._before_alternate = (self.cursor.x, self.cursor.y, self.style)
            self.grid = Grid(self.columns, self.lines, alternate=True)

    def leave_alternate(self, *, restore_cursor: bool) -> None:
        """The normal screen catches up only now with any change of size."""
        height = len(self.normal.rows)
        if restore_cursor and self._before_alternate:
            self.cursor.x, self.cursor.y, self.style = self._before_alternate
        self.cursor.y = min(self.cursor.y, height - 1)
        self.grid = self.normal
        self._fit_grid()
        self.ensure_hbounds()

    def _fit_grid(self) -> None:
        self.cursor.x, self.cursor.y = self.grid.resize(self.columns, self.lines, self.cursor.x, self.cursor.y)

    # Text

    def draw(self, data: str) -> None:
        for run, rule, char in _RUNS.findall(data):
            if run:
                is_lines = self.line_drawing[self.charset]
                self._draw_narrow(run, self.style._replace(line_drawing=True) if is_lines else self.style)
            elif rule:
                self._draw_narrow(rule, self.style)
            elif (width := characters.width(char)) >= 0 and not self._combine(char) and width:
                self._draw_cell([char, RIGHT_HALF][:width], self.style)

    def draw_tiles(self, chars: list[str], styles: list[Style]) -> None:
        """Narrow characters, each in its own style. One that may wrap or join its neighbour goes the long way."""
        at, cursor = 0, self.cursor
        is_plain = IRM not in self.mode and not self.line_drawing[self.charset]
        while at < len(chars):
            self.style, x = styles[at], cursor.x
            self.draw(chars[at])
            at += 1
            if is_plain and cursor.x > x and (count := min(len(chars) - at, self.columns - 1 - cursor.x)) > 0:
                self.row.write(cursor.x, chars[at : at + count], PLAIN)
                self.row.styles[cursor.x : cursor.x + count] = styles[at : at + count]
                cursor.x += count
                at += count
        self.style = styles[-1]

    def _draw_narrow(self, text: str, style: Style) -> None:
        if IRM in self.mode or DECAWM not in self.mode:
            for char in text:
                self._draw_cell([char], style)
            return
        at, cursor = 0, self.cursor
        while at < len(text):
            if cursor.x >= self.columns:
                self._wrap()
            piece = text[at : at + self.columns - cursor.x]
            self.row.write(cursor.x, piece, style)
            cursor.x += len(piece)
            at += len(piece)

    def _draw_cell(self, halves: list[str], style: Style) -> None:
        width, wraps = len(halves), DECAWM in self.mode
        fits = self.cursor.x + width <= self.columns
        if width > self.columns or not (fits or wraps):
            return
        if IRM in self.mode:
            self.row.insert(self.cursor.x, width, self.columns, PLAIN)
        if not fits:
            self._wrap()
        self.row.write(self.cursor.x, halves, style)
        self.cursor.x = min(self.cursor.x + width, self.columns if wraps else self.columns - 1)

    def _combine(self, char: str) -> bool:
        """Whether the character belongs to the cell before the cursor."""
        if not 0 < self.cursor.x <= self.columns:
            return False
        x, (text, style) = self.row.before(self.cursor.x)
        if not text or not characters.joins(text, char):
            return False
        if len((text + char).encode()) <= characters.MAX_CELL_BYTES:
            if characters.widens(text, char) and x + 2 <= self.columns:
                self.cursor.x = x + 2
            self.row.write(x, [text + char, RIGHT_HALF][: self.cursor.x - x], style)
        return True

    def _wrap(self) -> None:
        self.row.wrapped = True
        self._advance(PLAIN)
        self.carriage_return()

    # The cursor

    def cursor_up(self, count: int | None = None) -> None:
        top = self.region.top if self.cursor.y >= self.region.top else 0
        self.cursor.y = max(self.cursor.y - (count or 1), top)
        self.ensure_hbounds()

    def cursor_down(self, count: int | None = None) -> None:
        bottom = self.region.bottom if self.cursor.y <= self.region.bottom else self.lines - 1
        self.cursor.y = min(self.cursor.y + (count or 1), bottom)
        self.ensure_hbounds()

    def cursor_back(self, count: int | None = None) -> None:
        self.cursor.x = max(self.cursor.x - (count or 1), 0)

    def cursor_to_line(self, line: int | None = None) -> None:
        top, bottom = self.region if DECOM in self.mode else (0, self.lines - 1)
        self.cursor.y = min(top + (line or 1) - 1, bottom)

    def cursor_position(self, line: int | None = None, column: int | None = None) -> None:
        self.cursor_to_line(line)
        self.cursor_to_column(column)

    def backspace(self) -> None:
        if self.cursor.x == 0 and self.cursor.y and self.grid.rows[self.cursor.y - 1].wrapped:
            self.cursor.x, self.cursor.y = self.columns, self.cursor.y - 1
        self.cursor_back()

    def tab(self) -> None:
        if self.cursor.x < self.columns - 1:
            super().tab()
            self.ensure_hbounds()

    def back_tab(self, count: int) -> None:
        self.ensure_hbounds()
        stops = sorted(stop for stop in self.tabstops if stop < self.cursor.x)
        self.cursor.x = stops[-count] if count <= len(stops) else 0

    def save_cursor(self) -> None:
        cursor = self.cursor
        self._saved = (cursor.x, cursor.y, self.style, self.line_drawing.copy(), self.charset, DECOM in self.mode)

    def restore_cursor(self) -> None:
        self.cursor.x, y, self.style, line_drawing, self.charset, origin = self._saved
        self.cursor.y = min(y, self.lines - 1)
        self.line_drawing = line_drawing.copy()
        (self.mode.add if origin else self.mode.discard)(DECOM)
        self.ensure_hbounds()

    # Scrolling

    def set_region(self, top: int, bottom: int) -> None:
        if top < (bottom := min(bottom, self.lines)):
            self.margins = Margins(top - 1, bottom - 1)
            self.cursor.x = self.cursor.y = 0

    def index(self) -> None:
        self._advance(self.blank)

    def _advance(self, blank: Style) -> None:
        top, bottom = self.region
        if self.cursor.y == bottom:
            self.grid.scroll(top, bottom + 1, 1, blank)
        elif self.cursor.y < self.lines - 1:
            self.cursor.y += 1

    def reverse_index(self) -> None:
        if self.cursor.y == self.region.top:
            self.scroll_down(1)
        elif self.cursor.y:
            self.cursor.y -= 1

    def scroll_up(self, count: int) -> None:
        self.grid.scroll(self.region.top, self.region.bottom + 1, count, self.blank)

    def scroll_down(self, count: int) -> None:
        for _ in range(min(count, self.lines)):
            self.grid.insert(self.region.top, self.region.bottom + 1, 1, self.blank)

    # Editing

    def insert_lines(self, count: int | None = None) -> None:
        self.grid.insert(self.cursor.y, self._end_of_edit(), count or 1, self.blank)

    def delete_lines(self, count: int | None = None) -> None:
        self.grid.delete(self.cursor.y, self._end_of_edit(), count or 1, self.blank)

    def _end_of_edit(self) -> int:
        top, bottom = self.region
        return bottom + 1 if top <= self.cursor.y <= bottom else self.lines

    def insert_characters(self, count: int | None = None) -> None:
        self.row.insert(self.cursor.x, count or 1, self.columns, self.blank)

    def delete_characters(self, count: int | None = None) -> None:
        self.row.delete(self.cursor.x, count or 1, self.columns, self.blank)

    def erase_characters(self, count: int | None = None) -> None:
        self._erase(self.cursor.x, self.cursor.x + (count or 1))

    def erase_line(self, how: int) -> None:
        if how <= 2:
            self._erase(self.cursor.x if how == 0 else 0, self.cursor.x + 1 if how == 1 else self.columns)

    def erase_display(self, how: int) -> None:
        if how == 2 or how == self.cursor.x == self.cursor.y == 0:
            self.grid.clear(self.blank)
        elif how == 3:
            self.normal.clear_history()
        elif how <= 1:
            self.erase_line(how)
            top, end = (0, self.cursor.y) if how else (self.cursor.y + 1, self.lines)
            self.grid.erase(top, end, self.blank)

    def _erase(self, start: int, end: int) -> None:
        if start == 0 and end >= self.columns:
            self.grid.erase(self.cursor.y, self.cursor.y + 1, self.blank)
        else:
            self.row.erase(start, min(end, self.columns), self.blank)

    def alignment_display(self) -> None:
        for row in self.grid.rows:
            row.write(0, "E" * self.columns, PLAIN)
        self.margins = None
        self.cursor_position()
