import json
import os

import click

from termvis.system import files, paths

_FILES = {"config": "config.schema.json", "frame": "soul-frame.schema.json"}


@click.command("schema")
@click.argument("of", type=click.Choice(list(_FILES)), default="config")
@click.option("--compact", is_flag=True, help="On one line.")
def command(of: str, compact: bool) -> None:
    """Print the JSON Schema of the configuration, or of a SoulFrame."""
    text = files.read_text(os.path.join(paths.bundled("schemas"), _FILES[of]))
    click.echo(json.dumps(json.loads(text), separators=(",", ":")) if compact else text.rstrip())
