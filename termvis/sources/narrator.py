"""From changes of state and entries to signals: one for each happening, though both screen and hook saw it."""

from dataclasses import dataclass, replace
from math import inf
from typing import Any

from termvis.checks import summaries
from termvis.data.text import excerpt
from termvis.hosts.tables import ToolStatus
from termvis.session.reactions import reaction
from termvis.soul_bios.context import State
from termvis.soul_bios.signals import Kind, SignalEvent, signal
from termvis.sources.screen.transcript import Entry

#: A tool's signal waits this long for a dialog, an interruption or the other witness to say more.
HOLD_S = 0.4
#: The longest that the screen and a hook may be apart in telling of one thing.
SAME_HAPPENING_S = 20.0
#: A turn that ends this soon after an interruption or an error did not complete.
CUT_SHORT_S = 3.0
#: An interruption this soon after a dialog is its answer.
DENIAL_S = 1.0
#: A host that works on for this long after an error has retried. Copilot 1.0 calls its hook for each attempt.
RETRY_S = 1.0
#: Of recent entries, and of the commands in one tally.
KEPT = 50


@dataclass
class _Told:
    entry: Entry
    by_hook: bool
    at: float
    held: SignalEvent | None = None
    confirmed: bool = False


class Narrator:
    def __init__(self) -> None:
        self.running = ""  # the command, while one runs
        self._signals: list[SignalEvent] = []
        self._told: list[_Told] = []
        self._state = State.STARTING
        self._turn_began: float | None = None
        self._approval_ended = self._interrupted_at = self._failed_at = self._prompted_at = -inf
        self._hook_error: _Told | None = None
        self._unfinished: list[Entry] = []  # the commands that a tally may be about
        self._hooks_tell_outcomes = False

    @property
    def due(self) -> float:
        return min((told.at + HOLD_S for told in self._held()), default=inf)

    def take(self, now: float) -> list[SignalEvent]:
        """The signals that are ready."""
        self._release(now, now - HOLD_S)
        ready, self._signals = self._signals, []
        return ready

    def enter(self, state: State, asked: dict[str, str], now: float) -> None:
        before, self._state = self._state, state
        if before is State.APPROVAL:
            self._approval_ended = now
        if state is State.WORKING:
            if self._turn_began is None:
                self._turn_began = now
            self._say(Kind.HOST_WORKING, now)
            for told in self._held() if before is State.APPROVAL else ():
                told.at = now  # the dialog may have been answered with no
        elif state.needs_user:
            if self._turn_began is None and self._prompted_at == now:  # the work began between two looks
                self._turn_began = now
            self._release(now, inf)
            self._say(Kind.APPROVAL_PENDING if state is State.APPROVAL else Kind.QUESTION_PENDING, now, **asked)
        elif state is State.EXITED:
            self._release(now, inf)
            self._say(Kind.SESSION_END, now)

    def end_turn(self, at: float, now: float) -> None:
        """The host has been at rest since `at`."""
        if self._turn_began is None:
            return
        self._release(now, inf)
        if self._hook_error and at - self._hook_error.at < RETRY_S:
            self._tell_error(self._hook_error.entry, now)
        if at - max(self._interrupted_at, self._failed_at) > CUT_SHORT_S:
            self._say(Kind.TURN_COMPLETE, now, seconds=round(max(0.0, at - self._turn_began), 1))
        self._turn_began, self._hook_error, self._unfinished, self.running = None, None, [], ""

    def tell(self, entry: Entry, by_hook: bool, now: float) -> None:
        self._told = [told for told in self._told[-KEPT:] if told.held or now - told.at < SAME_HAPPENING_S]
        if entry.kind == "prompt":
            self._tell_prompt(entry, by_hook, now)
        elif entry.kind == "error" and by_hook and self._turn_began is not None:
            self._hook_error = _Told(entry, by_hook, now)  # the end of the turn decides
        elif entry.kind == "error":
            self._tell_error(entry, now)
        elif entry.kind == "tally":
            self._tell_tally(entry, now)
        elif entry.kind == "interrupt" or entry.status == "stopped":
            self._tell_interruption(now)
        else:
            self._tell_tool(entry, by_hook, now)

    def _tell_prompt(self, entry: Entry, by_hook: bool, now: float) -> None:
        self._prompted_at = now
        if self._other_witness(entry, by_hook):
            return
        self._told.append(_Told(entry, by_hook, now))
        self._interrupted_at = self._failed_at = -inf
        self._say(Kind.USER_SUBMIT, now)  # the words stay out: a prompt may be a password
        if kind := reaction(entry.text):
            self._say(kind, now)

    def _tell_error(self, entry: Entry, now: float) -> None:
        if now - self._failed_at > CUT_SHORT_S:
            self._say(Kind.HOST_ERROR, now, text=excerpt(entry.text))
        self._failed_at = now

    def _tell_tally(self, tally: Entry, now: float) -> None:
        """An answer can quote such a row to the letter, so it counts only after a command was seen to start."""
        commands, self._unfinished, self.running = [one.command for one in self._unfinished], [], ""
        if not commands or self._hooks_tell_outcomes:
            return
        if 0 < tally.failed < tally.ran or len(commands) > tally.ran:
            commands = []  # it does not say which
        ran = min(tally.ran, KEPT)
        for index, command in enumerate(([""] * ran + commands)[len(commands) :]):
            status: ToolStatus = "passed" if index < ran - tally.failed else "failed"
            self._tell_tool(Entry("tool", status, command=command), by_hook=False, now=now)

    def _tell_interruption(self, now: float) -> None:
        for told in self._told:
            if told.held and told.held.kind != Kind.TOOL_SUCCESS:
                told.held = None  # Codex 0.177 draws a tool that was stopped as "(exit 1)"
        if now - self._interrupted_at > CUT_SHORT_S:
            denied = self._state is State.APPROVAL or now - self._approval_ended < DENIAL_S
            self._say(Kind.USER_DENY if denied else Kind.USER_INTERRUPT, now)
        self._interrupted_at, self.running = now, ""

    def _tell_tool(self, entry: Entry, by_hook: bool, now: float) -> None:
        told = _tool_signal(entry, now)
        self._unfinished = [one for one in self._unfinished[-KEPT:] if not one.is_about_same(entry)]
        if entry.status == "running":
            self._unfinished.append(entry)
        elif by_hook and entry.kind == "tool":
            self._hooks_tell_outcomes = True
        self.running = excerpt(entry.command) if entry.status == "running" else ""
        if told is None or (told.kind != Kind.TOOL_SUCCESS and now - self._interrupted_at < HOLD_S * 2):
            return
        if entry.status == "running" and not by_hook and self._has_ended(entry):
            self.running = ""
        elif (other := self._other_witness(entry, by_hook)) is None:
            self._told.append(_Told(entry, by_hook, now, told))
        elif other.held:
            screen, hook = (other.held, told) if by_hook else (told, other.held)
            failure = next((one for one in (hook, screen) if one.kind == Kind.TOOL_FAILURE), hook)
            other.held = replace(failure, payload=screen.payload | hook.payload)

    def _has_ended(self, entry: Entry) -> bool:
        """A hook can tell of a quick command's end before the screen has shown its start."""
        ends = (told for told in self._told if told.by_hook and not told.confirmed and told.entry.status != "running")
        return any(told.held and told.entry.is_about_same(entry) for told in ends)

    def _other_witness(self, entry: Entry, by_hook: bool) -> _Told | None:
        for told in self._told:
            same_phase = (told.entry.status == "running") == (entry.status == "running")
            if told.by_hook != by_hook and not told.confirmed and same_phase and told.entry.is_about_same(entry):
                told.confirmed = True
                return told
        return None

    def _held(self) -> list[_Told]:
        """A tool that waits for approval has not started, though it may have been drawn."""
        waiting = self._state is State.APPROVAL
        ahead = (Kind.TOOL_START, Kind.FILE_EDIT)
        return [told for told in self._told if told.held and not (waiting and told.held.kind in ahead)]

    def _release(self, now: float, told_before: float) -> None:
        for told in self._held():
            if told.held and told.at <= told_before + 1e-6:
                self._signals.append(replace(told.held, ts=now))
                told.held = None

    def _say(self, kind: Kind, now: float, **payload: Any) -> None:
        self._signals.append(signal(kind, now, **payload))


def _tool_signal(entry: Entry, now: float) -> SignalEvent | None:
    """None where nothing says how the tool did."""
    if entry.kind == "edit":
        return signal(Kind.FILE_EDIT, now, file=excerpt(entry.key))
    command = excerpt(entry.command)
    if entry.status == "running":
        return signal(Kind.TOOL_START, now, command=command)
    summary = summaries.overall(entry.output) if summaries.runs_checks(entry.command) else None
    if entry.status == "finished" and entry.exit_code is None and summary is None:
        return None
    # `pytest | tail` exits 0 whatever the tests did.
    failed = entry.status == "failed" or bool(entry.exit_code) or (summary is not None and not summary.ok)
    facts: dict[str, Any] = {"command": command, "exitCode": entry.exit_code}
    if summary and summary.ok != failed:
        facts |= {"runner": summary.runner, **summary.counts, "text": excerpt(summary.culprit)}
    return signal(Kind.TOOL_FAILURE if failed else Kind.TOOL_SUCCESS, now, **facts)
