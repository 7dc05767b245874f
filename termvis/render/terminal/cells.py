"""Text as terminal cells: measured, cut, padded and wrapped."""

from collections.abc import Callable

from termvis.checks.shorten import shorten_command
from termvis.data.text import cell_width, is_narrow

#: SGR parameters: foreground, background, attributes. "" is the default.
Style = tuple[str, str, str]
#: The second half of a wide character has no text.
Cell = tuple[str, Style]
Line = tuple[Cell, ...]

PLAIN: Style = ("", "", "")
BLANK: Cell = (" ", PLAIN)

# Joiners, variation selectors and skin tones: terminals disagree on the width of what they build.
_DISPUTED = dict.fromkeys([0x200D, *range(0xFE00, 0xFE10), *range(0x1F3FB, 0x1F400)])
_SHORTEST_LAST = 7


def cells(text: str, style: Style = PLAIN) -> Line:
    """`text` must be printable."""
    line: list[Cell] = []
    last = 0
    for character in text.translate(_DISPUTED):
        if width := 1 if is_narrow(character) else cell_width(character):
            last = len(line)
            line += [(character, style), ("", style)][:width]
        elif line:
            line[last] = (line[last][0] + character, style)
    return tuple(line)


def blank(width: int) -> Line:
    return (BLANK,) * width


def cut(line: Line, width: int) -> Line:
    """At most `width` cells, ending in an ellipsis if any were lost."""
    if len(line) <= width:
        return line
    if width < 2:
        return line[:1] if width == 1 and line[1][0] else ()
    end = width - 1 if line[width - 1][0] else width - 2
    return (*line[:end], ("…", line[end][1]))


def cut_start(line: Line, width: int) -> Line:
    """As `cut`, but the end stays, as it should of a path. `width` is at least 3."""
    if len(line) <= width:
        return line
    start = len(line) - width + 1
    start += not line[start][0]
    return (("…", line[start - 1][1]), *line[start:])


def fit(left: Line, width: int, right: Line = (), fill: Cell = BLANK, keep: int = 12) -> Line:
    """Exactly `width` cells. `right` is dropped rather than leave `left` fewer than `keep`."""
    if width - len(right) - 1 < min(len(left), keep):
        right = ()
    left = cut(left, width - len(right) - bool(right))
    return left + (fill,) * (width - len(left) - len(right)) + right


def centre(line: Line, width: int) -> Line:
    return fit(blank((width - len(line)) // 2) + line, width)


def wrap(line: Line, width: int, limit: int) -> list[Line]:
    """At most `limit` lines, broken at spaces or beside wide characters where it can be.

    A last line of a few cells looks like an accident, so it takes a little from the line before.
    """
    lines = _filled(line, width, limit)
    if len(lines) > 1 and len(lines[-1]) < _SHORTEST_LAST < width // 3:
        for narrower in range(width - 1, width - _SHORTEST_LAST, -1):
            evener = _filled(line, narrower, len(lines) + 1)
            if len(evener) == len(lines) and len(evener[-1]) >= _SHORTEST_LAST:
                return evener
    return lines


def _filled(line: Line, width: int, limit: int) -> list[Line]:
    lines: list[Line] = []
    while len(line) > width >= 2 and len(lines) < limit - 1:
        breaks = [at for at in range(width, width // 3, -1) if _may_break(line, at)]
        between_words = (at for at in breaks if at > width // 2 and line[at - 1][0] not in ("/", ":", "_"))
        end = next(between_words, breaks[0] if breaks else width if line[width][0] else width - 1)
        lines.append(line[:end])
        line = line[end + (line[end][0] == " ") :]
    return [*lines, cut(line, width)] if line and limit > 0 else lines


def hanging(mark: Line, line: Line, width: int, limit: int) -> list[Line]:
    """Wrapped beside a mark of one cell."""
    lines = enumerate(wrap(line, width - 2, limit))
    return [fit((blank(1) if index else mark) + blank(1) + part, width) for index, part in lines]


def hanging_command(mark: Line, command: str, ink: Callable[[str], Line], width: int, limit: int) -> list[Line]:
    """As `hanging`, but what is cut is chosen so that a command's dangerous words stay."""
    room = (width - 2) * limit
    while room > width - 2 and len(wrap(ink(shorten_command(command, room)), width - 2, limit + 1)) > limit:
        room -= 1
    return hanging(mark, ink(shorten_command(command, room)), width, limit)


def _may_break(line: Line, at: int) -> bool:
    text = line[at][0]
    if text == " ":
        return not line[at - 1][0].isdigit()  # "11 passed" stays together
    if line[at - 1][0] in ("/", "_") or (line[at - 1][0] == ":" == line[at - 2][0]):  # inside a path or a name
        return True
    return text not in "、。，！？：）」ーっゃゅょッャュョ" and (not line[at - 1][0] or cell_width(text) == 2)
