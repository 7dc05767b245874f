"""The tmux plugin: its keys."""

import shlex
import sys

import libtmux

from termvis.panes.tmux import Tmux, argument, literal, quoted

KEY_MODULE = "termvis.cli.key"
#: After the prefix. `@termvis-ACTION-key` changes one, and "none" leaves it unbound.
DEFAULT_KEYS = {"toggle": "V"}


def load(tmux: Tmux) -> list[str]:
    """Returns what it could not bind."""
    server, problems = libtmux.Server(socket_path=tmux.socket), unload(tmux)
    for action, default in DEFAULT_KEYS.items():
        option = f"@termvis-{action}-key"
        key = "".join(server.cmd("show-options", "-gqv", option).stdout) or default
        if key.lower() == "none":
            continue
        shell = literal(quoted(sys.executable, "-P", "-m", KEY_MODULE, action)) + " #{pane_id} #{q:client_name}"
        if server.cmd("list-keys", "-T", "prefix", "--", argument(key)).stdout:
            problems.append(f"prefix {key} is taken; choose another key with `set -g {option} KEY`")
        elif server.cmd("bind-key", "-N", f"termvis: {action}", "--", argument(key), "run-shell", "-b", shell).stderr:
            problems.append(f"{option} is {key!r}, which tmux does not know as a key")
    return problems


def unload(tmux: Tmux) -> list[str]:
    server = libtmux.Server(socket_path=tmux.socket)
    for line in server.cmd("list-keys", "-T", "prefix").stdout:
        if KEY_MODULE in line:
            server.cmd("unbind-key", "--", argument(shlex.split(line)[3]))
    return []
