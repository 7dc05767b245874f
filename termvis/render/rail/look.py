"""A rail's colours, language and character."""

from collections.abc import Mapping

from termvis.config.settings import Settings
from termvis.render.avatar.avatar import Avatar
from termvis.render.palette import Palette


class Look(Palette):
    def __init__(self, environ: Mapping[str, str], settings: Settings, reported: str | None = None) -> None:
        super().__init__(environ, settings, reported)
        self.avatar = Avatar(settings, 1 if self.finish.ascii_only else self.depth, self.styles)


def for_output(environ: Mapping[str, str], is_terminal: bool) -> Mapping[str, str]:
    """The environment to draw with: down a pipe there are no styles, unless FORCE_COLOR asks for them."""
    return environ if is_terminal or environ.get("FORCE_COLOR") else {**environ, "TERM": "", "FORCE_COLOR": "0"}
