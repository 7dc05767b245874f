import click

from termvis.panes import plugin
from termvis.panes.tmux import Tmux


@click.command("plugin")
@click.argument("action", type=click.Choice(["load", "unload"]))
def command(action: str) -> None:
    """Load the tmux plugin into this tmux server, or take it out again.

    It binds the keys that are free. A line in tmux.conf loads it at every start.
    """
    tmux = Tmux.current()
    for clash in plugin.load(tmux) if action == "load" else plugin.unload(tmux):
        click.echo(f"termvis: {clash}", err=True)
