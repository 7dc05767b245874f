"""The signs on a screen, for rules to match as regions. Each is worked out only when a rule asks for it."""

from functools import cached_property
from math import inf

from termvis.data.screen import Screen
from termvis.hosts.tables import compiled
from termvis.soul_bios.context import State
from termvis.sources.screen.general import words
from termvis.sources.screen.general.activity import Activity
from termvis.sources.screen.general.cells import bare
from termvis.sources.screen.general.input_box import input_row, is_at_prompt, is_printing, last_written
from termvis.sources.screen.general.menus import Menu, live_menu


class GeneralReader:
    """What is remembered from one look to the next."""

    def __init__(self) -> None:
        self.activity = Activity()
        self.has_prompted = False
        self._screen: Screen | None = None

    def see(self, screen: Screen, was: State, now: float) -> "Signs":
        old, self._screen = self._screen, screen
        self.has_prompted = self.has_prompted or is_at_prompt(screen)
        return Signs(self, old if old and old.size == screen.size else None, screen, was, now)


class Signs:
    """Each is the text that shows it, or None."""

    def __init__(self, reader: GeneralReader, old: Screen | None, screen: Screen, was: State, now: float) -> None:
        self._reader, self._old, self.screen, self._was, self._now = reader, old, screen, was, now
        self.due = inf  # when the same screen may mean something else

    @property
    def menu(self) -> str | None:
        return self._menu and self._menu.text

    @property
    def approval_menu(self) -> str | None:
        """At rest, it must also ask: the user may have opened a list of settings."""
        menu = self._menu
        return menu.text if menu and menu.is_yes_or_no and (self._was is not State.IDLE or menu.asks_leave) else None

    @property
    def question_menu(self) -> str | None:
        menu = self._menu
        if menu is None:
            return None
        signs = bool(menu.question), menu.offers(words.OWN_ANSWER), self._is_in_turn
        return menu.text if sum(signs) > 1 else None

    @property
    def above_menu(self) -> str | None:
        return self._menu and "".join(f"{row}\n" for row in self._menu.above)

    @property
    def last_rows(self) -> str | None:
        """Where a program that hides its cursor asks, if it shows no input box."""
        if self.screen.cursor_shown or self.input_box is not None:
            return None
        rows = [row for row in map(bare, self.screen.lines) if any(map(str.isalnum, row))]
        return "".join(f"{row}\n" for row in rows[-2:])

    @property
    def spinner(self) -> str | None:
        return self._activity.spinner or None

    @property
    def turn_spinner(self) -> str | None:
        """One that is timed, or can be interrupted."""
        spinner = self.spinner
        return spinner if spinner and (self._activity.has_hint or compiled(words.STOPWATCH).search(spinner)) else None

    @property
    def work_goes_on(self) -> str | None:
        if not self._is_in_turn:
            return None
        screen = self.screen
        if (
            self._reader.has_prompted
            and self.printing is not None
            and screen.cursor_shown
            and not screen.lines[screen.cursor_y]
        ):
            return screen.lines[last_written(screen)]
        return self._activity.goes_on or None

    @property
    def input_box(self) -> str | None:
        row = input_row(self.screen)
        return None if row is None else self.screen.lines[row]

    @property
    def printing(self) -> str | None:
        return self.screen.lines[last_written(self.screen)] if is_printing(self.screen) else None

    @property
    def _is_in_turn(self) -> bool:
        return self._was is State.WORKING or self._was.needs_user

    @cached_property
    def _menu(self) -> Menu | None:
        return live_menu(self.screen)

    @cached_property
    def _activity(self) -> Activity:
        activity = self._reader.activity
        activity.see(self._old, self.screen, self._is_in_turn, self._now)
        self.due = activity.due
        return activity
