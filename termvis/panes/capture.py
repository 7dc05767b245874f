"""The screens of several panes, from one tmux call."""

from collections.abc import Mapping

from termvis.data.screen import ROWS_ABOVE, Screen
from termvis.panes.survey import row_format, rows
from termvis.panes.tmux import Command, script

_FIELDS = """pane_id pane_width pane_height cursor_x cursor_y cursor_flag alternate_on history_size
    pane_current_command pane_title"""
_HEADER = row_format("screen", _FIELDS.split())
#: While the scrollback grows by fewer rows than this between two looks, no more of it is captured.
_FEW_ROWS = 16

#: By pane, the length of its scrollback at the last look.
Scrolled = Mapping[str, int]


def commands(panes: Scrolled) -> list[Command]:
    """In copy mode too, capture-pane gives the live screen."""
    found: list[Command] = []
    for pane, before in panes.items():
        near, far = (script(["capture-pane", "-p", "-t", pane, "-S", f"-{rows}"]) for rows in (_FEW_ROWS, ROWS_ABOVE))
        is_near = f"#{{&&:#{{e|>=:#{{history_size}},{before}}},#{{e|<:#{{history_size}},{before + _FEW_ROWS}}}}}"
        found += [["display-message", "-p", "-t", pane, _HEADER], ["if-shell", "-F", "-t", pane, is_near, near, far]]
    return found


def screens(output: str, panes: Scrolled) -> dict[str, Screen]:
    """By pane. One that has closed meanwhile is left out."""
    found = {}
    for pane, *numbers, command, title, text in rows(output, "screen"):
        if pane in panes and all(number.isdecimal() for number in numbers):
            cols, height, x, y, shown, alternate, scrolled = map(int, numbers)
            top = min(scrolled, _FEW_ROWS if 0 <= scrolled - panes[pane] < _FEW_ROWS else ROWS_ABOVE)
            captured = tuple(text.expandtabs().split("\n")[1:-1])  # tmux 3.6 keeps tabs
            if len(lines := captured[top : top + height]) == height:
                modes = bool(shown), bool(alternate)
                found[pane] = Screen(lines, cols, title.strip(), x, y, *modes, scrolled, command, captured[:top])
    return found
