"""What the general reader remembers of the program in the foreground, from one look to the next."""

from math import inf

from termvis.data.screen import Rows, Screen
from termvis.hosts.tables import compiled
from termvis.sources.screen.general import words
from termvis.sources.screen.general.activity import Activity
from termvis.sources.screen.general.changes import words_of
from termvis.sources.screen.general.input_box import input_row, is_at_prompt, is_printing
from termvis.sources.screen.general.menus import live_menu, menu_keys

#: A menu that a slash command opens is there within this time.
OPENS_WITHIN_S = 1.5
#: A server says where it listens among its last so many rows, and then rests for so long.
SERVING_ROWS, SERVING_RESTS_S = 8, 1.0
HEADING_ROWS = 5
#: An agent may take so long to show that it works on what was sent.
STARTS_WITHIN_S = 1.3


class Memory:
    def __init__(self) -> None:
        self.activity = Activity()
        self.screen: Screen | None = None
        self.has_prompted = False  # with the cursor behind the prompt
        self.has_rested_at_a_box = False
        self.repaints = False  # the whole screen in place, as `top` does
        self.serving = ""  # the row in which it said so
        self.is_after_a_command = False  # a slash command, whose menu may be open
        self.sent = ""  # the row in which a draft has just arrived in the transcript
        self.due = self._sent_until = inf
        self._command_left_at = self._changed_at = inf
        self._draft = ""  # its words
        self._above: Rows = ()

    def see(self, screen: Screen, is_idle: bool, now: float) -> None:
        if not self.screen or self.screen.lines != screen.lines:
            self._follow_draft(screen, is_idle, now)
            self._changed_at = now
            self.repaints = self.repaints or bool(self.screen and _is_repainted(self.screen, screen))
        if now >= self._sent_until:
            self.sent, self._sent_until = "", inf
        self.screen, self.due = screen, self._sent_until
        self.has_prompted = self.has_prompted or is_at_prompt(screen)
        self.has_rested_at_a_box = self.has_rested_at_a_box or (is_idle and input_row(screen) is not None)
        self._follow_commands(screen, now)
        if not (self.has_prompted or self.has_rested_at_a_box):
            self._follow_server(screen, now)

    def _follow_draft(self, screen: Screen, is_idle: bool, now: float) -> None:
        """The last look may have seen only its start."""
        if not is_idle:
            self._draft = ""
        if not is_idle or (row := _row_in_a_box(screen)) is None:
            return
        draft, self._draft = self._draft, words_of(screen.lines[row])
        above, self._above = self._above, screen.lines[:row]
        if draft and not self._draft.startswith(draft):
            for line in self._above:
                if words_of(line).startswith(draft) and self._above.count(line) > above.count(line):
                    self.sent, self._sent_until = line, now + STARTS_WITHIN_S

    def _follow_commands(self, screen: Screen, now: float) -> None:
        typed = [row for row, line in enumerate(screen.lines) if "/" in line and compiled(words.SLASH).match(line)]
        if typed and input_row(screen) in typed:
            self.is_after_a_command, self._command_left_at = True, inf
        elif self.is_after_a_command:
            self._command_left_at = min(self._command_left_at, now)
            may_open = now < self._command_left_at + OPENS_WITHIN_S
            self.is_after_a_command = may_open or bool(menu_keys(screen) or live_menu(screen))

    def _follow_server(self, screen: Screen, now: float) -> None:
        if self.serving or not is_printing(screen):
            return
        last_rows = list(filter(None, screen.lines))[-SERVING_ROWS:]
        if said := next(filter(compiled(words.SERVING).search, last_rows), ""):
            rested_at = self._changed_at + SERVING_RESTS_S
            self.serving, self.due = (said, inf) if now >= rested_at else ("", rested_at)


def _row_in_a_box(screen: Screen) -> int | None:
    """An editor's cursor is in none."""
    row = input_row(screen)
    return row if row and compiled(words.HORIZONTAL).search(screen.lines[row - 1]) else None


def _is_repainted(old: Screen, new: Screen) -> bool:
    """Only figures have changed in a heading that begins with a clock, far above a hidden cursor."""
    before, after = old.lines[:HEADING_ROWS], new.lines[:HEADING_ROWS]
    if new.cursor_shown or new.cursor_y < HEADING_ROWS or old.scrolled != new.scrolled or before == after:
        return False
    return bool(compiled(r"\d:\d\d:\d\d").search(after[0])) and [*map(words_of, before)] == [*map(words_of, after)]
