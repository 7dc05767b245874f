import os
import shutil
import sys
import time

import click

from termvis.cli import parameters
from termvis.config.settings import from_json
from termvis.launcher.host import Host
from termvis.render.rail.look import for_output
from termvis.render.rail.rail import Rail
from termvis.render.rail.still import state_named, still_view
from termvis.soul_bios import State


@click.command("persona", context_settings=parameters.PASS_THROUGH)
@click.option("--title", metavar="TEXT", help="The heading, in place of the soul's name.")
@click.option("--avatar", type=click.Path(resolve_path=True), help="An image, or a folder with one for each emotion.")
@click.option("--state", metavar="STATE", default="idle", help=f"One of {', '.join(State)}. By default, idle.")
@click.option("--message", metavar="TEXT", help="A line under the state.")
@click.argument("argv", metavar="[-- COMMAND [ARGS]...]", nargs=-1, type=click.UNPROCESSED)
def command(title: str | None, avatar: str | None, state: str, message: str | None, argv: tuple[str, ...]) -> None:
    """Print the soul as one frame, with its archetype, role, style and traits. Then run COMMAND, if there is one.

    COMMAND is not watched; `termvis tmux` gives it a living rail. `termvis settings` changes the persona.
    """
    host = Host.find(list(argv)) if argv else None
    settings = from_json(parameters.configured({"life.title": title, "life.avatar": avatar, "life.message": message}))
    rail, now = Rail(for_output(os.environ, sys.stdout.isatty()), settings), time.time()
    print(rail.card(still_view(settings, state_named(state), now), now, shutil.get_terminal_size().columns), flush=True)
    if host:
        host.become()
