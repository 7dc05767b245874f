"""How tmux and our commands wake the sidecar, with no process started: a `wait-for` channel."""

from termvis.panes.tmux import Command

_CHANNEL = "termvis"
RING: Command = ["wait-for", "-S", _CHANNEL]
WAIT: Command = ["wait-for", _CHANNEL]
