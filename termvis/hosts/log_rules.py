"""The `log` table of a profile: where a host writes its session, and what the records mean."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from termvis.data import wire
from termvis.hosts.tables import Pattern, Table, check_pattern

RecordKind = Literal[
    "session", "subagent_session", "past", "subagent", "folder", "title", "context", "quota", "limit", "plan", "task",
    "prompt", "not_prompt", "reply", "turn_end", "not_turn_end", "compaction", "error", "interrupt", "command", "edit",
    "hides",
]  # fmt: skip
FieldName = Literal[
    "id", "text", "status", "path", "folder", "command", "output", "output_file", "exit", "began", "job",
    "tokens", "window", "percent", "resets",
]  # fmt: skip


def _check_selector(selector: str) -> str:
    check_pattern(selector.partition(" ~ ")[2])
    return selector


#: Picks values out of a record. `termvis.sources.logs.fields` has the syntax.
Selector = Annotated[str, wire.Check(_check_selector)]


@dataclass(frozen=True)
class RecordRule(Table):
    """What a record means. Of each kind, the first rule that fits counts."""

    name: str
    kind: RecordKind
    match: dict[Selector, Pattern]  # each has to fit the whole value, and what is absent is ""
    fields: dict[FieldName, Selector] = field(default_factory=dict)
    #: Of a command. An exit status overrules `passed`, `failed` and `finished`. `noted` is kept for a later record.
    status: Literal["noted", "running", "background", "finished", "passed", "failed", "stopped"] = "finished"
    tentative: bool = False  # a `not_prompt` or `not_turn_end` that follows at once takes it back


@dataclass(frozen=True)
class Lookup(Table):
    """A file beside the log. The last match of `pattern`, or the rows of `query`, are its answer."""

    file: str
    pattern: Pattern = ""
    query: str = ""


@dataclass(frozen=True)
class LogFormat(Table):
    """Paths are globs. They start at `home`, and may name {pid}, {session}, {log_folder} and a subagent's {id}."""

    home: tuple[str, ...]  # the first whose variables the host has set
    logs: str  # files of JSON lines; or, with `table`, the database
    time: Selector
    records: tuple[RecordRule, ...]
    table: Annotated[str, wire.Limits(pattern=r"^\w*$")] = ""  # of events: aggregate_id, seq, type and data
    logs_variable: str = ""  # takes the place of `logs`
    session_log: str = ""  # the log of one {session}
    subagent_logs: str = ""
    items: Selector = ""  # the parts of a record, each of which the rules see as `item`
    by_subagent: Selector = ""  # has a value in a subagent's record
    bulk: Pattern | None = None  # the start of a line that tells nothing, so that it may be too long to read
    pid_file: Lookup | None = None  # gives the `session` of a process, and perhaps its `start`
    holds_log_open: bool = False
    folder_argument: Pattern | None = None  # in the host's arguments, one to a line: the folder that it works in
    remote_argument: Pattern | None = None  # likewise: it writes no log here
    folder: Lookup | None = None  # of the project, where no record gives it
    title: Lookup | None = None
    plan: Lookup | None = None
