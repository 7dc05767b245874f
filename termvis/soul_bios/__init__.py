"""The deterministic engine: signals in, SoulFrames out. It does no I/O, and time is passed in."""

from termvis.soul_bios.context import HostContext, State
from termvis.soul_bios.engine import Engine, Ingested
from termvis.soul_bios.frame import Emotion, Fact, Says, SoulFrame
from termvis.soul_bios.signals import Kind, SignalEvent, signal

__all__ = [
    "Emotion",
    "Engine",
    "Fact",
    "HostContext",
    "Ingested",
    "Kind",
    "Says",
    "SignalEvent",
    "SoulFrame",
    "State",
    "signal",
]
