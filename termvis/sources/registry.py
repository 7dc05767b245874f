"""Every source but the screen."""

from termvis.sources.hooks import HookSource
from termvis.sources.neighbours import NeighbourSource
from termvis.sources.source import LiveSource

SOURCES: tuple[type[LiveSource], ...] = (
    HookSource,
    NeighbourSource,
)  # fmt: skip
