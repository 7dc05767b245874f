"""Themes, and their colours as they are drawn on one terminal's background."""

from typing import NamedTuple

from termvis.config.settings import ThemeName
from termvis.render.terminal.cells import Line, Style, cells
from termvis.render.terminal.colors import Depth, color_code, is_dark, legible, luminance, nearest_of_256


class Ink(NamedTuple):
    """On dark and on light; then the same among the 16 that a terminal names, where "" is its own text colour."""

    dark: str
    light: str
    named_dark: str
    named_light: str


class Theme(NamedTuple):
    ground: str
    """Painted where the terminal's own background is unknown."""
    box: str
    """Across, down, and the four corners."""
    inks: dict[str, Ink]


THEMES: dict[ThemeName, Theme] = {
    "moon-white-flow": Theme("#121729", "─│╭╮╰╯", {
        "text": Ink("#DCE7F7", "#1F2A44", "", ""),
        "muted": Ink("#8F9BB3", "#5A6784", "", ""),
        "border": Ink("#4A5775", "#AEB9D2", "bright_black", "bright_black"),
        "accent": Ink("#8FD3FF", "#0B69C7", "bright_cyan", "blue"),
        "dream": Ink("#B9A8FF", "#6247D6", "bright_blue", "magenta"),
        "pulse": Ink("#7BE0C8", "#00796F", "cyan", "blue"),
        "pulse-rest": Ink("#4C9489", "#5DBBAE", "bright_black", "bright_black"),
        "success": Ink("#78D88F", "#177A3B", "green", ""),
        "warn": Ink("#FFB86B", "#B04E00", "yellow", "red"),
        "error": Ink("#FF6B8A", "#C81E4E", "bright_red", "red"),
        "alarm": Ink("#FFB86B", "#FFB86B", "yellow", "red"),
    }),
    "neon-vein": Theme("#0F0819", "━┃┏┓┗┛", {
        "text": Ink("#F4F2FF", "#24103F", "", ""),
        "muted": Ink("#A68FD8", "#7050A8", "", ""),
        "border": Ink("#6C2BB8", "#C9A0F5", "magenta", "magenta"),
        "accent": Ink("#22E5FF", "#006F94", "bright_cyan", "blue"),
        "dream": Ink("#FF6AE6", "#B5009E", "bright_magenta", "magenta"),
        "pulse": Ink("#22E5FF", "#7A1FE0", "bright_cyan", "magenta"),
        "pulse-rest": Ink("#1795B5", "#B27DF2", "cyan", "bright_magenta"),
        "success": Ink("#5CFF9D", "#00784A", "bright_green", ""),
        "warn": Ink("#F9F14B", "#B83A00", "bright_yellow", "red"),
        "error": Ink("#FF5C7A", "#D1003F", "bright_red", "red"),
        "alarm": Ink("#FF6AE6", "#FF8AEB", "bright_magenta", "red"),
    }),
    "dawn-glass": Theme("#261A1E", "═║╔╗╚╝", {
        "text": Ink("#FFF1E4", "#3D2620", "", ""),
        "muted": Ink("#C4A395", "#835D50", "", ""),
        "border": Ink("#7D5553", "#E3B5A0", "bright_black", "bright_black"),
        "accent": Ink("#FFD08A", "#A34F00", "bright_yellow", "magenta"),
        "dream": Ink("#FFAA8E", "#B8402A", "bright_red", "red"),
        "pulse": Ink("#FF9DB8", "#BE2F63", "bright_red", "red"),
        "pulse-rest": Ink("#B36780", "#EB93AF", "red", "bright_red"),
        "success": Ink("#BFDD8C", "#4A7016", "bright_green", ""),
        "warn": Ink("#FFC247", "#985A00", "bright_yellow", "red"),
        "error": Ink("#FF7A70", "#C4231C", "bright_red", "red"),
        "alarm": Ink("#FFD35C", "#FFD35C", "bright_yellow", "red"),
    }),
}  # fmt: skip
#: These draw lines and shapes, never words, and may stand back.
DECORATIONS = ("border", "pulse-rest")
_DECORATION_CONTRAST = 1.5
_ATTRIBUTES = {"bold": "1", "italic": "3", "reverse": "7"}


class Styles(dict[str, Style]):
    """Styles by name: a token, then any attributes, as in "warn bold". "alarm" is dark words on a bright bar."""

    def __init__(self, theme: Theme, depth: Depth, background: str | None = None, contrast: float = 4.5) -> None:
        self.theme, self._depth, self._contrast = theme, depth, contrast
        self._background = background or max(theme.ground, nearest_of_256(theme.ground)[1], key=luminance)
        self._on_dark = is_dark(self._background)
        #: The SGR parameters of the background that must be painted, if any.
        self.ground = "" if background else self._code("black" if depth == 4 else theme.ground, foreground=False)

    def ink(self, text: str, style: str) -> Line:
        return cells(text, self[style])

    def __missing__(self, name: str) -> Style:
        token, *attributes = name.split()
        fore, back = self._colors(token) if self._depth > 1 else ("", "")
        attributes += ["reverse"] if token == "alarm" and not back else []
        codes = ";".join(_ATTRIBUTES[attribute] for attribute in attributes)
        self[name] = style = (self._code(fore), self._code(back, foreground=False), codes)
        return style

    def _code(self, color: str, foreground: bool = True) -> str:
        if color and self._depth == 8:
            color = f"color({nearest_of_256(color)[0]})"
        return color_code(color, self._depth, foreground)

    def _colors(self, token: str) -> tuple[str, str]:
        ink = self.theme.inks[token]
        if self._depth == 4:
            named = ink.named_dark if self._on_dark else ink.named_light
            return named or ("white" if self.ground else ""), ""
        color = ink.dark if self._on_dark else ink.light
        if token == "alarm":
            bar = legible(color, "#000000", self._contrast)
            return legible("#1C1C1C", min(bar, nearest_of_256(bar)[1], key=luminance), self._contrast), bar
        minimum = min(self._contrast, _DECORATION_CONTRAST) if token in DECORATIONS else self._contrast
        return legible(color, self._background, minimum), ""
