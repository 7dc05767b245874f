"""What a cell holds, and how SGR sequences change its style."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from pyte.charsets import VT100_MAP

Color = int | tuple[int, int, int] | None  # an index into the 256 colours, red, green and blue, or the default


class Style(NamedTuple):
    fg: Color = None
    bg: Color = None
    bold: bool = False
    dim: bool = False
    italic: bool = False
    underline: int = 0  # 1 single, 2 double, 3 curly, 4 dotted, 5 dashed
    underline_color: Color = None
    blink: bool = False
    reverse: bool = False
    hidden: bool = False
    strike: bool = False
    overline: bool = False
    line_drawing: bool = False


PLAIN = Style()


class Cell(NamedTuple):
    text: str = " "  # a character with its combining marks; empty in the right half of a wide one
    style: Style = PLAIN

    @property
    def glyph(self) -> str:
        """What is seen. In the line-drawing set, `text` is the letter that capture-pane gives: q for ─."""
        return self.text.translate(VT100_MAP) if self.style.line_drawing else self.text


_SWITCHES = {1: "bold", 2: "dim", 3: "italic", 5: "blink", 6: "blink", 7: "reverse", 8: "hidden", 9: "strike"}
_PALETTES = {30: ("fg", 0), 40: ("bg", 0), 90: ("fg", 8), 100: ("bg", 8)}
_EXTENDED = {38: "fg", 48: "bg", 58: "underline_color"}
_CHANGES: dict[int, dict[str, Any]] = {
    **{code: {name: True} for code, name in _SWITCHES.items()},
    **{code + 20: {_SWITCHES[code]: False} for code in (3, 5, 7, 8, 9)},
    **{code + n: {name: first + n} for code, (name, first) in _PALETTES.items() for n in range(8)},
    **{code + 1: {name: None} for code, name in _EXTENDED.items()},
    0: PLAIN._asdict(),
    4: {"underline": 1},
    21: {"underline": 2},
    22: {"bold": False, "dim": False},
    24: {"underline": 0},
    53: {"overline": True},
    55: {"overline": False},
}
_TILE = re.compile(r"\[(.)8;2;(\d+);(\d+);(\d+)(?:(?:;|m\x1b\[)(.)8;2;(\d+);(\d+);(\d+))?m(.)")
_LEVELS = {f"{level:0{digits}}": level for level in range(256) for digits in (1, 2, 3)}  # quicker than int()


@lru_cache(maxsize=4096)
def restyle(style: Style, parameters: str) -> Style:
    """The style after `CSI parameters m`."""
    changes: dict[str, Any] = {}
    fields = iter(parameters.split(";"))
    for field in fields:
        if ":" in field:
            changes |= _colon_form(*field.split(":"))
        elif (code := int(field or 0)) in _EXTENDED:
            changes |= _semicolon_color(_EXTENDED[code], fields)
        else:
            changes |= _CHANGES.get(code, {})
    return style._replace(**changes)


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


def _semicolon_color(name: str, fields: Iterator[str]) -> dict[str, Color]:
    kind = next(fields, "")
    return _color(name, kind, list(islice(fields, {"2": 3, "5": 1}.get(kind, 0))))


def _colon_form(code: str, kind: str, *values: str) -> dict[str, Color]:
    if code == "4" and kind and int(kind) <= 5 and not values:
        return {"underline": int(kind)}
    if name := _EXTENDED.get(int(code or 0)):
        has_color_space = kind == "2" and len(values) > 3
        return _color(name, kind, values[1:4] if has_color_space else values)
    return {}


def _color(name: str, kind: str, values: Sequence[str]) -> dict[str, Color]:
    levels = [int(value) for value in values if value.isdecimal() and int(value) < 256]
    if kind == "5":
        return {name: levels[0] if levels else None}
    if kind == "2" and len(levels) == 3:
        return {name: (levels[0], levels[1], levels[2])}
    return {}
