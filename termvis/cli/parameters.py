"""Options and arguments that several commands share."""

import click

from termvis.hosts import catalog

#: Everything from the host's command on is the host's, with or without `--`.
PASS_THROUGH = {"allow_interspersed_args": False}

target = click.option("-t", "--target", metavar="PANE", help="A tmux pane, such as %3 or work:1.0.")
host = click.option(
    "--host",
    metavar="HOST",
    default="",
    shell_complete=lambda _context, _parameter, typed: [name for name in catalog.names() if name.startswith(typed)],
    help="Read the screen as gemini, codex, claude, copilot, opencode or generic. By default it is recognised.",
)
host_command = click.argument("argv", metavar="-- COMMAND [ARGS]...", nargs=-1, required=True, type=click.UNPROCESSED)
