"""The generic profile's rules stand behind every other profile's, and overrule them on plain evidence."""

from collections import deque
from dataclasses import replace
from math import inf
from typing import NamedTuple, get_args

from termvis.hosts.profile import Overruled, Profile, Rule
from termvis.soul_bios.context import State
from termvis.sources.screen import matcher
from termvis.sources.screen.matcher import Circumstances, Reading
from termvis.sources.screen.regions import Regions

#: A shorter disagreement, or a shorter gap in a dialog, is a screen that is half drawn.
LASTS_S = 1.0
#: A profile looks stale once it has missed so many of the latest so many dialogs and spells of work.
MISSED, OUT_OF = 3, 8


class Decision(NamedTuple):
    reading: Reading | None
    profile: Profile  # whose rule it is
    regions: Regions


class Backing:
    def __init__(self, generic: Profile) -> None:
        self.due = inf
        self.overrules = False  # at the last look
        self._generic = generic
        self._against = {
            state: replace(generic, rules=tuple(rule for rule in generic.rules if state in rule.overrules))
            for state in get_args(Overruled)
        }
        self._before_dialog = State.IDLE
        self._spell: tuple[str, bool] = ("", False)  # the state that shows, and whether the profile has missed it
        self._spell_since = -inf
        self._missed: deque[bool] = deque(maxlen=OUT_OF)

    @property
    def keeps_disagreeing(self) -> bool:
        return sum(self._missed) >= MISSED

    def decide(self, own: Decision, given: Circumstances, now: float) -> Decision:
        if not given.was.needs_user:
            self._before_dialog = given.was
        said = own.reading.rule.state if own.reading else "unknown"
        decision, self.due = own, inf
        if rules := self._rules_against(own, said):
            regions = own.regions.of(self._generic)
            reading = matcher.read(rules, regions, given)
            holds_anyway = said == "unknown" and rules is not self._generic and not given.was.needs_user
            if reading and reading.rule.state not in (said, given.was if holds_anyway else said):
                decision = Decision(reading, self._generic, regions)
        self.overrules = decision is not own
        self._count(decision, now)
        if _leaves_it_to_us(own.profile):
            self._missed.clear()
        if given.was.needs_user and not decision.reading:
            return decision._replace(reading=self._after_dialog(now))
        return decision

    def _rules_against(self, own: Decision, said: str) -> Profile | None:
        if own.profile is self._generic or (own.reading and own.reading.rule.turn_goes_on):
            return None
        if said == "unknown" and (self._has_taken_over or _leaves_it_to_us(own.profile)):
            return self._generic
        # What the profile has missed from its start, it cannot see the end of.
        return self._generic if said == "idle" and self._spell == ("working", True) else self._against.get(said)

    @property
    def _has_taken_over(self) -> bool:
        return self.overrules and self._spell[0] != "hold"

    def _count(self, decision: Decision, now: float) -> None:
        state = decision.reading.rule.state if decision.reading else ""
        if (state, self.overrules) == self._spell:
            return
        if self._spell[0] in ("working", "approval", "question") and now - self._spell_since >= LASTS_S:
            self._missed.append(self._spell[1])
        self._spell, self._spell_since = (state, self.overrules), now

    def _after_dialog(self, now: float) -> Reading | None:
        """Nothing says that it is still there, so the host is back at what it was doing."""
        if now < self._spell_since + LASTS_S:
            self.due = self._spell_since + LASTS_S
            return None
        return Reading(Rule("dialog-is-gone", "working" if self._before_dialog is State.WORKING else "idle"), {})


def _leaves_it_to_us(profile: Profile) -> bool:
    """It has no more rules than it needs, if any."""
    return not (profile.input_boxes and profile.rules)
