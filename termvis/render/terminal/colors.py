"""How many colours a terminal has, how to ask it for one, and whether one can be read on another."""

from collections.abc import Mapping
from typing import Literal

#: Bits of colour.
Depth = Literal[1, 4, 8, 24]

_FORCED: dict[str, Depth] = {"": 1, "2": 8, "3": 24}
_CUBE = (0, 95, 135, 175, 215, 255)
_STEPS = 20


def color_depth(environ: Mapping[str, str], respect_no_color: bool = True) -> Depth:
    """NO_COLOR wins. FORCE_COLOR is a floor, since many people set it to 1 and mean only "yes"."""
    forced = environ.get("FORCE_COLOR", "").lower()
    if (respect_no_color and environ.get("NO_COLOR")) or forced in ("0", "false"):
        return 1
    return max(_detected(environ), _FORCED.get(forced, 4))


def color_code(color: str, depth: Depth, foreground: bool = True) -> str:
    """The SGR parameters of the nearest colour to a name or #rrggbb."""
    if depth == 1 or not color:
        return ""
    if depth == 24 and color.startswith("#"):
        return "{};2;{};{};{}".format(38 if foreground else 48, *bytes.fromhex(color[1:]))
    from rich.color import Color, ColorSystem  # tmux takes 24 bits, so a live rail never loads it

    system = {4: ColorSystem.STANDARD, 8: ColorSystem.EIGHT_BIT, 24: ColorSystem.TRUECOLOR}[depth]
    return ";".join(Color.parse(color).downgrade(system).get_ansi_codes(foreground))


def nearest_of_256(color: str) -> tuple[int, str]:
    """Its number and its #rrggbb, as tmux chooses for a terminal with no more: the nearer of a hue and a grey."""
    parts = bytes.fromhex(color[1:])
    red, green, blue = (0 if part < 48 else 1 if part < 114 else (part - 35) // 40 for part in parts)
    grey = min(23, max(0, sum(parts) // 3 - 3) // 10)
    candidates = [
        (16 + 36 * red + 6 * green + blue, bytes(_CUBE[level] for level in (red, green, blue))),
        (232 + grey, bytes([8 + 10 * grey] * 3)),
    ]
    number, rgb = min(candidates, key=lambda it: sum((a - b) ** 2 for a, b in zip(it[1], parts, strict=True)))
    return number, f"#{rgb.hex()}"


def contrast(one: str, other: str) -> float:
    """WCAG's ratio, from 1 to 21."""
    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def is_dark(color: str) -> bool:
    return contrast(color, "#ffffff") >= contrast(color, "#000000")


def legible(color: str, ground: str, minimum: float) -> str:
    """`color`, moved away from `ground` until it has the contrast, among 256 colours too, or can go no further."""
    start, end = bytes.fromhex(color[1:]), 255 if is_dark(ground) else 0
    for step in range(_STEPS + 1):
        color = "#" + bytes(part + (end - part) * step // _STEPS for part in start).hex()
        if min(contrast(color, ground), contrast(nearest_of_256(color)[1], ground)) >= minimum:
            break
    return color


def luminance(color: str) -> float:
    parts = [part / 255 for part in bytes.fromhex(color[1:])]
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _detected(environ: Mapping[str, str]) -> Depth:
    term = environ.get("TERM", "dumb")
    # Whatever TERM says, tmux takes 24-bit colour and reduces it for each of its clients.
    if environ.get("TMUX") or environ.get("COLORTERM", "").lower() in ("truecolor", "24bit"):
        return 24
    if term.endswith(("-direct", "kitty", "ghostty")):
        return 24
    if term in ("", "dumb"):
        return 1
    return 8 if "256" in term else 4
