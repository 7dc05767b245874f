"""The screens of several panes, from one tmux call."""

from collections.abc import Iterable

from termvis.panes.survey import row_format, rows
from termvis.panes.tmux import Command
from termvis.screen import Screen

_FIELDS = """pane_id pane_width pane_height cursor_x cursor_y cursor_flag alternate_on history_size
    pane_current_command pane_title"""
_HEADER = row_format("screen", _FIELDS.split())


def commands(panes: Iterable[str]) -> list[Command]:
    """In copy mode too, capture-pane gives the live screen."""
    pairs = ((["display-message", "-p", "-t", pane, _HEADER], ["capture-pane", "-p", "-t", pane]) for pane in panes)
    return [command for pair in pairs for command in pair]


def screens(output: str) -> dict[str, Screen]:
    """By pane. One that has closed meanwhile is left out."""
    found = {}
    for pane, *numbers, command, title, text in rows(output, "screen"):
        if all(number.isdecimal() for number in numbers):
            cols, height, x, y, shown, alternate, scrolled = map(int, numbers)
            lines = tuple(text.expandtabs().split("\n")[1 : height + 1])  # tmux 3.6 keeps tabs
            if text.count("\n") > height:
                found[pane] = Screen(lines, cols, title.strip(), x, y, bool(shown), bool(alternate), scrolled, command)
    return found
