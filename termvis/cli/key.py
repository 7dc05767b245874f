"""What the plugin's keys run: `python -m termvis.cli.key ACTION PANE CLIENT`."""

import sys

from termvis.errors import TermvisError
from termvis.panes import alerts
from termvis.panes.tmux import Tmux


def press(action: str, pane: str, client: str) -> None:
    if action == "toggle":
        from termvis.cli.follow.actions import toggle

        return toggle(pane)
    if action == "jump":
        from termvis.cli.follow.overview import jump

        return jump(client or None)
    from termvis.cli.follow.board_popup import open_popup

    return open_popup(client or None)


if __name__ == "__main__":
    try:
        press(*sys.argv[1:])
    except TermvisError as error:
        # tmux would lay a failed command's output over the user's pane.
        Tmux.current().run(alerts.message(f"termvis: {error}"))
