import click

from termvis.cli import parameters
from termvis.launcher.launch import launch
from termvis.launcher.wishes import Wishes


@click.command("run", context_settings=parameters.PASS_THROUGH)
@parameters.host
@parameters.host_command
def command(host: str, argv: tuple[str, ...]) -> None:
    """Run COMMAND untouched and watched, with no rail.

    Outside tmux, this just runs COMMAND.
    """
    launch(list(argv), Wishes(rail=False, profile=host))
