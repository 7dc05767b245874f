"""A jump's window, which is attached to another tmux server. Like a rail, it is known by its start command."""

import re
from collections.abc import Sequence

from termvis.panes.survey import Pane
from termvis.panes.tmux import Command, literal

_NAME = "termvis-jump"
#: If the command fails, the window stays until its message has been read.
_SCRIPT = 'unset TMUX; shift 2; "$@" || { printf "\\nPress Enter to close."; read -r _; }'


def target_of(pane: Pane) -> tuple[str, str] | None:
    """The server's id and the pane's, if this is such a window."""
    found = re.search(rf'{_NAME} (\d+-[0-9a-f]+) "?(%\d+)', pane.start_command) if _NAME in pane.start_command else None
    return (found[1], found[2]) if found else None


def open_new(title: str, session: str | None, target: tuple[str, str], argv: Sequence[str]) -> Command:
    """It prints the new pane's id."""
    where = ["-t", f"{session}:"] if session else []
    return ["new-window", "-d", "-P", "-F", "#{pane_id}", *where, "-n", literal(title), *_program(target, argv)]


def reuse(pane: str, target: tuple[str, str], argv: Sequence[str]) -> Command:
    return ["respawn-pane", "-k", "-t", pane, *_program(target, argv)]


def _program(target: tuple[str, str], argv: Sequence[str]) -> list[str]:
    return ["--", "/bin/sh", "-c", _SCRIPT, _NAME, *target, *argv]
