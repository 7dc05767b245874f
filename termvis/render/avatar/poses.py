"""What every avatar is drawn as: each emotion in four poses, at a few sizes."""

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
    def name(self) -> str:
        return f"{self.emotion} {self.inhaling:d}{self.blinking:d}"

    @property
    def eyes(self) -> Emotion:
        """Whose eyes it has. Those that are shut already do not blink."""
        return Emotion.BLINK if self.blinking and self.emotion not in _EYES_SHUT else self.emotion


#: The largest first.
SIZES = (Size(28, 14), Size(30, 10), Size(20, 6), Size(13, 4))
_EYES_SHUT = (Emotion.DELIGHTED, Emotion.TIRED, Emotion.SLEEPY)


def poses(emotion: Emotion) -> list[Pose]:
    return [Pose(emotion, inhaling, blinking) for inhaling in (False, True) for blinking in (False, True)]
