"""When the host's turns were, and which prompts the other sources have seen in the latest."""

from collections import deque
from collections.abc import Iterable
from math import inf

from termvis.session.happening import ENDED
from termvis.session.model import Session
from termvis.session.report import Command, Prompt
from termvis.session.turn import Step
from termvis.soul_bios.context import State
from termvis.sources.logs.prompts import Sighting, begin_alike
from termvis.sources.logs.reader import LOG

#: A log and a screen tell of the same moment within this long of each other.
WINDOW_S = 3.0


class Turns:
    def __init__(self, now: float) -> None:
        self.sightings: list[Sighting] = []
        self.began_at = self.earliest = self.earlier_ended_at = -inf  # `earliest`: for its prompt in a log
        self.ended_at = -inf  # endless while the turn goes on
        self._watched_since, self._busy_since = now, inf
        self._numbers: set[int] = set()
        self._steps: tuple[Step, ...] = ()
        self._spans: deque[tuple[float, float]] = deque(maxlen=16)

    @property
    def is_open(self) -> bool:
        return self.ended_at == inf

    @property
    def has_ended(self) -> bool:
        return -inf < self.ended_at < inf

    def see(self, session: Session, now: float) -> None:
        turn = session.turn
        # A dialog can hide the prompt, and come before any sign of work.
        is_busy = session.state is State.WORKING or session.state.needs_user
        if turn and turn.began_at > self.began_at:
            self._spans.append((self.earliest, min(self.ended_at, turn.began_at)))
            self.earlier_ended_at, self.began_at = self._spans[-1][1], turn.began_at
            self.earliest = min(turn.began_at, self._busy_since) - WINDOW_S
            self.sightings, self._numbers = [], set()
        self._busy_since = min(self._busy_since, now) if is_busy and not session.is_under_way else inf
        if turn is None or turn.began_at < self.began_at:  # it was no turn after all, or the conversation is new
            self.ended_at = min(self.ended_at, now)
            return
        self.ended_at = inf if turn.ended_at is None else turn.ended_at
        self._steps = turn.steps
        for prompt in turn.prompts:
            if prompt.number not in self._numbers and LOG not in prompt.sources and isinstance(prompt.news, Prompt):
                self._numbers.add(prompt.number)
                if not prompt.news.text.lstrip().startswith(("/", "!")):  # a log has other words for these, or none
                    sighting = Sighting(prompt.news.text, prompt.began_at, self.earliest, prompt.began_at + WINDOW_S)
                    self.sightings = [*self.sightings[:64], sighting]

    def ran_other_commands(self, logged: Iterable[str] = ()) -> bool:
        """Whether the screen has shown a command that the log lacks, and the log has one in its place."""
        commands = [(one, one.news.text) for step in self._steps if isinstance((one := step.happening).news, Command)]
        logged = [*logged, *(text for one, text in commands if LOG in one.sources)]
        shown = [text for one, text in commands if one.sources != (LOG,)]
        ended = [text for one, text in commands if LOG not in one.sources and one.status in ENDED]
        return _has_other(ended, logged) and _has_other(logged, shown)

    def was_at_rest(self, at: float) -> bool:
        """Whether we saw that the host did nothing then."""
        known_since = max(self._watched_since, self._spans[0][0]) if self._spans else inf
        return known_since < at < self.earliest and not any(first <= at <= last for first, last in self._spans)


def _has_other(commands: list[str], others: list[str]) -> bool:
    return any(not any(begin_alike(command, other) for other in others) for command in commands)
