"""An animation as a few small frames, however long and large its file is."""

from collections.abc import Iterable
from typing import NamedTuple

from PIL import Image

MOST_FRAMES = 24
#: One this short keeps every frame, though a low frame rate will slow it: thinning might lose its one blink.
_SHORT = 8


class Animation(NamedTuple):
    frames: list[Image.Image]
    seconds: list[float]
    loops: bool = True

    def starting_at(self, at: int) -> "Animation":
        return Animation(self.frames[at:] + self.frames[:at], self.seconds[at:] + self.seconds[:at], self.loops)

    def thinned(self, fps: int) -> "Animation":
        """At its own pace, with no more frames than can be shown. At 0 frames a second it is its first frame."""
        if not fps:
            return Animation(self.frames[:1], self.seconds[:1])
        if len(self.frames) <= _SHORT:
            return self
        return collected(zip(self.frames, self.seconds, strict=True), 1 / fps)._replace(loops=self.loops)


def collected(timed: Iterable[tuple[Image.Image, float]], step: float = 0.0) -> Animation:
    """Frames that last at least `step` seconds, and longer whenever there would be too many."""
    frames: list[Image.Image] = []
    seconds: list[float] = []
    for frame, duration in timed:
        if seconds and seconds[-1] < step - 1e-6:
            seconds[-1] += duration
            continue
        if len(frames) == MOST_FRAMES:
            frames, seconds = frames[::2], [sum(seconds[at : at + 2]) for at in range(0, MOST_FRAMES, 2)]
            step = min(seconds)
        frames.append(frame)
        seconds.append(duration)
    return Animation(frames, seconds)
