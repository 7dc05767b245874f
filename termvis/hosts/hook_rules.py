"""The `hooks` tables of a profile."""

from dataclasses import dataclass
from typing import Literal

from termvis.hosts.tables import EntryKind, Pattern, Table, ToolStatus


@dataclass(frozen=True)
class HookRule(Table):
    """What one hook payload means. Fields of the payload are named by dotted paths."""

    name: str
    match: dict[str, Pattern]
    kind: EntryKind
    seen: str = ""
    status: ToolStatus = "finished"
    fields: dict[Literal["text", "command", "output", "exit", "id", "folder", "session", "log"], str] | None = None
    exit_pattern: Pattern | None = None
