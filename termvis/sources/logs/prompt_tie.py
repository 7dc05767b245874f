"""Which log is this host's, where only its prompts can tell.

The host's own log gains each prompt that its screen shows. So if only one log in the folder has gained it by the time
that the host must have written it, that is the one. If two have, nothing is known.
"""

import os
from collections import deque
from collections.abc import Generator
from math import inf

from termvis.hosts.tables import compiled
from termvis.session.report import Command, Prompt
from termvis.sources.logs.conversation import FILE_TIME_SLACK_S, Conversation
from termvis.sources.logs.process import HostProcesses
from termvis.sources.logs.prompts import Sighting, shows
from termvis.sources.logs.store import Store
from termvis.sources.logs.turns import WINDOW_S, Turns

#: A host that has ended its turn has logged the prompt this long after the screen showed it. A busy one may be slower.
WRITTEN_S = 0.7
#: A screen that has not shown a prompt this long after it was logged has missed it.
MISSED_S = 1.2
#: On a busy machine our own log may be this much further from the screen than usual, so rivals count that far out.
RIVAL_S = 12.0
_RIVALRY = "another log in this folder gained the same prompt at about the same time"


class PromptTie:
    def __init__(self, store: Store, host: HostProcesses, turns: Turns) -> None:
        self._store, self._host, self._turns, self._folder = store, host, turns, _working_folder(store, host)
        self.log: Conversation | None = None
        self.due = inf  # when more may be deliverable
        self.doubt = "no prompt has been seen yet, by which to find it"
        self._sighting: Sighting | None = None  # that the latest search was for
        self._candidates: dict[str, Conversation] | None = None  # while that search goes on
        self._is_new = False  # the tie was made by that search, and later rivals are yet to be looked for
        self._found: set[Sighting] = set()
        self._told: deque[str] = deque(maxlen=4)  # the latest prompts
        self._unplaced: set[str] = set()  # logs that do not say their folder

    @property
    def is_searching(self) -> bool:
        return self._candidates is not None

    @property
    def is_confirmed(self) -> bool:
        """Whether the log has every prompt that the screen has shown in this turn."""
        first, later = self._turns.sightings[:1], self._turns.sightings[1:]
        # A screen that is drawn again can show an earlier prompt as new.
        has_later = all(one in self._found or any(shows(one.text, text) for text in self._told) for one in later)
        return self.log is not None and self._found >= set(first) and has_later

    def check(self, now: float) -> Generator[None, None, Conversation | None]:
        """Reads the log that is tied, and looks for a better one at the start of each turn."""
        if self.log:
            yield from self.log.read(now)
        if (first := next(iter(self._turns.sightings), None)) and first != self._sighting:
            self._sighting, self._candidates, self._found, self._is_new = first, {}, set(), False
        if self.log and self._turns.is_open and self._has_gained_prompt_unseen(self.log):
            self._let_go("it gained a prompt that was not typed here")
        if self._sighting and self._candidates is not None:
            others = yield from self._search(self._sighting, self._candidates, now)
            self._decide(self._sighting, others, now)
        elif self._sighting and self._is_new and (self._turns.has_ended or now > self._sighting.latest + RIVAL_S):
            self._is_new = False
            if (yield from self._search(self._sighting, {}, now)):
                self._let_go(_RIVALRY)
        return self.log

    def deliverable(self, now: float) -> int:
        """How much of what the log holds is this host's: all before the first prompt that the screen has not shown."""
        turns, held, self.due = self._turns, self.log.held if self.log else [], inf
        for place, report in enumerate(held):
            if isinstance(prompt := report.news, Prompt):
                seen = {one for one in turns.sightings if report.at >= one.earliest and shows(one.text, prompt.text)}
                self._found |= seen
                # A screen can miss a prompt, or show only the slash command that stands for it.
                latest = min(turns.ended_at, inf if turns.sightings else turns.began_at + WINDOW_S)
                is_of_turn = self.is_confirmed and turns.earliest <= report.at <= latest
                if not seen and not (is_of_turn and (turns.has_ended or now >= report.at + MISSED_S)):
                    self.due = report.at + MISSED_S if is_of_turn else inf
                    return place
                self._told.append(prompt.text[:4000])
        return len(held)

    def review(self) -> Conversation | None:
        """At the end of a turn."""
        if self.log and not self.is_confirmed:
            self._let_go("the last one did not gain the latest prompt")
        elif self.log and self._turns.ran_other_commands():
            self._let_go("the last one had other commands than the screen showed")
        return self.log

    def _let_go(self, doubt: str) -> None:
        self.log, self.doubt = None, doubt

    def _has_gained_prompt_unseen(self, log: Conversation) -> bool:
        return any(isinstance(report.news, Prompt) and report.at < self._turns.earliest for report in log.held)

    def _search(
        self, sighting: Sighting, candidates: dict[str, Conversation], now: float
    ) -> Generator[None, None, list[Conversation]]:
        """The other logs of this folder that have gained the prompt, and those of which that is not known."""
        sighting = sighting._replace(earliest=sighting.earliest - RIVAL_S, latest=sighting.latest + RIVAL_S)
        for key in self._store.changed_since(sighting.earliest - FILE_TIME_SLACK_S):
            if key and key not in candidates:
                candidates[key] = Conversation(self._store, key, sighting.earliest, self._folder)
            yield
        found = []
        for key, one in list(candidates.items()):
            if not (self.log and self.log.key == key) and not one.reader.is_subagent:
                yield from one.read(now)
                place = sighting.among(one.held)
                one.skip_to(len(one.held) if place is None else place)
                if (place is not None or not one.reaches_back) and not one.reader.is_subagent:
                    folder = yield from one.project_folder()
                    self._unplaced |= set() if folder else {key}
                    found += [one] * (not folder or _is_same_folder(folder, self._folder))
        return found

    def _decide(self, sighting: Sighting, others: list[Conversation], now: float) -> None:
        is_written = now > sighting.latest or (self._turns.has_ended and now >= sighting.seen_at + WRITTEN_S)
        if (self.log and sighting._replace(latest=inf).among(self.log.held) is not None) or sighting in self._found:
            # A log with earlier prompts is another host's, as before. One that begins here may be ours, after /new.
            fresh = (one for one in others if one.earlier_prompt_at == -inf and one.past_at == inf)
            if any(sighting.among(one.held) is not None for one in fresh):
                self._let_go(_RIVALRY)
            self._candidates = None
        elif len(others) > 1:
            self._candidates = None
            self._let_go(_RIVALRY)
        elif others and is_written:
            self._candidates = None
            self._tie(sighting, others[0])
        elif now > sighting.latest:
            self._candidates, self.doubt = None, "no log in this folder gained the latest prompt"

    def _tie(self, sighting: Sighting, log: Conversation) -> None:
        is_anothers = self._turns.was_at_rest(log.earlier_prompt_at)
        place = sighting.among(log.held)
        is_doubtful = not sighting.is_distinct and (is_anothers or not self._host.is_known)
        commands = [report.news.text for report in log.held if isinstance(report.news, Command)]
        if place is None or is_doubtful or log.key in self._unplaced or self._turns.ran_other_commands(commands):
            self._let_go("the one log that may have gained the latest prompt could be another host's")
        else:
            log.skip_to(place)
            self.log, self._is_new = log, True


def _is_same_folder(one: str, other: str) -> bool:
    """Also through a link, or in another letter case where the file system ignores it, as on macOS."""
    return one == other or (os.path.isdir(one) and os.path.isdir(other) and os.path.samefile(one, other))


def _working_folder(store: Store, host: HostProcesses) -> str:
    pattern = store.log.folder_argument
    named = compiled(pattern).search(host.arguments) if pattern else None
    return os.path.normpath(os.path.join(host.folder, named[1])) if named and named.lastindex else host.folder
