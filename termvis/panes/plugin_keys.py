"""What the plugin's keys run."""

import sys

from termvis.panes.tmux import quoted

KEY_MODULE = "termvis.cli.key"


def shell_command(*arguments: str) -> str:
    return quoted(sys.executable, "-P", "-m", KEY_MODULE, *arguments)
