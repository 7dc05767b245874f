"""What the user has not seen of a host: a result that waits, and a recap when they come back."""

from termvis.soul_bios.context import HostContext
from termvis.soul_bios.frame import Fact
from termvis.soul_bios.recap import Absence
from termvis.soul_bios.signals import Kind, SignalEvent
from termvis.soul_bios.standing import Standing, standing

RECAP_SHOWS_S = 45.0
_RESULTS = (Kind.TURN_COMPLETE, Kind.HOST_ERROR)
_OUTDATES_RESULT = (Kind.USER_SUBMIT, Kind.SESSION_START)
_OUTDATES_RECAP = (Kind.USER_SUBMIT, Kind.HOST_WORKING, Kind.USER_DENY, Kind.TOOL_FAILURE, Kind.TURN_COMPLETE)


class Unseen:
    def __init__(self, has_result: bool) -> None:
        self.has_result = has_result
        self.recap: Fact | None = None
        self._absence: Absence | None = None

    def note(self, host: HostContext, signals: list[SignalEvent], now: float) -> None:
        is_bad_news = standing(host) is Standing.BAD and any(one.kind == Kind.HOST_VERDICT for one in signals)
        for one in signals:
            self.has_result = one.kind in _RESULTS or (self.has_result and one.kind not in _OUTDATES_RESULT)
        self.has_result |= is_bad_news
        if self._absence:
            self._absence.note(host, signals, now)
        elif any(one.kind in _OUTDATES_RECAP for one in signals):
            self.recap = None

    def follow_user(self, host: HostContext, is_in_sight: bool, now: float) -> None:
        if not is_in_sight:
            self._absence = self._absence or Absence(host, now)
        elif self._absence:
            self.recap, self._absence = self._absence.recap(now) or self.recap, None
        if self.recap and not 0 <= now - self.recap.ts <= RECAP_SHOWS_S:
            self.recap = None
