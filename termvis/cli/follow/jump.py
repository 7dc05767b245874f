import click

from termvis.cli.follow import overview
from termvis.panes.plugin import keys


@click.command("jump")
@click.option("--list", "from_list", is_flag=True, help="Choose from a popup of all the hosts.")
def command(from_list: bool) -> None:
    """Go to the host that has needed you longest, or else to a result that you have not seen.

    Again, it goes on to the next.
    """
    if from_list:
        overview.choose(None, keys.shell_command("list", "", ""))
    else:
        overview.jump()
