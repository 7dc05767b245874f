"""The reader: one plain sentence for each step, and nothing in between."""

from collections.abc import Iterator

from termvis.config.settings import Settings
from termvis.render.view import View
from termvis.render.words import verdicts, words
from termvis.render.words.phrases import Event, Phrases, event, number, text
from termvis.soul_bios.context import Flag, HostContext, State, Verdict
from termvis.soul_bios.frame import Fact, SoulFrame
from termvis.soul_bios.signals import Kind

_STOPS = (Kind.USER_INTERRUPT, Kind.USER_DENY)
#: The sentence about the turn's end has said all that there is to say of these.
_UNREMARKABLE = (None, Verdict.ANSWERED, Verdict.STOPPED, Verdict.ERROR)


class Reader:
    def __init__(self, settings: Settings = Settings()) -> None:
        self._say = Phrases(words(settings.ui.language))
        self._soul = settings.life.soul
        self._last: View | None = None
        self._hazard: Fact | None = None  # the last one warned of

    def lines(self, view: View) -> list[str]:
        """The new sentences since the last view."""
        last, self._last = self._last, view
        sentences = list(self._changes(last.frame, view.frame) if last else [self._state(view.frame.host)])
        if not last and self._soul.enabled and (note := text(self._soul.narration)):
            sentences.append(self._say.about(self._say("read.says.user"), note))
        if Flag.ASKS in view.frame.host.flags and not (last and Flag.ASKS in last.frame.host.flags):
            sentences.append(
                self._say.about(self._say("read.question", host=text(view.frame.host.name)), text(view.review.reply))
            )
        sentences += self._warning(view.frame)
        if view.recording != bool(last and last.recording):
            sentences.append(self._say("read.recording" if view.recording else "read.recording.stopped"))
        if view.problem and not (last and last.problem == view.problem):
            sentences.append(self._say.about(self._say("read.problem"), text(view.problem)))
        return [line if line[-1] in ".?!…。？！" else line + self._say("stop") for line in sentences]

    def _changes(self, last: SoulFrame, frame: SoulFrame) -> Iterator[str]:
        seen, host = {signal.id for signal in last.signals}, frame.host
        events = [event(signal) for signal in frame.signals if signal.id not in seen]
        moved = _has_moved(last.host, host)
        stops = [it for it in events if it.kind in _STOPS]
        final_stop = stops[-1] if stops and moved and host.state is State.IDLE else None
        # Work that has just begun comes before its results; work that resumes, after the refusal that it follows.
        begins = moved and host.state is State.WORKING and not stops
        if begins:
            yield self._state(host)
        for it in events:
            if it is not final_stop:
                yield from self._event(it, text(host.name))
        if final_stop:
            yield self._say(f"read.{final_stop.kind}.idle", host=text(host.name))
        elif not begins and _is_arrival(last.host, host, {it.kind for it in events}):
            yield self._state(host)
        if host.verdict is not last.host.verdict and host.verdict not in _UNREMARKABLE:
            yield self._say.about(self._say("read.verdict"), verdicts.summary(self._say, host))
        for fact in frame.facts:
            if fact.kind == "seenBefore" and fact not in last.facts:
                sentence = self._say("list").join(self._say.fact(fact))
                yield sentence[0].upper() + sentence[1:]
        if frame.says and frame.says != last.says and self._soul.enabled and self._soul.mode != "transparent":
            speaker = self._say(
                f"read.says.{frame.says.source}", name=text(self._soul.persona.name), host=text(host.name)
            )
            yield self._say.about(speaker, f"{text(frame.says.main)} {text(frame.says.aside)}".strip())

    def _state(self, host: HostContext) -> str:
        sentence = self._say(f"read.{host.state}" if host.name else "read.nobody", host=text(host.name))
        return self._say.about(sentence, text(host.detail) if host.state.needs_user else "")

    def _warning(self, frame: SoulFrame) -> Iterator[str]:
        for fact in frame.facts:
            if fact.kind == "hazard" and fact != self._hazard and frame.host.state is State.APPROVAL:
                self._hazard = fact
                yield self._say("read.hazard", hazard=next(self._say.fact(fact)))

    def _finished(self, completion: Event, host: str) -> str:
        seconds = number(completion.values.get("seconds"))
        key = "read.finished.timed" if seconds else "read.finished"
        return self._say(key, host=host, time=self._say.duration(seconds, "long"))

    def _event(self, it: Event, host: str) -> Iterator[str]:
        say, detail = self._say, text(it.values.get("text"))
        if it.kind in _STOPS:
            yield say(f"read.{it.kind}", host=host)
        elif it.kind == Kind.TURN_COMPLETE:
            yield self._finished(it, host)
        elif it.kind == Kind.HOST_ERROR:
            yield say.about(say("read.host.error", host=host), detail)
        elif it.kind == Kind.HOST_FLAG:
            yield say.about(
                say("read.hazard", hazard=say.term("flag", it.values.get("flag"))),
                text(it.values.get("command")) or detail,
            )
        elif it.is_failure:
            yield say.about(say("read.failed", outcome=self._outcome(it)), detail)
        elif it.kind == Kind.TOOL_SUCCESS and it.is_check:
            yield say("read.passed", outcome=self._outcome(it))

    def _outcome(self, it: Event) -> str:
        subject, counts = self._say.subject(it.values) or self._say("tool"), self._say.counts(it.values)
        return self._say("read.outcome", subject=subject, counts=counts) if counts else subject


def _is_arrival(last: HostContext, host: HostContext, kinds: set[str]) -> bool:
    """Whether the state is news. At a turn's end, the sentence about the turn says it."""
    if host.state is State.IDLE:
        has_come_to_rest = not host.is_finishing and (last.is_finishing or last.state is not State.IDLE)
        return has_come_to_rest and Kind.TURN_COMPLETE not in kinds
    asks_again = host.state.needs_user and bool(kinds & {Kind.APPROVAL_PENDING, Kind.QUESTION_PENDING})
    return asks_again or _has_moved(last, host)


def _has_moved(last: HostContext, host: HostContext) -> bool:
    """Whether it is in another state, or is asking for something else."""
    if host.state is not last.state:
        return True
    return host.state.needs_user and (host.since != last.since or host.detail not in ("", last.detail))
