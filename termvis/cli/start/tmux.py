from typing import Any

import click

from termvis.cli import parameters
from termvis.cli.start import launch_options
from termvis.launcher.launch import launch
from termvis.launcher.wishes import Wishes


@click.command("tmux", context_settings=parameters.PASS_THROUGH)
@parameters.host
@launch_options.options
@parameters.host_command
def command(host: str, argv: tuple[str, ...], state: str, **given: Any) -> None:
    """Run COMMAND untouched, with its rail beside it.

    Outside tmux, this makes a tmux session for it, and ends with its exit status.
    """
    launch(list(argv), Wishes(rail=True, profile=host, flags=launch_options.flags(**given)))
