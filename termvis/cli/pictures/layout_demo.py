import os
import shutil
import sys
from typing import get_args

import click

from termvis.cli import parameters
from termvis.config.settings import Archetype, Language, ThemeName, from_json
from termvis.render.rail.gallery import LAYOUTS, Gallery
from termvis.render.rail.look import for_output
from termvis.render.terminal.themes import THEMES
from termvis.soul_bios import Emotion

_EMOTIONS = [emotion.value for emotion in Emotion]


@click.command("layout-demo")
@click.option("--only", type=click.Choice(["layouts", "emotions", "themes"]), help="Show one part.")
@click.option("--layout", type=click.Choice(list(LAYOUTS)), help="Show this layout alone.")
@click.option("--emotion", type=click.Choice(_EMOTIONS), metavar="EMOTION", help=f"Show one of {', '.join(_EMOTIONS)}.")
@click.option("--theme", type=click.Choice(list(THEMES)), help="Draw in this theme, and leave out the others.")
@click.option("--archetype", type=click.Choice(get_args(Archetype)), help="Draw this character.")
@click.option("--language", type=click.Choice(get_args(Language)), help="Draw the rail in this language.")
@click.option("--background", type=click.Choice(["dark", "light"]), help="Draw straight on a terminal of this kind.")
@click.option("--width", type=click.IntRange(1, 1000), metavar="COLS", help="By default, the terminal's.")
def command(
    only: str | None,
    layout: str | None,
    emotion: str | None,
    theme: ThemeName | None,
    archetype: str | None,
    language: str | None,
    background: str | None,
    width: int | None,
) -> None:
    """Show every layout, emotion and theme, with your settings and a sample turn.

    Nothing is saved. Down a pipe it is plain text, unless FORCE_COLOR is set.
    """
    flags = {
        "theme.name": theme,
        "theme.background": background,
        "ui.language": language,
        "life.soul.persona.archetype": archetype,
    }
    settings = from_json(parameters.configured(flags))
    gallery = Gallery(
        for_output(os.environ, sys.stdout.isatty()), settings, width or shutil.get_terminal_size().columns
    )
    parts = {
        "layouts": lambda: gallery.layouts([layout] if layout else list(LAYOUTS)),
        "emotions": lambda: gallery.emotions([emotion] if emotion else _EMOTIONS),
        "themes": lambda: gallery.themes([theme] if theme else list(THEMES)),
    }
    wanted = {only, layout and "layouts", emotion and "emotions"}
    for name in [name for name in parts if name in wanted] or parts:
        print(name.title(), "", *parts[name](), sep="\n", flush=True)
