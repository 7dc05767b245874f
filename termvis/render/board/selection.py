"""Which hosts the filter leaves, which of them is selected, and how far the list has scrolled."""

from termvis.render.board import wording
from termvis.render.board.entries import Entry
from termvis.render.words.phrases import Phrases


class Selection:
    """It stays on the same host as the list changes. If that host goes, the one that took its place is selected."""

    def __init__(self, say: Phrases) -> None:
        self._say = say
        self.entries: list[Entry] | None = None  # None while there is no sidecar to ask
        self.shown: list[Entry] = []
        self.filter = ""
        self._pane: str | None = None
        self._index = self._top = 0

    @property
    def selected(self) -> Entry | None:
        return self.shown[self._index] if self.shown else None

    def update(self, entries: list[Entry] | None) -> None:
        self.entries = entries
        self.shown = [one for one in entries or () if not self.filter or wording.matches(self._say, one, self.filter)]
        self.select(self._pane)

    def set_filter(self, words: str) -> None:
        self.filter, self._index = words, 0
        self.update(self.entries)

    def select(self, pane: str | None) -> None:
        self._index = next((at for at, entry in enumerate(self.shown) if entry.pane == pane), self._index)
        self.move(0)

    def move(self, steps: int) -> None:
        if self.shown:
            self._index = max(0, min(len(self.shown) - 1, self._index + steps))
            self._pane = self.shown[self._index].pane

    def in_view(self, count: int) -> range:
        """Which of `shown` to draw. The list scrolls only as far as it must to keep the selected one in view."""
        self._top = max(0, self._index - count + 1, min(self._top, self._index, len(self.shown) - count))
        return range(self._top, min(self._top + count, len(self.shown)))
