"""The screen as a source: a state that has settled, and the entries that are new."""

from dataclasses import replace
from math import inf
from typing import Literal

from termvis.data.screen import Rows, Screen
from termvis.hosts.profile import Profile
from termvis.hosts.recognise import SHELLS
from termvis.session import report
from termvis.session.report import News, Report, Source, StateChange
from termvis.soul_bios.context import HostContext, State, TtyCaps
from termvis.sources.screen import matcher
from termvis.sources.screen.conversation import Conversation
from termvis.sources.screen.log import Log
from termvis.sources.screen.matcher import Circumstances, Reading
from termvis.sources.screen.motion import REPAINT_S, Motion
from termvis.sources.screen.osc import OscReports
from termvis.sources.screen.pace import Pace
from termvis.sources.screen.regions import Regions, above_screen, split
from termvis.sources.screen.scrollback import Scrollback
from termvis.sources.screen.transcript import Entry, entries

SCREEN = Source("screen", rank=1, is_exact=False)
#: A spinner that is gone for less than this was only between two frames or two steps.
SETTLE_S = 0.6
#: If no rule has fitted by then, the profile is out of date, and the generic one reads the screen.
STALE_AFTER_S = 5.0
#: Entries that show while the host looks idle count only if it starts work within this time.
WORK_STARTS_S = 2.0
DIALOG_DRAWS_S = 0.06
_AT_REST = (State.IDLE, State.STARTING)


class ScreenSource:
    def __init__(self, profile: Profile, generic: Profile, name: str, now: float) -> None:
        self.profile, self._generic = profile, generic
        self.context = HostContext(profile.frame_host, name, State.STARTING, since=now)
        self.reading: Reading | None = None  # None: no rule fits
        self.screen: Screen | None = None
        self.is_stale = False
        self.pace, self.reports, self.scrollback = Pace(), OscReports(), Scrollback()
        self._motion, self._news = Motion(), list[News]()
        self._unfinished: list[Entry] = []  # the commands that a tally may be about
        self._conversation, self._log = Conversation(), Log(is_shell=name in SHELLS)
        self._stale_at = now + STALE_AFTER_S if profile.input_boxes else inf
        self._recheck_at = now
        self._resting_since: float | None = None
        self._has_read = False
        self._broken: Profile | None = None
        self._doubtful: list[tuple[float, Entry]] = []
        self._last_prompt: Entry | None = None
        self._prompt_shows = False
        self._asked: dict[str, str] = {}
        self._blocked_since: float | None = None

    @property
    def due(self) -> float:
        """When it next needs to see the screen."""
        return min(self.pace.due, self._recheck_at)

    def resume(self, state: State, since: float) -> None:
        """Go on from where an earlier sidecar left off, so that nothing is announced twice."""
        self.context = replace(self.context, state=state, since=since)

    def give_up_profile(self) -> bool:
        """After a fault, the generic profile reads the screen. False if it did so already."""
        self._recheck_at, self._broken = inf, self.profile
        was_stale, self.is_stale = self.is_stale, True
        return not was_stale

    def output(self, data: bytes, now: float) -> None:
        self.pace.output(len(data), self.reports.feed(data), now)

    def see(self, screen: Screen, now: float) -> list[Report]:
        self.screen, self._recheck_at = screen._replace(above=()), inf
        profile, regions = self._choose_profile(screen, now)
        self._motion.see(screen, regions.get("transcript"), now)
        self.reading = matcher.read(profile, regions, self._circumstances(screen, now))
        rule = self.reading.rule if self.reading else None
        if rule and rule.active_within is not None:
            self._recheck_at = min(self._recheck_at, self._motion.active_at + rule.active_within + 0.01)
        state = State(rule.state) if rule and rule.state != "hold" else None
        transcript = regions.get("transcript")
        if transcript is None and self.reading and state and state.needs_user:
            transcript = matcher.above_dialog(regions, self.reading)
        # A new size reflows the scrollback, so its length then says nothing.
        scrolls = transcript is not None and not screen.alternate and not self._motion.repainting(now)
        passed = self.scrollback.passed(screen, scrolls)
        if transcript is not None:
            self._read_entries(profile, screen, passed, transcript, state, now)
        if state is State.IDLE:
            self._rest(regions, turn_goes_on=bool(rule and rule.turn_goes_on), now=now)
        else:
            self._resting_since = None
            asked = matcher.details(profile, regions) if state and state.needs_user else {}
            if not self._awaits_dialog(state, asked, now) and state:
                self._enter(state, asked, now)
        self._describe(profile, screen, regions)
        return self._reports(now)

    def stop(self, state: Literal[State.IDLE, State.EXITED], now: float) -> list[Report]:
        """The host is suspended or gone, so what is left on the screen says nothing about it."""
        self._enter(state, {}, now)
        self.reading, self._recheck_at = None, inf
        self.context = replace(self.context, detail="", approval_state="free")
        return self._reports(now)

    def _choose_profile(self, screen: Screen, now: float) -> tuple[Profile, Regions]:
        if self._broken is self.profile:
            return self._generic, split(screen, self.reports.text, self._generic)
        regions = split(screen, self.reports.text, self.profile)
        if "draft" in regions:
            self._stale_at = inf
        elif now < self._stale_at:
            self._recheck_at = self._stale_at
        self.is_stale = now >= self._stale_at and not matcher.read(
            self.profile, regions, self._circumstances(screen, now)
        )
        if self.is_stale:
            return self._generic, split(screen, self.reports.text, self._generic)
        return self.profile, regions

    def _circumstances(self, screen: Screen, now: float) -> Circumstances:
        # A program that hides the cursor or takes the whole screen is probably waiting for keys.
        plain = screen.cursor_shown and not screen.alternate
        job = plain and self.context.name in SHELLS and bool(screen.command) and screen.command not in SHELLS
        return Circumstances(self.context.state, now - self._motion.active_at, job)

    def _read_entries(
        self, profile: Profile, screen: Screen, passed: Rows, transcript: str, state: State | None, now: float
    ) -> None:
        def read(text: str) -> list[Entry]:
            return entries(profile, text, screen.cols, self.context.state, state is State.IDLE)

        repainting = self._motion.repainting(now)
        if repainting:
            self._recheck_at = min(self._recheck_at, now + REPAINT_S / 2)
        if profile.entries:
            view, above = read(transcript), []
            if passed and self.context.state not in _AT_REST:  # or else it is an old session that is being resumed
                earlier = above_screen(passed, profile)
                earlier_rows = earlier.count("\n")
                above = [entry for entry in read(earlier + transcript) if entry.row < earlier_rows]
            self._prompt_shows = any(self._last_prompt and self._last_prompt.is_about_same(one) for one in view)
            # At rest, old text at the top may also be the banner of a new conversation.
            may_page_back = screen.alternate and state is self.context.state is State.WORKING
            news = self._conversation.missed(above, view)
            news += self._conversation.news(view, transcript, may_page_back, repainting)
            news = self._within_a_turn(news, state, now)
        else:
            news = self._log.news(screen, passed, repainting, now)
        for entry in news if self._has_read else ():  # what was there before we came is history
            self._tell(entry)
            if entry.kind == "prompt":
                self._last_prompt = entry
        self._has_read = True

    def _within_a_turn(self, news: list[Entry], state: State | None, now: float) -> list[Entry]:
        """Outside a turn, entries come from scrolling back or from resuming an old session."""
        news = [entry for at, entry in self._doubtful if now - at < WORK_STARTS_S] + news
        failed_at_once = [entry.kind for entry in news] == ["prompt", "error"]
        if self.context.state in _AT_REST and state in (*_AT_REST, None) and not failed_at_once:
            since = {id(entry): at for at, entry in self._doubtful}
            self._doubtful = [(since.get(id(entry), now), entry) for entry in news if self._has_read]
            return []
        self._doubtful = []
        prompts = [index for index, entry in enumerate(news) if entry.kind == "prompt"]
        return news[prompts[-1] :] if len(prompts) > 1 and self.context.state in _AT_REST else news

    def _rest(self, regions: Regions, turn_goes_on: bool, now: float) -> None:
        if self._resting_since is None:
            self._resting_since = now
        settled_at = self._resting_since + SETTLE_S
        if self.context.state not in _AT_REST and now < settled_at:
            self._recheck_at = min(self._recheck_at, settled_at)
            return
        prompt, self._last_prompt = self._last_prompt, None
        if (
            prompt
            and prompt.key
            and not self._prompt_shows
            and Entry("prompt", text=regions.get("draft", "")).key == prompt.key
        ):
            # An Esc before the first word of the reply leaves no mark: the host just hands the prompt back.
            self._news.append(report.Interruption())
        if self._enter(State.IDLE, {}, now):
            self._news[-1] = StateChange(State.IDLE, {}, now - self._resting_since, turn_goes_on)
            self._unfinished = self._unfinished if turn_goes_on else []

    def _awaits_dialog(self, state: State | None, asked: dict[str, str], now: float) -> bool:
        """A host may report that it is blocked a moment before it draws what for."""
        if not (state and state.needs_user) or asked or state is self.context.state or not self.reports.text:
            self._blocked_since = None
            return False
        self._blocked_since = self._blocked_since or now
        if now < self._blocked_since + DIALOG_DRAWS_S:
            self._recheck_at = min(self._recheck_at, self._blocked_since + DIALOG_DRAWS_S)
        return now < self._blocked_since + DIALOG_DRAWS_S

    def _is_another_request(self, asked: dict[str, str], now: float) -> bool:
        """One dialog may follow another with no work in between."""
        key = "command" if "command" in asked and "command" in self._asked else "text"
        new, old = ("".join(one.get(key, "").split()) for one in (asked, self._asked))
        # The same one grows as it is drawn, is cut anew by a resize, and has an answer typed behind it.
        growing = now - (self.context.since or now) < REPAINT_S or key == "text"
        is_part = growing and (new.startswith(old) or old.startswith(new))
        return bool(new and old) and new != old and not is_part and not self._motion.repainting(now)

    def _enter(self, state: State, asked: dict[str, str], now: float) -> bool:
        is_new = state is not self.context.state or self._is_another_request(asked, now)
        self._asked = asked if is_new else self._asked | asked
        if is_new:
            self._news.append(StateChange(state, asked))
            self.context = replace(self.context, state=state, since=now)
        return is_new

    def _describe(self, profile: Profile, screen: Screen, regions: Regions) -> None:
        old = self.context
        mode, sandbox = matcher.context(profile, regions)
        self.context = replace(
            old,
            detail=self._asked.get("command") or self._asked.get("text") or "",
            mode=mode or old.mode,
            sandbox=sandbox or old.sandbox,
            approval_state="pending" if old.state is State.APPROVAL else "free",
            tty_caps=TtyCaps(*screen.size),
        )

    def _reports(self, now: float) -> list[Report]:
        news, self._news = self._news, []
        return [Report(SCREEN, now, one) for one in news]

    def _tell(self, entry: Entry) -> None:
        if entry.kind == "tally":
            return self._tell_tally(entry)
        if entry.kind == "tool":
            self._unfinished = [one for one in self._unfinished[-50:] if not one.is_about_same(entry)]
            self._unfinished += [entry] if entry.status == "running" else []
        return self._news.append(entry.news())

    def _tell_tally(self, tally: Entry) -> None:
        """An answer can quote such a row to the letter, so it counts only after a command was seen to start."""
        commands, self._unfinished = [one.command for one in self._unfinished], []
        if not commands:
            return
        if 0 < tally.failed < tally.ran or len(commands) > tally.ran:
            commands = []  # it does not say which
        ran = min(tally.ran, 50)
        for index, command in enumerate(([""] * ran + commands)[len(commands) :]):
            self._news.append(report.Command(command, "passed" if index < ran - tally.failed else "failed"))
