"""The happenings that a transcript shows."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len

from termvis.hosts.profile import Profile
from termvis.hosts.tables import EntryKind, ToolStatus, compiled
from termvis.soul_bios.context import State

_BORDERS = ("│", "┃")


@dataclass(frozen=True)
class Entry:
    """One happening, from the screen or from a hook. Its text is raw."""

    kind: EntryKind
    status: ToolStatus = "finished"
    text: str = ""
    command: str = ""
    output: str = ""
    exit_code: int | None = None
    ran: int = 0  # of a tally
    failed: int = 0
    row: int = 0  # in the transcript

    @classmethod
    def of(cls, kind: EntryKind, status: ToolStatus, parts: Mapping[str, str], row: int = 0) -> "Entry":
        """From the groups of a pattern, or the fields of a payload."""
        texts = parts.get("text", ""), parts.get("command", ""), parts.get("output", "")
        number = {name: int(text[:9]) for name, text in parts.items() if text[:9].isdecimal()}
        return cls(kind, status, *texts, number.get("exit"), number.get("ran", 0), number.get("failed", 0), row)

    @cached_property
    def key(self) -> str:
        """The same however the host has wrapped it, and a prefix of it where the host has cut it short."""
        if self.kind == "edit":
            return self.text.rpartition("/")[2]  # a hook gives the whole path, and the screen a part
        return "".join((self.command or self.text)[:400].split()).partition("…")[0].removesuffix("...")[:80]

    def is_about_same(self, other: "Entry") -> bool:
        return self.kind == other.kind and (self.key.startswith(other.key) or other.key.startswith(self.key))


def entries(profile: Profile, transcript: str, cols: int, was: State, idle: bool) -> list[Entry]:
    """In the order of the screen. Where two rules find an entry on one line, the first counts."""
    found: dict[int, Entry] = {}
    line_ends = [end.start() for end in compiled("\n").finditer(transcript)]
    for rule in profile.entries:
        if (rule.only_when_idle and not idle) or (rule.was and was not in rule.was):
            continue
        for match in compiled(rule.pattern).finditer(transcript):
            if rule.only_when_whole and cell_len(match[0]) > cols - max(10, cols // 5):
                continue  # the host may have dropped the words that did not fit
            parts = {name: _within_border(text) for name, text in match.groupdict().items() if text}
            start = min((match.start(name) for name in parts), default=match.start())
            row = bisect_left(line_ends, start)
            found.setdefault(row, Entry.of(rule.kind, rule.status, parts, row))
    return [found[row] for row in sorted(found)]


def _within_border(text: str) -> str:
    """A second border is a tool's own output."""
    lines = (line.strip() for line in text.split("\n"))
    return "\n".join(
        line[line.startswith(_BORDERS) : -1 if line.endswith(_BORDERS) else None].strip() for line in lines
    ).strip()
