"""What is worth a notice, and in what words. Each thing is told once."""

import time
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from termvis.render.words import verdicts
from termvis.render.words.phrases import Phrases
from termvis.soul_bios.context import Flag, HostContext, Verdict
from termvis.soul_bios.signals import Kind, SignalEvent

if TYPE_CHECKING:  # the hub starts sooner without it
    from termvis.session.assessment import Assessment

#: A loop is shown from the third failure, and calls the user at this one.
LOOP_CALLS_AT = 5
#: A limit that passes sooner than this is not worth a notice.
LONG_LIMIT_S = 30.0
_DIALOGS = {Kind.APPROVAL_PENDING: "read.approval", Kind.QUESTION_PENDING: "read.question"}


class Occasion(NamedTuple):
    event: str
    words: str
    is_whole: bool = False  # the words name the host themselves


class Occasions:
    """Of one host."""

    def __init__(self) -> None:
        self._told_failing: set[str] = set()
        self._told_in_turn: set[tuple[str, str]] = set()
        self._turn_began_at = 0.0

    def of(self, signal: SignalEvent, host: HostContext, assessed: "Assessment", say: Phrases) -> Iterator[Occasion]:
        kind, detail = signal.kind, str(signal.payload.get("command") or signal.payload.get("text") or "")
        if assessed.began_at != self._turn_began_at:
            self._turn_began_at, self._told_in_turn = assessed.began_at, set()
        if kind == Kind.TOOL_FAILURE and "check" in signal.payload:
            self._told_failing = set()  # it was tried again, so how it went is news
        if kind in _DIALOGS:
            yield Occasion(kind, say.about(say(_DIALOGS[Kind(kind)], host=host.name), detail), is_whole=True)
        elif kind == Kind.HOST_ERROR and host.verdict is not Verdict.LIMITED:
            yield Occasion(kind, say.about(say("read.host.error", host=host.name), detail), is_whole=True)
        elif kind == Kind.TURN_COMPLETE or (kind == Kind.HOST_VERDICT and self._is_alarming(host)):
            yield Occasion(kind, self._result(host, say))
        for key, words in alarms(assessed.unapproved, assessed.flags, assessed.repeats, say):
            if key not in self._told_in_turn:
                self._told_in_turn.add(key)
                yield Occasion(Kind.HOST_FLAG, words)

    def _is_alarming(self, host: HostContext) -> bool:
        """As against a pass that a later edit has undone, or what is left after the user dismissed a failure."""
        has_new_failure = host.verdict is Verdict.FAILING and not self._told_failing >= set(host.failing)
        return host.verdict is Verdict.CRASHED or has_new_failure

    def _result(self, host: HostContext, say: Phrases) -> str:
        is_old = host.verdict is Verdict.FAILING and self._told_failing >= set(host.failing)
        self._told_failing = set(host.failing)
        if is_old and Flag.CONTRADICTED not in host.flags:
            clauses = (say(f"flag.{flag}") for flag in verdicts.TOLD_FLAGS if flag in host.flags)
            return say("clauses").join([say("notice.nothingNew"), *clauses])
        return verdicts.summary(say, host) or say("signal.turn.complete")


def alarms(
    unapproved: Iterable[str], flags: Mapping[Flag, str], repeats: int, say: Phrases
) -> Iterator[tuple[tuple[str, str], str]]:
    """What cannot wait for the end of the turn."""
    for command in unapproved:
        yield (Flag.DESTRUCTIVE, command), say.about(say("notice.destructive"), command)
    if collision := flags.get(Flag.COLLISION):
        yield (Flag.COLLISION, ""), say.about(say("flag.collision"), collision)
    if repeats >= LOOP_CALLS_AT:
        yield (Flag.LOOP, ""), say.about(say("notice.loop", n=repeats), flags.get(Flag.LOOP, ""))


def limit_words(say: Phrases, resets_at: float | None) -> str:
    until = resets_at and time.strftime("%H:%M", time.localtime(resets_at))
    return say("notice.limitUntil", time=until) if until else say("verdict.limited")
