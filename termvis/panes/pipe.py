"""Taking a pane's pipe. A pane has only one, and a second `pipe-pane` silently replaces the first."""

import os
import sys

from termvis.panes.tmux import Command, literal, quoted, script

_HANDOVER = os.path.join(os.path.dirname(__file__), "handover.py")


def take(pane: str, inlet: str) -> Command:
    """If the pipe is free, have it sent to the socket `inlet`, and print the pane's id."""
    shell = "exec " + quoted(sys.executable, "-I", "-S", _HANDOVER, inlet, pane)
    unexpanded = literal(shell).replace("%", "%%")  # it also goes through strftime
    taking = script(["pipe-pane", "-t", pane, unexpanded], ["display-message", "-p", "-t", pane, "#{pane_id}"])
    return ["if-shell", "-F", "-t", pane, "#{?pane_pipe,0,1}", taking]


def close(pane: str) -> Command:
    return ["pipe-pane", "-t", pane]
