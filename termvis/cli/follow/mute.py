import click

from termvis.config import remembered


@click.command("mute")
@click.argument("wanted", metavar="[on|off]", type=click.Choice(["on", "off"], False), required=False)
def command(wanted: str | None) -> None:
    """Mute the notices of every host (`on`), or unmute them (`off`). With no argument, switch."""
    muted = wanted == "on" if wanted else not remembered.recall().get("muted")
    remembered.remember(muted=muted)
    click.echo("Notices are off." if muted else "Notices are on.")
