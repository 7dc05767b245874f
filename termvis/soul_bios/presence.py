"""Presence: how much attention the soul is paying, and how far forward it stands."""

from typing import NamedTuple

from termvis.soul_bios.affect import clamp
from termvis.soul_bios.context import State
from termvis.soul_bios.frame import Presence, PresenceMode
from termvis.soul_bios.signals import SignalEvent

DORMANT_AFTER_S = 300.0
FOREGROUND_FOR_S = 20.0  # after a signal of priority 5
ATTENTIVE_FOR_S = 60.0  # after one of priority 4
ATTENTION_HALF_LIFE_S = 40.0

_ATTENTION_GAIN = (0.02, 0.02, 0.06, 0.1, 0.2, 0.35)  # by priority
_LEAST_ATTENTION = {"dormant": 0.0, "ambient": 0.2, "attentive": 0.5, "foreground": 0.8}
_SILENCE_BUDGET_MS = {"dormant": 45_000, "ambient": 30_000, "attentive": 20_000, "foreground": 5_000}


class Attention(NamedTuple):
    """As it stood at the last signal. The times count from then."""

    level: float = 0.3
    foreground_s: float = 0.0
    attentive_s: float = 0.0


def fade(attention: Attention, seconds: float) -> Attention:
    level = attention.level * 0.5 ** (seconds / ATTENTION_HALF_LIFE_S)
    return Attention(level, attention.foreground_s - seconds, attention.attentive_s - seconds)


def rouse(attention: Attention, signal: SignalEvent) -> Attention:
    return Attention(
        clamp(attention.level + _ATTENTION_GAIN[signal.priority] * signal.reliability),
        FOREGROUND_FOR_S if signal.priority == 5 else attention.foreground_s,
        ATTENTIVE_FOR_S if signal.priority >= 4 else attention.attentive_s,
    )


def presence(attention: Attention, state: State, quiet_s: float) -> Presence:
    attention = fade(attention, quiet_s)
    mode: PresenceMode
    if state.needs_user or attention.foreground_s > 0:
        mode = "foreground"
    elif state is State.WORKING or attention.attentive_s > 0:
        mode = "attentive"
    else:
        mode = "dormant" if quiet_s >= DORMANT_AFTER_S else "ambient"
    level = round(max(attention.level, _LEAST_ATTENTION[mode]), 2)
    return Presence(mode, level, mode == "foreground", _SILENCE_BUDGET_MS[mode], round(quiet_s * 1000))
