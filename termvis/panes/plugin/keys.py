"""The plugin's keys, and what they run."""

import sys

from termvis.panes.tmux import Tmux, quoted

#: After the prefix. `@termvis-ACTION-key` changes one, and "none" leaves it unbound.
DEFAULT_KEYS = {"toggle": "V", "jump": "A", "list": "G"}
KEY_MODULE = "termvis.cli.key"


def shell_command(*arguments: str) -> str:
    return quoted(sys.executable, "-P", "-m", KEY_MODULE, *arguments)


def unbound(tmux: Tmux) -> list[str]:
    """The actions that should have a key, and have none."""
    ours = [line for line in tmux.run(["list-keys"]).splitlines() if KEY_MODULE in line]
    missing = [action for action in DEFAULT_KEYS if not any(quoted(action) in line for line in ours)]
    return [one for one in missing if tmux.run(["show-options", "-gqv", f"@termvis-{one}-key"]).lower() != "none\n"]
