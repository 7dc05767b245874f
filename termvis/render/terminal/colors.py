"""How many colours a terminal has, how to ask it for one, and whether one can be read on another."""

from collections.abc import Iterable, Mapping
from typing import Literal

#: Bits of colour.
Depth = Literal[1, 4, 8, 24]

_FORCED: dict[str, Depth] = {"": 1, "2": 8, "3": 24}
_CUBE = (0, 95, 135, 175, 215, 255)
_STEPS = 20
_NAMES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
#: Each terminal has its own. These are the VGA's.
_SIXTEEN = bytes.fromhex(
    "000000 aa0000 00aa00 aa5500 0000aa aa00aa 00aaaa aaaaaa 555555 ff5555 55ff55 ffff55 5555ff ff55ff 55ffff ffffff"
)


def color_depth(environ: Mapping[str, str], respect_no_color: bool = True) -> Depth:
    """NO_COLOR wins. FORCE_COLOR is a floor, since many people set it to 1 and mean only "yes"."""
    forced = environ.get("FORCE_COLOR", "").lower()
    if (respect_no_color and environ.get("NO_COLOR")) or forced in ("0", "false"):
        return 1
    return max(_detected(environ), _FORCED.get(forced, 4))


def color_code(color: str, depth: Depth, foreground: bool = True) -> str:
    """The SGR parameters of the nearest colour to #rrggbb, "color(208)", or a name such as "bright_red"."""
    if depth == 1 or not color:
        return ""
    if depth == 24 and color.startswith("#"):
        return "{};2;{};{};{}".format(38 if foreground else 48, *bytes.fromhex(color[1:]))
    if color.startswith("#"):
        number = nearest_of_256(color)[0] if depth == 8 else _nearest_of_16(bytes.fromhex(color[1:]))
    elif color.startswith("color("):
        number = int(color[6:-1]) if depth > 4 else _nearest_of_16(indexed_color(int(color[6:-1])))
    else:
        number = _NAMES.index(color.removeprefix("bright_")) + 8 * color.startswith("bright_")
    if number >= 16:
        return f"{38 if foreground else 48};5;{number}"
    return str((30 if foreground else 40) + (number if number < 8 else 60 + number - 8))


def indexed_color(number: int) -> bytes:
    """The red, green and blue of one of the 256."""
    if number < 16:
        return _SIXTEEN[3 * number : 3 * number + 3]
    if number >= 232:
        return bytes([8 + 10 * (number - 232)] * 3)
    return bytes(_CUBE[(number - 16) // step % 6] for step in (36, 6, 1))


def nearest_of_256(color: str) -> tuple[int, str]:
    """Its number and its #rrggbb, as tmux chooses for a terminal with no more: the nearer of a hue and a grey."""
    parts = bytes.fromhex(color[1:])
    red, green, blue = (0 if part < 48 else 1 if part < 114 else (part - 35) // 40 for part in parts)
    grey = min(23, max(0, sum(parts) // 3 - 3) // 10)
    number = _nearest(parts, (16 + 36 * red + 6 * green + blue, 232 + grey))
    return number, f"#{indexed_color(number).hex()}"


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


def _nearest_of_16(rgb: bytes) -> int:
    return _nearest(rgb, range(16), weights=(3, 4, 2))  # so few are far apart, and the eye minds green most


def _nearest(rgb: bytes, numbers: Iterable[int], weights: tuple[int, int, int] = (1, 1, 1)) -> int:
    def distance(number: int) -> int:
        return sum(weight * (a - b) ** 2 for weight, a, b in zip(weights, rgb, indexed_color(number), strict=True))

    return min(numbers, key=distance)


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
