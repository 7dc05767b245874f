"""What has changed between two looks: a spinner's turn, new words, or only a clock, a blink or a picture."""

from functools import lru_cache
from typing import NamedTuple

from termvis.data.screen import Screen
from termvis.hosts.tables import compiled
from termvis.sources.screen.general.words import DOING

#: Anything but letters, digits, box drawing and ASCII; a small bar in brackets; a stroke on its own; and trailing dots.
_GLYPH = r"\[[ =#>*.-]{3,12}\]|[^\w\s\x00-\x7f─-╿…]|(?<!\S)[|/\\*+-](?!\S)|(?<=\w)\.{1,3}(?!\S)"
_PICTURE = ("[⠀-⣿]{2}", "[▀-▟]{2}")
#: What moves with work does so at least once a second, so two looks show it within this time.
TICK_S = 1.3
#: More glyphs in a row than this are a graph or a picture.
_WIDEST = 24


class Changes(NamedTuple):
    turned: dict[str, str]  # by their words, the rows in which a glyph has taken the place of another
    written: list[int]  # the rows with words that were not on the screen


@lru_cache(maxsize=256)
def words_of(line: str) -> str:
    """What stays of a row while its spinner turns and its stopwatch runs."""
    return "".join(compiled(r"(?<![\d.])[^\W\d_]+").findall(line))


def glyphs(line: str) -> list[str]:
    return compiled(_GLYPH).findall(line)


def between(old: Screen, new: Screen) -> Changes:
    changes, kept = Changes({}, []), set(old.lines)
    changed = [row for row, line in enumerate(new.lines) if line not in kept]
    # Rows are paired by their words, since a spinner moves down as the transcript grows.
    gone = {words_of(line): line for line in old.lines if line not in new.lines} if changed else {}
    for row in changed:
        line = new.lines[row]
        if (key := words_of(line)) and key not in gone:
            changes.written.append(row)
        elif has_turned(gone[key] if key else old.lines[row], line) and not _is_picture(new, row):
            changes.turned[key] = line
    if words_of(old.title) == words_of(new.title) and has_turned(old.title, new.title):
        changes.turned[words_of(new.title)] = new.title
    return changes


def has_grown(old: Screen, new: Screen, end: int | None) -> bool:
    """As a reply does above this row, where a notice only takes the place of another."""
    before, after = ([words_of(line) for line in screen.lines[:end]] for screen in (old, new))
    has_scrolled = sum(one != other for one, other in zip(before, after, strict=True)) > 3
    return has_scrolled or sum(map(len, after)) > sum(map(len, before))


def has_dots(line: str) -> bool:
    """The braille spinner, which nothing else looks like."""
    return bool(compiled(r"(?<![⠀-⣿])[⠁-⣿](?![⠀-⣿])").search(line))


def is_scrambled(old: Screen, new: Screen, row: int) -> bool:
    """A spinner may be a short run of letters that keep changing, in a row of its own."""
    before, after = (screen.lines[row].strip().partition("  ")[0] for screen in (old, new))
    is_alone = old.lines[max(0, row - 1) : row] == new.lines[max(0, row - 1) : row]
    return is_alone and abs(len(before) - len(after)) <= 3 and before[:3] != after[:3] and 3 < len(after) <= 2 * _WIDEST


def has_turned(old: str, new: str) -> bool:
    """A glyph that only comes and goes is a blink, and a spinner that gives way to a tick has stopped."""
    if old != new and old.rstrip(".") == new.rstrip(".") and compiled(rf"\W*{DOING}").match(new):
        return True  # its dots count up from none
    before, after = glyphs(old), glyphs(new)
    if len(before) != len(after) or len(after) > _WIDEST or (has_dots(old) and not has_dots(new)):
        return False
    return before != after or (bool(after) and new.strip() == old.strip() and new.strip() == "".join(after))


def _is_picture(screen: Screen, row: int) -> bool:
    around = screen.lines[max(0, row - 1) : row] + screen.lines[row + 1 : row + 2]
    return any(
        compiled(kind).search(screen.lines[row]) and any(map(compiled(kind).search, around)) for kind in _PICTURE
    )
