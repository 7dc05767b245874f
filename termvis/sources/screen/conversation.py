"""The news in an agent's transcript. A new entry is news in a turn; outside one it is history, or was scrolled to."""

from math import inf

from termvis.data.screen import Rows
from termvis.hosts.profile import CueMeaning
from termvis.session.report import Command, Interruption, NewConversation, News, StateChange, Upkeep
from termvis.soul_bios.context import State
from termvis.sources.screen.differ import Differ, View
from termvis.sources.screen.general.prose import is_prose
from termvis.sources.screen.look import AT_REST, Look
from termvis.sources.screen.position import Move
from termvis.sources.screen.regions import above_screen
from termvis.sources.screen.transcript import Entry, entries

#: How long a host may take to act on what the user has sent: to start work, or to show another conversation.
RESPONSE_S = 2.0
MAX_TALLY = 50


class _Request:
    """The user has just asked for something if its cue has just come or gone, as a title or a typed command does."""

    def __init__(self, means: CueMeaning) -> None:
        self.shows, self.changed_at = "", -inf
        self._means: CueMeaning = means

    def is_recent(self, look: Look) -> bool:
        found = look.cue(self._means)
        shows = found.re.pattern if found else ""
        if shows != self.shows and (found or look.transcript is not None):
            self.shows, self.changed_at = shows, look.at
        return look.at - self.changed_at < RESPONSE_S


class Conversation:
    def __init__(self) -> None:
        self.is_used = False  # something has happened in it, as far as we have told
        self.has_just_started = False  # so a spinner alone is no earlier work
        self.missed_something = False  # at the last look
        self._differ, self._view, self._last_row = Differ(redraws=True), View([], 0), ""
        self._shown: object = None  # all that the last view was made from
        self._clear, self._resume = _Request("clears"), _Request("resumes")
        self._opened_at = inf  # when it first showed
        self._held: list[tuple[float, Entry]] = []  # which showed while the host looked idle, and until when
        self._is_in_upkeep = False
        self._unfinished: list[Entry] = []  # the commands that a tally may be about
        self._prompt: Entry | None = None  # of this turn

    @property
    def due(self) -> float:
        return self._held[0][0] if self._held else inf

    def see(self, look: Look, passed: Rows) -> list[News]:
        self.missed_something = False
        news = self._cleared(look) + self._upkeep(look)
        resumes = look.is_at_rest and self._resume.is_recent(look)
        if look.transcript is None or (look.is_at_rest and self._resume.shows):
            return news
        new = self._new_entries(look, look.transcript, passed)
        move = self._differ.move
        is_lost = move in (Move.LOST, Move.PAGED_BACK)
        self.missed_something = not look.is_at_rest and (is_lost or bool(look.cue("hides")))
        if self._opened_at == inf:
            self._opened_at, self.missed_something = look.at, not look.is_at_rest
            has_past = bool(new) or (look.shows is State.WORKING and not self.has_just_started)
            return news + (self._past(look) if has_past and not self.is_used else [])
        is_full = 2 * look.transcript.count("\n") > len(look.screen.lines)
        if resumes and (new or (move is not Move.FOLLOWED and is_full and not self._differ.recognised)):
            return news + self._past(look)
        history, new = self._split(new, look)
        if not self.is_used and any(old.is_same(one) for old in history for one in self._view.entries):  # not a menu
            news += self._past(look)
        self.is_used |= bool(new)
        return news + [one for entry in new for one in self._news_of(entry)]

    def end_turn(self, look: Look, change: StateChange) -> list[News]:
        self.missed_something |= bool(self._unfinished)
        self._unfinished = self._unfinished if change.turn_goes_on else []
        prompt, self._prompt = self._prompt, None
        if prompt is None or not look.profile.hands_back_prompt or any(map(prompt.is_same, self._view.entries)):
            return []
        draft = look.regions.get("draft")
        return [Interruption()] if draft and prompt.is_same(Entry("prompt", text=draft)) else []

    def _new_entries(self, look: Look, transcript: str, passed: Rows) -> list[Entry]:
        # A screen that is cleared goes into the scrollback whole, down to its footer, and is then drawn again.
        last_row = next(filter(None, map(str.strip, reversed(look.screen.lines))), "")
        footers, self._last_row = (last_row, self._last_row), last_row
        ends = [row + 1 for row, line in enumerate(passed) if line.strip() in footers and any(map(str.isalnum, line))]
        passed = passed[max(ends, default=0) :]
        above = above_screen(passed, look.profile) if passed else ""
        text = above + transcript
        shown = text, look.was, look.shows, look.is_repainting, id(look.profile)
        if shown == self._shown and not above and self._differ.move is Move.FOLLOWED:
            return []
        top = above.count("\n")

        def is_quoted(row: int, line: str) -> bool:
            return is_prose(look.screen, row - top, line)

        found = entries(look.profile, text, look.screen.cols, look.was, look.shows is State.IDLE, is_quoted)
        self._shown, self._view = shown, View(found, top, text, was_cleared=bool(ends))
        return self._differ.news(self._view, look)

    def _cleared(self, look: Look) -> list[News]:
        """Ctrl-L leaves the same blank screen as /clear, so something else has to say that the user has asked."""
        was_asked = self._clear.is_recent(look)
        if look.shows is not State.IDLE or look.is_repainting or not look.cue("blank"):
            return []
        self._differ.forget()
        if not (was_asked and self.is_used):
            return []
        self.is_used, self._opened_at, self._held = False, look.at, []
        return [NewConversation()]

    def _past(self, look: Look) -> list[News]:
        self.is_used, self._opened_at, self._resume.changed_at = True, look.at, -inf
        return [NewConversation(has_past=True)]

    def _upkeep(self, look: Look) -> list[News]:
        was_in_upkeep = self._is_in_upkeep and look.was is State.WORKING
        self._is_in_upkeep = look.shows is State.WORKING and bool(look.cue("upkeep"))
        return [Upkeep()] if self._is_in_upkeep and not was_in_upkeep else []

    def _split(self, new: list[Entry], look: Look) -> tuple[list[Entry], list[Entry]]:
        """Into history and news. What shows while the host looks idle is held, in case it is about to start work."""
        if not (new or self._held):
            return [], []
        history = [entry for until, entry in self._held if until <= look.at]
        held = self._held[len(history) :] + [(look.at + RESPONSE_S, entry) for entry in new]
        kinds = [entry.kind for _, entry in held]
        failed_at_once = kinds == ["prompt", "error"] and look.at - self._opened_at >= RESPONSE_S
        self._held = held if look.is_at_rest and not failed_at_once else []
        new = [] if self._held else [entry for _, entry in held]
        prompts = [index for index, entry in enumerate(new) if entry.kind == "prompt"]
        first = prompts[-1] if len(prompts) > 1 and look.was in AT_REST else 0
        return history + new[:first], new[first:]

    def _news_of(self, entry: Entry) -> list[News]:
        self.missed_something |= entry.kind == "tally" or (entry.kind == "tool" and entry.is_cut)
        if entry.kind == "tally":
            return self._unfolded(entry)
        if entry.kind == "prompt":
            self._prompt = entry
        if entry.kind == "tool":
            self._unfinished = [one for one in self._unfinished[-MAX_TALLY:] if not one.is_same(entry)]
            self._unfinished += [entry] if entry.status == "running" else []
        return [entry.news()]

    def _unfolded(self, tally: Entry) -> list[News]:
        """An answer can quote such a row to the letter, so it counts only after a command was seen to start."""
        commands, self._unfinished = [one.command for one in self._unfinished], []
        if not commands:
            return []
        if 0 < tally.failed < tally.ran or len(commands) > tally.ran:
            commands = []  # it does not say which
        ran = min(tally.ran, MAX_TALLY)
        named = ([""] * ran + commands)[len(commands) :]
        return [Command(one, "passed" if index < ran - tally.failed else "failed") for index, one in enumerate(named)]
