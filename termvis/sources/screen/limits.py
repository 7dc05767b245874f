"""Whether the screen says that a rate or usage limit holds the host, and until when."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from math import inf

from termvis.hosts.tables import compiled
from termvis.session.report import Error, Limit, News
from termvis.soul_bios.context import State
from termvis.sources.screen.look import Look

#: Between two tries, a host may show its usual spinner for this long.
BETWEEN_TRIES_S = 1.5
_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


class Limits:
    def __init__(self, wall: Callable[[float], float]) -> None:
        self.due = inf
        self._wall = wall
        self._limit = Limit(holds=False)
        self._words = ""  # in which the latest one showed

    def see(self, look: Look, news: list[News]) -> list[News]:
        """`news` is what else this look has brought."""
        found = look.cue("limit")
        if found is None:
            return self._lifted(look, news)
        self.due, is_known = inf, found[0] == self._words
        if look.is_at_rest and not is_known and not any(isinstance(one, Error) for one in news):
            return []  # it is how an old conversation ended
        old, self._words = self._limit, found[0]
        if old.holds and (is_known or look.at < (old.resets_at or -inf)):
            return []
        self._limit = Limit(True, self._resets_at(found, look.at))
        return [self._limit] if self._limit != old else []

    def _lifted(self, look: Look, news: list[News]) -> list[News]:
        if not self._limit.holds:
            return []
        self.due = min(self.due, look.at + BETWEEN_TRIES_S)
        if look.at < self.due and look.shows in (State.WORKING, None) and not news:
            return []
        self._limit, self.due = Limit(holds=False), inf
        return [self._limit]

    def _resets_at(self, found: re.Match[str], now: float) -> float | None:
        groups = found.groupdict()
        if parts := compiled(r"(\d{1,6})\s*([dhms])").findall(groups.get("wait") or ""):
            return now + sum(int(number) * _SECONDS[unit] for number, unit in parts)
        if clock := compiled(r"(?i)([01]?\d|2[0-3])(?::([0-5]\d))?\s*(?:([ap])m)?").fullmatch(
            groups.get("clock") or ""
        ):
            hour = int(clock[1]) % 12 + 12 * (clock[3] in "pP") if clock[3] else int(clock[1])
            return now + _seconds_until(hour, int(clock[2] or 0), self._wall(now))
        return None


def _seconds_until(hour: int, minute: int, wall: float) -> float:
    """Until the local clock next shows that minute. Hosts leave out the seconds, so it may have just begun."""
    now = datetime.fromtimestamp(wall)
    then = now.replace(hour=hour, minute=minute, second=0, microsecond=0)
    return (then + timedelta(days=now - then >= timedelta(minutes=1))).timestamp() - wall
