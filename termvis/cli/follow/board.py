import click

from termvis.cli.follow import live_board


@click.command("board")
@click.option("--plain", "--reader", is_flag=True, help="Plain sentences, one line for each host, for a screen reader.")
def command(plain: bool) -> None:
    """Show every host on one live screen, with those that need you first.

    Enter or a click goes to a host, d shows its diff, / filters, and q closes. It can stay open in a pane, and with the
    plugin, prefix G opens it in a popup. Down a pipe, it prints the plain form once.
    """
    live_board.show(plain)
