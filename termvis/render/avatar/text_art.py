"""The ten emotions in plain ASCII, for when there is no colour or no chafa."""

from typing import NamedTuple

from termvis.render.avatar.poses import Pose, Size
from termvis.render.terminal.cells import Line, cells, fit
from termvis.render.terminal.themes import Styles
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

#: The largest first, as are the bodies of each character.
SIZES = (Size(24, 9), Size(18, 6), Size(12, 3))

# L and R are the eyes, B and D the brows, M the mouth, P the prop and S what twinkles with the breath.
_BODIES = {
    "quiet-oracle": (
        r"""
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
        r"""
   S-.---.     PPP
   .'  (  `.
  / BBB DDD \
 | ( L   R ) |
  \ \ MMM / /
   `-`---'-'
""",
        r"""
 S.---.  PPP
 ( L R )
  \MMM/
""",
    ),
    "warm-scout": (
        r"""
   /\         /\    PPP
  /  \_.---._/  \
  | BBB     DDD |
 /  (L)     (R)  \  /\
<_ =     v     = _>/  \
  `-.   MMM   .-' /\/\|
     >-.___.-<   /    /
    / \  S  / \-'   .'
   (_(_`._.'_)_)--'`
""",
        r"""
  /\_____/\    PPP
 / BBB DDD \
<  (L) (R)  > /\
 `. = v = .' /  |
   \ MMM /_.' .'
    `-S-'__.-'
""",
        r"""
 /\_S_/\ PPP
<  L R  >
 `-MMM-'
""",
    ),
    "playful-synth": (
        r"""
         (S)        PPP
   .------'------.
  _|  BBB   DDD  |_
 [ |  [L]   [R]  | ]
 [_|     MMM     |_]
   '-----. .-----'
  .------' '------.
o-| # # | # # # | |-o
  '_|_|_|_|_|_|_|_'
""",
        r"""
  .----S----.  PPP
  | BBB DDD |
 [| [L] [R] |]
  |   MMM   |
  '---. .---'
 o-[|#|#|#|]-o
""",
        r"""
 .--S--. PPP
[| L R |]
 '-MMM-'
""",
    ),
}


def draw(pose: Pose, box: Size, styles: Styles, character: str = "quiet-oracle") -> list[Line]:
    """The largest drawing that fits, at the foot of the box."""
    size = next(size for size in SIZES if size.cols <= box.cols and size.rows <= box.rows)
    body = _BODIES[character][SIZES.index(size)]
    face, eyes = _FACES[pose.emotion], _FACES[pose.eyes].eyes
    parts = {"L": eyes[0], "R": eyes[1], "BBB": face.brows[:3], "DDD": face.brows[3:], "MMM": face.mouth}
    art = body.strip("\n").replace("S", "*" if pose.inhaling else "+").replace("PPP", face.prop)
    for name, part in parts.items():
        art = art.replace(name, part)
    lines = [""] * (box.rows - size.rows) + art.splitlines()
    return [fit(cells(line, styles[face.style]), size.cols) for line in lines]
