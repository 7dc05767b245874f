"""Options and arguments that several commands share."""

import os

import click

from termvis.config.load import load
from termvis.config.values import Values, nested
from termvis.hosts import catalog

#: Everything from the host's command on is the host's, with or without `--`.
PASS_THROUGH = {"allow_interspersed_args": False}

target = click.option("-t", "--target", metavar="PANE", help="A tmux pane, such as %3 or work:1.0.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
host = click.option(
    "--host",
    metavar="HOST",
    default="",
    callback=lambda _context, _parameter, name: name and catalog.known(name),
    shell_complete=lambda _context, _parameter, typed: [name for name in catalog.names() if name.startswith(typed)],
    help="Which agent this is, such as claude, codex, gemini or generic. By default termvis works it out.",
)
host_command = click.argument("argv", metavar="-- COMMAND [ARGS]...", nargs=-1, required=True, type=click.UNPROCESSED)


def configured(flags: Values | None = None) -> Values:
    """The settings here, as far as they differ from the defaults. `flags` go by dotted keys; None is not given."""
    given = {key: value for key, value in (flags or {}).items() if value is not None}
    if given:
        from termvis.config.check import check_flags

        given = check_flags(given)
    loaded = load(os.getcwd(), nested(given))
    for problem in loaded.errors + loaded.warnings:
        click.echo(f"termvis: {problem}", err=True)
    return loaded.values
