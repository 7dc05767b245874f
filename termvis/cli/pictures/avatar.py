import json
import os
import re
from pathlib import Path
from typing import get_args

import click

from termvis.cli import parameters
from termvis.config.settings import Fit, from_json
from termvis.data.text import excerpt, printable
from termvis.errors import TermvisError
from termvis.render.avatar import own
from termvis.render.avatar.preview import ALIGNMENTS, Preview, choose
from termvis.render.pictures.sources import MANIFEST
from termvis.render.rail.look import for_output


def _scale(_context: click.Context, _parameter: click.Parameter, text: str | None) -> str | None:
    if text is None or text.lower() == "max" or (re.fullmatch(r"\d*\.?\d+", text) and 0 < float(text) <= 100):
        return text
    raise click.BadParameter("give max, or a number above 0 and up to 100.")


def _located(given: str) -> str:
    """A pet may be given by its manifest, or by its id. A file or folder of that name comes first."""
    if os.path.basename(given) == MANIFEST and os.path.isfile(given):
        return os.path.dirname(given) or os.curdir
    if os.path.lexists(given) or os.sep in given:
        return given
    pets = Path(os.environ.get("CODEX_HOME") or "~/.codex", "pets").expanduser()
    ids = sorted(manifest.parent.name for manifest in pets.glob(f"*/{MANIFEST}"))
    if given in ids:
        return str(pets / given)
    if "." in given:
        return given
    there = f"the pets in {pets} are {excerpt(', '.join(ids), 200)}" if ids else f"{pets} has no pets"
    raise TermvisError(printable(f"{given} does not exist, and is no pet's id; {there}"))


@click.command("avatar")
@click.argument("image", type=click.Path(readable=False))
@click.option("--width", metavar="COLUMNS", type=click.IntRange(4, 200), help="The most that it takes; 28 by default.")
@click.option("--height", metavar="ROWS", type=click.IntRange(2, 100), help="The most that it takes; 14 by default.")
@click.option("--fit", type=click.Choice(get_args(Fit), case_sensitive=False), help="How it fills that box.")
@click.option(
    "--align",
    metavar="Y,X",
    shell_complete=lambda _context, _parameter, typed: [name for name in ALIGNMENTS if name.startswith(typed)],
    help="top, mid or bottom, then left, mid or right, as in top,mid.",
)
@click.option(
    "--scale", metavar="max|FACTOR", callback=_scale, help="Zoom: 0.5 is half of the fitted size, and 2 twice."
)
@click.option("--no-ui", is_flag=True, help="Print the preview, and take no keys.")
@click.option("--save", is_flag=True, help="Save the choice without asking.")
@parameters.as_json
def command(
    image: str,
    width: int | None,
    height: int | None,
    fit: str | None,
    align: str | None,
    scale: str | None,
    no_ui: bool,
    save: bool,
    as_json: bool,
) -> None:
    """Preview an image or a pet as the rail will show it, adjust it with the keys, and save it with Enter.

    IMAGE is a PNG, JPEG, GIF, WebP or SVG, which may be animated. Or it is a folder of them that are named for
    emotions: idle.png, and any of waiting, failing, unchecked, passed, limited, curious, blink, thinking, speaking,
    delighted, focused, guarded, tired and sleepy. Or it is a Codex pet: its folder, or its id in ~/.codex/pets.

    With --no-ui, --json or no terminal, nothing is saved without --save.
    """
    own.check(image := _located(image))
    flags = {"": image, "Width": width, "Height": height, "Fit": fit, "Align": align, "Scale": scale}
    settings = from_json(parameters.configured({f"life.avatar{key}": value for key, value in flags.items()}))
    preview = Preview(settings, for_output(os.environ, os.isatty(1)))
    if asks := not (no_ui or as_json or save) and os.isatty(0) and os.isatty(1) and os.environ.get("TERM") != "dumb":
        save = choose(preview)
    else:
        payload, note = preview.printed()
    saved = None
    if save:
        from termvis.config import edit

        saved = edit.save(preview.choice)
    if as_json:
        choice = {key.removeprefix("life."): value for key, value in preview.choice.items()}
        click.echo(json.dumps({**choice, "payload": payload, "note": note or None, "saved": saved}))
        return
    if not asks:
        click.echo("\n".join(filter(None, [payload, note])), color=True)
    hint = "" if asks else " Add --save to keep it."
    click.echo(f"Saved in {printable(saved)}." if saved else f"Nothing was saved.{hint}", err=True)
