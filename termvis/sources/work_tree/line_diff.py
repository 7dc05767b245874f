"""Which lines differ between two texts. difflib alone can take minutes on long ones."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

#: A stretch with more pairs of lines than this, and no line to anchor on, counts as replaced whole.
MAX_PAIRS = 40_000
MAX_DEPTH = 4


class Replacement(NamedTuple):
    old: range
    new: range


def lines(text: bytes) -> list[bytes]:
    """With their ends. Only a line feed ends one, as for git."""
    *whole, last = text.split(b"\n")
    return [line + b"\n" for line in whole] + ([last] if last else [])


def replacements(old: Sequence[bytes], new: Sequence[bytes]) -> list[Replacement]:
    return list(_between(old, new, range(len(old)), range(len(new)), MAX_DEPTH))


def _between(old: Sequence[bytes], new: Sequence[bytes], a: range, b: range, depth: int) -> Iterator[Replacement]:
    """The patience method: the lines that each side has once are matched first."""
    while a and b and old[a[0]] == new[b[0]]:
        a, b = a[1:], b[1:]
    while a and b and old[a[-1]] == new[b[-1]]:
        a, b = a[:-1], b[:-1]
    if a and b and depth and (anchors := _anchors(old, new, a, b)):
        i, j = a.start, b.start
        for x, y in [*anchors, (a.stop, b.stop)]:
            if (i, j) != (x, y):
                yield from _between(old, new, range(i, x), range(j, y), depth - 1)
            i, j = x + 1, y + 1
    elif 1 < len(a) * len(b) <= MAX_PAIRS:
        matcher = SequenceMatcher(None, old[a.start : a.stop], new[b.start : b.stop], autojunk=False)
        yield from (Replacement(a[i:x], b[j:y]) for tag, i, x, j, y in matcher.get_opcodes() if tag != "equal")
    elif a or b:
        yield Replacement(a, b)


def _anchors(old: Sequence[bytes], new: Sequence[bytes], a: range, b: range) -> list[tuple[int, int]]:
    """The longest series of such lines that is in the same order on both sides."""
    in_old, in_new = Counter(old[a.start : a.stop]), Counter(new[b.start : b.stop])
    places = {new[j]: j for j in b if in_new[new[j]] == 1 and in_old[new[j]] == 1}
    pairs = [(i, places[old[i]]) for i in a if old[i] in places]
    ends: list[int] = []  # for each length, the lowest place in `new` at which a series of that length ends
    lengths = []
    for _, j in pairs:
        length = bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    series: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(series) - 1:
            series.append(pair)
    return series[::-1]
