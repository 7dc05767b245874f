"""Opening the board in a popup. It imports little, since the board's own process has yet to start."""

import os
import sys

from termvis.cli.follow.all_hosts import start_hub_if_needed
from termvis.errors import TermvisError
from termvis.panes import options
from termvis.panes.jump import find_client
from termvis.panes.survey import Survey
from termvis.panes.tmux import Tmux, argument, quoted, unaliased

#: Rows for each host, and for all else. A smaller terminal is filled.
_EACH, _REST, _LOWEST = 3, 15, 24
#: Columns for hosts on two lines each, and for more hosts, which get one long line.
_WIDTH, _CROWDED_WIDTH = 112, 160


def open_popup(client_name: str | None = None) -> None:
    tmux = Tmux.current()
    survey = Survey.take(tmux)
    if not (client := find_client(tmux, survey, client_name)):
        raise TermvisError("no client is attached to show the board; run `termvis board` in a terminal")
    hosts = sum(bool(pane.options[options.HOST]) for pane in survey.panes.values())
    cols, rows = client.size
    hosts = rows if start_hub_if_needed(tmux) else hosts  # how many they have, only the hub knows
    width = min(cols, _CROWDED_WIDTH if 2 * hosts + _REST > rows else _WIDTH)
    height = min(rows, max(_LOWEST, hosts * _EACH + _REST))
    program = "exec " + quoted(sys.executable, "-P", "-m", "termvis.cli.follow.live_board", client.name)
    popup = ["display-popup", "-E", "-c", client.name, "-d", "/", "-w", str(width), "-h", str(height), program]
    os.execvp("tmux", ["tmux", "-u", "-S", tmux.socket, *map(argument, unaliased(popup))])  # it lasts as the popup does
