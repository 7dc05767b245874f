import click

from termvis.cli import parameters
from termvis.cli.follow import actions


@click.command("toggle")
@parameters.target
@parameters.host
def command(target: str | None, host: str) -> None:
    """Open or close the rail beside a pane: this one, unless -t names another.

    Whatever runs there is watched from then on, and its soul lives on while the rail is closed. A --host that is new
    for the pane leaves an open rail open.
    """
    actions.toggle(target, host)
