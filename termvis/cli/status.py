import click

from termvis.cli import overview, parameters


@click.command("status")
@parameters.as_json
def command(as_json: bool) -> None:
    """List every host on this tmux server, with those that need you first.

    With the plugin loaded, that includes the hosts that were started without termvis.
    """
    overview.status(as_json)
