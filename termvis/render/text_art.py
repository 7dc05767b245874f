"""The ten emotions in plain ASCII, for when there is no colour or no chafa."""

from typing import NamedTuple

from termvis.render.cells import Line, cells, fit
from termvis.render.poses import Pose, Size
from termvis.render.themes import Styles
from termvis.soul_bios.frame import Emotion


class _Face(NamedTuple):
    brows: str
    eyes: str
    mouth: str
    prop: str
    style: str


_FACES = {
    Emotion.IDLE: _Face("      ", "oo", "._.", "   ", "dream"),
    Emotion.BLINK: _Face("      ", "--", "._.", "   ", "dream"),
    Emotion.THINKING: _Face("   .-.", "''", " ~ ", ".oO", "accent"),
    Emotion.SPEAKING: _Face("      ", "oo", "(O)", ")))", "dream"),
    Emotion.DELIGHTED: _Face("      ", "^^", "\\_/", "*+*", "success"),
    Emotion.FOCUSED: _Face("`-..-'", "==", "---", ">>>", "pulse"),
    Emotion.CURIOUS: _Face("___.-.", "oO", " o ", " ? ", "accent"),
    Emotion.GUARDED: _Face("_.''._", "OO", "/^\\", "!!!", "warn"),
    Emotion.TIRED: _Face("      ", "><", "~~~", ";; ", "muted"),
    Emotion.SLEEPY: _Face("      ", "uu", " . ", "zZz", "muted"),
}

# L and R are the eyes, B and D the brows, M the mouth, P the prop and S the star, which twinkles with the breath.
_BODIES = {
    Size(24, 9): r"""
        _.--._      PPP
    S-'`  (   `.
     /  .-----.  \
    / .'       '. \
   | / BBB   DDD \ |
   | | (L)   (R) | |
    \ \   MMM   / /
     `.`-.___.-'.'
     /___(_)(_)__\
""",
    Size(18, 6): r"""
   S-.---.     PPP
   .'  (  `.
  / BBB DDD \
 | ( L   R ) |
  \ \ MMM / /
   `-`---'-'
""",
    Size(12, 3): r"""
 S.---.  PPP
 ( L R )
  \MMM/
""",
}
SIZES = tuple(_BODIES)


def draw(pose: Pose, box: Size, styles: Styles) -> list[Line]:
    """The largest drawing that fits, at the foot of the box."""
    size = next(size for size in SIZES if size.cols <= box.cols and size.rows <= box.rows)
    face, eyes = _FACES[pose.emotion], _FACES[pose.eyes].eyes
    parts = {"L": eyes[0], "R": eyes[1], "BBB": face.brows[:3], "DDD": face.brows[3:], "MMM": face.mouth}
    art = _BODIES[size].strip("\n").replace("S", "*" if pose.inhaling else "+").replace("PPP", face.prop)
    for name, part in parts.items():
        art = art.replace(name, part)
    lines = [""] * (box.rows - size.rows) + art.splitlines()
    return [fit(cells(line, styles[face.style]), size.cols) for line in lines]
