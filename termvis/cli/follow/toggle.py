import click

from termvis.cli import parameters
from termvis.cli.follow import actions


@click.command("toggle")
@parameters.target
def command(target: str | None) -> None:
    """Open or close the rail beside a pane: this one, unless -t names another.

    Whatever runs there is watched from then on, and its soul lives on while the rail is closed.
    """
    actions.toggle(target)
