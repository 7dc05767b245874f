"""What every avatar is drawn as: each emotion in four poses, at a few sizes."""

from collections.abc import Container
from typing import NamedTuple

from termvis.soul_bios.frame import Emotion


class Size(NamedTuple):
    """In cells."""

    cols: int
    rows: int


class Pose(NamedTuple):
    emotion: Emotion
    inhaling: bool
    blinking: bool

    @property
    def eyes(self) -> Emotion:
        """Whose eyes it has."""
        return Emotion.BLINK if self.blinking and self.emotion not in _NEVER_BLINK else self.emotion


class Staging(NamedTuple):
    """How a character and its sign share a box."""

    drawing: str
    """Which of the character's drawings."""
    indent: int
    """The columns to its left. It gives them up to make room for a sign."""
    sign: int
    """The side of the sign, in pixels."""


#: The largest first.
STAGINGS = {
    Size(36, 14): Staging("whole", 6, 11),
    Size(28, 14): Staging("whole", 0, 7),
    Size(36, 10): Staging("bust", 6, 11),
    Size(34, 10): Staging("bust", 5, 9),
    Size(32, 8): Staging("head", 6, 11),
    Size(30, 8): Staging("head", 4, 9),
    Size(26, 8): Staging("head", 0, 7),
    Size(30, 6): Staging("small", 6, 11),
    Size(26, 6): Staging("small", 4, 9),
    Size(20, 6): Staging("small", 0, 5),
    Size(18, 4): Staging("tiny", 4, 7),
    Size(13, 4): Staging("tiny", 0, 5),
}
SIZES = tuple(STAGINGS)
_NEVER_BLINK = (Emotion.DELIGHTED, Emotion.TIRED, Emotion.SLEEPY, Emotion.FAILING, Emotion.PASSED, Emotion.LIMITED)
#: For a user's folder that has no image of an emotion. None of these is happier than what it stands in for.
_STAND_INS = {
    Emotion.WAITING: (Emotion.CURIOUS, Emotion.GUARDED),
    Emotion.FAILING: (Emotion.GUARDED, Emotion.TIRED),
    Emotion.PASSED: (Emotion.DELIGHTED,),
    Emotion.LIMITED: (Emotion.SLEEPY, Emotion.TIRED),
}


def poses(emotion: Emotion) -> list[Pose]:
    return [Pose(emotion, inhaling, blinking) for inhaling in (False, True) for blinking in (False, True)]


def nearest(emotion: Emotion, available: Container[str]) -> Emotion:
    return next((it for it in (emotion, *_STAND_INS.get(emotion, ())) if it in available), Emotion.IDLE)
