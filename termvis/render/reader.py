"""The reader: one plain sentence for each step, and nothing in between."""

from collections.abc import Iterator

from termvis.config.settings import Settings
from termvis.render.ranking import Rank
from termvis.render.view import Event, View
from termvis.render.words import sayings, verdicts, words
from termvis.render.words.phrases import Phrases, number, text
from termvis.soul_bios.context import Flag, HostContext, State, Verdict
from termvis.soul_bios.signals import Kind

_STOPS = (Kind.USER_INTERRUPT, Kind.USER_DENY)
#: The sentence about the turn's end has said all that there is to say of these.
_UNREMARKABLE = (None, Verdict.ANSWERED, Verdict.STOPPED, Verdict.ERROR)


class Reader:
    def __init__(self, settings: Settings = Settings()) -> None:
        self._say = Phrases(words(settings.ui.language))
        self._soul = settings.life.soul
        self._last: View | None = None
        self._standing: list[tuple[Rank, str]] = []

    def lines(self, view: View) -> list[str]:
        """What has happened since the last view, then what is new in how things stand, by rank."""
        last, self._last = self._last, view
        sentences = list(self._changes(last, view) if last else [self._state(view.frame.host)])
        known, self._standing = self._standing, sorted(self._how_it_stands(view), key=lambda one: one[0])
        if last and _has_moved(last.frame.host, view.frame.host) and view.frame.host.state.needs_user:
            known = [one for one in known if one[1] not in self._warnings(view)]  # each dialog gets its own
        sentences += [one[1] for one in self._standing if one not in known]
        if last and last.recording and not view.recording:
            sentences.append(self._say("read.recording.stopped"))
        return list(map(self._say.stopped, sentences))

    def _how_it_stands(self, view: View) -> Iterator[tuple[Rank, str]]:
        say, host, review = self._say, view.frame.host, view.review
        if host.verdict not in _UNREMARKABLE:
            yield Rank.STATE, say.about(say("read.verdict"), verdicts.summary(say, host))
        if view.problem:
            yield Rank.PROBLEM, say.about(say("read.problem"), text(view.problem))
        yield from ((Rank.SAYS, warning) for warning in self._warnings(view))
        for fact in view.frame.facts:
            if fact.kind == "seenBefore":
                yield Rank.SAYS, sayings.seen_before(say, fact.values)[0]
        if Flag.ASKS in host.flags:
            yield Rank.SAYS, say.about(say("read.question", host=text(host.name)), text(review.reply))
        if self._soul.enabled and (note := text(self._soul.narration)):
            yield Rank.MORE_SAYS, say.about(say("read.says.user"), note)
        for other in view.others:
            if other.host.state.needs_user:
                who = say(
                    "read.other", host=text(other.host.name), project=text(other.project), place=text(other.place)
                )
                yield Rank.NEEDING, say(f"read.{other.host.state}", host=who)
        if view.recording:
            yield Rank.HEADER, say("read.recording")
        if review.task:
            yield Rank.TASK, say.about(say("read.task"), text(review.task))
        if host.verdict and review.changes and review.changes.files:
            yield Rank.CHANGES, say("read.changes", files=say.some([text(path) for path in review.changes.files]))
        if plan := review.plan:
            yield Rank.PLAN, say.about(say("read.plan", done=plan.done, total=plan.total), text(plan.current))

    def _changes(self, before: View, view: View) -> Iterator[str]:
        last, frame = before.frame, view.frame
        seen, host = {it.id for it in before.history()}, frame.host
        events = [it for it in view.history() if it.id not in seen]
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
        if frame.says and frame.says != last.says and self._soul.enabled and self._soul.mode != "transparent":
            speaker = self._say(
                f"read.says.{frame.says.source}", name=text(self._soul.persona.name), host=text(host.name)
            )
            yield self._say.about(speaker, f"{text(frame.says.main)} {text(frame.says.aside)}".strip())

    def _state(self, host: HostContext) -> str:
        sentence = self._say(f"read.{host.state}" if host.name else "read.nobody", host=text(host.name))
        return self._say.about(sentence, text(host.detail) if host.state.needs_user else "")

    def _warnings(self, view: View) -> Iterator[str]:
        for fact in view.frame.facts:
            if fact.kind == "hazard" and view.frame.host.state is State.APPROVAL:
                yield self._say("read.hazard", hazard=self._say.term("hazard", fact.values.get("hazard")))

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
