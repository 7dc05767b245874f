"""The reader: one plain sentence for each step, and nothing in between."""

from collections.abc import Iterator

from termvis.config.settings import Settings
from termvis.render.view import View
from termvis.render.words import words
from termvis.render.words.phrases import Event, Phrases, event, number, text
from termvis.soul_bios.context import HostContext, State
from termvis.soul_bios.frame import Fact, SoulFrame
from termvis.soul_bios.signals import Kind

_STOPS = (Kind.USER_INTERRUPT, Kind.USER_DENY)
_SIGNALS_OF = {
    State.APPROVAL: (Kind.APPROVAL_PENDING,),
    State.QUESTION: (Kind.QUESTION_PENDING,),
    State.IDLE: (Kind.TURN_COMPLETE,),
}
_GOES_ON = (Kind.USER_SUBMIT, Kind.TOOL_START, Kind.TOOL_SUCCESS)


class Reader:
    """A state and its signal may come in one view or in two, in either order. The state does the talking."""

    def __init__(self, settings: Settings = Settings()) -> None:
        self._say = Phrases(words(settings.ui.language))
        self._soul = settings.life.soul
        self._last: View | None = None
        self._completion: Event | None = None  # kept until the host is idle
        self._hazard: Fact | None = None  # the last one warned of
        self._cut_short = False  # this turn cannot be called finished
        self._awaited: tuple[Kind, ...] = ()  # signals that would only repeat the last state's sentence

    def lines(self, view: View) -> list[str]:
        """The new sentences since the last view."""
        last, self._last = self._last, view
        sentences = list(self._changes(last.frame, view.frame) if last else [self._state(view.frame.host)])
        if not last and self._soul.enabled and (note := text(self._soul.narration)):
            sentences.append(self._say.about(self._say("read.says.user"), note))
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
        if moved or host.since != last.host.since:
            self._awaited = ()
            self._cut_short &= last.host.state is not State.IDLE
        stops = [it for it in events if it.kind in _STOPS]
        final_stop = stops[-1] if stops and moved and host.state is State.IDLE else None
        # Work that has just begun comes before its results; work that resumes, after the refusal that it follows.
        begins = moved and host.state is State.WORKING and not stops
        if begins:
            self._completion = None
            yield self._state(host)
        for it in events:
            self._follow_turn(it)
            if it is not final_stop:
                yield from self._event(it, text(host.name))
        if final_stop:
            yield self._say(f"read.{final_stop.kind}.idle", host=text(host.name))
        elif not begins:
            yield from self._arrival(host, moved, {it.kind for it in events})
        for fact in frame.facts:
            if fact.kind == "seenBefore" and fact not in last.facts:
                sentence = self._say("list").join(self._say.fact(fact))
                yield sentence[0].upper() + sentence[1:]
        if frame.says and frame.says != last.says and self._soul.enabled and self._soul.mode != "transparent":
            speaker = self._say(
                f"read.says.{frame.says.source}", name=text(self._soul.persona.name), host=text(host.name)
            )
            yield self._say.about(speaker, f"{text(frame.says.main)} {text(frame.says.aside)}".strip())

    def _arrival(self, host: HostContext, moved: bool, kinds: set[str]) -> Iterator[str]:
        """The state, if it is new, or if a signal shows that the host left it and came back between two views."""
        signalled = kinds.intersection(_SIGNALS_OF.get(host.state, ()))
        is_news = moved or bool(signalled.difference(self._awaited))
        if host.state is State.IDLE and self._completion:
            completion, self._completion = self._completion, None
            if is_news:
                yield self._finished(completion, text(host.name))
        elif moved or (is_news and host.state.needs_user):
            yield self._state(host)
        if signalled:
            self._awaited = ()

    def _follow_turn(self, it: Event) -> None:
        if it.kind == Kind.TURN_COMPLETE:
            self._completion = None if self._cut_short else it
        elif it.kind in (*_STOPS, Kind.HOST_ERROR):
            self._cut_short, self._completion = True, None
        elif it.kind in _GOES_ON:
            self._cut_short = False
        if it.kind == Kind.USER_SUBMIT:
            self._awaited, self._completion = (), None

    def _state(self, host: HostContext) -> str:
        self._awaited = _SIGNALS_OF.get(host.state, ())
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
        elif it.kind == Kind.HOST_ERROR:
            yield say.about(say("read.host.error", host=host), detail)
        elif it.kind == Kind.TOOL_FAILURE:
            yield say.about(say("read.failed", outcome=self._outcome(it)), detail)
        elif it.kind == Kind.TOOL_SUCCESS and it.is_check:
            yield say("read.passed", outcome=self._outcome(it))

    def _outcome(self, it: Event) -> str:
        subject, counts = self._say.subject(it.values) or self._say("tool"), self._say.counts(it.values)
        return self._say("read.outcome", subject=subject, counts=counts) if counts else subject


def _has_moved(last: HostContext, host: HostContext) -> bool:
    """Whether it is in another state, or is asking for something else."""
    if host.state is not last.state:
        return True
    return host.state.needs_user and (host.since != last.since or host.detail not in ("", last.detail))
