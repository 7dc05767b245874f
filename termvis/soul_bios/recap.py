"""What happened while the user was away."""

from termvis.soul_bios.context import HostContext, State
from termvis.soul_bios.frame import Fact
from termvis.soul_bios.perception import perceive
from termvis.soul_bios.signals import Kind, SignalEvent


class Absence:
    def __init__(self, host: HostContext, now: float) -> None:
        self._host, self._at = host, now
        self._worked_s = 0.0
        self._check_failed = False  # no other command then takes its place
        self._values: dict[str, str | int | float] = {}

    def note(self, host: HostContext, signals: list[SignalEvent], now: float) -> None:
        if self._host.state is State.WORKING:
            self._worked_s += max(0.0, now - self._at)
        self._host, self._at = host, now
        for signal in signals:
            percept = perceive(signal)
            if percept.kind == Kind.HOST_ERROR or (percept.is_failure and (percept.is_check or not self._check_failed)):
                self._count("failed", signal)
                self._check_failed |= percept.is_check
            elif percept.kind == Kind.TOOL_SUCCESS and percept.is_check:
                self._count("passed", signal)

    def recap(self, now: float) -> Fact | None:
        """None if nothing happened."""
        self.note(self._host, [], now)
        if not self._values and self._worked_s < 1:
            return None
        waiting = {"waiting": self._host.state.value} if self._host.state.needs_user else {}
        return Fact("recap", now, {"seconds": round(self._worked_s), **self._values, **waiting})

    def _count(self, outcome: str, signal: SignalEvent) -> None:
        subject = next((signal.payload[key] for key in ("runner", "command", "text") if key in signal.payload), "")
        self._values[f"{outcome}Times"] = int(self._values.get(f"{outcome}Times", 0)) + 1
        self._values[f"{outcome}Subject"], self._values["last"] = str(subject), outcome
