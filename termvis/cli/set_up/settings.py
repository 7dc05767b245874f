import json
import os
from typing import Any

import click

from termvis.cli import parameters
from termvis.cli.follow import actions
from termvis.cli.set_up import setting_options
from termvis.config import edit, jsonc
from termvis.config.check import keys
from termvis.config.load import load, project_file, user_file
from termvis.config.settings import from_json
from termvis.config.values import Values
from termvis.data import wire
from termvis.errors import TermvisError


@click.command("settings")
@setting_options.options
@click.option(
    "--set",
    "assignments",
    metavar="KEY=VALUE",
    multiple=True,
    shell_complete=lambda _context, _parameter, typed: [f"{key}=" for key in keys() if key.startswith(typed)],
    help="Any other setting, such as theme.name=neon-vein. With no VALUE, back to its default.",
)
@click.option("--yes", is_flag=True, expose_value=False, hidden=True)
@click.option("--show", is_flag=True, help="Print the settings that hold here. That is the default.")
@parameters.as_json
def command(assignments: tuple[str, ...], show: bool, as_json: bool, **given: str | None) -> None:
    """Show the settings, or change them in your own file. A running rail follows at once."""
    if changes := setting_options.changes(given) | dict(map(_assignment, assignments)):
        click.echo(f"Saved {edit.save(changes)}.", err=show or as_json)
        actions.share_keys()
        if not (show or as_json):
            return
    loaded = load(os.getcwd())
    if loaded.errors:
        raise TermvisError(loaded.errors[0])
    for warning in loaded.warnings:
        click.echo(f"termvis: {warning}", err=True)
    values = wire.encode(from_json(loaded.values))
    if as_json:
        click.echo(json.dumps(values, indent=2, ensure_ascii=False))
        return
    for path in filter(os.path.exists, [project_file(os.getcwd()) or "", user_file()]):
        click.echo(f"# from {path}")
    for key in keys():
        click.echo(f"{key} = {json.dumps(_at(values, key), ensure_ascii=False)}")


def _assignment(text: str) -> tuple[str, Any]:
    written, equals, value = text.partition("=")
    key = next((key for key in keys() if key.lower() == written.strip().lower()), None)
    if key is None or not equals:
        raise TermvisError(f"--set takes KEY=VALUE, with a key that `termvis settings` lists; got {written!r}", 2)
    is_list = keys()[key].get("type") == "array"
    if is_list and value.startswith("["):
        return key, jsonc.parse(value, key)
    return key, (value.split(",") if is_list else value) if value else None


def _at(values: Values, key: str) -> Any:
    section, _, rest = key.partition(".")
    return _at(values[section], rest) if rest else values.get(section)
