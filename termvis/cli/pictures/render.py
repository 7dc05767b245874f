import json
import os

import click

from termvis.cli import parameters
from termvis.config.settings import from_json
from termvis.panes.tmux import Tmux
from termvis.render.pictures.capabilities import probe
from termvis.render.pictures.chain import LARGEST
from termvis.render.pictures.hooked import render_with_plugins


@click.command("render")
@click.argument("image", type=click.Path(readable=False))
@click.option("--alt", metavar="TEXT", default="", help="What to say where no picture can be shown.")
@click.option("--width", metavar="COLUMNS", type=click.IntRange(1, LARGEST.cols), help="Fit it to this width.")
@click.option("--height", metavar="ROWS", type=click.IntRange(1, LARGEST.rows), help="Fit it to this height.")
@parameters.as_json
def command(image: str, alt: str, width: int | None, height: int | None, as_json: bool) -> None:
    """Show a PNG, JPEG, GIF, WebP or SVG in the best way that this terminal, and tmux, allow.

    It tries kitty, iterm, sixels, symbols-truecolor, symbols-256, mono, ascii and plain text, or the modes in
    render.fallbackChain. A pipe gets no escape sequences unless FORCE_COLOR is set.
    """
    settings = from_json(parameters.configured())
    ask, obeys = settings.render.prefer_pixel_protocol, settings.theme.respect_no_color
    caps = probe(os.environ, tmux=Tmux.from_environment(), ask=ask, respect_no_color=obeys)
    picture = render_with_plugins(image, caps, settings, alt, width, height)
    if picture.warning:
        click.echo(f"termvis: {picture.warning}", err=True)
    click.echo(json.dumps(picture.as_json()) if as_json else picture.payload, color=True)
