"""From a profile's rules and the time to a state that has settled."""

from math import inf

from termvis.data.screen import Screen
from termvis.hosts.profile import Profile
from termvis.hosts.recognise import SHELLS
from termvis.session.report import StateChange
from termvis.soul_bios.context import State
from termvis.sources.screen import matcher
from termvis.sources.screen.general.backing import Backing, Decision
from termvis.sources.screen.look import AT_REST, Look
from termvis.sources.screen.matcher import Circumstances, Reading
from termvis.sources.screen.motion import REPAINT_S, Motion
from termvis.sources.screen.regions import Regions

#: A spinner that is gone for less than this was only between two frames or two steps.
SETTLE_S = 0.6
#: A host may report that it is blocked this long before it draws what for.
DIALOG_DRAWS_S = 0.06


class Settler:
    def __init__(self, generic: Profile, is_shell: bool, now: float) -> None:
        self.state, self.since = State.STARTING, now
        self.asked: dict[str, str] = {}  # by the dialog that shows
        self.reading: Reading | None = None  # None: no rule fits
        self.due = now  # when the same screen may mean something else
        self.backing = Backing(generic)
        self._is_shell, self._motion = is_shell, Motion()
        self._waiting_since: dict[State, float] = {}  # a state that shows, and has yet to settle

    def fitting(self, profile: Profile, regions: Regions, screen: Screen, now: float) -> Reading | None:
        return matcher.read(profile, regions, self._circumstances(screen, now))

    def _circumstances(self, screen: Screen, now: float) -> Circumstances:
        # A program that hides the cursor or takes the whole screen is probably waiting for keys.
        plain = screen.cursor_shown and not screen.alternate
        job = plain and self._is_shell and bool(screen.command) and screen.command not in SHELLS
        return Circumstances(self.state, now - self._motion.active_at, job)

    def see(self, profile: Profile, regions: Regions, screen: Screen, now: float) -> tuple[Look, StateChange | None]:
        transcript = regions.get("transcript")
        self._motion.see(screen, transcript, now)
        own = Decision(self.fitting(profile, regions, screen, now), profile, regions)
        decision = self.backing.decide(own, self._circumstances(screen, now), now)
        self.reading = reading = decision.reading
        shows = State(reading.rule.state) if reading and reading.rule.state != "hold" else None
        if transcript is None and reading and shows and shows.needs_user:
            transcript = matcher.above_dialog(regions, reading)
        look = Look(now, screen, profile, regions, transcript, self.state, shows, self._motion.repainting(now))
        self.due = min(now + REPAINT_S / 2 if look.is_repainting else inf, regions.signs.due, self.backing.due)
        if reading and reading.rule.active_within is not None:
            self.due = min(self.due, self._motion.active_at + reading.rule.active_within + 0.01)
        return look, self._settle(look, decision, turn_goes_on=bool(reading and reading.rule.turn_goes_on))

    def stop(self, state: State, now: float) -> StateChange | None:
        self.reading, self.due = None, inf
        return self._enter(StateChange(state), now)

    def _settle(self, look: Look, decision: Decision, turn_goes_on: bool) -> StateChange | None:
        state, now = look.shows, look.at
        since = self._waiting_since.get(state, now) if state else now
        self._waiting_since = {}
        if state is None:
            return None
        asked = _asked(look, decision) if state.needs_user else {}
        if now < (settled_at := since + self._delay(state, look, asked)):
            self._waiting_since, self.due = {state: since}, min(self.due, settled_at)
            return None
        return self._enter(StateChange(state, asked, now - since if state is State.IDLE else 0.0, turn_goes_on), now)

    def _delay(self, state: State, look: Look, asked: dict[str, str]) -> float:
        if state is State.IDLE and self.state not in AT_REST:
            return 0.0 if self.reading and self.reading.rule.at_once else SETTLE_S
        is_undrawn = state.needs_user and state is not self.state and not asked and look.regions["report"]
        return DIALOG_DRAWS_S if is_undrawn else 0.0

    def _enter(self, change: StateChange, now: float) -> StateChange | None:
        if change.state is self.state and not self._is_another_request(change.asked, now):
            self.asked = self.asked | change.asked
            return None
        self.state, self.since, self.asked = change.state, now, change.asked
        return change

    def _is_another_request(self, asked: dict[str, str], now: float) -> bool:
        """One dialog may follow another with no work in between."""
        key = "command" if "command" in asked and "command" in self.asked else "text"
        new, old = ("".join(one.get(key, "").split()) for one in (asked, self.asked))
        # The same one grows as it is drawn, is cut anew by a resize, and has an answer typed behind it.
        growing = now - self.since < REPAINT_S or key == "text"
        is_part = growing and (new.startswith(old) or old.startswith(new))
        return bool(new and old) and new != old and not is_part and not self._motion.repainting(now)


def _asked(look: Look, decision: Decision) -> dict[str, str]:
    """A profile may say what a dialog asks for, though it leaves finding the dialog to the generic rules."""
    found = matcher.details(decision.profile, decision.regions)
    return found if decision.profile is look.profile else found | matcher.details(look.profile, look.regions)
