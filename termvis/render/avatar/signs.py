"""The sign that an avatar holds up to tell how its host stands. Each has a shape of its own, and needs no colour."""

from termvis.render.avatar.pixels import Drawing, Pixels, as_lines, painted, side_by_side
from termvis.render.avatar.poses import Size
from termvis.render.terminal.cells import Line, Style, cells
from termvis.render.terminal.colors import Depth
from termvis.soul_bios.frame import Emotion

#: In the order of the drawings: a colour that shows on white and on black, and one for terminals with 16 colours.
COLORS = {
    Emotion.WAITING: ("#F5A300", "#AA5500"),
    Emotion.FAILING: ("#FF5063", "#FF5555"),
    Emotion.UNCHECKED: ("#8F86FF", "#5555FF"),
    Emotion.PASSED: ("#1FB85C", "#00AA00"),
    Emotion.CURIOUS: ("#1F9FD9", "#00AAAA"),
    Emotion.LIMITED: ("#858CA3", "#AAAAAA"),
}
_DARK = "#000000"

#: By their side in pixels, the largest first. "!" is drawn dark.
_DRAWINGS = {
    11: """
.....#..... .#.......#. .....#..... ........... ...#####... ...........
....###.... ###.....### ....###.... .........## ..#######.. .###...###.
....###.... .###...###. ...##.##... ........### ..##...###. .###...###.
...##!##... ..###.###.. ..##...##.. .......###. .......###. .###...###.
...##!##... ...#####... .##.....##. .......###. ......###.. .###...###.
..###!###.. ....###.... ##.......## ##....###.. .....###... .###...###.
..###!###.. ...#####... .##.....##. ###..###... ....###.... .###...###.
.#########. ..###.###.. ..##...##.. .#######... ....###.... .###...###.
.####!####. .###...###. ...##.##... ..#####.... ........... .###...###.
########### ###.....### ....###.... ...###..... ....###.... .###...###.
########### .#.......#. .....#..... ....#...... ....###.... ...........
""",
    9: """
....#.... ##.....## ....#.... ......... ..#####.. .........
...###... ###...### ...###... .......## .##...##. .###.###.
...#!#... .###.###. ..##.##.. ......### ......##. .###.###.
..##!##.. ..#####.. .##...##. ......##. .....##.. .###.###.
..##!##.. ...###... ##.....## ##...###. ....##... .###.###.
.#######. ..#####.. .##...##. ###.###.. ...##.... .###.###.
.###!###. .###.###. ..##.##.. .#####... ......... .###.###.
######### ###...### ...###... ..###.... ...##.... .###.###.
######### ##.....## ....#.... ...#..... ...##.... .........
""",
    7: """
...#... ##...## ...#... ....... .#####. .......
..###.. ###.### ..###.. .....## ##...## .##.##.
..#!#.. .#####. .##.##. .....## .....## .##.##.
.##!##. ..###.. ##...## ##..##. ...###. .##.##.
.#####. .#####. .##.##. ##.##.. ..##... .##.##.
###!### ###.### ..###.. .####.. ....... .##.##.
####### ##...## ...#... ..##... ..##... .......
""",
    5: """
..#.. #...# ..#.. ..... .###. ##.##
..#.. .#.#. .#.#. ....# #...# ##.##
.###. ..#.. #...# ...## ..##. ##.##
.###. .#.#. .#.#. #.##. ..... ##.##
##### #...# ..#.. .##.. ..#.. ##.##
""",
}
SIDES = tuple(_DRAWINGS)
#: By the upper and the lower pixel of a cell.
_BLOCKS = {"##": "█", "#.": "▀", ".#": "▄", "..": " "}
#: Where blocks have to become ASCII, three rows are too few for a filled shape. Here "." is a space.
_SMALLEST_ASCII = r"""
..^.. .\./. ../\. ..../ .,-,. .#.#.
./!\. ..X.. .<..> .\./. ..,'. .#.#.
/___\ ./.\. ..\/. ..V.. ..o.. .#.#.
"""


def size(side: int) -> Size:
    return Size(side, (side + 1) // 2)


def largest(cols: int, rows: int) -> int:
    """The side of the largest sign that fits, or 0."""
    return next((side for side in SIDES if side <= cols and size(side).rows <= rows), 0)


def pixels(emotion: Emotion, side: int, depth: Depth, left: int = 0, top: int = 0) -> Pixels:
    return painted(_drawing(emotion, _DRAWINGS[side]), {"#": COLORS[emotion][depth == 4], "!": _DARK}, left, top)


def in_color(emotion: Emotion, side: int, depth: Depth) -> list[Line]:
    return as_lines(pixels(emotion, side, depth), size(side), depth)


def in_one_color(emotion: Emotion, side: int, style: Style) -> list[Line]:
    if side == SIDES[-1]:
        return [cells(row.replace(".", " "), style) for row in _drawing(emotion, _SMALLEST_ASCII)]
    rows = (*_drawing(emotion, _DRAWINGS[side].replace("!", ".")), "." * side)
    halves = (zip(upper, lower, strict=True) for upper, lower in zip(rows[::2], rows[1::2], strict=True))
    return [cells("".join(_BLOCKS[upper + lower] for upper, lower in row), style) for row in halves]


def _drawing(emotion: Emotion, band: str) -> Drawing:
    return dict(zip(COLORS, side_by_side(band), strict=True))[emotion]
