"""Pixels as characters: for printing, and as the cells of the rail."""

import re

from PIL import Image, ImageOps

from termvis.config.settings import Render
from termvis.data.text import without_escapes
from termvis.render.avatar.poses import Size
from termvis.render.pictures.engines import Chafa, Colors
from termvis.render.pictures.images import placed
from termvis.render.pictures.sources import Framing
from termvis.render.terminal.cells import Cell
from termvis.render.terminal.colors import Depth, color_code

#: chafa matches its symbols against this many pixels a cell, each way. Any other size would be blurred to fit.
_CELL_PIXELS = 8
_OPPOSITE = dict(zip("▀▄▌▐▘▟▝▙▖▜▗▛▚▞█ ", "▄▀▐▌▟▘▙▝▜▖▛▗▞▚ █", strict=True))
_RAMP = " .:-=+*#%@"
_TOKENS = re.compile(r"\x1b\[([\d;]*)m|(.)")
_PARAMETERS = re.compile(r"([34])8;(?:5;(\d+)|2;(\d+);(\d+);(\d+))|(\d+)")


def font_ratio(settings: Render) -> float:
    width, height = settings.font_ratio.split("/")
    return int(width) / int(height)


def pixels(size: Size) -> tuple[int, int]:
    return size.cols * _CELL_PIXELS, size.rows * _CELL_PIXELS


def gridded(image: Image.Image, size: Size, framing: Framing, settings: Render) -> Image.Image:
    return placed(image, pixels(size), framing, font_ratio(settings))


def solid(image: Image.Image) -> Image.Image:
    """Each pixel is there or not. chafa would blend the rest with black, a dark fringe on a light terminal."""
    alpha = image.getchannel("A")
    strongest = max(value for value, count in enumerate(alpha.histogram()) if count)
    image = image.copy()
    image.putalpha(alpha.point(lambda value: 255 * (2 * value > strongest)))
    return image


def coloured(chafa: Chafa, grid: Image.Image, colors: Colors, symbols: str) -> str:
    # A quarter of a cell is there or not. chafa would count the clear pixels in one as black, and darken every edge.
    quarters = solid(grid.reduce(_CELL_PIXELS // 2)).resize(grid.size, Image.Resampling.NEAREST)
    image = Image.alpha_composite(quarters, grid)
    image.putalpha(quarters.getchannel("A"))
    return chafa.symbols(image, _size(grid), colors, f"{symbols}+space-wide")


def uncoloured(chafa: Chafa, grid: Image.Image, only_ascii: bool, on_light: bool) -> str:
    """With no escape sequence. The ink stands for what is bright, or on a light terminal for what is dark."""
    alpha = solid(grid).getchannel("A")
    grey = ImageOps.autocontrast(grid.convert("L"), cutoff=2, mask=alpha)
    # Some ink stays even in the darkest part, or a black shape on a clear ground would vanish.
    floor = 80 if alpha.getcolors(1) is None else 0
    ink = (ImageOps.invert(grey) if on_light else grey).point(lambda value: floor + value * (255 - floor) // 255)
    ink = Image.composite(ink, Image.new("L", grid.size), alpha)
    size = _size(grid)
    if only_ascii:  # chafa matches letters by their outline, which loses the shades
        shades = ink.resize(size, Image.Resampling.BOX).tobytes()
        text = "".join(_RAMP[shade * len(_RAMP) >> 8] for shade in shades)
        return "\n".join(text[start : start + size.cols] for start in range(0, len(text), size.cols))
    dots = ink.resize((size.cols * 2, size.rows * 4), Image.Resampling.BOX).convert("1")
    dots = dots.resize(grid.size, Image.Resampling.NEAREST).convert("RGBA")
    return without_escapes(chafa.symbols(dots, size, "none", "braille")).replace("\u2800", " ")


def as_cells(text: str, depth: Depth) -> list[list[Cell]]:
    """From what `coloured` or `uncoloured` gives."""
    lines: list[list[Cell]] = []
    fore, back, reverse = "", "", False
    for line in text.split("\n"):
        lines.append([])
        for parameters, character in _TOKENS.findall(line):
            if character:
                lines[-1].append(_cell(character, *((back, fore) if reverse else (fore, back)), depth))
                continue
            for layer, index, *rgb, plain in _PARAMETERS.findall(parameters or "0"):
                if plain == "0":
                    fore, back, reverse = "", "", False
                color = f"color({index})" if index else f"#{bytes(map(int, rgb)).hex()}" if layer else ""
                fore = color if layer == "3" or plain == "39" else fore
                back = color if layer == "4" or plain == "49" else back
                reverse = reverse or plain == "7"
    return lines


def _cell(text: str, fore: str, back: str, depth: Depth) -> Cell:
    if depth > 1 and (text == " " or fore == back):
        text, fore = " ", ""
    elif back and not fore:  # only a background can be see-through
        if text not in _OPPOSITE:
            return text, (color_code(back, depth), "", "7")
        text, fore, back = _OPPOSITE[text], back, ""
    return text, (color_code(fore, depth), color_code(back, depth, foreground=False), "")


def _size(grid: Image.Image) -> Size:
    return Size(grid.width // _CELL_PIXELS, grid.height // _CELL_PIXELS)
