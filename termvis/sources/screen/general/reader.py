"""The signs on a screen, for rules to match as regions. Each is worked out only when a rule asks for it."""

from collections.abc import Callable
from functools import cached_property

from termvis.data.screen import Screen
from termvis.hosts.tables import compiled
from termvis.soul_bios.context import State
from termvis.sources.screen.general import words
from termvis.sources.screen.general.activity import Activity
from termvis.sources.screen.general.cells import bare
from termvis.sources.screen.general.input_box import input_row, is_printing, last_written
from termvis.sources.screen.general.memory import Memory
from termvis.sources.screen.general.menus import Menu, live_menu, menu_keys

#: A command that began this long before the last words were seen may have come after them.
LOOK_LAGS_S = 0.6
#: How often to ask whether such a command still runs.
ASK_AGAIN_S = 1.0


class GeneralReader:
    def __init__(self) -> None:
        #: For how long the host's youngest descendant has run. None if it has none, or that is not known.
        self.child_age: Callable[[], float | None] = lambda: None
        self.memory = Memory()

    def see(self, screen: Screen, was: State, now: float) -> "Signs":
        if self.memory.screen and self.memory.screen.command != screen.command:
            self.memory = Memory()
        old = self.memory.screen
        self.memory.see(screen._replace(above=()), was is State.IDLE, now)
        return Signs(self, old if old and old.size == screen.size else None, screen, was, now)


class Signs:
    """Each is the text that shows it, or None."""

    def __init__(self, reader: GeneralReader, old: Screen | None, screen: Screen, was: State, now: float) -> None:
        self._memory, self._child_age = reader.memory, reader.child_age
        self._old, self.screen, self._was, self._now = old, screen, was, now
        self.due = reader.memory.due  # when the same screen may mean something else

    @property
    def menu(self) -> str | None:
        return self._menu and self._menu.text

    @property
    def approval_menu(self) -> str | None:
        """At rest, it must also ask: the user may have opened a list of settings."""
        menu = None if self.picker else self._menu
        return menu.text if menu and menu.is_yes_or_no and (self._was is not State.IDLE or menu.asks_leave) else None

    @property
    def question_menu(self) -> str | None:
        menu = self._menu
        if menu is None or self.picker:
            return None
        signs = bool(menu.question), menu.offers(words.OWN_ANSWER), self._is_in_turn
        return menu.text if sum(signs) > 1 else None

    @property
    def picker(self) -> str | None:
        """A menu that the user has opened."""
        menu = self._menu
        if menu is None:
            is_searched = self._memory.is_after_a_command and self.input_box is not None
            return menu_keys(self.screen) if is_searched else None
        if menu.needs_an_answer:
            return None
        is_titled = not menu.is_yes_or_no and any(map(compiled(words.PICKER_TITLE).match, menu.above[-4:]))
        return menu.text if self._memory.is_after_a_command or is_titled else None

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
        spinner, has_hint = self.spinner, any(one.has_hint for one in self._activity.status.rows)
        says_so = compiled(words.STOPWATCH).search, compiled(words.INTERRUPT_HINT).search
        return spinner if spinner and (has_hint or any(says(spinner) for says in says_so)) else None

    @property
    def work_goes_on(self) -> str | None:
        """Too little to show that a turn has begun: a reply that grows, a hint, or a prompt that is not back."""
        if not self._is_in_turn:
            return None
        return self._activity.goes_on or self.since_prompt

    @property
    def since_prompt(self) -> str | None:
        """The last row, while a program that reads line after line has yet to show its prompt again."""
        screen = self.screen
        may_read = screen.cursor_shown and screen.lines[screen.cursor_y]
        return self.printing if self._memory.has_prompted and not may_read else None

    @property
    def running_child(self) -> str | None:
        """A command that an agent started after its last words. If it has written since, that is in the background."""
        if not (self._is_in_turn and self._memory.has_rested_at_a_box) or (age := self._child_age()) is None:
            return None
        if self._now - age < self._activity.wrote_at - LOOK_LAGS_S:
            return None
        self.due = min(self.due, self._now + ASK_AGAIN_S)
        return f"for {age:.0f} s"

    @property
    def sent_draft(self) -> str | None:
        return self._memory.sent or None

    @property
    def serving(self) -> str | None:
        return self._memory.serving or None

    @property
    def input_box(self) -> str | None:
        row = input_row(self.screen)
        return None if row is None else self.screen.lines[row]

    @property
    def printing(self) -> str | None:
        is_plain = is_printing(self.screen) and not self._memory.repaints
        return self.screen.lines[last_written(self.screen)] if is_plain else None

    @property
    def takes_input(self) -> bool:
        """The program in the foreground has a prompt or an input box of its own."""
        return self._memory.has_prompted or self._memory.has_rested_at_a_box or self.input_box is not None

    @property
    def _is_in_turn(self) -> bool:
        return self._was is State.WORKING or self._was.needs_user

    @cached_property
    def _menu(self) -> Menu | None:
        return live_menu(self.screen)

    @cached_property
    def _activity(self) -> Activity:
        activity = self._memory.activity
        activity.see(self._old, self.screen, self._is_in_turn, self._now)
        self.due = min(self.due, activity.due)
        return activity
