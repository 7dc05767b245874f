import click

from termvis.config import remembered


@click.command("mute")
@click.argument("wanted", metavar="[on|off]", type=click.Choice(["on", "off"], False), required=False)
def command(wanted: str | None) -> None:
    """Turn the notices off or on again, for every host and until further notice. With no argument, switch."""
    muted = wanted == "on" if wanted else not remembered.recall().get("muted")
    remembered.remember(muted=muted)
    click.echo("Notices are off." if muted else "Notices are on.")
