"""The row in which an agent says that it is at work, or how to interrupt it."""

from math import inf
from typing import NamedTuple

from termvis.data.screen import Screen
from termvis.hosts.tables import compiled
from termvis.sources.screen.general import words
from termvis.sources.screen.general.cells import bare
from termvis.sources.screen.general.changes import TICK_S, words_of
from termvis.sources.screen.general.prose import is_muted

#: It is among so many written rows at the bottom, with the input box, a plan and a footer.
ROWS_FROM_BOTTOM = 14
#: One that stands still for so long has been left behind: if it has a stopwatch, and if it is a bare hint.
STOPWATCH_STANDS_S, HINT_STANDS_S = 3.0, 30.0
#: A hint that shows at rest for so long is always there.
ALWAYS_AFTER_S = 1.5
_SET_APART = r"(?:^|[(\[·•|,…—–]|\.\.\.|\ds|[^\x00-\x7f]) ?$|  $"


class StatusRow(NamedTuple):
    row: int
    line: str
    has_hint: bool  # of how to interrupt
    says_doing: bool  # "Thinking…", or a stopwatch


class LiveRows:
    """The status rows that count now. Each does for a while after it has come or moved."""

    def __init__(self) -> None:
        self.rows: list[StatusRow] = []
        self.until: dict[str, float] = {}  # by their words, for all that show
        self._have_moved: set[str] = set()  # as no quotation does
        self._at_rest_since: dict[str, float] = {}
        self._rested_at = -inf

    @property
    def sure(self) -> str:
        """One that shows work all by itself."""
        sure = (one.line for one in self.rows if one.has_hint and one.says_doing)
        return next((line for line in sure if words_of(line) in self._have_moved), "")

    def see(self, shown: dict[str, StatusRow], moved: set[str], is_in_turn: bool, now: float) -> None:
        if not is_in_turn:
            self._at_rest_since, self._rested_at = {key: self._at_rest_since.get(key, now) for key in shown}, now
        self.until = {key: self._until(key, one, key in moved, now) for key, one in shown.items()}
        self._have_moved = (self._have_moved | moved) & shown.keys()
        self.rows = [one for key, one in shown.items() if now < self.until[key]]

    def _until(self, key: str, status: StatusRow, has_moved: bool, now: float) -> float:
        if self._rested_at - self._at_rest_since.get(key, inf) > ALWAYS_AFTER_S:
            return -inf
        if not (has_moved or (status.has_hint and key not in self.until)):
            return self.until.get(key, -inf)
        if not status.has_hint:
            return now + TICK_S
        if compiled(words.STOPWATCH).search(status.line):
            return now + STOPWATCH_STANDS_S
        return inf if status.says_doing else now + HINT_STANDS_S


def status_rows(screen: Screen, typed_in: int | None) -> dict[str, StatusRow]:
    """By their words."""
    found = {}
    for row in [row for row, line in enumerate(screen.lines) if bare(line) and row != typed_in][-ROWS_FROM_BOTTOM:]:
        line = screen.lines[row]
        has_hint, doing = _has_hint(screen, row), compiled(rf"\W{{0,16}}{words.DOING}").match(line)
        if has_hint or (doing and compiled(rf"^\W*[^\w\s{words.BORDERS}]|{words.ELLIPSIS}").search(line)):
            found[words_of(line)] = StatusRow(
                row, line, has_hint, bool(doing or compiled(words.STOPWATCH).search(line))
            )
    return found


def _has_hint(screen: Screen, row: int) -> bool:
    """In prose, the same words run on in their sentence and its style. Under a menu, they close that."""
    line = screen.lines[row]
    hint = compiled(words.INTERRUPT_HINT).search(line)
    if not hint or compiled(words.MENU_KEYS).search(line):
        return False
    styles = [style for char, style in zip(line, screen.styles(row), strict=True) if char.isalnum()]
    before = line[: hint.start()]
    first = sum(map(str.isalnum, before))
    is_apart = not first or styles[first - 1] != styles[first] or compiled(_SET_APART).search(before)
    return (
        bool(is_apart) and not before.endswith(('"', "“", "`", "'")) and (len(set(styles)) > 1 or is_muted(styles[0]))
    )
