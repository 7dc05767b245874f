"""The happenings that a transcript shows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rich.cells import cell_len

from termvis.hosts.profile import EntryRule, Profile
from termvis.hosts.tables import EntryKind, ToolStatus, compiled
from termvis.session import report
from termvis.soul_bios.context import State
from termvis.sources.screen.blocks import Block, headed_by

_BORDERS = ("│", "┃")
#: Each group's name and text, and whether its rows may still have a border.
_Groups = tuple[tuple[str, str, bool], ...]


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

    def news(self) -> report.News:
        match self.kind:
            case "prompt":
                return report.Prompt(self.text)
            case "edit":
                return report.Edit(self.text)
            case "error":
                return report.Error(self.text)
            case "interrupt":
                return report.Interruption()
        return report.Command(self.command, self.status, self.output, self.exit_code)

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
    searched: dict[str, list[Block]] = {}  # rules share their heads
    for rule in profile.entries:
        if (rule.only_when_idle and not idle) or (rule.was and was not in rule.was):
            continue
        pattern = rule.pattern or rule.head or ""
        if pattern not in searched:
            searched[pattern] = headed_by(pattern, transcript)
        for block in searched[pattern]:
            if rule.only_when_whole and cell_len(block.head[0]) > cols - max(10, cols // 5):
                continue  # the host may have dropped the words that did not fit
            if entry := _read(rule, block):
                found.setdefault(entry.row, entry)
    return [found[row] for row in sorted(found)]


def _read(rule: EntryRule, block: Block) -> Entry | None:
    """An entry stands in the row of its first group."""
    inside = None
    if rule.body is not None and not (inside := compiled(rule.body).match(block.body.text)):
        return None
    if rule.below is not None and not compiled(rule.below).match(block.head.string, block.body.end):
        return None
    groups, row = _groups(block.head, block.row, may_have_border=True)
    if inside:
        more, row_inside = _groups(inside, block.body.row, may_have_border=not block.body.had_border)
        groups, row = groups + more, row_inside if more and not groups else row
    return _entry(rule.kind, rule.status, groups, row)


def _groups(match: re.Match[str], row: int, may_have_border: bool) -> tuple[_Groups, int]:
    """Those that hold text, and the row of the first, given the row in which the match begins."""
    groups = tuple([(name, text, may_have_border) for name, text in match.groupdict().items() if text])
    start = match.start()
    first = min([match.start(group[0]) for group in groups], default=start)
    rows_down = match.string.count("\n", start, first) if first >= start else -match.string.count("\n", first, start)
    return groups, row + rows_down


@lru_cache(maxsize=32)  # from one look to the next, mostly just the spinner changes
def _entry(kind: EntryKind, status: ToolStatus, groups: _Groups, row: int) -> Entry:
    parts = {name: _within_border(text, _BORDERS if may_have_border else ()) for name, text, may_have_border in groups}
    return Entry.of(kind, status, parts, row)


def _within_border(text: str, borders: tuple[str, ...]) -> str:
    """A second border is a tool's own output."""
    lines = map(str.strip, text.split("\n"))
    return "\n".join(
        line[line.startswith(borders) : -1 if line.endswith(borders) else None].strip() for line in lines
    ).strip()
