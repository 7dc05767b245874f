import difflib
import json
import os
import shutil
from typing import Any

import click

from termvis.adapters.command import current
from termvis.adapters.hosts import ADAPTERS, ALIASES, Adapter, known
from termvis.adapters.install import Change, Plan, carry_out, plan_install, plan_uninstall
from termvis.adapters.parts import OwnFile
from termvis.adapters.status import status
from termvis.cli import parameters
from termvis.data.text import printable, redact
from termvis.errors import TermvisError


@click.command("adapter")
@click.argument(
    "name",
    metavar="[list|all|HOST]",
    default="list",
    shell_complete=lambda _context, _parameter, typed: [
        one for one in ("list", "all", *ADAPTERS) if one.startswith(typed)
    ],
)
@parameters.as_json
@click.option("--install", is_flag=True, help="Show the change to the host's files, and make it.")
@click.option("--uninstall", is_flag=True, help="Take out what --install put in.")
def command(name: str, as_json: bool, install: bool, uninstall: bool) -> None:
    """Print or install the hooks and the MCP server for codex, claude, copilot, gemini or opencode.

    Both are optional. Hooks tell the soul more than the screen does, and MCP lets the host speak through it.
    `all --install` takes the hosts that are on PATH or have a folder.
    """
    name = name.lower()
    if install and uninstall:
        raise click.UsageError("Give --install or --uninstall, not both.")
    if name == "list" and (install or uninstall):
        raise click.UsageError("Name a host, or all.")
    adapters = [ADAPTERS[host](current()) for host in (ADAPTERS if name in ("list", "all") else [known(name)])]
    if name == "list":
        _list(adapters, as_json)
    elif install or uninstall:
        chosen = _present(adapters) if install and name == "all" else adapters
        _change([(plan_install if install else plan_uninstall)(adapter) for adapter in chosen], install, as_json)
    elif as_json:
        described = [_described(adapter) for adapter in adapters]
        click.echo(json.dumps(described if name == "all" else described[0], indent=2))
    else:
        for adapter in adapters:
            _print(adapter)


def _list(adapters: list[Adapter], as_json: bool) -> None:
    rows = [
        {
            "host": adapter.host,
            "aliases": [alias for alias, host in ALIASES.items() if host == adapter.host],
            "summary": adapter.summary,
            "folder": adapter.folder,
            **status(adapter.host)._asdict(),
        }
        for adapter in adapters
    ]
    lines = (f"{row['host']:9} {row['state']:10} {row['summary']} ({printable(row['folder'])})" for row in rows)
    click.echo(json.dumps(rows, indent=2) if as_json else "\n".join(lines))


def _described(adapter: Adapter) -> dict[str, Any]:
    files = [
        {"path": adapter.path(part), "content": part.added(""), "merge": not isinstance(part, OwnFile)}
        for part in adapter.parts
    ]
    form = {"kind": "snippet", "content": adapter.snippet} if adapter.snippet else {"kind": "files"}
    return {"host": adapter.host, **form, "files": files, "notes": adapter.notes}


def _print(adapter: Adapter) -> None:
    for file in _described(adapter)["files"]:
        click.secho(f"# {'Add to' if file['merge'] else 'Save as'} {printable(file['path'])}", bold=True)
        click.echo(file["content"])
    for note in (f"`termvis adapter {adapter.host} --install` does this for you.", *adapter.notes):
        click.echo(f"# {note}")
    click.echo()


def _present(adapters: list[Adapter]) -> list[Adapter]:
    if present := [adapter for adapter in adapters if shutil.which(adapter.host) or os.path.isdir(adapter.folder)]:
        return present
    raise TermvisError("no host is on PATH or has a folder; name one, as in `termvis adapter claude --install`")


def _change(plans: list[Plan], install: bool, as_json: bool) -> None:
    carry_out(plans)  # first, so that `| head` cannot stop it
    if as_json:
        report = [
            {
                "host": plan.adapter.host,
                "changes": [{"path": change.path, "diff": "\n".join(_diff(change))} for change in plan.changes],
                "notes": plan.adapter.notes if install else [],
            }
            for plan in plans
        ]
        click.echo(json.dumps(report, indent=2))
        return
    for plan in plans:
        for line in (line for change in plan.changes for line in _diff(change)):
            click.secho(line, fg={"+": "green", "-": "red"}.get(line[0]))
    for plan in plans:
        done, needless = ("installed", "already installed") if install else ("uninstalled", "not installed")
        click.echo(f"{plan.adapter.host}: {f'{done}; restart it if it is running' if plan.changes else needless}.")
        for note in plan.adapter.notes if install else ():
            click.echo(f"  {note}")


def _diff(change: Change) -> list[str]:
    """With no context, and redacted: these files hold other tools' keys."""
    old, new = ((text or "").splitlines() for text in (change.old, change.new))
    names = (os.devnull if text is None else change.path for text in (change.old, change.new))
    lines = difflib.unified_diff(old, new, next(names), next(names), n=0, lineterm="")
    return [_shown(line) for line in lines]


def _shown(line: str) -> str:
    indent = len(line[1:]) - len(line[1:].lstrip())
    return line[0] + " " * indent + printable(redact(line[1:]))
