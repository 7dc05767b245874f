"""How many colours a terminal has, and how to ask it for one."""

from collections.abc import Mapping
from typing import Literal

from rich.color import Color, ColorSystem

#: Bits of colour.
Depth = Literal[1, 4, 8, 24]

_SYSTEMS = {4: ColorSystem.STANDARD, 8: ColorSystem.EIGHT_BIT, 24: ColorSystem.TRUECOLOR}
_FORCED: dict[str, Depth] = {"": 1, "2": 8, "3": 24}


def color_depth(environ: Mapping[str, str]) -> Depth:
    """NO_COLOR wins. FORCE_COLOR is a floor, since many people set it to 1 and mean only "yes"."""
    forced = environ.get("FORCE_COLOR", "").lower()
    if environ.get("NO_COLOR") or forced in ("0", "false"):
        return 1
    return max(_detected(environ), _FORCED.get(forced, 4))


def color_code(color: str, depth: Depth, foreground: bool = True) -> str:
    """The SGR parameters of the nearest colour to a name or #rrggbb."""
    if depth == 1 or not color:
        return ""
    return ";".join(Color.parse(color).downgrade(_SYSTEMS[depth]).get_ansi_codes(foreground))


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
