"""One look at a screen, as the settler has read it."""

import re
from typing import NamedTuple

from termvis.data.screen import Screen
from termvis.hosts.profile import CueMeaning, Profile
from termvis.soul_bios.context import State
from termvis.sources.screen import matcher
from termvis.sources.screen.regions import Regions

AT_REST = (State.IDLE, State.STARTING)


class Look(NamedTuple):
    at: float
    screen: Screen
    profile: Profile
    regions: Regions
    transcript: str | None  # as much of it as shows
    was: State  # the settled state before this look
    shows: State | None  # the state that this screen shows, if any
    is_repainting: bool  # for a new size

    @property
    def is_at_rest(self) -> bool:
        """No turn was under way, and none begins."""
        return self.was in AT_REST and self.shows in (*AT_REST, None)

    def cue(self, means: CueMeaning) -> re.Match[str] | None:
        return matcher.cue(self.profile, self.regions, means)
