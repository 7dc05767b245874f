"""The rail's clock. Its ticks divide the heartbeat, so that each beat is drawn on time at a low frame rate."""

from typing import NamedTuple

from termvis.soul_bios.frame import Pulse

#: A beat is drawn in this many pictures, of which a low frame rate skips some.
BEAT_PHASES = 8
#: With less motion, timers and ages all step together, this often.
STILL_STEP_S = 10
# In ticks. A timer that is set for a tick must find it begun, in spite of rounding.
_SLACK = 0.01
_LONGEST_BLINK_S = 0.6


class Moment(NamedTuple):
    now: float
    since_beat: int = 0
    """In phases."""
    inhaling: bool = True
    blinking: bool = False


class Rhythm:
    """Phases add up tick by tick, so that nothing jumps when the pulse changes."""

    def __init__(self, now: float, max_fps: int) -> None:
        self._max_fps = max_fps
        self._tick_at = now
        self._tick_s = 1 / max_fps
        self._since_beat = 0
        self._breaths = self._blinks = 0.0
        self._blinking = False

    def moment(self, pulse: Pulse, now: float, rests: bool = False) -> Moment:
        """Beside a host that `rests`, half the frames are enough."""
        ticks = int((now - self._tick_at) / self._tick_s + _SLACK)
        per_beat = max(2, (30 if rests else 60) * self._max_fps // pulse.heartbeat_bpm)
        if now < self._tick_at - self._tick_s:  # the clock was set back
            self._tick_at = now
        elif ticks > 0:
            passed = ticks * self._tick_s
            self._tick_at += passed
            self._since_beat = (min(self._since_beat, per_beat - 1) + ticks) % per_beat
            self._breaths = (self._breaths + passed * 1000 / pulse.breath_ms) % 1
            blinks, self._blinks = divmod(self._blinks + passed * 1000 / pulse.blink_ms, 1)
            self._blinking = blinks > 0 and ticks == 1 and passed < _LONGEST_BLINK_S
        self._tick_s = max(60 / pulse.heartbeat_bpm / per_beat, 1 / self._max_fps)
        phase = min(self._since_beat, per_beat - 1) * BEAT_PHASES // per_beat
        return Moment(now, phase, self._breaths < 0.5, self._blinking)

    @property
    def next_tick(self) -> float:
        return self._tick_at + self._tick_s


class Stillness:
    """The clock for `reduceMotion`: only the time goes on."""

    next_tick = 0.0

    def moment(self, _: Pulse, now: float, rests: bool = False) -> Moment:
        step = (now + _SLACK) // STILL_STEP_S * STILL_STEP_S
        self.next_tick = step + STILL_STEP_S
        return Moment(step)
