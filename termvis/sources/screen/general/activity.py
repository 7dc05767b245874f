"""Whether an agent is at work, from how its screen moves."""

from math import inf

from termvis.data.screen import Screen
from termvis.hosts.tables import compiled
from termvis.sources.screen.general import changes, words
from termvis.sources.screen.general.changes import words_of
from termvis.sources.screen.general.input_box import input_row
from termvis.sources.screen.general.status_row import StatusRow, status_rows

#: A movement counts for so long. With the time that the state takes to settle, that bridges a tick of a second.
MOVES_FOR_S = 0.45
#: Words that come only once may be the end of the reply, so they count for less.
WRITTEN_ONCE_S = 0.1
#: A glyph that changes twice within this time is a spinner. Once may be a tick in a box.
TURNS_WITHIN_S = 1.3
#: What may be a spinner is looked at again so soon, a few times.
LOOK_AGAIN_S = 0.13
#: A status row that stands still for so long has been left behind: with a stopwatch, and with a bare hint.
STOPWATCH_STANDS_S, HINT_STANDS_S = 3.0, 30.0
#: A hint that shows at rest for so long is always there.
ALWAYS_AFTER_S = 1.5


class Activity:
    def __init__(self) -> None:
        self.due = inf
        self.spinner = ""  # the row that shows work, if one does
        self.goes_on = ""  # a row that shows that work has not ended, though it would not show that any has begun
        self.has_hint = False  # of how to interrupt
        self._turned_at: dict[str, float] = {}
        self._spun, self._written = ("", -inf), ("", -inf)  # the latest such row, and when
        self._written_until = -inf
        self._counts_until: dict[str, float] = {}  # by their words, the status rows that show
        self._at_rest_since: dict[str, float] = {}  # likewise, the hints that showed outside a turn
        self._rested_at = -inf
        self._watches_until = -inf  # closely, for what may be a spinner

    def see(self, old: Screen | None, screen: Screen, is_in_turn: bool, now: float) -> None:
        """`old` is the screen at the last look, if it can be compared."""
        typed_in = input_row(screen)
        status = {words_of(screen.lines[one.row]): one for one in status_rows(screen, typed_in)}
        if old:
            self._follow_motion(old, screen, typed_in, status, now)
        if not is_in_turn:
            self._at_rest_since = {key: self._at_rest_since.get(key, now if old else -inf) for key in status}
            self._rested_at = now
        self._counts_until = {key: self._until(key, one, old, screen, now) for key, one in status.items()}
        live = [one for key, one in status.items() if now < self._counts_until[key]]
        self.has_hint = any(one.has_hint for one in live)
        spun = self._spun[0] if now < self._spun[1] + MOVES_FOR_S and _still_shows(self._spun[0], screen) else ""
        self.spinner = spun or next((screen.lines[one.row] for one in live if one.has_hint and one.says_doing), "")
        if self.spinner or live:
            self._written, self._written_until = ("", -inf), -inf
        written = self._written[0] if now < self._written_until else ""
        self.goes_on = next((screen.lines[one.row] for one in live), written)
        dues = [self._spun[1] + MOVES_FOR_S, self._written_until, *self._counts_until.values()]
        if now < self._watches_until and not (is_in_turn or self.spinner):
            dues.append(now + LOOK_AGAIN_S)
        self.due = min((due for due in dues if due > now), default=inf)

    def _follow_spinners(self, turned: dict[str, str], status: dict[str, StatusRow], now: float) -> None:
        self._turned_at = {key: at for key, at in self._turned_at.items() if now - at < TURNS_WITHIN_S}
        is_spinning = now - self._spun[1] < TURNS_WITHIN_S
        for key, line in turned.items():
            if is_spinning or key in self._turned_at or key in status or changes.has_dots(line):
                self._spun = line, now
            self._turned_at[key] = now

    def _follow_motion(
        self, old: Screen, screen: Screen, typed_in: int | None, status: dict[str, StatusRow], now: float
    ) -> None:
        turned, written = changes.between(old, screen)
        turned |= {key: screen.lines[one.row] for key, one in status.items() if _shimmers(old, screen, one.row)}
        written = [row for row in written if typed_in is None or row < typed_in]
        if any(one.has_hint and now < self._counts_until.get(key, -inf) for key, one in status.items()):
            turned |= {str(row): screen.lines[row] for row in written if changes.is_scrambled(old, screen, row)}
        self._follow_spinners(turned, status, now)
        if written and changes.has_grown(old, screen, typed_in):
            self._written_until = now + (MOVES_FOR_S if now - self._written[1] < TURNS_WITHIN_S else WRITTEN_ONCE_S)
            self._written = screen.lines[written[-1]], now
        may_spin = turned or any(changes.glyphs(screen.lines[row].lstrip()[:1]) for row in written)
        if status.keys() - self._counts_until.keys() or (may_spin and now > self._watches_until + MOVES_FOR_S):
            self._watches_until = now + MOVES_FOR_S

    def _until(self, key: str, status: StatusRow, old: Screen | None, screen: Screen, now: float) -> float:
        """A status row counts for a while after it has come or moved."""
        line, has_turned = screen.lines[status.row], self._turned_at.get(key) == now
        is_always_there = self._rested_at - self._at_rest_since.get(key, inf) > ALWAYS_AFTER_S
        has_come = old is not None and (line not in old.lines or key not in self._counts_until) and not is_always_there
        if not (has_turned or (status.has_hint and has_come)):
            return self._counts_until.get(key, -inf)
        if not status.has_hint:
            return now + TURNS_WITHIN_S
        if compiled(words.STOPWATCH).search(line):
            return now + STOPWATCH_STANDS_S
        return inf if status.says_doing else now + HINT_STANDS_S


def _still_shows(line: str, screen: Screen) -> bool:
    rows = (*screen.lines, screen.title)
    if key := words_of(line):
        return any(words_of(one) == key and changes.has_turned(line, one) for one in rows) or line in rows
    return any(changes.glyphs(one) and not words_of(one) for one in screen.lines)


def _shimmers(old: Screen, screen: Screen, row: int) -> bool:
    """Its colours move. A single cell that changes is a blink."""
    if old.lines[row] != screen.lines[row]:
        return False
    return sum(one != other for one, other in zip(old.styles(row), screen.styles(row), strict=True)) > 1
