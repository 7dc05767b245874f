"""The happenings that a transcript shows."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from termvis.data.text import cell_width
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
    reaches_edge: bool = False  # so its words may go on

    @classmethod
    def of(cls, kind: EntryKind, status: ToolStatus, parts: Mapping[str, str]) -> "Entry":
        """From the groups of a pattern, or the fields of a payload."""
        texts = parts.get("text", ""), parts.get("command", ""), parts.get("output", "")
        number = {name: int(text[:9]) for name, text in parts.items() if text[:9].isdecimal()}
        return cls(kind, status, *texts, number.get("exit"), number.get("ran", 0), number.get("failed", 0))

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

    @property
    def is_cut(self) -> bool:
        """Its words may be only a part of what the host has."""
        return len(self._parts) > 1

    def is_same(self, other: "Entry", may_be_cut: bool = False) -> bool:
        """However the host has wrapped it. A shared start is enough only where the rest was cut off."""
        if self.kind != other.kind or self._parts == other._parts:
            return self.kind == other.kind
        if self.kind in ("prompt", "error") and _begins(self.text + "\n", other.text + "\n"):
            return True  # its last rows are covered, or have come later
        short, long = sorted((self, other), key=lambda one: (len(one._parts[0]), not one.is_cut))
        if not short.is_cut:
            return may_be_cut and long._parts[0].startswith(short._parts[0])
        return long._parts[0].startswith(short._parts[0]) and _begins(short._parts[-1][::-1], long._parts[-1][::-1])

    @cached_property
    def _parts(self) -> list[str]:
        """Its words without spaces, split where some are left out."""
        words = "".join((self.text or self.command).split())
        if self.kind == "edit":  # a path loses its middle or its start
            words = words.replace("...", "…")
        return (words.removesuffix("...") + "…" if self.reaches_edge or not words else words).split("…")


def _begins(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def entries(
    profile: Profile,
    transcript: str,
    cols: int,
    was: State,
    idle: bool,
    is_prose: Callable[[int, str], bool] = lambda *_: False,
) -> list[Entry]:
    """In the order of the screen. Where two rules find an entry on one line, the first counts."""
    found: dict[int, Entry] = {}
    edge = cols - max(10, cols // 5)  # a word that ends beyond it may be the last that fitted
    searched: dict[str, list[Block]] = {}  # rules share their heads
    for rule in profile.entries:
        if (rule.only_when_idle and not idle) or (rule.was and was not in rule.was):
            continue
        pattern = rule.pattern or rule.head or ""
        if pattern not in searched:
            searched[pattern] = headed_by(pattern, transcript)
        for block in searched[pattern]:
            if rule.only_when_whole and cell_width(block.head[0]) > edge:
                continue  # the host may have dropped the words that did not fit
            if rule.only_when_styled and is_prose(block.row, block.head[0].partition("\n")[0]):
                continue
            if entry := _read(rule, block, edge):
                found.setdefault(entry.row, entry)
    return [found[row] for row in sorted(found)]


def _read(rule: EntryRule, block: Block, edge: int) -> Entry | None:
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
    reaches_edge = max(_end_column(block.head), _end_column(inside) if inside else 0) > edge
    return _entry(rule.kind, rule.status, groups, row, reaches_edge)


def _end_column(match: re.Match[str]) -> int:
    """Of its command, or else of its text."""
    names = match.re.groupindex
    end = match.end("command") if "command" in names else match.end("text") if "text" in names else 0
    return cell_width(match.string[match.string.rfind("\n", 0, end - 1) + 1 : end].rstrip()) if end > 0 else 0


def _groups(match: re.Match[str], row: int, may_have_border: bool) -> tuple[_Groups, int]:
    """Those that hold text, and the row of the first, given the row in which the match begins."""
    groups = tuple([(name, text, may_have_border) for name, text in match.groupdict().items() if text])
    start = match.start()
    first = min([match.start(group[0]) for group in groups], default=start)
    rows_down = match.string.count("\n", start, first) if first >= start else -match.string.count("\n", first, start)
    return groups, row + rows_down


@lru_cache(maxsize=32)  # from one look to the next, mostly just the spinner changes
def _entry(kind: EntryKind, status: ToolStatus, groups: _Groups, row: int, reaches_edge: bool) -> Entry:
    parts = {name: _within_border(text, _BORDERS if may_have_border else ()) for name, text, may_have_border in groups}
    return replace(Entry.of(kind, status, parts), row=row, reaches_edge=reaches_edge)


def _within_border(text: str, borders: tuple[str, ...]) -> str:
    """A second border is a tool's own output."""
    lines = map(str.strip, text.split("\n"))
    return "\n".join(
        line[line.startswith(borders) : -1 if line.endswith(borders) else None].strip() for line in lines
    ).strip()
