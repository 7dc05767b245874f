import json
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import click

from termvis.cli import parameters
from termvis.config.load import load
from termvis.config.settings import Remote, from_json
from termvis.data import wire
from termvis.errors import TermvisError
from termvis.sidecar.client import Client, DisconnectedError
from termvis.sidecar.hub_address import greeting, hub_address


@click.group("remote")
def command() -> None:
    """List the hosts of other machines here, with their verdicts and notices.

    Each needs tmux and termvis, and a command that reaches it without asking anything, such as ssh with a key.
    """


@command.command("add")
@click.argument("name")
@click.argument("argv", metavar="[-- COMMAND [ARGS]...]", nargs=-1, type=click.UNPROCESSED)
@click.option("--program", metavar="PATH", help="Where termvis is there, if not on PATH or in the usual places.")
def add(name: str, argv: tuple[str, ...], program: str | None) -> None:
    """Try a remote, and keep it if it answers. One that has this name already is replaced.

    COMMAND runs a program there: `ssh NAME` by default, or such as `docker exec -i box` or `kubectl exec -i pod --`.
    """
    from termvis.panes.tmux import NoServerError, Tmux
    from termvis.remotes import commands, trial
    from termvis.sidecar.address import ensure_running

    others = [one for one in _configured() if one.name.lower() != name.lower()]
    wanted = _checked(name, argv, program)
    link = trial.first_that_is_there(
        [replace(wanted, program=one) for one in ([program] if program else commands.PROGRAMS)]
    )
    if not link.is_up:
        raise TermvisError(f"{name} was not added: {link.problem}")
    _save([*others, link.remote])
    click.echo(f"Added {name}: {trial.describe(link)}.")
    if not link.servers:
        click.echo("To have its hosts found, run `termvis plugin load` in tmux there.")
    with suppress(NoServerError):
        ensure_running(Tmux.current())


@command.command("list")
@parameters.as_json
def list_remotes(as_json: bool) -> None:
    """Try each remote, and say how it stands."""
    from termvis.cli.follow.overview import table
    from termvis.remotes import commands, trial

    links = trial.try_all(_configured())
    if as_json:
        rows = [
            {
                **wire.encode(link.remote),
                "command": commands.base(link.remote),
                "isReachable": link.is_up,
                "problem": link.problem or None,
                "version": link.version or None,
                "hosts": trial.hosts(link) if link.is_up else None,
            }
            for link in links
        ]
        click.echo(json.dumps(rows))
    elif links:
        cells = [[link.name, shlex.join(commands.base(link.remote)), trial.describe(link)] for link in links]
        click.echo("\n".join(table([["NAME", "COMMAND", "STATE"], *cells])))
    else:
        click.echo("There is no remote. Add one with `termvis remote add NAME`.")


@command.command("remove")
@click.argument("name", shell_complete=lambda _context, _parameter, typed: [one.name for one in _configured()])
def remove(name: str) -> None:
    """Forget a remote. Nothing changes there."""
    remotes = _configured()
    if len(others := [one for one in remotes if one.name.lower() != name.lower()]) == len(remotes):
        known = f"there are {', '.join(one.name for one in remotes)}" if remotes else "there is none"
        raise TermvisError(f"no remote is called {name!r}; {known}")
    _save(others)
    click.echo(f"Removed {name}.")


@command.command("serve")
def serve() -> None:
    """What a link runs on the remote: its list of hosts, as JSON-RPC on stdin and stdout."""
    from termvis.remotes.serve import serve

    serve()


@command.command("attach")
@click.argument("server_id")
@click.argument("pane")
def attach(server_id: str, pane: str) -> None:
    """What a jump runs on the remote: it attaches to a tmux server, at a pane."""
    from termvis.remotes.serve import attach

    attach(server_id, pane)


def _configured() -> tuple[Remote, ...]:
    if (loaded := load("/")).errors:
        raise TermvisError(loaded.errors[0])
    return from_json(loaded.values).remotes


def _checked(name: str, argv: Sequence[str], program: str | None) -> Remote:
    try:
        return wire.validate(Remote, {"name": name, "command": argv, "program": program or "termvis"}, "")
    except TermvisError as error:
        hints = {
            "name": "a remote's name has up to 60 letters, digits and `. _ - @`; give any other address after `--`",
            "program": "--program takes a path with no spaces or shell characters; link termvis to such a path there",
        }
        raise TermvisError(hints.get(str(error).partition(":")[0], str(error)), 2) from None


def _save(remotes: Sequence[Remote]) -> None:
    from termvis.config import edit

    edit.save({"remotes": [wire.encode(remote) for remote in remotes] or None})
    load("/")  # checked now, for the processes that only read what was last checked
    with suppress(DisconnectedError), Client(hub_address()) as hub:  # if it runs, it need not wait for its next look
        hub.tell("hosts.list", greeting())
