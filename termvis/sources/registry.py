"""Every source but the screen."""

from termvis.sources.hooks import HookSource
from termvis.sources.logs.source import LogSource
from termvis.sources.neighbours import NeighbourSource
from termvis.sources.source import LiveSource
from termvis.sources.work_tree.source import WorkTreeSource

SOURCES: tuple[type[LiveSource], ...] = (
    HookSource,
    LogSource,
    WorkTreeSource,
    NeighbourSource,
)  # fmt: skip
