"""How many cells a tape's terminal has. Its `Width` and `Height` are cells or, as in VHS, the pixels of a video."""

import math
from dataclasses import dataclass, field

from termvis.emulator.terminal import MAX_COLS, MAX_ROWS

#: From these numbers up, a size is in pixels.
PIXELS_FROM = {"width": 400, "height": 150}
#: Each with VHS's default, and the least and the most that it may be.
MEASURES = {
    "fontsize": (22, 1, 1000),
    "letterspacing": (1, -100, 1000),
    "lineheight": (1, 0.1, 100),
    "padding": (60, 0, 10_000),
    "margin": (0, 0, 10_000),
    "windowbarsize": (30, 0, 10_000),
}
_DEFAULT_CELLS, _DEFAULT_PIXELS = {"width": 80, "height": 24}, {"width": 1200, "height": 600}
_MOST_CELLS = {"width": MAX_COLS, "height": MAX_ROWS}
#: A smaller number that would give fewer than these as pixels must mean cells.
_FEWEST_CELLS = {"width": 10, "height": 1}
#: A cell of VHS's default font, as a share of the font's size; and the pixels that its terminal keeps for itself.
_CELL_WIDTH, _CELL_HEIGHT, _SPARE_WIDTH, _SPARE_HEIGHT = 0.6, 1.32, 25, 10


@dataclass
class Size:
    #: By "width" and "height": those of `Columns` and `Rows`, and those of `Width` and `Height`.
    cells: dict[str, int] = field(default_factory=dict)
    given: dict[str, int] = field(default_factory=dict)
    measures: dict[str, float] = field(default_factory=lambda: {name: it[0] for name, it in MEASURES.items()})
    has_window_bar: bool = False
    is_for_video: bool = False

    def count(self, side: str) -> int:
        if pixels := self._pixels(side):
            return min(max(1, self._fitting(side, pixels)), _MOST_CELLS[side])
        return self.cells.get(side) or self.given.get(side) or _DEFAULT_CELLS[side]

    def description(self) -> str:
        """For the user. Empty if it is all in cells."""
        sides = " by ".join(f"{side.title()} {self._pixels(side)}" for side in PIXELS_FROM if self._pixels(side))
        cols, rows = self.count("width"), self.count("height")
        return sides and f"{sides} is in pixels, as in VHS: {cols} columns by {rows} rows"

    def _pixels(self, side: str) -> int | None:
        """None if that side is in cells. One side in pixels, or a video, shows that a tape was written for VHS."""
        is_for_vhs = self.is_for_video or any(number >= PIXELS_FROM[it] for it, number in self.given.items())
        if side in self.cells or not is_for_vhs:
            return None
        number = self.given.get(side, _DEFAULT_PIXELS[side])
        return number if number >= PIXELS_FROM[side] or self._fitting(side, number) >= _FEWEST_CELLS[side] else None

    def _fitting(self, side: str, pixels: int) -> int:
        of = self.measures
        room = pixels - 2 * (of["padding"] + of["margin"])
        if side == "width":
            return int((room - _SPARE_WIDTH) / max(1, int(of["fontsize"] * _CELL_WIDTH) + of["letterspacing"]))
        room -= _SPARE_HEIGHT + of["windowbarsize"] * self.has_window_bar
        return int(room / math.ceil(round(of["fontsize"] * _CELL_HEIGHT) * of["lineheight"]))
