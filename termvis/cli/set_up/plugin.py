import click

from termvis.panes import alerts
from termvis.panes.plugin import loading
from termvis.panes.survey import Survey
from termvis.panes.tmux import Tmux
from termvis.sidecar.address import ensure_running


@click.command("plugin")
@click.argument("action", type=click.Choice(["load", "unload"]))
def command(action: str) -> None:
    """Load the tmux plugin into this tmux server, or take it out again.

    It binds those of its keys that are free, and has hosts noticed in every pane. `termvis setup` offers the line for
    tmux.conf that loads it at each start.
    """
    tmux = Tmux.current()
    if action == "unload":
        loading.unload(tmux)
    else:
        load_plugin(tmux)


def load_plugin(tmux: Tmux) -> None:
    problems = loading.load(tmux)
    ensure_running(tmux)
    for problem in problems:
        click.echo(f"termvis: {problem}", err=True)
    if problems and (clients := Survey.take(tmux).clients):  # from tmux.conf, nobody sees our stderr
        tmux.run(*(alerts.message(f"termvis: {problems[0]}", client) for client in clients))
