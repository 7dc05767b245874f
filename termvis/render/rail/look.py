"""What the settings and the terminal decide together: colours, characters and language."""

from collections.abc import Mapping

from termvis.config.settings import Settings
from termvis.render.avatar.avatar import Avatar
from termvis.render.terminal.colors import color_depth
from termvis.render.terminal.finish import Finish, is_ascii_only
from termvis.render.terminal.themes import THEMES, Styles
from termvis.render.words import words
from termvis.render.words.phrases import Phrases

#: Where only the kind is known, the hardest to read on among the common ones: Nord's, and Gruvbox's soft light.
_HARDEST = {"dark": "#2e3440", "light": "#f2e5bc"}
_KIND_OF_INDEX = {str(index): "dark" if index < 7 or index == 8 else "light" for index in range(16)}


class Look:
    """`reported` is the background that the terminal has told of, as #rrggbb."""

    def __init__(self, environ: Mapping[str, str], settings: Settings, reported: str | None = None) -> None:
        theme, ascii_only = settings.theme, is_ascii_only(environ)
        depth = color_depth(environ, theme.respect_no_color)
        hinted = _KIND_OF_INDEX.get(environ.get("COLORFGBG", "").rpartition(";")[2], "")
        background = _HARDEST.get(theme.background) or reported or _HARDEST.get(hinted)
        self.styles = Styles(THEMES[theme.name], depth, background, theme.minimum_contrast)
        self.finish = Finish(self.styles.ground, ascii_only, bare=depth == 1 and environ.get("TERM") in ("", "dumb"))
        self.say = Phrases(words("en" if ascii_only else settings.ui.language))
        self.avatar = Avatar(settings, 1 if ascii_only else depth, self.styles)


def for_output(environ: Mapping[str, str], is_terminal: bool) -> Mapping[str, str]:
    """The environment to draw with: down a pipe there are no styles, unless FORCE_COLOR asks for them."""
    return environ if is_terminal or environ.get("FORCE_COLOR") else {**environ, "TERM": "", "FORCE_COLOR": "0"}
