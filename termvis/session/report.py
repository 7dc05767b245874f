"""Reports: what the sources tell of a host. Their text is raw, and is redacted on its way out of the session."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from termvis.soul_bios.context import State

#: `finished` is for a source that does not know how a command did. A `background` command has yet to end.
CommandStatus = Literal["running", "background", "finished", "passed", "failed", "stopped"]


class Source(NamedTuple):
    name: str
    rank: int  # where two sources differ about a field, the higher one is right
    is_exact: bool  # it gives text whole, and tells of every command once. A screen cuts, wraps and repeats


@dataclass(frozen=True)
class StateChange:
    state: State
    asked: dict[str, str] = field(default_factory=dict)  # a dialog's `command` and `text`
    rested_s: float = 0.0  # how long an idle host had already looked idle
    turn_goes_on: bool = False  # it is idle, and will go on by itself
    is_suspended: bool = False  # by Ctrl-Z, which counts as idle and ends no turn
    saw_all: bool = False  # the screen could show every command of the turn that ends here


@dataclass(frozen=True)
class Prompt:
    text: str


@dataclass(frozen=True)
class Command:
    text: str = ""
    status: CommandStatus = "finished"
    output: str = ""
    exit_code: int | None = None
    folder: str = ""  # where it began, if the source knows


@dataclass(frozen=True)
class Edit:
    path: str


@dataclass(frozen=True)
class Error:
    """Of the host or its API."""

    text: str


@dataclass(frozen=True)
class Interruption:
    """The user pressed Esc, or denied a request."""


@dataclass(frozen=True)
class Upkeep:
    """The user asked for something like /compact, which looks like work and is no turn."""


@dataclass(frozen=True)
class NewConversation:
    """After /clear, /resume and the like, or when we first meet a host that has been at work already."""

    has_past: bool = False  # work was done in it that we have not seen


@dataclass(frozen=True)
class Reply:
    """What the host's main agent has said. The last one of a turn is its answer."""

    text: str


@dataclass(frozen=True)
class TurnEnd:
    """The host has answered. It ends a turn that was too quick for the screen, and never one that shows work."""


@dataclass(frozen=True)
class Title:
    text: str


@dataclass(frozen=True)
class Plan:
    """The whole of it, each time that the host writes it."""

    steps: tuple[tuple[str, Literal["pending", "active", "done"]], ...]


@dataclass(frozen=True)
class Context:
    tokens: int  # the input of the main agent's latest request
    window: int | None = None


@dataclass(frozen=True)
class Quota:
    """The fullest of the account's rate or usage limits."""

    used_percent: float | None
    resets_at: float | None = None


@dataclass(frozen=True)
class Limit:
    """A rate or usage limit holds the host, also while it retries; or it no longer does."""

    holds: bool = True
    resets_at: float | None = None  # on the same clock as the Report's time


@dataclass(frozen=True)
class Folder:
    """Where the host now works, such as a work tree that it has made for itself."""

    path: str


@dataclass(frozen=True)
class Hint:
    """What a hook has said of the host's own session, by which its log can be found."""

    session_id: str = ""
    log_path: str = ""


@dataclass(frozen=True)
class FileChange:
    path: str  # from the root of the work tree
    changed_at: float  # its last change was no later than this
    added: int = 0
    removed: int = 0
    is_untracked: bool = False


@dataclass(frozen=True)
class Tree:
    """The work tree as it stood at the Report's time. Files that git ignores are left out."""

    root: str
    branch: str
    turn_began_at: float | None = None  # of the turn that the rest is about; None before the first
    files: tuple[FileChange, ...] = ()  # those that differ between that turn's start and its end, or now
    touched: tuple[FileChange, ...] = ()  # those that were changed in it and put back
    is_cut: bool = False  # there were too many to list
    later: tuple[FileChange, ...] = ()  # some that anyone has changed since it ended
    is_overdue: bool = False  # a look for more of those has yet to end
    is_ignored: Mapping[str, bool] = field(default_factory=dict)  # for each of `Session.deleted`


@dataclass(frozen=True)
class Neighbour:
    """Another host in the same work tree has edited a file, or switched the branch."""

    name: str
    path: str = ""  # from `root`; "" for the branch
    root: str = ""  # of the work tree


@dataclass(frozen=True)
class Dismissal:
    """The user knows of the failures whose names hold this text."""

    name: str = ""


@dataclass(frozen=True)
class Following:
    """The source tells all that it can of this turn, from its start, and of those to come; or it no longer does."""

    is_on: bool
    catches_up: bool = True  # it will send `CaughtUp` after each turn, and the verdict waits for that


@dataclass(frozen=True)
class CaughtUp:
    """The source has told all that happened before the Report's time."""


#: These say how things stand. They are not merged: the latest holds.
Detail = Title | Plan | Context | Quota | Limit | Folder | Hint | Tree
News = (
    StateChange | Prompt | Command | Edit | Error | Interruption | Upkeep | NewConversation | Reply | TurnEnd
    | Neighbour | Dismissal | Following | CaughtUp | Detail
)  # fmt: skip


@dataclass(frozen=True)
class Report:
    source: Source
    at: float  # when it happened, as nearly as the source knows
    news: News
    id: str = ""  # the host's own, the same for a command's start and its end
