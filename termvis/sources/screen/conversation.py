"""Which of the entries on an agent's screen are new."""

from dataclasses import replace
from itertools import takewhile

from termvis.sources.screen.scroll import Position, Scroll
from termvis.sources.screen.transcript import Entry

REMEMBERED = 100
#: Above a running command, and folded away with it.
HEADING_ROWS = 2


class Conversation:
    """An agent's entries so far. Hosts scroll, fold, cover and repaint them, so each view is aligned with these."""

    def __init__(self) -> None:
        self._known: list[Entry] = []  # with their rows on the scroll's scale
        self._tail = 0  # how many of the last known entries the last view ended with
        self._scroll = Scroll()

    def news(self, view: list[Entry], transcript: str, may_page_back: bool, repainting: bool) -> list[Entry]:
        """The tools that have ended, then the entries that follow all that are known."""
        position, gone = self._scroll.see(transcript, may_page_back and not repainting), 0
        if position is Position.PAGED_BACK:
            return []
        if position is Position.FOLLOWED and not repainting:
            # What looks like an entry above the screen is a repeat of it.
            gone = len(list(takewhile(lambda entry: entry.row < self._scroll.top, self._known)))
        view = [replace(entry, row=self._scroll.top + entry.row) for entry in view]
        pairs = (not repainting and self._scrolled_on(view, gone)) or _align(self._known, gone, view)
        pairs = pairs[: self._first_folded(pairs, view)]
        ended = []
        for old, new in pairs:
            known, seen = self._known[old], view[new]
            if known.status == "running" and seen.status != "running":
                known = replace(seen, command=seen.command or known.command)
                ended.append(known)
            self._known[old] = replace(known, row=seen.row)
        if repainting:  # a half-repainted screen shows pieces twice; what is really new will still be there
            self._tail = 0
            return ended
        added = view[pairs[-1][1] + 1 :] if pairs else view
        at_end = bool(added or (pairs and pairs[-1][0] == len(self._known) - 1))
        self._known = (self._known + added)[-REMEMBERED:]
        self._tail = min(len(view), len(self._known)) if at_end else 0
        return ended + added

    def missed(self, above: list[Entry], view: list[Entry]) -> list[Entry]:
        """The news among entries that have left by the top since the last view, which began at their row 0.

        A host that reprints its transcript leaves old entries there too. So one counts only if it ends a command
        that ran in its place, or if neither it nor any after it looks like one that we know.
        """
        above, ended = [replace(entry, row=self._scroll.top + entry.row) for entry in above], []
        for index, known in enumerate(self._known if above else ()):
            if known.status == "running" and not any(one.status == "running" and _may_be(known, one) for one in view):
                twins = (one for one in above if one.row >= known.row - HEADING_ROWS and known.is_about_same(one))
                if (seen := next(twins, known)).status != "running":
                    self._known[index] = replace(seen, command=seen.command or known.command)
                    ended.append(self._known[index])
        latest = reversed(above + view if above else [])
        unknown = list(takewhile(lambda entry: not any(map(entry.is_about_same, self._known)), latest))
        added = unknown[len(view) :][::-1]
        if any(entry.kind == "prompt" for entry in added):  # of an earlier turn, or a draft that was cleared away
            return ended
        if added:
            self._known, self._tail = (self._known + added)[-REMEMBERED:], 0
        return ended + added

    def _first_folded(self, pairs: list[tuple[int, int]], view: list[Entry]) -> int | None:
        """Where a new tally stands in a running command's place, the one that runs below it is another."""
        paired = {new for _, new in pairs}
        for index, (old, new) in enumerate(pairs):
            known, above = self._known[old], view[new - 1]
            is_new_tally = new > 0 and new - 1 not in paired and above.kind == "tally"
            if is_new_tally and known.status == "running" and above.row >= known.row - HEADING_ROWS:
                return index
        return None

    def _scrolled_on(self, view: list[Entry], gone: int) -> list[tuple[int, int]]:
        """The usual case, and the only way to tell a repeat from its twin: the view continues the last one."""
        for overlap in range(min(self._tail, len(view), len(self._known) - gone), 0, -1):
            start = len(self._known) - overlap
            if all(map(_may_be, self._known[start:], view)):
                return [(start + index, index) for index in range(overlap)]
        return []


def _may_be(known: Entry, seen: Entry) -> bool:
    return known.is_about_same(seen) and (known.status == "running" or seen.status != "running")


def _align(known: list[Entry], start: int, view: list[Entry]) -> list[tuple[int, int]]:
    """A longest common subsequence, as late in `known[start:]` and as early in `view` as can be."""
    known = known[start:]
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
            pairs.append((start + i, j))
        else:
            i -= 1
    return pairs[::-1]
