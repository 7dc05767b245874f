"""The colours and attributes of text, and how SGR sequences change them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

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


def _semicolon_color(name: str, fields: Iterator[str]) -> dict[str, Color]:
    kind = next(fields, "")
    return _color(name, kind, list(islice(fields, {"2": 3, "5": 1}.get(kind, 0))))


def _colon_form(code: str, kind: str, *values: str) -> dict[str, Color]:
    if (code, kind) == ("5", "3"):  # as tmux captures 53
        return _CHANGES[53]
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
