"""The rail: a View as a picture that breathes."""

from collections.abc import Mapping

from termvis.config.settings import Settings
from termvis.render.avatar import Avatar
from termvis.render.cells import Line
from termvis.render.colors import color_depth
from termvis.render.layout import layout
from termvis.render.phrases import Phrases
from termvis.render.rhythm import MAX_FPS, Moment, Rhythm
from termvis.render.screen import Screen, printed
from termvis.render.themes import DEFAULT_THEME, THEMES, Styles
from termvis.render.widgets import Row, Widgets
from termvis.render.words import ENGLISH
from termvis.soul_bios.frame import Emotion
from termvis.view import View


class Rail:
    """A view of None means that the sidecar has not answered yet."""

    def __init__(self, environ: Mapping[str, str], settings: Settings = Settings()) -> None:
        depth = color_depth(environ)
        self._styles, self._say = Styles(THEMES[DEFAULT_THEME], depth), Phrases(ENGLISH)
        self._avatar = Avatar(Settings(), depth, self._styles)
        self._screen = Screen()
        self._rhythm: Rhythm | None = None
        self._view: View | None = None
        self._size = (0, 0)
        self._rows: list[Row] = []

    def paint(self, view: View | None, now: float, cols: int, rows: int) -> str:
        """The escape sequences that bring the terminal from the last paint to this one."""
        if self._avatar.poll() or view is not self._view or (cols, rows) != self._size:
            self._view, self._size, self._rows = view, (cols, rows), self._layout(view, cols, rows)
        self._rhythm = (self._rhythm or Rhythm(now)) if view else None
        moment = self._rhythm.moment(view.frame.pulse, now) if self._rhythm and view else Moment(now)
        return self._screen.show(_at(moment, self._rows))

    def next_paint(self, now: float) -> float | None:
        """When the picture that was last painted will next change, if it will."""
        if self._rhythm:
            return max(now, self._rhythm.next_tick)
        return now + 1 / MAX_FPS if self._avatar.is_rendering else None

    def invalidate(self) -> None:
        """Makes the next paint a whole one."""
        self._screen.forget()

    def still(self, view: View | None, now: float, cols: int, rows: int) -> str:
        """One frame as lines to print. Unlike `paint`, it waits for the avatar."""
        lines = self._layout(view, cols, rows)
        while self._avatar.is_rendering:
            self._avatar.wait()
            lines, self._size = self._layout(view, cols, rows), (0, 0)
        return "\n".join(map(printed, _at(Moment(now), lines)))

    def _layout(self, view: View | None, cols: int, rows: int) -> list[Row]:
        if cols < 1 or rows < 1:
            return []
        emotion = view.frame.expression.emotion if view else Emotion.IDLE
        return layout(Widgets(view, self._styles, self._say), self._avatar, emotion, cols, rows)


def _at(moment: Moment, rows: list[Row]) -> list[Line]:
    return [row(moment) if callable(row) else row for row in rows]
