"""Every host at a glance, and going to one. No click here: these run from keys and status scripts."""

import json
import os
import sys
from typing import Any

from termvis.config import remembered
from termvis.errors import TermvisError
from termvis.panes import alerts
from termvis.panes.jump import find_client, go_to
from termvis.panes.survey import Survey
from termvis.panes.tmux import NoServerError, Tmux, argument, literal, quoted, script
from termvis.sidecar.address import RPC, address, is_listening
from termvis.sidecar.client import Client

Row = dict[str, Any]
_DETAIL_CELLS = 24
_MENU_KEYS = "123456789abcdefimnoprstuvwxyz"  # without those that move in a menu or close it


def ask(tmux: Tmux, method: str) -> Any:
    """None where nothing is watched, and so no sidecar need be started."""
    if not is_listening(address(tmux, RPC)) and not Survey.take(tmux).needs_sidecar:
        return None
    with Client.of(tmux) as client:
        return client.call(method)


def status(as_json: bool) -> None:
    try:
        rows = ask(Tmux.current(), "host.list") or []
    except NoServerError:
        rows = []
    if as_json:
        print(json.dumps(rows))
        return
    if remembered.recall().get("muted"):
        print("Notices are off; `termvis mute off` turns them on.", file=sys.stderr)
    if rows:
        head = [
            "PANE",
            "WINDOW",
            "PROJECT",
            "HOST",
            "STATE",
            "FOR",
            "VERDICT",
            "UNSEEN",
            "MOOD",
            "CALLS",
            "TOKENS",
            "DETAIL",
        ]
        cells = [
            [row["pane"], *_cells(row), _verdict(row), "yes" * row["unseen"], row["mood"], *_usage(row), _detail(row)]
            for row in rows
        ]
        print("\n".join(_table([head, *cells], headings=1)))
    else:
        print("No host is being watched. Start one with `termvis tmux -- COMMAND`, or run `termvis plugin load`.")


def jump(client_name: str | None = None) -> None:
    tmux = Tmux.current()
    if not (pane := (ask(tmux, "host.next") or {}).get("pane")):
        raise TermvisError("no host needs you")
    survey = Survey.take(tmux)
    tmux.run(*go_to(survey, pane, find_client(tmux, survey, client_name)))


def choose(client: str | None, again: str, first: int = 0) -> None:
    """A tmux menu of the hosts. `again` is the shell command that shows it from a later one."""
    tmux = Tmux.current()
    rows, survey = ask(tmux, "host.list"), Survey.take(tmux)
    viewer = find_client(tmux, survey, client)
    if not rows or not viewer:
        raise TermvisError("no host is being watched" if viewer else "no client is attached to show the list")
    page = rows[first : first + max(1, viewer.size[1] - 5)]
    labels, items = _labels(page, viewer.size[0] - 10), []
    for index, (label, row) in enumerate(zip(labels, page, strict=True)):
        going = literal(script(*go_to(survey, row["pane"], viewer)))
        items += [alerts.unstyled(label), _MENU_KEYS[index : index + 1], going]
    if (rest := first + len(page)) < len(rows):
        items += [f"  {len(rows) - rest} more", "+", literal(quoted("run-shell", "-b", literal(f"{again} {rest}")))]
    menu = ["display-menu", "-c", viewer.name, "-T", " termvis ", "-x", "C", "-y", "C", "--", *items]
    os.execvp("tmux", ["tmux", "-u", "-S", tmux.socket, *map(argument, menu)])  # it lasts until the user has chosen


def _labels(rows: list[Row], width: int) -> list[str]:
    """The names give way to the detail, which may be a command that waits for approval."""
    from termvis.checks.shorten import shorten_command
    from termvis.data.text import cell_width, shorten

    wanted = min(_DETAIL_CELLS, max(cell_width(_detail(row)) for row in rows))
    for most in (40, 24, 16, 12, 8, 6):
        cells = [[shorten(cell, most) for cell in (row["mark"] or " ", *_cells(row), _verdict(row))] for row in rows]
        room = width - max(cell_width(line) for line in _table([[*line, "x"] for line in cells])) + 1
        if room >= wanted:
            break
    details = [shorten_command(_detail(row), min(room, 2 * _DETAIL_CELLS)) for row in rows]
    return [shorten(line, width) for line in _table([[*line, one] for line, one in zip(cells, details, strict=True)])]


def _cells(row: Row) -> list[str]:
    minutes, seconds = divmod(int(row["seconds"]), 60)
    lasted = f"{minutes}:{seconds:02}" if minutes < 60 else f"{minutes // 60}h{minutes % 60:02}"
    return [row["window"], row["project"], row["name"], row["state"], lasted]


def _verdict(row: Row) -> str:
    flags = f"({', '.join(row['flags'])})" if row["flags"] else ""
    return " ".join(filter(None, [row["verdict"], flags]))


def _detail(row: Row) -> str:
    subjects = row["subjects"]
    more = f" and {len(subjects) - 1} more" if len(subjects) > 1 else ""
    return str(row["detail"] or (subjects[0] + more if subjects else row["reply"] if "asks" in row["flags"] else ""))


def _usage(row: Row) -> list[str]:
    return [str(row.get(key) or "") for key in ("calls", "tokens")]


def _table(rows: list[list[str]], headings: int = 0) -> list[str]:
    """Aligned, and without the columns that have nothing but a heading."""
    from rich.cells import cell_len

    columns = [column for column in zip(*rows, strict=True) if any(column[headings:])]
    widths = [max(map(cell_len, column)) for column in columns]
    padded = [
        [cell + " " * (width - cell_len(cell)) for cell in cells] for cells, width in zip(columns, widths, strict=True)
    ]
    return ["  ".join(line).rstrip() for line in zip(*padded, strict=True)]
