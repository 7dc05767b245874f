"""What the plugin's keys run: `python -m termvis.cli.key ACTION PANE CLIENT`."""

import sys

from termvis.cli import actions
from termvis.errors import TermvisError
from termvis.panes.tmux import Tmux, message

if __name__ == "__main__":
    action, pane, client = sys.argv[1:]
    try:
        if action == "toggle":
            actions.toggle(pane)
    except TermvisError as error:
        # tmux would lay a failed command's output over the user's pane.
        Tmux.current().run(message(client, f"termvis: {error}"))
