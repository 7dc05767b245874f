import os
import shutil
import sys
import time
from typing import Any

import click

from termvis.cli import parameters
from termvis.cli.follow import actions
from termvis.cli.start import launch_options
from termvis.cli.target import NoHostError, choose_host
from termvis.config.settings import Settings, from_json
from termvis.config.values import Values, merge
from termvis.errors import TermvisError
from termvis.launcher.launch import launch_anywhere
from termvis.launcher.wishes import Wishes
from termvis.panes.tmux import Tmux
from termvis.sidecar.client import Client


@click.command("life", context_settings=parameters.PASS_THROUGH)
@parameters.target
@click.option("--reader", "--plain", is_flag=True, help="Plain sentences, one for each change, for a screen reader.")
@parameters.host
@launch_options.options
@click.argument("argv", metavar="[-- COMMAND [ARGS]...]", nargs=-1, type=click.UNPROCESSED)
def command(target: str | None, host: str, state: str, argv: tuple[str, ...], **given: Any) -> None:
    """Show a host's rail in this pane: the nearest host's, unless -t names one. With no host, print one frame.

    With COMMAND it is `termvis tmux`, and a reader goes under the host. In a pipeline, COMMAND's output stays as it
    is, and the reader's lines go to standard error.
    """
    flags = launch_options.flags(**given)
    if argv and target:
        raise click.UsageError("Give either -t or a command.")
    if argv:
        launch_anywhere(list(argv), Wishes(rail=True, profile=host, flags=flags))
    settings = from_json(merge(parameters.configured(), flags))
    try:
        tmux = Tmux.current()
        pane = choose_host(tmux, target)
    except TermvisError as error:
        if target or (Tmux.from_environment() and not isinstance(error, NoHostError)):
            raise
        return _one_frame(settings, state)
    if host:
        actions.name_host(tmux, pane, host)
    return _follow(tmux, pane, flags, settings.accessibility.screen_reader_mode or not sys.stdout.isatty())


def _follow(tmux: Tmux, pane: str, flags: Values, as_reader: bool) -> None:
    from termvis.cli.rail import show_rail
    from termvis.cli.reader import read_aloud

    # Speech and a session id belong to the soul. The other flags are this renderer's alone.
    soul = {key: value for key, value in flags.get("life", {}).get("soul", {}).items() if key in ("reply", "session")}
    with Client.of(tmux) as client:
        actions.share_keys()
        client.call("host.adjust", {"pane": pane, **soul})
    (read_aloud if as_reader else show_rail)(tmux, pane, flags)


def _one_frame(settings: Settings, state: str) -> None:
    from termvis.render.rail.look import for_output
    from termvis.render.rail.rail import Rail
    from termvis.render.rail.still import state_named, still_view
    from termvis.render.reader import Reader

    now, (cols, rows) = time.time(), shutil.get_terminal_size()
    view = still_view(settings, state_named(state), now)
    if settings.accessibility.screen_reader_mode:
        click.echo("\n".join(Reader(settings).lines(view)))
    else:
        frame = Rail(for_output(os.environ, sys.stdout.isatty()), settings).still(
            view, now, min(cols, 40), min(max(rows - 2, 5), 32)
        )
        print(frame)
