"""The tmux plugin: its keys, its marks, and the option that has the sidecar look for hosts."""

import re
import shlex

import libtmux

from termvis.panes import options, wakeup
from termvis.panes.plugin import keys, marks
from termvis.panes.plugin.keys import DEFAULT_KEYS, KEY_MODULE
from termvis.panes.survey import global_option
from termvis.panes.tmux import Tmux, argument

_SPELLING_TABLE = "termvis-spelling"


def load(tmux: Tmux) -> list[str]:
    """Returns what it could not bind."""
    server, problems = libtmux.Server(socket_path=tmux.socket), []
    _unbind(server)
    for action in DEFAULT_KEYS:
        option, key = keys.option(action), keys.wanted(tmux, action)
        if not key:
            continue
        if (spelt := _spelling(server, key)) is None:
            problems.append(f"{option} is {key!r}, which tmux does not know as a key")
        elif spelt in _bindings(server, "prefix"):
            problems.append(f"prefix {key} is taken; choose a key for {action} with `set -g {option} KEY`")
        else:
            server.cmd(
                "bind-key", "-N", f"termvis: {action}", "--", argument(key), "run-shell", "-b", keys.binding(action)
            )
    (marks.add if global_option(tmux, marks.OPTION) == "on" else marks.remove)(tmux)
    server.cmd("set-option", "-g", options.PLUGIN, "on", ";", *wakeup.RING)
    return problems


def unload(tmux: Tmux) -> None:
    server = libtmux.Server(socket_path=tmux.socket)
    _unbind(server)
    marks.remove(tmux)
    server.cmd("set-option", "-gu", options.PLUGIN, ";", *wakeup.RING)


def _unbind(server: libtmux.Server) -> None:
    """Only what is still ours, and not a binding of the user's own that runs termvis."""
    for spelt, line in _bindings(server, "prefix").items():
        if KEY_MODULE in line and "-r" not in line.split()[:2]:
            server.cmd("unbind-key", "--", argument(shlex.split(spelt)[0]))


def _bindings(server: libtmux.Server, table: str) -> dict[str, str]:
    """Each key's line. From the whole list, since tmux 3.7 sends a list of one to the status line."""
    pattern = re.compile(rf"bind-key +(?:-r +)?-T {table} +(\S+)")
    return {found[1]: line for line in server.cmd("list-keys").stdout if (found := pattern.match(line))}


def _spelling(server: libtmux.Server, key: str) -> str | None:
    """As tmux lists it: `C-a` for `^a`. None if it is no key."""
    server.cmd("bind-key", "-T", _SPELLING_TABLE, "--", argument(key), "send-prefix")
    spelt = next(iter(_bindings(server, _SPELLING_TABLE)), None)
    server.cmd("unbind-key", "-a", "-T", _SPELLING_TABLE)
    return spelt
