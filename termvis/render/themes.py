"""Themes: a colour for each token, on the terminal's own background."""

from termvis.render.cells import Style
from termvis.render.colors import Depth, color_code

#: Each token's colour, and its stand-in among the 16 that a terminal names. "" is the terminal's own text colour.
Theme = dict[str, tuple[str, str]]

THEMES: dict[str, Theme] = {
    "moon-white-flow": {
        "text": ("", ""),
        "muted": ("#8793AB", ""),
        "border": ("#4A5775", "bright_black"),
        "accent": ("#8FD3FF", "bright_cyan"),
        "dream": ("#B9A8FF", "bright_magenta"),
        "pulse": ("#7BE0C8", "cyan"),
        "pulse-rest": ("#4C9489", "bright_black"),
        "success": ("#78D88F", "green"),
        "warn": ("#FFB86B", "yellow"),
        "error": ("#FF6B8A", "bright_red"),
    },
}
DEFAULT_THEME = "moon-white-flow"

_ATTRIBUTES = {"bold": "1", "italic": "3", "reverse": "7"}


class Styles(dict[str, Style]):
    """Styles by name: a token, then any attributes, as in "warn bold"."""

    def __init__(self, theme: Theme, depth: Depth) -> None:
        self._theme, self._depth = theme, depth

    def __missing__(self, name: str) -> Style:
        token, *attributes = name.split()
        exact, named = self._theme[token]
        color = color_code(named if self._depth == 4 else exact, self._depth)
        self[name] = style = (color, "", ";".join(_ATTRIBUTES[attribute] for attribute in attributes))
        return style
