"""How tmux and our commands wake the sidecar, with no process started: a `wait-for` channel."""

from termvis.panes.tmux import Command

_CHANNEL = "termvis"
RING: Command = ["wait-for", "-S", _CHANNEL]
WAIT: Command = ["wait-for", _CHANNEL]

#: What changes who sees which pane. A hook is an array, and at an index of our own we replace nobody's entry.
_HOOKS = [
    f"{event}[7351]"
    for event in (
        "client-attached",
        "client-detached",
        "client-session-changed",
        "session-window-changed",
        "window-layout-changed",
        "window-pane-changed",
    )
]
INSTALL: list[Command] = [["set-hook", "-g", hook, " ".join(RING)] for hook in _HOOKS]
REMOVE: list[Command] = [*(["set-hook", "-gu", hook] for hook in _HOOKS), RING]
