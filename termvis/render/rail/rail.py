"""The rail: a View as a picture that breathes."""

from collections.abc import Callable, Mapping

from termvis.config.settings import Settings
from termvis.render.avatar.avatar import CHECK_EVERY_S, Avatar
from termvis.render.rail import pages
from termvis.render.rail.layout import layout
from termvis.render.rail.look import Look
from termvis.render.rail.pages import Page
from termvis.render.rail.rhythm import Moment, Rhythm, Stillness
from termvis.render.rail.widgets import Row, Scene
from termvis.render.terminal.cells import Line
from termvis.render.terminal.screen import Screen, printed
from termvis.render.view import View
from termvis.soul_bios.context import State

_RENDER_POLL_S = 0.25


class Rail:
    """A view of None means that the sidecar has not answered yet. `background` is what the terminal has reported."""

    def __init__(
        self, environ: Mapping[str, str], settings: Settings = Settings(), background: str | None = None
    ) -> None:
        self._environ = environ
        self._retired: list[Avatar] = []  # their renders must still be waited for
        self.page: Page | None = None  # shown in place of the soul
        self._start(settings, background)

    def _start(self, settings: Settings, background: str | None) -> None:
        self._settings, self._background = settings, background
        self._look = Look(self._environ, settings, background)
        self._screen = Screen(self._look.finish)
        self._clock: Rhythm | Stillness | None = None
        self._view: View | None = None
        self._size = self._page_size = (0, 0)
        self._rows: list[Row] = []

    def restyle(self, settings: Settings, background: str | None) -> None:
        """Starts again with a new look, if these differ from the last."""
        if (settings, background) != (self._settings, self._background):
            self._retired.append(self._look.avatar)
            self._start(settings, background)

    def paint(self, view: View | None, now: float, cols: int, rows: int) -> str:
        """The escape sequences that bring the terminal from the last paint to this one."""
        self._retired = [avatar for avatar in self._retired if avatar.is_rendering and not avatar.poll()]
        if (
            self.page
            and view
            and self._view
            and view.frame.host.state.needs_user > self._view.frame.host.state.needs_user
        ):
            self.page = None  # nothing may hide that
        if self.page:
            self._view, self._size, self._clock, self._page_size = view, (0, 0), None, (cols, rows)
            return self._screen.show(pages.draw(self.page, self._scene(view), cols, rows))
        if self._look.avatar.poll() or view is not self._view or (cols, rows) != self._size:
            self._view, self._size, self._rows = view, (cols, rows), self._layout(view, cols, rows)
        self._clock = (self._clock or self._new_clock(now)) if view else None
        rests = view is not None and view.frame.host.state is State.IDLE
        moment = self._clock.moment(view.frame.pulse, now, rests) if self._clock and view else Moment(now)
        return self._screen.show(_at(moment, self._rows))

    def next_paint(self, now: float) -> float | None:
        """When the picture that was last painted will next change, if it will."""
        if self.page:
            return None
        due = [max(now, self._clock.next_tick)] if self._clock else []
        due += [now + CHECK_EVERY_S] * self._look.avatar.watches_files
        return min(due + [now + _RENDER_POLL_S] * self._look.avatar.is_rendering, default=None)

    def scroll(self, lines: int) -> None:
        cols, rows = self._page_size
        if self.page and cols >= 8:
            last = len(pages.body(self.page, self._scene(self._view), cols)) - rows + 1
            self.page = self.page._replace(first_line=max(0, min(last, self.page.first_line + lines)))

    def invalidate(self) -> None:
        """Makes the next paint a whole one."""
        self._screen.forget()

    def still(self, view: View | None, now: float, cols: int, rows: int) -> str:
        """One frame as lines to print. Unlike `paint`, it waits for the avatar."""
        return "\n".join(map(printed, self.lines(view, now, cols, rows)))

    def lines(self, view: View | None, now: float, cols: int, rows: int) -> list[Line]:
        """The cells of `still`."""
        return self._settled(lambda: self._layout(view, cols, rows), now)

    def card(self, view: View, now: float, cols: int) -> str:
        """The soul with its persona, as lines to print."""
        from termvis.render.rail.card import card  # a live rail never needs it

        return "\n".join(map(printed, self._settled(lambda: card(self._scene(view), self._look.avatar, cols), now)))

    def _new_clock(self, now: float) -> Rhythm | Stillness:
        return Stillness() if self._settings.accessibility.reduce_motion else Rhythm(now, self._settings.life.max_fps)

    def _settled(self, draw: Callable[[], list[Row]], now: float) -> list[Line]:
        self._size = (0, 0)
        return settled(self._look, draw, now)

    def _scene(self, view: View | None) -> Scene:
        return Scene(view, self._look.styles, self._look.say, self._settings)

    def _layout(self, view: View | None, cols: int, rows: int) -> list[Row]:
        if cols < 1 or rows < 1:
            return []
        return layout(self._scene(view), self._look.avatar, cols, rows)


def settled(look: Look, draw: Callable[[], list[Row]], now: float) -> list[Line]:
    """What `draw` gives once the avatar has been rendered, ready to print."""
    rows = draw()
    while look.avatar.is_rendering:
        look.avatar.wait()
        rows = draw()
    return [look.finish(line) for line in _at(Moment(now), rows)]


def _at(moment: Moment, rows: list[Row]) -> list[Line]:
    return [row(moment) if callable(row) else row for row in rows]
