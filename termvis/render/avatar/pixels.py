"""Pixel art as cells. A pixel is half a cell, which makes it square, and every terminal font has the half blocks."""

from termvis.render.avatar.poses import Size
from termvis.render.terminal.cells import BLANK, Cell, Line
from termvis.render.terminal.colors import Depth, color_code, nearest_of_256

#: The colour at each x and y. Where there is none, the terminal's background shows.
Pixels = dict[tuple[int, int], str]
#: Rows of letters that name colours; "." is clear.
Drawing = tuple[str, ...]


def side_by_side(band: str) -> list[Drawing]:
    """Drawings of one height, with spaces between them."""
    return list(zip(*(line.split() for line in band.strip().splitlines()), strict=True))


def painted(drawing: Drawing, palette: dict[str, str], left: int = 0, top: int = 0) -> Pixels:
    rows = enumerate(drawing, top)
    return {(x, y): palette[letter] for y, row in rows for x, letter in enumerate(row, left) if letter != "."}


def as_lines(pixels: Pixels, size: Size, depth: Depth) -> list[Line]:
    # Reduced as tmux would, so that 256 colours look the same with and without it.
    shown = {color: f"color({nearest_of_256(color)[0]})" if depth == 8 else color for color in set(pixels.values())}
    fore = {color: color_code(it, depth) for color, it in shown.items()}
    back = {color: color_code(it, depth, foreground=False) for color, it in shown.items()}

    def cell(upper: str | None, lower: str | None) -> Cell:
        if upper and lower:
            return (" ", ("", back[lower], "")) if upper == lower else ("▀", (fore[upper], back[lower], ""))
        return ("▀", (fore[upper], "", "")) if upper else ("▄", (fore[lower], "", "")) if lower else BLANK

    return [
        tuple(cell(pixels.get((x, y)), pixels.get((x, y + 1))) for x in range(size.cols))
        for y in range(0, 2 * size.rows, 2)
    ]
