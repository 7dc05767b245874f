"""The row in which an agent says that it is at work, or how to interrupt it."""

from typing import NamedTuple

from termvis.data.screen import Screen
from termvis.data.style import Style
from termvis.hosts.tables import compiled
from termvis.sources.screen.general import words
from termvis.sources.screen.general.cells import bare

#: It is among so many written rows at the bottom, with the input box, a plan and a footer.
ROWS_FROM_BOTTOM = 14
_SET_APART = r"(?:^|[(\[·•|,…—–]|\.\.\.|\ds|[^\x00-\x7f]) ?$|  $"


class StatusRow(NamedTuple):
    row: int
    has_hint: bool  # of how to interrupt
    says_doing: bool  # "Thinking…"


def status_rows(screen: Screen, typed_in: int | None) -> list[StatusRow]:
    found = []
    for row in [row for row, line in enumerate(screen.lines) if bare(line) and row != typed_in][-ROWS_FROM_BOTTOM:]:
        line = screen.lines[row]
        has_hint = _has_hint(screen, row)
        doing = compiled(rf"\W{{0,16}}{words.DOING}").match(line)
        is_marked = compiled(rf"^\W*[^\w\s{words.BORDERS}]|{words.ELLIPSIS}").search(line)
        if has_hint or (doing and is_marked):
            found.append(StatusRow(row, has_hint, bool(doing or compiled(words.STOPWATCH).search(line))))
    return found


def _has_hint(screen: Screen, row: int) -> bool:
    """In prose, the same words run on in their sentence and its style. Under a menu, they close that."""
    line = screen.lines[row]
    hint = compiled(words.INTERRUPT_HINT).search(line)
    if not hint or compiled(words.MENU_KEYS).search(line):
        return False
    styles = [style for char, style in zip(line, screen.styles(row), strict=True) if char.isalnum()]
    before = line[: hint.start()]
    first = sum(map(str.isalnum, before))
    is_apart = not first or styles[first - 1] != styles[first] or compiled(_SET_APART).search(before)
    return (
        bool(is_apart) and not before.endswith(('"', "“", "`", "'")) and (len(set(styles)) > 1 or _is_muted(styles[0]))
    )


def _is_muted(style: Style) -> bool:
    """Not the colour of prose, which is the terminal's own, or nearly white or black."""
    if isinstance(style.fg, tuple):
        return style.dim or (max(style.fg) > 80 and min(style.fg) < 190)
    return style.dim or style.fg not in (None, 0, 7, 15, 231, *range(251, 256))
