"""The rail's clock. Its ticks divide the heartbeat, so that each beat is drawn on time at a low frame rate."""

from typing import NamedTuple

from termvis.soul_bios.frame import Pulse

MAX_FPS = 4
# In ticks. A timer that is set for a tick must find it begun, in spite of rounding.
_SLACK = 0.01


class Moment(NamedTuple):
    now: float
    since_beat: int = 0
    """In ticks."""
    inhaling: bool = True
    blinking: bool = False


class Rhythm:
    """Phases add up tick by tick, so that nothing jumps when the pulse changes."""

    def __init__(self, now: float) -> None:
        self._tick_at = now
        self._tick_s = 1 / MAX_FPS
        self._since_beat = 0
        self._breaths = self._blinks = 0.0
        self._blinking = False

    def moment(self, pulse: Pulse, now: float) -> Moment:
        ticks = int((now - self._tick_at) / self._tick_s + _SLACK)
        per_beat = max(1, 60 * MAX_FPS // pulse.heartbeat_bpm)
        if now < self._tick_at - self._tick_s:  # the clock was set back
            self._tick_at = now
        elif ticks > 0:
            passed = ticks * self._tick_s
            self._tick_at += passed
            self._since_beat = (min(self._since_beat, per_beat - 1) + ticks) % per_beat
            self._breaths = (self._breaths + passed * 1000 / pulse.breath_ms) % 1
            blinks, self._blinks = divmod(self._blinks + passed * 1000 / pulse.blink_ms, 1)
            self._blinking = blinks > 0 and ticks == 1  # back after a pause, the eyes are open
        self._tick_s = 60 / pulse.heartbeat_bpm / per_beat
        return Moment(now, self._since_beat, self._breaths < 0.5, self._blinking)

    @property
    def next_tick(self) -> float:
        return self._tick_at + self._tick_s
