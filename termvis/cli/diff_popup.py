"""`termvis diff` in a tmux popup: `python -m termvis.cli.diff_popup HOST_PANE`."""

import os
import sys
import time

from termvis.errors import TermvisError
from termvis.panes.tmux import Command, literal, quoted, script

#: If the diff is over this soon, no pager has held it, and the popup would close before anyone had read it.
_READ_S = 1.0


def command(host: str) -> Command:
    """It opens on the caller's client. `display-popup` alone would keep the caller waiting until it closed."""
    program = quoted(sys.executable, "-P", "-m", "termvis.cli.diff_popup", host)
    return ["run-shell", "-b", "-C", literal(script(["display-popup", "-E", "-w", "90%", "-h", "90%", program]))]


def show(host: str) -> None:
    import click

    from termvis.cli.follow import diff

    os.environ["LESS"] = os.environ.get("LESS", "") + " -R -+F"  # a short diff stays open too
    began_at = time.monotonic()
    try:
        diff.command.main(["-t", host], standalone_mode=False)
    except TermvisError as error:
        click.echo(f"termvis: {error}")
        began_at = time.monotonic()
    if time.monotonic() - began_at < _READ_S:
        click.pause("Press any key to close.")


if __name__ == "__main__":
    show(sys.argv[1])
