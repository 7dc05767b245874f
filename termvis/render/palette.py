"""What the settings and the terminal decide together: colours and language."""

from collections.abc import Mapping

from termvis.config.settings import Settings
from termvis.render.terminal.colors import color_code, color_depth, is_dark
from termvis.render.terminal.finish import Finish, is_ascii_only
from termvis.render.terminal.themes import THEMES, Styles
from termvis.render.words import words
from termvis.render.words.phrases import Phrases

#: Where only the kind is known, the hardest to read on among the common ones: Nord's, and Gruvbox's soft light.
_HARDEST = {"dark": "#2e3440", "light": "#f2e5bc"}
_KIND_OF_INDEX = {str(index): "dark" if index < 7 or index == 8 else "light" for index in range(16)}
#: How far a highlighted row's background moves towards the colour of the theme's borders.
_TINT = 0.25


class Palette:
    """`reported` is the background that the terminal has told of, as #rrggbb."""

    def __init__(self, environ: Mapping[str, str], settings: Settings, reported: str | None = None) -> None:
        theme, ascii_only = settings.theme, is_ascii_only(environ)
        self.depth = depth = color_depth(environ, theme.respect_no_color)
        hinted = _KIND_OF_INDEX.get(environ.get("COLORFGBG", "").rpartition(";")[2], "")
        self._background = _HARDEST.get(theme.background) or reported or _HARDEST.get(hinted)
        self._contrast = theme.minimum_contrast
        self.styles = Styles(THEMES[theme.name], depth, self._background, self._contrast)
        self.finish = Finish(self.styles.ground, ascii_only, bare=depth == 1 and environ.get("TERM") in ("", "dumb"))
        self.say = Phrases(words("en" if ascii_only else settings.ui.language))

    def highlight(self) -> tuple[Styles, Finish]:
        """The styles for a selected row, and what lays its tint under it. With few colours there is no tint."""
        if self.depth < 24:
            return self.styles, Finish()
        theme = self.styles.theme
        ground, border = self._background or theme.ground, theme.inks["border"]
        start, end = (bytes.fromhex(one[1:]) for one in (ground, border.dark if is_dark(ground) else border.light))
        tint = "#" + bytes(round(a + (b - a) * _TINT) for a, b in zip(start, end, strict=True)).hex()
        return Styles(theme, self.depth, tint, self._contrast), Finish(color_code(tint, self.depth, foreground=False))
