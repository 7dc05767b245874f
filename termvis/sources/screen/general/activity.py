"""Whether an agent is at work, from how its screen moves."""

from collections import deque
from math import inf

from termvis.data.screen import Screen
from termvis.hosts.tables import compiled
from termvis.sources.screen.general import changes, words
from termvis.sources.screen.general.changes import TICK_S, words_of
from termvis.sources.screen.general.input_box import input_row
from termvis.sources.screen.general.status_row import LiveRows, StatusRow, status_rows

#: A movement counts for so long. With the time that the state takes to settle, that bridges a tick of a second.
MOVES_FOR_S = 0.45
#: Words that come only once may be the end of the reply, so they count for less.
WRITTEN_ONCE_S = 0.1
#: What may be a spinner is looked at again so soon, a few times.
LOOK_AGAIN_S = 0.13


class Activity:
    def __init__(self) -> None:
        self.due = inf
        self.spinner = ""  # the row that shows work, if one does
        self.goes_on = ""  # a row that shows that work has not ended, though it would not show that any has begun
        self.status = LiveRows()
        self.wrote_at = -inf
        self._drafts: deque[str] = deque(maxlen=2)
        self._turned_at: dict[str, float] = {}  # by the words of the row
        self._spun, self._spun_at = "", -inf
        self._written, self._written_until = "", -inf
        self._watches_until = -inf  # closely, for what may be a spinner

    def see(self, old: Screen | None, screen: Screen, is_in_turn: bool, now: float) -> None:
        """`old` is the screen at the last look, if it can be compared."""
        typed_in = input_row(screen)
        shown = status_rows(screen, typed_in)
        if not is_in_turn and now - self._spun_at >= TICK_S:
            self._spun = ""
        moved = self._follow_motion(old, screen, typed_in, shown, now) if old else set()
        self.status.see(shown, moved, is_in_turn, now)
        if typed_in is not None and (draft := words_of(screen.lines[typed_in])) and draft not in self._drafts:
            self._drafts.append(draft)
        is_spinning = now < self._spun_at + MOVES_FOR_S and _still_shows(self._spun, screen)
        self.spinner = self._spun if is_spinning else self.status.sure
        if self.spinner or self.status.rows:  # when that goes, the turn is over, whatever was written last
            self._written, self._written_until = "", -inf
        self.goes_on = next((one.line for one in self.status.rows), self._written if now < self._written_until else "")
        dues = [self._spun_at + MOVES_FOR_S, self._written_until, *self.status.until.values()]
        if now < self._watches_until and not (is_in_turn or self.spinner):
            dues.append(now + LOOK_AGAIN_S)
        self.due = min((due for due in dues if due > now), default=inf)

    def _follow_motion(
        self, old: Screen, screen: Screen, typed_in: int | None, shown: dict[str, StatusRow], now: float
    ) -> set[str]:
        """Returns the words of the rows that have moved."""
        turned, written = changes.between(old, screen)
        written = [row for row in written if typed_in is None or row < typed_in]
        turned |= {key: one.line for key, one in shown.items() if self._has_moved(key, one, old, screen)}
        if any(one.has_hint for one in self.status.rows):
            turned |= {str(row): screen.lines[row] for row in written if changes.is_scrambled(old, screen, row)}
        self._follow_spinners(turned, shown, now)
        if written and changes.has_grown(old, screen, typed_in):
            goes_on = self._written and now - self.wrote_at < TICK_S
            self._written_until = now + (MOVES_FOR_S if goes_on else WRITTEN_ONCE_S)
            self._written, self.wrote_at = screen.lines[written[-1]], now
        may_spin = turned or any(changes.glyphs(screen.lines[row].lstrip()[:1]) for row in written)
        if shown.keys() - self.status.until.keys() or (may_spin and now > self._watches_until + MOVES_FOR_S):
            self._watches_until = now + MOVES_FOR_S
        return set(turned)

    def _has_moved(self, key: str, status: StatusRow, old: Screen, screen: Screen) -> bool:
        """It shimmers, its stopwatch starts or ticks, or it has come as the draft went up into the transcript."""
        if status.line == old.lines[status.row]:
            styles = zip(old.styles(status.row), screen.styles(status.row), strict=True)
            return sum(one != other for one, other in styles) > 1  # one cell is a blink
        if not status.has_hint or status.line in old.lines:
            return False
        if key in map(words_of, old.lines):
            return status.says_doing
        has_sent = any(words_of(line) in self._drafts for line in screen.lines[: input_row(screen)])
        return has_sent or bool(compiled(words.JUST_STARTED).search(status.line))

    def _follow_spinners(self, turned: dict[str, str], shown: dict[str, StatusRow], now: float) -> None:
        """A glyph that changes only once may be a tick in a box."""
        self._turned_at = {key: at for key, at in self._turned_at.items() if now - at < TICK_S}
        for key, line in turned.items():
            has_spun = now - self._spun_at < TICK_S or (bool(self._spun) and key == words_of(self._spun))
            if has_spun or key in self._turned_at or key in shown or changes.has_dots(line):
                self._spun, self._spun_at = line, now
            self._turned_at[key] = now


def _still_shows(line: str, screen: Screen) -> bool:
    rows = (*screen.lines, screen.title)
    if key := words_of(line):
        return any(words_of(one) == key and changes.has_turned(line, one) for one in rows) or line in rows
    return any(changes.glyphs(one) and not words_of(one) for one in screen.lines)
