"""A screen's rows, joined again where a long line may have been wrapped."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from termvis.data.redaction.values import compiled

_EDGES = " \t\r│┃║▌█"
_NARROWEST = 16
_LONG_WORD = 16


class _Row(NamedTuple):
    start: int  # of its words, in the text
    words: str
    indent: int
    reach: int  # the column in which its words end


def unwrapped(text: str) -> Iterator[tuple[str, list[int]]]:
    """Each way to read the text, with where each character came from.

    A break may stand between words or inside one, and the rows do not say which.
    """
    if "\n" not in text:
        return
    rows = list(_rows(text))
    joints = [_joints(row, following, row is rows[0]) for row, following in pairwise(rows)]
    for reading in set(zip(*joints, strict=True)) - {("\n",) * len(joints)}:
        pieces, origin = [], list[int]()
        for row, joint in zip(rows, (*reading, ""), strict=True):
            pieces.append(row.words + joint)
            origin += range(row.start, row.start + len(pieces[-1]))
        yield "".join(pieces), origin


def _rows(text: str) -> Iterator[_Row]:
    at = 0
    for row in text.split("\n"):
        words, indent = row.strip(_EDGES), len(row) - len(row.lstrip(_EDGES))
        wide = 0 if words.isascii() else len(compiled("[\u2e80-\U0001ffff]").findall(words))
        yield _Row(at + indent, words, indent, indent + len(words) + wide)
        at += len(row) + 1


def _joints(row: _Row, following: _Row, is_first: bool) -> tuple[str, str, str]:
    """What joins two rows if lines wrap between words; if they wrap at the edge; and if only long words are split."""
    last, first = row.words.rpartition(" ")[2], following.words.partition(" ")[0]
    width = max(_NARROWEST, 0 if is_first else following.reach)  # the first row may have lost its beginning
    # A word that would have fitted the row was not wrapped, and neither was a prompt or a bullet.
    if not last or not first or row.reach + len(first) < width or not first[0].isascii() or first == "$":
        return "\n", "\n", "\n"
    if last == "\\":
        return "\n", "\n", "\n"
    is_full = row.reach >= width
    is_split = (is_full and len(last + first) >= _LONG_WORD and len(last) > 1) or last[-1] in "-/"
    return " ", "" if is_full and following.indent != 1 else " ", "" if is_split else " "
