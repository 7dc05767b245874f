"""The keys for model providers that launchers have handed over. They stay in RAM."""

import os
from collections import ChainMap

from termvis.config import providers
from termvis.config.values import merge
from termvis.sidecar.souls.soul import Soul

MAX_PANES = 100


class ProviderKeys:
    def __init__(self) -> None:
        self._by_pane: dict[str, dict[str, str]] = {}  # the latest last

    def receive(self, pane: str, variables: dict[str, str]) -> None:
        """They serve this pane's soul, and any soul that was handed none of its own."""
        others = [(owner, keys) for owner, keys in self._by_pane.items() if owner != pane]
        self._by_pane = dict([*others, (pane, variables)][-MAX_PANES:])

    def give_to(self, soul: Soul) -> None:
        own = self._by_pane.get(soul.pane or "", {})
        # Another pane's key must not decide where `auto` sends this one's work.
        name = providers.chosen(soul.settings.cognition.llm, own)
        values = merge(soul.values, {"cognition": {"llm": {"provider": name}}}) if name else soul.values
        soul.engine.voice.configure(values, ChainMap(own, *reversed(self._by_pane.values()), dict(os.environ)))
