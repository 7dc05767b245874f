"""Which entries on a screen are new or have ended: each view is placed, and aligned with the entries known there."""

from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

from termvis.soul_bios.context import State
from termvis.sources.screen.look import Look
from termvis.sources.screen.position import Move, Position
from termvis.sources.screen.transcript import Entry

REMEMBERED = 100
#: In plain output, an entry that vanishes and is back within this time was only redrawn.
REDRAW_S = 1.0
#: One more pair is worth more than any number of pairs that have kept their rows.
_MATCH = 1000


class View(NamedTuple):
    """The rows that have left by the top since the last look, and then those on the screen."""

    entries: list[Entry]
    above: int  # how many have left
    text: str = ""
    was_cleared: bool = False  # so those above are being printed again


@dataclass
class _Known:
    entry: Entry
    row: int  # on the position's scale
    until: float = inf


class Differ:
    """An agent `redraws` its transcript: it folds and covers entries, and brings them back. Plain output scrolls."""

    def __init__(self, redraws: bool) -> None:
        self.move = Move.BEGAN  # at the last look
        self.recognised = False  # whether that showed a known entry
        self._redraws, self._position = redraws, Position()
        self._known: list[_Known] = []
        self._last: object = None  # from one look to the next, mostly just a spinner changes

    def forget(self) -> None:
        self._known = []

    def news(self, view: View, look: Look) -> list[Entry]:
        """The commands that have ended, and then the new entries."""
        old_top = self._position.top
        self.move = self._place(view, look)
        if self.move is Move.PAGED_BACK:
            return []
        start = self._position.start
        last, self._last = self._last, (start, view.entries, look.is_repainting)
        if self._redraws and last == self._last:
            return []
        seen = [_Known(entry, start + entry.row) for entry in view.entries]
        # What looks like an entry that has scrolled away is a repeat of it, unless all is being printed again.
        is_reprint = look.is_repainting or (view.above > 0 and (view.was_cleared or start < old_top))
        first_row = start if self.move is Move.FOLLOWED and not is_reprint else -inf
        known = [one for one in self._known if one.row >= first_row and look.at < one.until]
        pairs = _align(known, seen, look)
        self.recognised = bool(pairs)
        ended = [entry for index, one in pairs.items() if (entry := _update(one, seen[index]))]
        if not self._redraws:
            return self._added_anywhere(known, seen, pairs, look)
        if look.is_repainting:  # a half-repainted screen shows pieces twice; what is really new will still be there
            return ended
        added = [one for one in seen[max(pairs, default=-1) + 1 :] if one.row >= min(old_top, start + view.above)]
        self._known = (self._known + added)[-REMEMBERED:]
        return ended + [one.entry for one in added]

    def _place(self, view: View, look: Look) -> Move:
        if not self._redraws:
            return self._position.count(view.above)
        # At rest, old text at the top may also be the banner of a new conversation.
        may_page_back = look.screen.alternate and look.shows is look.was is State.WORKING and not look.is_repainting
        return self._position.search(view.text, view.above, may_page_back)

    def _added_anywhere(
        self, known: list[_Known], seen: list[_Known], pairs: dict[int, _Known], look: Look
    ) -> list[Entry]:
        """A watcher erases its last run and may print the same again, so what has vanished is soon forgotten."""
        paired = set(map(id, pairs.values()))
        vanished = [replace(one, until=min(one.until, look.at + REDRAW_S)) for one in known if id(one) not in paired]
        self._known = sorted(vanished + seen, key=lambda one: one.row)
        return [one.entry for index, one in enumerate(seen) if index not in pairs and not look.is_repainting]


def _update(known: _Known, seen: _Known) -> Entry | None:
    """The entry, if it has ended."""
    has_ended = known.entry.status == "running" and seen.entry.status != "running"
    loses_command = known.entry.command and not seen.entry.command
    known.entry, known.row = replace(seen.entry, command=known.entry.command) if loses_command else seen.entry, seen.row
    return known.entry if has_ended else None


def _likeness(known: _Known, seen: _Known, look: Look) -> int:
    """0 if `seen` cannot be what has become of `known`. Between twins, the row decides."""
    old, new = known.entry, seen.entry
    if old.status == "running" and new.kind == "tally":
        return _MATCH + 2 if seen.row >= known.row - look.profile.heading_rows else 0
    if new.status == "running" != old.status or {old.status, new.status} == {"passed", "failed"}:
        return 0
    return _MATCH + (known.row == seen.row) if old.is_same(new, may_be_cut=look.is_repainting) else 0


def _align(known: list[_Known], seen: list[_Known], look: Look) -> dict[int, _Known]:
    """By index in `seen`: the likest common subsequence, as late in `known` and as early in `seen` as can be."""
    best = [[0] * (len(seen) + 1)]
    for old in known:
        before, row = best[-1], [0]
        for index, new in enumerate(seen):
            row.append(max(before[index] + _likeness(old, new, look), before[index + 1], row[index]))
        best.append(row)
    pairs, i, j = {}, len(known), len(seen)
    while best[i][j]:
        if best[i][j] == best[i][j - 1]:
            j -= 1
        elif best[i][j] == best[i - 1][j - 1] + _likeness(known[i - 1], seen[j - 1], look):
            i, j = i - 1, j - 1
            pairs[j] = known[i]
        else:
            i -= 1
    return dict(reversed(pairs.items()))
