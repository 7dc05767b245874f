"""The happenings that a screen shows, and which of them are new."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len

from termvis.hosts import summaries
from termvis.hosts.matcher import unboxed
from termvis.hosts.profile import EntryKind, Profile, ToolStatus, compiled
from termvis.screen import Screen

REMEMBERED = 100
#: A summary that vanishes and is back within this time was only redrawn.
REDRAW_S = 1.0
_SHELL_PROMPT = r"(?:\(\S{1,40}\) )?(?:\S{0,80} ?[$❯]|\S{1,40}@\S{1,80}(?: \S{1,80})? ?[#%]) (\S.*)"


@dataclass(frozen=True)
class Entry:
    """One happening, from the screen or from a hook. Its text is raw."""

    kind: EntryKind
    status: ToolStatus = "finished"
    text: str = ""
    command: str = ""
    output: str = ""
    exit_code: int | None = None

    @cached_property
    def key(self) -> str:
        """The same however the host has wrapped it, and a prefix of it where the host has cut it short."""
        if self.kind == "edit":
            return self.text.rpartition("/")[2]  # a hook gives the whole path, and the screen a part
        return "".join((self.command or self.text)[:400].split()).partition("…")[0].removesuffix("...")[:80]

    def is_about_same(self, other: "Entry") -> bool:
        return self.kind == other.kind and (self.key.startswith(other.key) or other.key.startswith(self.key))


def entries(profile: Profile, transcript: str, cols: int, idle: bool) -> list[Entry]:
    """In the order of the screen. Where two rules find an entry on one line, the first counts."""
    found: dict[int, Entry] = {}
    for rule in profile.entries:
        for match in compiled(rule.pattern).finditer(transcript) if idle or not rule.only_when_idle else ():
            if rule.only_when_whole and cell_len(match[0]) > cols - max(10, cols // 5):
                continue  # the host may have dropped the words that did not fit
            part = {name: unboxed(text) for name, text in match.groupdict().items() if text}
            code = int(part["exit"]) if part.get("exit", "").isdecimal() else None
            texts = part.get("text", ""), part.get("command", ""), part.get("output", "")
            start = min((match.start(name) for name in part), default=match.start())
            found.setdefault(transcript.rfind("\n", 0, start), Entry(rule.kind, rule.status, *texts, code))
    return [found[start] for start in sorted(found)]


class Conversation:
    """An agent's entries so far. Hosts scroll, fold, cover and repaint them, so each view is aligned with these."""

    def __init__(self) -> None:
        self._known: list[Entry] = []
        self._tail = 0  # how many of the last known entries the last view ended with

    def news(self, view: list[Entry], repainting: bool) -> list[Entry]:
        """The tools that have ended, then the entries that follow all that are known."""
        pairs = (not repainting and self._scrolled_on(view)) or _align(self._known, view)
        ended = []
        for old, new in pairs:
            if self._known[old].status == "running" and view[new].status != "running":
                self._known[old] = _ended(self._known[old], view[new])
                ended.append(self._known[old])
        added = view[pairs[-1][1] + 1 :] if pairs else view
        if repainting:  # a half-repainted screen shows pieces twice; what is really new will still be there
            self._tail = 0
            return ended
        at_end = bool(added or (pairs and pairs[-1][0] == len(self._known) - 1))
        self._known = (self._known + added)[-REMEMBERED:]
        self._tail = min(len(view), len(self._known)) if at_end else 0
        return ended + added

    def _scrolled_on(self, view: list[Entry]) -> list[tuple[int, int]]:
        """The usual case, and the only way to tell a repeat from its twin: the view continues the last one."""
        for overlap in range(min(self._tail, len(view)), 0, -1):
            start = len(self._known) - overlap
            if all(map(_may_be, self._known[start:], view)):
                return [(start + index, index) for index in range(overlap)]
        return []


class Log:
    """The summaries in the output of a program that we know nothing about, such as a shell or a build."""

    def __init__(self) -> None:
        self._seen: list[tuple[str, int, float]] = []  # text, line counted from the top of the scrollback, when
        self._scrolled = 0

    def news(self, screen: Screen, repainting: bool, now: float) -> list[Entry]:
        complete = screen.lines if screen.alternate else screen.lines[: screen.cursor_y]
        found = summaries.find_all("\n".join(complete), running=not screen.alternate and screen.cursor_x == 0)
        top = screen.scrolled if screen.scrolled >= self._scrolled and not repainting else 0
        before = [seen for seen in self._seen if seen[1] >= top and now < seen[2]]
        unmatched = Counter(text for text, _, _ in before)
        fresh, self._seen, self._scrolled = [], [], screen.scrolled
        for summary in found:
            text = "".join(summary.line.split())
            self._seen.append((text, screen.scrolled + summary.row, float("inf")))
            unmatched[text] -= 1
            if unmatched[text] < 0 and not repainting:
                fresh.append(Entry("tool", command=_typed_command(complete[: summary.row]), output=summary.source))
        self._seen += [(text, row, min(until, now + REDRAW_S)) for text, row, until in before if unmatched[text] > 0]
        return fresh


def _typed_command(lines: tuple[str, ...]) -> str:
    """What stands behind the last shell prompt."""
    return next((typed[1] for line in reversed(lines) if (typed := compiled(_SHELL_PROMPT).match(line))), "")


def _may_be(known: Entry, seen: Entry) -> bool:
    return known.is_about_same(seen) and (known.status == "running" or seen.status != "running")


def _ended(running: Entry, seen: Entry) -> Entry:
    """The command may have scrolled away by the end."""
    return Entry("tool", seen.status, seen.text, seen.command or running.command, seen.output, seen.exit_code)


def _align(known: list[Entry], view: list[Entry]) -> list[tuple[int, int]]:
    """A longest common subsequence, as late in `known` and as early in `view` as can be."""
    longest = [[0] * (len(view) + 1) for _ in range(len(known) + 1)]
    for i, old in enumerate(known):
        for j, new in enumerate(view):
            longest[i + 1][j + 1] = max(longest[i][j] + _may_be(old, new), longest[i][j + 1], longest[i + 1][j])
    pairs, i, j = [], len(known), len(view)
    while longest[i][j]:
        if longest[i][j] == longest[i][j - 1]:
            j -= 1
        elif _may_be(known[i - 1], view[j - 1]):
            i, j = i - 1, j - 1
            pairs.append((i, j))
        else:
            i -= 1
    return pairs[::-1]
