"""The characters in plain ASCII beside a solid sign, for when there is no colour."""

from typing import NamedTuple

from termvis.render.avatar import signs
from termvis.render.avatar.poses import Pose, Size, Staging
from termvis.render.terminal.cells import Line, blank, cells, fit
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
    Emotion.CURIOUS: _Face("___.-.", "oO", " o ", "   ", "accent"),
    Emotion.GUARDED: _Face("_.''._", "OO", "-.-", " ' ", "warn"),
    Emotion.TIRED: _Face("      ", "><", "~~~", ";; ", "muted"),
    Emotion.SLEEPY: _Face("      ", "uu", " . ", "zZz", "muted"),
    Emotion.WAITING: _Face(".-..-.", "OO", "[_]", "   ", "warn"),
    Emotion.FAILING: _Face("_.''._", "XX", "/^\\", "   ", "error"),
    Emotion.UNCHECKED: _Face("___.--", "ee", "-.,", "   ", "dream"),
    Emotion.PASSED: _Face("      ", "^^", "\\_/", "   ", "success"),
    Emotion.LIMITED: _Face("      ", "__", "---", "   ", "muted"),
}

#: The largest first.
_STAGINGS = {
    Size(34, 9): Staging("whole", 7, 11),
    Size(32, 9): Staging("whole", 6, 9),
    Size(30, 6): Staging("small", 8, 11),
    Size(28, 6): Staging("small", 7, 9),
    Size(22, 6): Staging("small", 3, 5),
    Size(18, 4): Staging("tiny", 4, 7),
    Size(14, 3): Staging("tiny", 2, 5),
}
SIZES = tuple(_STAGINGS)
#: In the order of each character's bodies.
_DRAWINGS = ("whole", "small", "tiny")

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
    staging = _STAGINGS[size]
    body = _BODIES[character][_DRAWINGS.index(staging.drawing)]
    face, eyes = _FACES[pose.emotion], _FACES[pose.eyes].eyes
    parts = {"L": eyes[0], "R": eyes[1], "BBB": face.brows[:3], "DDD": face.brows[3:], "MMM": face.mouth}
    art = body.strip("\n").replace("S", "*" if pose.inhaling else "+").replace("PPP", face.prop)
    for name, part in parts.items():
        art = art.replace(name, part)
    style, has_sign = styles[face.style], pose.emotion in signs.COLORS
    texts = [""] * (size.rows - len(art.splitlines())) + art.splitlines()
    lines = [fit(blank(0 if has_sign else staging.indent) + cells(text.rstrip(), style), size.cols) for text in texts]
    for row, sign in enumerate(signs.in_one_color(pose.emotion, staging.sign, style) if has_sign else ()):
        lines[row] = lines[row][: -staging.sign] + sign
    return [blank(size.cols)] * (box.rows - size.rows) + lines
