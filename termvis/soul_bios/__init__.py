"""The deterministic engine: signals in, SoulFrames out. It does no I/O, and time is passed in."""

from typing import TYPE_CHECKING

from termvis.soul_bios.context import HostContext, State
from termvis.soul_bios.frame import Emotion, Fact, Says, SoulFrame
from termvis.soul_bios.signals import Kind, SignalEvent, signal

if TYPE_CHECKING:
    from termvis.cognition import IntelligentEngine
    from termvis.soul_bios.engine import Engine, Ingested

__all__ = [
    "Emotion",
    "Engine",
    "Fact",
    "HostContext",
    "Ingested",
    "IntelligentEngine",
    "Kind",
    "Says",
    "SignalEvent",
    "SoulFrame",
    "State",
    "signal",
]


def __getattr__(name: str) -> object:
    """The engines are imported only for whoever asks for them. A rail only reads frames."""
    if name in ("Engine", "Ingested"):
        from termvis.soul_bios import engine

        return getattr(engine, name)
    if name != "IntelligentEngine":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from termvis.cognition import IntelligentEngine

    return IntelligentEngine
