import click

from termvis.cli import parameters
from termvis.cli.follow import overview


@click.command("status")
@click.option("--all", "everywhere", is_flag=True, help="Also those of your other tmux servers, and of your remotes.")
@parameters.as_json
def command(everywhere: bool, as_json: bool) -> None:
    """List every host on this tmux server, with those that need you first.

    With the plugin loaded, that includes the hosts that were started without termvis.
    """
    overview.status(as_json, everywhere)
