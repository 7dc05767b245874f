import click

from termvis.sidecar.api.hook_sender import forward_hook


@click.command("hook")
@click.argument("host")
def command(host: str) -> None:
    """Take one hook payload of HOST's on standard input, and pass it to the soul of the pane.

    Hosts run this; `termvis adapter` sets them up to. It prints nothing, and always exits 0.
    """
    forward_hook(host)
