"""What the plugin's keys run: `python -m termvis.cli.key ACTION PANE CLIENT [FIRST_ROW]`."""

import sys

from termvis.errors import TermvisError
from termvis.panes import alerts
from termvis.panes.plugin import keys
from termvis.panes.tmux import Tmux


def press(action: str, pane: str, client: str, first: str = "0") -> None:
    if action == "toggle":
        from termvis.cli.follow.actions import toggle

        return toggle(pane)
    from termvis.cli.follow import overview

    if action == "jump":
        return overview.jump(client or None)
    return overview.choose(client or None, keys.shell_command(action, pane, client), int(first))


if __name__ == "__main__":
    try:
        press(*sys.argv[1:])
    except TermvisError as error:
        # tmux would lay a failed command's output over the user's pane.
        Tmux.current().run(alerts.message(f"termvis: {error}"))
