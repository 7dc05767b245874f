"""Every host at a glance, and going to one. No click here: these run from keys and status scripts."""

import json
import sys
from typing import Any

from termvis.config import remembered
from termvis.data.text import cell_width
from termvis.errors import TermvisError
from termvis.panes.jump import find_client, go_to
from termvis.panes.survey import Survey
from termvis.panes.tmux import NoServerError, Tmux
from termvis.sidecar.address import RPC, address, is_listening
from termvis.sidecar.client import Client

Row = dict[str, Any]
_HEAD = [
    "SERVER", "PANE", "WINDOW", "PROJECT", "HOST", "STATE", "FOR", "VERDICT", "UNSEEN", "MOOD", "CALLS", "TOKENS",
    "DETAIL",
]  # fmt: skip


def ask(tmux: Tmux, method: str) -> Any:
    """None where nothing is watched, and so no sidecar need be started."""
    if not is_listening(address(tmux, RPC)) and not Survey.take(tmux).needs_sidecar:
        return None
    with Client.of(tmux) as client:
        return client.call(method)


def status(as_json: bool, everywhere: bool = False) -> None:
    tmux: Tmux | None
    try:
        rows = ask(tmux := Tmux.current(), "host.list") or []
        has_plugin = not (rows or as_json) and Survey.take(tmux).plugin_loaded
    except NoServerError:
        tmux, rows, has_plugin = None, [], False
    rows = _with_others(tmux, rows) if everywhere else rows
    if as_json:
        print(json.dumps(rows))
        return
    if remembered.recall().get("muted"):
        print("Notices are off; `termvis mute off` turns them on.", file=sys.stderr)
    if rows:
        print("\n".join(table([_HEAD, *map(_line, rows)], headings=1)))
    elif has_plugin:
        print("No host is being watched. The plugin is loaded, so start one in any pane as you always do.")
    else:
        print("No host is being watched. Start one with `termvis tmux -- COMMAND`, or run `termvis plugin load`.")


def jump(client_name: str | None = None) -> None:
    from termvis.cli.follow.all_hosts import has_others

    if has_others(tmux := Tmux.current()):
        from termvis.cli.follow.jump_elsewhere import jump_to_next

        return jump_to_next(tmux, client_name)
    if not (pane := (ask(tmux, "host.next") or {}).get("pane")):
        raise TermvisError("no host needs you")
    survey = Survey.take(tmux)
    tmux.run(*go_to(survey, pane, find_client(tmux, survey, client_name)))
    return None


def _with_others(tmux: Tmux | None, rows: list[Row]) -> list[Row]:
    from termvis.cli.follow import all_hosts, hub_client
    from termvis.config.load import load

    for error in load("/").errors:  # it also takes in an edit that no sidecar has seen
        print(f"termvis: {error}", file=sys.stderr)
    listing = hub_client.listing(fresh=True) if all_hosts.has_others(tmux) else hub_client.Listing([], [], [])
    return hub_client.Here(tmux).join(rows, listing)


def _line(row: Row) -> list[str]:
    where = [row.get("server", ""), row["pane"] or ""]
    return [*where, *_cells(row), _verdict(row), "yes" * row["unseen"], row["mood"], *_usage(row), _detail(row)]


def _cells(row: Row) -> list[str]:
    minutes, seconds = divmod(int(row["seconds"]), 60)
    lasted = f"{minutes}:{seconds:02}" if minutes < 60 else f"{minutes // 60}h{minutes % 60:02}"
    return [row["window"], row["project"], row["name"], row["state"], lasted]


def _verdict(row: Row) -> str:
    if row.get("isOld") and row["pane"]:
        return f"old (was {row['lastVerdict'] or row['lastState']})"
    flags = f"({', '.join(row['flags'])})" if row["flags"] else ""
    return " ".join(filter(None, [row["verdict"], flags]))


def _detail(row: Row) -> str:
    subjects = row["subjects"]
    more = f" and {len(subjects) - 1} more" if len(subjects) > 1 else ""
    return str(row["detail"] or (subjects[0] + more if subjects else row["reply"] if "asks" in row["flags"] else ""))


def _usage(row: Row) -> list[str]:
    return [str(row.get(key) or "") for key in ("calls", "tokens")]


def table(rows: list[list[str]], headings: int = 0) -> list[str]:
    """Aligned, and without the columns that have nothing but a heading."""
    columns = [column for column in zip(*rows, strict=True) if any(column[headings:])]
    widths = [max(map(cell_width, column)) for column in columns]
    padded = [
        [cell + " " * (width - cell_width(cell)) for cell in cells]
        for cells, width in zip(columns, widths, strict=True)
    ]
    return ["  ".join(line).rstrip() for line in zip(*padded, strict=True)]
