import json
from contextlib import suppress

import click

from termvis.cli import parameters
from termvis.cli.target import choose_host
from termvis.panes.tmux import Tmux
from termvis.sidecar.client import Client
from termvis.sidecar.subscription import Subscription


@click.command("events")
@parameters.target
@click.option("--all", "everything", is_flag=True, help="From every host on this tmux server.")
def command(target: str | None, everything: bool) -> None:
    """Print a host's signals as they happen: one line of JSON each, with `ts`, `kind` and `pane`.

    With neither option, it follows the nearest host. It ends when that host does.
    """
    if everything and target:
        raise click.UsageError("Give either -t or --all.")
    tmux = Tmux.current()
    params = {} if everything else {"pane": choose_host(tmux, target)}
    feed = Subscription(tmux, "signal.subscribe", params, Client.of(tmux))
    with suppress(EOFError):
        while True:
            for method, signal in feed.wait(None):
                if method == "ended":
                    return
                print(json.dumps(signal), flush=True)
