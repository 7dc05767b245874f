"""Pulse: the rhythms that follow from mood."""

from zlib import crc32

from termvis.soul_bios.frame import Mood, Pulse


def pulse(mood: Mood, seed: str) -> Pulse:
    jitter_ms = crc32(seed.encode()) % 401 - 200
    return Pulse(
        heartbeat_bpm=round(58 + mood.arousal * 28) + (8 if "focused" in mood.tags else 0),
        breath_ms=round(4800 - mood.arousal * 2200),
        blink_ms=(2400 if mood.arousal > 0.5 else 3200) + jitter_ms,
        micro_motion=round(0.1 + mood.arousal * 0.6, 2),
    )
