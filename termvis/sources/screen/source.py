"""The screen as a source: a state that has settled, and the news among what it shows."""

from collections.abc import Callable
from dataclasses import replace
from math import inf
from operator import ne
from typing import Any, Literal

from termvis.data.screen import Screen
from termvis.hosts.catalog import GENERIC
from termvis.hosts.profile import Profile
from termvis.hosts.recognise import SHELLS
from termvis.session.report import News, Report, Source, StateChange
from termvis.soul_bios.context import HostContext, Mode, Sandbox, State, TtyCaps
from termvis.sources.screen import matcher
from termvis.sources.screen.conversation import Conversation
from termvis.sources.screen.general.reader import GeneralReader
from termvis.sources.screen.limits import Limits
from termvis.sources.screen.look import Look
from termvis.sources.screen.matcher import Reading
from termvis.sources.screen.osc import OscReports
from termvis.sources.screen.pace import REPEATING_PAUSE_S, Pace
from termvis.sources.screen.plain_output import PlainOutput
from termvis.sources.screen.regions import Regions, split
from termvis.sources.screen.scrollback import Scrollback
from termvis.sources.screen.settler import Settler

SCREEN = Source("screen", rank=1, is_exact=False)
#: If no rule has fitted by then, the profile is out of date, and the generic one reads the screen.
STALE_AFTER_S = 5.0
#: Spinners and stopwatches change no more rows than these between two looks.
SPINNER_ROWS = 3


class ScreenSource:
    """`now` is on a steady clock, and `wall` turns such a time into seconds since the epoch."""

    def __init__(
        self, profile: Profile, generic: Profile, name: str, now: float, wall: Callable[[float], float] = float
    ) -> None:
        self.profile, self._generic = profile, generic
        self.context = HostContext(profile.frame_host, name, State.STARTING, since=now)
        self.screen: Screen | None = None
        self.is_stale = False
        self.pace, self.reports, self.scrollback = Pace(), OscReports(), Scrollback()
        self._settler, self._limits = Settler(generic, name in SHELLS, now), Limits(wall)
        self._conversation, self._plain = Conversation(), PlainOutput(name in SHELLS)
        self.general = GeneralReader()
        self._stale_at = now + STALE_AFTER_S if profile.input_boxes else inf
        self._recheck_at, self._stands_still_at = now, inf
        self._broken: Profile | None = None
        self._saw_all = True  # of the turn so far

    @property
    def due(self) -> float:
        """When it next needs to see the screen."""
        return min(self.pace.due, self._recheck_at, self._stands_still_at)

    @property
    def reading(self) -> Reading | None:
        """None if no rule fits."""
        return self._settler.reading

    @property
    def looks_stale(self) -> bool:
        """The profile has fitted no screen, or keeps missing what the general reader sees."""
        return self.is_stale or self._settler.backing.keeps_disagreeing

    @property
    def is_overruled(self) -> bool:
        """The reading is by a rule of the generic profile, in the place of the host's own."""
        return self.is_stale or self._settler.backing.overrules

    def resume(self, state: State, since: float) -> None:
        """Go on from where an earlier sidecar left off, so that nothing is announced twice."""
        self._settler.state, self._settler.since = state, since
        self._conversation.is_used = self._plain.is_used = True
        self._describe()

    def begin_at_launch(self, first_row: int | None) -> None:
        """The host has only just started, at this row if that is known, so what it shows is no history."""
        self._conversation.has_just_started, self._plain.first_row = True, first_row

    def pause(self) -> None:
        """Until more output comes, the screen is not the host's."""
        self._recheck_at = self._stands_still_at = inf
        self.pace.repeats.end_look(found_only_a_spinner=False)

    def give_up_profile(self) -> bool:
        """After a fault, the generic profile reads the screen. False if it did so already."""
        self.pause()
        self._broken = self.profile
        was_stale, self.is_stale = self.is_stale, True
        return not was_stale

    def output(self, data: bytes, now: float) -> None:
        self.pace.output(data, self.reports.feed(data), now)
        if self.pace.repeats.only:
            self._stands_still_at = max(self._stands_still_at, now + REPEATING_PAUSE_S)

    def see(self, screen: Screen, now: float) -> list[Report]:
        before, self.screen = self.screen, screen._replace(above=())
        look, change = self._settler.see(*self._choose_profile(screen, now), screen, now)
        news = self._news(look, change)
        news += self._limits.see(look, news)
        dues = (self._conversation.due, self._limits.due, self._stale_at)
        self._recheck_at = min((due for due in dues if due > now), default=inf)
        self._stands_still_at = self._settler.due if self._settler.due > now else inf
        moved = sum(map(ne, before.lines, screen.lines)) if before else 0
        goes_on = look.shows is State.WORKING and not (change or news or look.is_repainting)
        self.pace.repeats.end_look(found_only_a_spinner=goes_on and 0 < moved <= SPINNER_ROWS)
        self._describe(*matcher.context(look.profile, look.regions))
        return self._reports(news, change, now)

    def stop(self, state: Literal[State.IDLE, State.EXITED], now: float) -> list[Report]:
        """The host is suspended or gone, so what is left on the screen says nothing about it."""
        change = self._settler.stop(state, now)
        self.pause()
        self._describe()
        reports, self._saw_all = self._reports([], change, now), False  # a suspended turn goes on unwatched
        return reports

    def _choose_profile(self, screen: Screen, now: float) -> tuple[Profile, Regions]:
        signs = self.general.see(screen, self._settler.state, now)
        if self._broken is not self.profile:
            regions = split(screen, self.reports.text, self.profile, signs)
            self._stale_at = inf if "draft" in regions else self._stale_at
            self.is_stale = now >= self._stale_at and not self._settler.fitting(self.profile, regions, screen, now)
            if not self.is_stale:
                return self.profile, regions
        return self._generic, split(screen, self.reports.text, self._generic, signs)

    def _news(self, look: Look, change: StateChange | None) -> list[News]:
        # A new size reflows the scrollback, so its length then says nothing.
        scrolls = look.transcript is not None and not look.screen.alternate and not look.is_repainting
        passed = self.scrollback.passed(look.screen, scrolls)
        # A stale profile may still fit a dialog or a title, but its entries would then miss most of the turn.
        reader = self._conversation if look.profile.entries and look.at < self._stale_at else self._plain
        # What a dialog covers comes back, and would then look new.
        is_covered = reader is self._plain and look.screen.alternate and look.shows and look.shows.needs_user
        news = [] if is_covered else reader.see(look, passed)
        self._conversation.is_used |= reader is self._plain and bool(news)  # a stale profile may yet fit
        if change and change.state is State.IDLE:
            news += self._conversation.end_turn(look, change)
        is_hidden = look.screen.alternate or self.scrollback.missed_rows or self.is_overruled
        if reader.missed_something or (is_hidden and not look.is_at_rest):
            self._saw_all = False
        return news

    def _reports(self, news: list[News], change: StateChange | None, now: float) -> list[Report]:
        if change and change.state in (State.IDLE, State.EXITED):
            change = replace(change, saw_all=self._saw_all and self._shows_commands(change.state))
            self._saw_all |= not change.turn_goes_on
        return [Report(SCREEN, now, one) for one in (*news, *filter(None, [change]))]

    def _shows_commands(self, state: State) -> bool:
        """An unknown program may run anything, unless it is a shell that is back at its prompt, or has ended."""
        if self.is_stale or self.profile.entries or self.profile.input_boxes or self.profile.name != GENERIC:
            # Only an input box proves that the profile still fits, and that the host draws its usual screen.
            fits = bool(self.profile.input_boxes) and self._stale_at == inf and not self.is_stale
            return fits and any(rule.kind == "tool" for rule in self.profile.entries)
        in_front = self.screen and self.screen.command
        return state is State.EXITED or {self.context.name, in_front or self.context.name} <= SHELLS

    def _describe(self, mode: Mode | None = None, sandbox: Sandbox | None = None) -> None:
        old, settled = self.context, self._settler
        new: dict[str, Any] = {
            "state": settled.state,
            "since": settled.since,
            "detail": settled.asked.get("command") or settled.asked.get("text") or "",
            "approval_state": "pending" if settled.state is State.APPROVAL else "free",
            "mode": mode or old.mode,
            "sandbox": sandbox or old.sandbox,
            "tty_caps": TtyCaps(*self.screen.size) if self.screen else old.tty_caps,
        }
        if not new.items() <= vars(old).items():
            self.context = replace(old, **new)
