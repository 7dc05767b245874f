"""Whether a row is drawn as the words of a reply are, or as the host draws its own."""

from termvis.data.screen import Screen
from termvis.data.style import Style
from termvis.sources.screen.general.words import BORDERS

#: A host that uses colours has some in so many written rows at the bottom.
_ROWS_WITH_COLOUR = 8


def is_muted(style: Style) -> bool:
    """Not the colour of prose, which is the terminal's own, or nearly white or black."""
    if isinstance(style.fg, tuple):
        return style.dim or (max(style.fg) > 80 and min(style.fg) < 190)
    return style.dim or style.fg not in (None, 0, 7, 15, 231, *range(251, 256))


def is_prose(screen: Screen, row: int, text: str) -> bool:
    """Its first mark looks just like the word after it. False if the row with this text is not there to be seen."""
    if not 0 <= row < len(screen.lines) or screen.lines[row].split()[:2] != text.split()[:2]:
        return False
    pairs = zip(screen.lines[row], screen.styles(row), strict=True)
    drawn = [style for char, style in pairs if not char.isspace() and char not in BORDERS][:2]
    return len(set(drawn)) == 1 and not is_muted(drawn[0]) and _has_colours(screen)


def _has_colours(screen: Screen) -> bool:
    rows = [row for row, line in enumerate(screen.lines) if line][-_ROWS_WITH_COLOUR:]
    return any(style.fg is not None for row in reversed(rows) for style in screen.styles(row))
