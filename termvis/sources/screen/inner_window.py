"""What an inner tmux or screen draws around its active pane: a status line, and the panes around it."""

from bisect import bisect_right
from functools import partial
from itertools import accumulate
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from termvis.data.screen import Rows, Screen
from termvis.hosts.tables import compiled

#: tmux's own `[work] 0:claude*`, and screen's `0*$ claude`.
_WINDOW_LIST = r"^\[[^\]]{1,40}\] ?<?\d+:\S|(?:^| )\d+\*[$!@]* \S"
#: A themed one is a coloured bar with a window's number, a clock or a Powerline arrow in it.
_THEMED = r"\b\d\d:\d\d\b|(?:^| )\d{1,2}(?::| {1,2})[^\W\d]|[\ue0b0-\ue0bf]"
#: tmux shows the start of its pane's title there, and by default does not pass it on.
_TITLE = r'"(.{0,21})" \d\d:\d\d '
_CURRENT = r"\b(\d+)(?::\S*)?\*"
#: With `status 2`, or one tmux inside another.
_MAX_ROWS = 2
_BORDER = "[│├┤┼]"
#: A line that runs down nearer than this to an edge is a host's own box.
_MIN_COLS = 10
#: A host draws rules too, but the one between two panes is partly green, to show which is active.
_RULE, _GREEN = "[─┬┴┼]{10,}$", 2


class InnerWindow(NamedTuple):
    screen: Screen  # of the same height, with blank rows at the bottom in place of the status line
    number: str | None = None  # with its pane's place; None with no status line, and empty if that does not say


def inner_window(screen: Screen) -> InnerWindow:
    height = len(screen.lines)
    if not screen.alternate or height <= 2 * _MAX_ROWS:
        return InnerWindow(screen)
    top, bottom = _count(screen, range(_MAX_ROWS)), _count(screen, range(height - 1, height - 1 - _MAX_ROWS, -1))
    if not top + bottom:
        return InnerWindow(screen)
    status = "\n".join(screen.lines[:top] + screen.lines[height - bottom :])
    title, current = compiled(_TITLE).search(status), compiled(_CURRENT).search(status)
    shown = _rows(screen, top, height - bottom)._replace(title=title[1].strip() if title else screen.title)
    edges = _edges(shown.lines[: height - top - bottom], shown.cols)
    side = sum(edge < shown.cursor_x for edge in edges[1:-1])
    if len(edges) > 2:
        shown = _between(shown, edges[side] + 1, edges[side + 1])
    rules = [-1, *filter(partial(_is_border, shown), range(height - top - bottom)), height]
    level = sum(rule < shown.cursor_y for rule in rules[1:-1])
    if len(rules) > 2:
        shown = _rows(shown, rules[level] + 1, rules[level + 1])
    return InnerWindow(shown, f"{current[1]}.{side}.{level}" if current else "")


def _rows(screen: Screen, first: int, end: int) -> Screen:
    """Moved to the top, with blank rows below them."""
    return screen._replace(
        lines=screen.lines[first:end] + ("",) * (len(screen.lines) - (end - first)),
        cursor_y=max(0, screen.cursor_y - first),
        read_styles=lambda row: screen.styles(row + first) if row + first < end else (),
    )


def _is_border(screen: Screen, row: int) -> bool:
    line = screen.lines[row]
    if len(line) != screen.cols or not compiled(_RULE).match(line):
        return False
    return {style.fg for style in screen.styles(row)} == {_GREEN, None}


def _edges(lines: Rows, cols: int) -> list[int]:
    """The columns of the borders that run from top to bottom, between those just outside the screen."""
    columns = set(range(_MIN_COLS, cols - _MIN_COLS))
    for line in lines:
        if columns:
            columns &= {_width(line[: found.start()]) for found in compiled(_BORDER).finditer(line)}
    return [-1, *sorted(columns), cols]


def _between(screen: Screen, left: int, right: int) -> Screen:
    cuts = []
    for line in screen.lines:
        columns = list(accumulate(map(_width, line), initial=0))
        cuts.append(slice(bisect_right(columns, left) - 1, bisect_right(columns, right) - 1))
    return screen._replace(
        lines=tuple(line[cut].rstrip() for line, cut in zip(screen.lines, cuts, strict=True)),
        cols=right - left,
        cursor_x=screen.cursor_x - left,
        read_styles=lambda row: screen.styles(row)[cuts[row]],
    )


def _width(text: str) -> int:
    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)


def _count(screen: Screen, rows: range) -> int:
    return next((count for count, row in enumerate(rows) if not _is_status(screen, row, row + rows.step)), len(rows))


def _is_status(screen: Screen, row: int, inner_row: int) -> bool:
    line = screen.lines[row]
    if compiled(_WINDOW_LIST).search(line):
        return True
    if not compiled(_THEMED).search(line):
        return False
    styles = screen.styles(row)
    # A host may paint all of its screen, so the bar must differ from the row beside it.
    beside = {(style.bg, style.reverse) for style in screen.styles(inner_row)[:1]}
    is_painted = all(style.bg is not None or style.reverse for style in (styles[0], styles[len(line) // 2]))
    return is_painted and (styles[0].bg, styles[0].reverse) not in beside
