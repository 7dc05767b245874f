"""Whether an agent is at work, from how its screen moves."""

from math import inf

from termvis.data.screen import Screen
from termvis.hosts.tables import compiled
from termvis.sources.screen.general import changes, words
from termvis.sources.screen.general.changes import words_of
from termvis.sources.screen.general.input_box import input_row
from termvis.sources.screen.general.status_row import StatusRow, status_rows

#: A movement counts for so long. With the time that the state takes to settle, that bridges a tick of a second.
MOVES_FOR_S = 0.55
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
        self._turned_at: dict[str, float] = {}
        self._spun, self._written = ("", -inf), ("", -inf)  # the latest such row, and when
        self._counts_until: dict[str, float] = {}  # by their words, the status rows that show
        self._at_rest_since: dict[str, float] = {}  # likewise, the hints that showed outside a turn
        self._rested_at = self._suspected_at = -inf

    def see(self, old: Screen | None, screen: Screen, is_in_turn: bool, now: float) -> None:
        """`old` is the screen at the last look, if it can be compared."""
        typed_in, self.due = input_row(screen), inf
        status = {words_of(screen.lines[one.row]): one for one in status_rows(screen, typed_in)}
        if old:
            self._follow_motion(old, screen, typed_in, status, now)
        if not is_in_turn:
            self._at_rest_since = {key: self._at_rest_since.get(key, now if old else -inf) for key in status}
            self._rested_at = now
        self._counts_until = {key: self._until(key, one, old, screen, now) for key, one in status.items()}
        live = [one for key, one in status.items() if now < self._counts_until[key]]
        spun = self._spun[0] if now < self._spun[1] + MOVES_FOR_S and _still_shows(self._spun[0], screen) else ""
        had_sign = self.spinner or self.goes_on not in ("", self._written[0])
        self.spinner = spun or next((screen.lines[one.row] for one in live if one.has_hint and one.says_doing), "")
        if had_sign and not (self.spinner or live):  # what was written with that was the turn's last frame
            self._written = self._written[0], -inf
        written = self._written[0] if now < self._written[1] + MOVES_FOR_S else ""
        self.goes_on = next((screen.lines[one.row] for one in live), written)
        dues = [self._spun[1] + MOVES_FOR_S, self._written[1] + MOVES_FOR_S, *self._counts_until.values()]
        self.due = min([self.due, *(due for due in dues if due > now)])

    def _follow_motion(
        self, old: Screen, screen: Screen, typed_in: int | None, status: dict[str, StatusRow], now: float
    ) -> None:
        turned, written = changes.between(old, screen)
        turned |= {key: screen.lines[one.row] for key, one in status.items() if _shimmers(old, screen, one.row)}
        self._turned_at = {key: at for key, at in self._turned_at.items() if now - at < TURNS_WITHIN_S}
        is_spinning = now - self._spun[1] < TURNS_WITHIN_S
        for key, line in turned.items():
            if is_spinning or key in self._turned_at or key in status or _has_dots(line):
                self._spun = line, now
            self._turned_at[key] = now
        rows = [row for row in written if typed_in is None or row < typed_in]
        if rows and changes.has_grown(old, screen, typed_in):
            self._written = screen.lines[rows[-1]], now
        is_new = turned or status.keys() - self._counts_until.keys() or any(_has_dots(screen.lines[y]) for y in written)
        if is_new and now - self._suspected_at > TURNS_WITHIN_S:
            self._suspected_at = now
        if now - self._suspected_at < 2.5 * LOOK_AGAIN_S and now - self._spun[1] > TURNS_WITHIN_S:
            self.due = now + LOOK_AGAIN_S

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


def _has_dots(line: str) -> bool:
    """The braille spinner, which nothing else looks like."""
    return bool(compiled(r"(?<![⠀-⣿])[⠁-⣿](?![⠀-⣿])").search(line))


def _shimmers(old: Screen, screen: Screen, row: int) -> bool:
    """Its colours move. A single cell that changes is a blink."""
    if old.lines[row] != screen.lines[row]:
        return False
    return sum(one != other for one, other in zip(old.styles(row), screen.styles(row), strict=True)) > 1
