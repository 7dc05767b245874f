"""One host's log, followed: it ties the log, delivers its news, and says whether that was all of a turn."""

from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

from termvis.hosts.log_rules import LogFormat
from termvis.hosts.tables import compiled
from termvis.session.report import CaughtUp, Command, Following, NewConversation, News, Prompt, Report
from termvis.sources.logs import process
from termvis.sources.logs.certain_tie import CertainTie
from termvis.sources.logs.conversation import Conversation
from termvis.sources.logs.prompt_tie import WRITTEN_S, PromptTie
from termvis.sources.logs.reader import LOG
from termvis.sources.logs.store import Store, store_of
from termvis.sources.logs.turns import WINDOW_S, Turns
from termvis.sources.source import Subject
from termvis.system import processes
from termvis.system.processes import YOUNG_S, Processes

#: Nothing tells of a log that is yet to be found, so it is looked for this often, for a few seconds.
POLL_S, BEFORE_A_TURN_S = 0.15, 1.0
_AGE_ERROR_S = 0.1
#: After a turn, its answer has this long to reach the log. Without it, the log cannot vouch for the turn.
ANSWER_S = 1.2
#: And a turn that was cut short has this long, since the log may never say so.
CUT_SHORT_S = 0.3


class _Ties(NamedTuple):
    store: Store
    certain: CertainTie
    by_prompt: PromptTie  # used while nothing is certain


class Follower:
    """`read` is a generator, and yields wherever the caller may pause."""

    def __init__(
        self, subject: Subject, log: LogFormat, deliver: Callable[[list[Report]], None], clock: Callable[[], float]
    ) -> None:
        self._subject, self._format, self._deliver, self._clock = subject, log, deliver, clock
        self._turns, self._since, self._young_until = Turns(clock()), clock(), -inf
        self._host: process.HostProcesses | None = None
        self._ties: _Ties | None = None
        self._log: Conversation | None = None
        self._told_key, self._not_ours = "", ""
        self._is_following = self._has_told_prompt = self._has_told_command = False
        self._news_at = self._told_until = self._caught_up_at = self._announced_at = self._gap_at = -inf
        self._end_seen_at = inf
        self._gap = self._error = ""
        self.due = inf  # when it next has to read, though nothing has changed

    @property
    def watched(self) -> set[str]:
        return (self._ties.certain.watched if self._ties else set()) | (self._log.watched if self._log else set())

    def see(self, subject: Subject) -> bool:
        """Returns whether there is a reason to read."""
        earlier, turns, self._subject = self._subject, self._turns, subject
        before = turns.began_at, turns.ended_at, len(turns.sightings), earlier.session.state, earlier.session.hint
        was_unvouched = turns.has_ended and self._caught_up_at < turns.ended_at and not self._is_whole()
        turns.see(subject.session, now := self._clock())
        if turns.began_at > before[0] and was_unvouched:
            self._miss("a turn began before the log had told all of the one before")
        self._end_seen_at = min(self._end_seen_at, now) if turns.has_ended and turns.began_at == before[0] else inf
        session = subject.session
        return before != (turns.began_at, turns.ended_at, len(turns.sightings), session.state, session.hint)

    def read(self, is_last: bool = False) -> Iterator[None]:
        now, self._error = self._clock(), ""
        try:
            self._find_store(now)
            self._announce()
            yield from self._read(inf if is_last else now, now)
        except OSError as error:
            self._error = f"{error.filename} cannot be read: {error.strerror}"
        waits = self._catch_up(now, is_last)
        self.due = now + POLL_S if waits else self._next_look(now)

    def stop(self) -> None:
        self._set_following(False)

    def notes(self) -> list[str]:
        if self._ties is None:
            return ["The host's log is not read: no process on this machine was found to write it."]
        store, certain, by_prompt = self._ties
        if self._log:
            how = certain.how or "it alone gained the prompt that the screen showed"
            state = f"The host's log is {store.path(self._log.key)}: {how}."
        else:
            why = "the host has not written it yet" if certain.how else by_prompt.doubt
            state = f"No log under {store.home} is followed: {why}."
        is_latest = self._has_gap or not self._is_following
        gap = f"The log could not vouch for {'this' if is_latest else 'an earlier'} turn: {self._gap}."
        return [state, *[gap] * bool(self._gap), *[f"{self._error}."] * bool(self._error)]

    @property
    def _has_gap(self) -> bool:
        return self._gap_at >= self._turns.began_at

    def _next_look(self, now: float) -> float:
        if self._ties is None or self._error:
            return inf
        _, certain, by_prompt = self._ties
        may_appear = self._log is None and now < self._turns.began_at + 2 * WINDOW_S
        if may_appear or (by_prompt.is_searching and not certain.how):
            return now + POLL_S
        if self._log is None and now < self._young_until:
            return now + BEFORE_A_TURN_S
        return min(self._log.reader.due, inf if certain.how else by_prompt.due) if self._log else inf

    def _find_store(self, now: float) -> None:
        """Until a log is tied, the process that writes it may be yet to start."""
        if self._log or (self._ties and self._ties.by_prompt.is_searching):
            return
        subject, remote = self._subject, self._format.remote_argument
        host = process.host_processes(subject.pid, subject.profile, subject.folder, Processes())
        if host is None or host == self._host:
            return
        if self._host is None and (age := processes.age(host.pids[0])) < YOUNG_S:
            self._since, self._young_until = min(self._since, now - age - _AGE_ERROR_S), now - age + YOUNG_S
        self._host, self._ties = host, None
        store = store_of(self._format, host.environment, host.folder)
        if store and not (remote and compiled(remote).search(host.arguments)):
            self._ties = _Ties(store, CertainTie(store, host), PromptTie(store, host, self._turns))

    def _announce(self) -> None:
        """The verdict waits for us from here on. That is taken back if the log cannot vouch for the turn."""
        turns = self._turns
        is_next = (turns.is_open and self._announced_at < turns.began_at) or self._subject.session.turn is None
        if is_next and self._ties and self._ties.store.exists and not (turns.is_open and self._has_gap):
            self._announced_at = turns.began_at
            self._set_following(True)

    def _read(self, settled_by: float, now: float) -> Iterator[None]:
        if self._ties is None:
            return
        (store, certain, by_prompt), turns = self._ties, self._turns
        is_live = turns.is_open or self._caught_up_at < turns.ended_at
        since = turns.earliest if is_live else now - WINDOW_S
        floor = max(self._since, turns.earlier_ended_at if is_live else turns.ended_at)
        if self._log and is_live and turns.sightings and now > turns.sightings[0].seen_at + WRITTEN_S:
            yield from self._log.read(settled_by)
            if self._news_at <= turns.earlier_ended_at and not self._log.held:
                certain.doubt_hook()
        key = yield from certain.find(self._subject.session.hint, max(floor, since), now)
        if not certain.how:
            self._log = yield from by_prompt.check(settled_by)
        elif self._log and key in (self._log.key, self._not_ours):
            yield from self._log.read(settled_by)
        elif key is None:
            self._log = None
        elif key != self._not_ours:
            since = -inf if now < self._young_until and not self._told_key else min(since, certain.named_at - WINDOW_S)
            log = Conversation(store, key, max(floor, since), self._subject.folder)
            yield from log.read(settled_by)
            self._log, self._not_ours = (self._log, key) if log.reader.is_subagent else (log, "")
        if self._log:
            yield from self._log.read_beside(now)
            yield from self._tell(self._log, len(self._log.held) if certain.how else by_prompt.deliverable(settled_by))

    def _tell(self, log: Conversation, count: int) -> Iterator[None]:
        if log.key != self._told_key:
            # What a first log holds from after we came is no past: the screen has had its say on those turns.
            is_first, self._told_key = not self._told_key, log.key
            self._has_told_prompt = self._has_told_command = False
            has_past = log.past_at < (self._since if is_first else inf)
            if has_past or not is_first:
                at = min([self._clock(), *(report.at for report in log.held[:1])])
                self._deliver([Report(LOG, at, NewConversation(has_past))])
            self._told_until = log.latest_past_at
        gap = log.take_gap()
        if log.latest_past_at > max(self._told_until, self._news_at, self._turns.earlier_ended_at):
            self._told_until, gap = log.latest_past_at, "it has work between two turns, which the screen did not show"
        self._news_at = max([self._news_at, *(report.at for report in log.held[:count])])
        for report in log.take(count):
            self._has_told_prompt |= isinstance(report.news, Prompt)
            self._has_told_command |= isinstance(report.news, Command)
            if not self._would_begin_turn_again(report):
                self._deliver([report])
            yield
        if gap:
            self._miss(gap)
            self._set_following(False)

    def _would_begin_turn_again(self, report: Report) -> bool:
        """A prompt that only the log has, and that is read when its turn is over."""
        turn = self._subject.session.turn
        if not isinstance(report.news, Prompt) or turn is None or turn.ended_at is None:
            return False
        return report.at <= turn.ended_at and all(LOG in prompt.sources for prompt in turn.prompts)

    def _catch_up(self, now: float, is_last: bool) -> bool:
        """Returns whether it is still waiting for the log. `now` is when the reading began."""
        turns, turn = self._turns, self._subject.session.turn
        if is_last and turns.is_open and not self._is_whole():
            self._set_following(False)
        if not turns.has_ended or turn is None or turn.began_at < turns.began_at:
            return False
        if self._caught_up_at >= turns.ended_at:
            if self._is_whole() and self._log and not self._log.reader.is_answering:  # later than we could wait for
                self._set_following(True)
            return False
        if now < turns.ended_at and not is_last:
            return True
        self._end_seen_at, is_cut = min(self._end_seen_at, now), turn.ending != "complete"
        is_answering = self._log is not None and self._log.reader.is_answering
        is_refused = (
            self._log is None and self._ties and not (self._ties.certain.how or self._ties.by_prompt.is_searching)
        )
        is_awaited = (
            self._ties and self._ties.store.exists and not is_refused and (is_answering or not self._has_turn())
        )
        if is_awaited and not is_last and now < self._end_seen_at + (CUT_SHORT_S if is_cut else ANSWER_S):
            return True
        if self._log and not is_cut:
            self._look_for_misfit(self._log)
        if self._ties and not self._ties.certain.how:
            self._log = self._ties.by_prompt.review()
        self._set_following(self._is_whole() and (is_cut or not is_answering))
        self._caught_up_at = max(now, turns.ended_at)
        self._deliver([Report(LOG, self._caught_up_at, CaughtUp())])
        return False

    def _look_for_misfit(self, log: Conversation) -> None:
        """A format that has changed shows only in what is missing."""
        turn = self._subject.session.turn
        others_saw_command = turn is not None and any(step.happening.ended_run for step in turn.steps)
        if log.reader.commands.take_unended():
            self._miss("it has a command without a result, so its format may have changed")
        elif others_saw_command and not self._has_told_command:
            self._miss("it has none of the commands that the screen showed, so its format may have changed")
        elif log.reader.is_answering or not self._has_turn():
            # No lasting gap, since the rest may yet come.
            self._gap = "its prompt or its answer was missing; if that goes on, its format may have changed"

    def _has_turn(self) -> bool:
        """Whether the log is known to be this host's, and has told of the latest turn from its start."""
        if self._log is None or self._ties is None or self._error or self._log.held:
            return False
        is_ours = bool(self._ties.certain.how) or self._ties.by_prompt.is_confirmed
        return is_ours and self._has_told_prompt and self._news_at > self._turns.earlier_ended_at

    def _is_whole(self) -> bool:
        return self._has_turn() and not self._has_gap

    def _miss(self, why: str) -> None:
        self._gap, self._gap_at = why, self._clock()

    def _set_following(self, is_on: bool) -> None:
        if is_on != self._is_following:
            self._is_following = is_on
            self._say(Following(is_on))

    def _say(self, news: News) -> None:
        self._deliver([Report(LOG, self._clock(), news)])
