"""What the general reader remembers of the program in the foreground, from one look to the next."""

from math import inf

from termvis.data.screen import Screen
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


class Memory:
    def __init__(self) -> None:
        self.activity = Activity()
        self.screen: Screen | None = None
        self.has_prompted = False  # with the cursor behind the prompt
        self.has_rested_at_a_box = False
        self.repaints = False  # the whole screen in place, as `top` does
        self.serving = ""  # the row in which it said so
        self.is_after_a_command = False  # a slash command, whose menu may be open
        self.due = inf
        self._command_left_at = self._changed_at = inf

    def see(self, screen: Screen, is_idle: bool, now: float) -> None:
        if not self.screen or self.screen.lines != screen.lines:
            self._changed_at = now
            self.repaints = self.repaints or bool(self.screen and _is_repainted(self.screen, screen))
        self.screen, self.due = screen, inf
        self.has_prompted = self.has_prompted or is_at_prompt(screen)
        self.has_rested_at_a_box = self.has_rested_at_a_box or (is_idle and input_row(screen) is not None)
        self._follow_commands(screen, now)
        if not (self.has_prompted or self.has_rested_at_a_box):
            self._follow_server(screen, now)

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


def _is_repainted(old: Screen, new: Screen) -> bool:
    """Only figures have changed in a heading that begins with a clock, far above a hidden cursor."""
    before, after = old.lines[:HEADING_ROWS], new.lines[:HEADING_ROWS]
    if new.cursor_shown or new.cursor_y < HEADING_ROWS or old.scrolled != new.scrolled or before == after:
        return False
    return bool(compiled(r"\d:\d\d:\d\d").search(after[0])) and [*map(words_of, before)] == [*map(words_of, after)]
