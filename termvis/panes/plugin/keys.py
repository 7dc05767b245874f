"""The plugin's keys, and what they run."""

import sys

from termvis.panes.survey import global_option
from termvis.panes.tmux import Tmux, literal, quoted

#: After the prefix. `@termvis-ACTION-key` changes one, and "none" leaves it unbound.
DEFAULT_KEYS = {"toggle": "V", "jump": "A", "list": "G"}
KEY_MODULE = "termvis.cli.key"


def shell_command(*arguments: str) -> str:
    return quoted(sys.executable, "-P", "-m", KEY_MODULE, *arguments)


def binding(action: str) -> str:
    """For `run-shell`."""
    return literal(shell_command(action)) + " #{pane_id} #{q:client_name}"


def bound(tmux: Tmux) -> dict[str, str]:
    """The key of each action that has one."""
    return {action: key for action in DEFAULT_KEYS if (key := wanted(tmux, action)) and _is_bound(tmux, action)}


def unbound(tmux: Tmux) -> list[str]:
    """The actions that should have a key, and have none."""
    return [action for action in DEFAULT_KEYS if wanted(tmux, action) and not _is_bound(tmux, action)]


def wanted(tmux: Tmux, action: str) -> str:
    """The user's choice or ours; "" if they want no key."""
    key = global_option(tmux, option(action)) or DEFAULT_KEYS[action]
    return "" if key.lower() == "none" else key


def option(action: str) -> str:
    return f"@termvis-{action}-key"


def _is_bound(tmux: Tmux, action: str) -> bool:
    return any(KEY_MODULE in line and quoted(action) in line for line in tmux.run(["list-keys"]).splitlines())
