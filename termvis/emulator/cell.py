"""What a cell holds."""

import re
from typing import NamedTuple

from pyte.charsets import VT100_MAP

from termvis.data.style import PLAIN, Style

_TILE = re.compile(r"\[(.)8;2;(\d+);(\d+);(\d+)(?:(?:;|m\x1b\[)(.)8;2;(\d+);(\d+);(\d+))?m(.)")
_LEVELS = {f"{level:0{digits}}": level for level in range(256) for digits in (1, 2, 3)}  # quicker than int()


class Cell(NamedTuple):
    text: str = " "  # a character with its combining marks; empty in the right half of a wide one
    style: Style = PLAIN

    @property
    def glyph(self) -> str:
        """What is seen. In the line-drawing set, `text` is the letter that capture-pane gives: q for ─."""
        return self.text.translate(VT100_MAP) if self.style.line_drawing else self.text


def tiles(style: Style, mosaic: str) -> tuple[list[str], list[Style]]:
    """The characters of what the parser calls a mosaic, and the style of each."""
    colors, rest, chars, styles = {"3": style.fg, "4": style.bg}, style[2:], [], []
    for layer, red, green, blue, layer2, red2, green2, blue2, char in _TILE.findall(mosaic):
        colors[layer] = _LEVELS[red], _LEVELS[green], _LEVELS[blue]
        if layer2:
            colors[layer2] = _LEVELS[red2], _LEVELS[green2], _LEVELS[blue2]
        chars.append(char)
        styles.append(tuple.__new__(Style, (colors["3"], colors["4"], *rest)))
    return chars, styles
