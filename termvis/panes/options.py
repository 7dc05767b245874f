"""The tmux options that termvis owns. The panes' are also its register of hosts: a new sidecar starts from them."""

from typing import NamedTuple

from termvis.panes.tmux import Command

STATE = "@termvis-state"
VERDICT = "@termvis-verdict"
HOST = "@termvis-host"
UNSEEN = "@termvis-unseen"
#: The user asked for termvis on this pane. The value is a `Request`.
WATCH = "@termvis-watch"
#: "ours" once we have taken the pane's pipe, and "theirs" once we must leave it alone.
PIPE = "@termvis-pipe"
#: The settings that the host was launched with, as JSON in hex, which every tmux version prints as it is.
FLAGS = "@termvis-flags"
#: Where a command with no rail began, counted through the scrollback. It may end before our first look.
FIRST_ROW = "@termvis-first-row"
SINCE = "@termvis-since"
#: The host has had a rail, so `life.autoRail` opens no other.
HAD_RAIL = "@termvis-had-rail"
PUBLISHED = (STATE, VERDICT, SINCE, HOST, UNSEEN)
ALL = (*PUBLISHED, WATCH, PIPE, FLAGS, FIRST_ROW, HAD_RAIL)
#: Of a shared rail: the host that it shows, if that is not the one that it stands beside.
SHOWS = "@termvis-shows"

#: For status lines: an option of each window, and a global one.
TAB, STATUS = "@termvis-tab", "@termvis-status"
#: Global: whether the plugin is loaded, and the user's wishes for rails.
PLUGIN, SIDE, WIDTH = "@termvis-plugin", "@termvis-side", "@termvis-width"
#: Global: goes up whenever a window may have changed its size.
RESIZES = "@termvis-resizes"
#: Global: the latest panes that closed because their programs ended, as against by `kill-pane`.
ENDED = "@termvis-ended"
#: tmux's own, which we only read.
MAIN_WIDTH = "main-pane-width"
SURVEYED = (*ALL, SHOWS, TAB, STATUS, SIDE, WIDTH, RESIZES, MAIN_WIDTH)


class Request(NamedTuple):
    pid: int = 0  # the watch lasts as long as this process; 0 leaves it to the sidecar to find
    host: str = ""  # a profile's name; "" leaves it to the sidecar to recognise
    name: str = ""  # of the command

    def __str__(self) -> str:
        return f"{self.pid}/{self.host}/{self.name}"

    @classmethod
    def parse(cls, text: str) -> "Request | None":
        pid, host, name = [*text.split("/", 2), "", ""][:3]
        return cls(int(pid), host, name) if pid.isdecimal() else None


def assign(pane: str, name: str, value: str) -> Command:
    """An empty value removes the option."""
    scope = ["-g"] if name == STATUS else ["-w" if name == TAB else "-p", "-t", pane]
    return ["set-option", "-q", *scope, name, value] if value else ["set-option", "-qu", *scope, name]


def note_first_row(pane: str) -> Command:
    return ["set-option", "-qpF", "-t", pane, FIRST_ROW, "#{e|+:#{history_size},#{cursor_y}}"]


def ask_to_watch(pane: str) -> Command:
    """Leaves an earlier request as it is."""
    return ["set-option", "-pqo", "-t", pane, WATCH, str(Request())]
