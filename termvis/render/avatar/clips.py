"""One emotion of an avatar as rows of the rail, which move with the breath or play an animation."""

from typing import NamedTuple

from termvis.render.rail.rhythm import Moment
from termvis.render.rail.widgets import Row
from termvis.render.terminal.cells import Line

#: Unless the host works, an animation rests between two rounds: this long for each of its frames. So a rail at rest
#: draws one frame in two seconds at most, whatever the animation and the frame rate.
REST_S = 2.0


class Clip(NamedTuple):
    pictures: list[list[Line]]
    """The four poses, or the frames of an animation."""
    seconds: tuple[float, ...] = ()
    """How long each frame lasts. Poses have none."""
    loops: bool = True

    def rows(self, rests: bool) -> list[Row]:
        """Equal lines become one object, which the screen skips at a glance."""
        player = _Player(self, rests) if self.seconds else None

        def row(lines: tuple[Line, ...]) -> Row:
            lines = tuple(lines[lines.index(line)] for line in lines)
            if all(line is lines[0] for line in lines):
                return lines[0]
            if player:
                return lambda moment: lines[player.frame(moment)]
            return lambda moment: lines[2 * moment.inhaling + moment.blinking]

        return [row(lines) for lines in zip(*self.pictures, strict=True)]


class _Player:
    """It goes on by one frame at most for each paint, so a low frame rate slows an animation, and skips nothing.

    It starts, rests and ends on the first frame.
    """

    def __init__(self, clip: Clip, rests: bool) -> None:
        self._clip, self._rest_s = clip, REST_S * len(clip.seconds) * rests
        self._frame, self._asked_at, self._due = 0, float("inf"), 0.0

    def frame(self, moment: Moment) -> int:
        seconds, now = self._clip.seconds, moment.now
        if now < self._asked_at:  # the first paint, or the clock was set back
            self._due = now + seconds[self._frame]
        elif now > self._asked_at and now >= self._due:
            self._frame = (self._frame + 1) % len(seconds)
            rest_s = 0.0 if self._frame else self._rest_s if self._clip.loops else float("inf")
            self._due = max(now, self._due + seconds[self._frame]) + rest_s
        self._asked_at = now
        return self._frame
