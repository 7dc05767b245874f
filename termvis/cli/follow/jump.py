import click

from termvis.cli.follow import board_popup, overview


@click.command("jump")
@click.option("--list", "from_list", is_flag=True, help="Choose from the board, in a popup.")
def command(from_list: bool) -> None:
    """Go to the host that has needed you longest, or else to a result that you have not seen.

    Run it again for the next. A host of another tmux server, or of a remote, opens in a window of its own.
    """
    if from_list:
        board_popup.open_popup()
    else:
        overview.jump()
