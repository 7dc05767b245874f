"""Which characters an OpenType font has. Pillow cannot tell, and fontTools would add a third to the install."""

import struct
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

#: The platform and encoding of each kind of character map that is in Unicode, and the formats that we read.
_UNICODE = {(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (3, 1), (3, 10)}
_BASIC_PLANE, _ALL_PLANES = 4, 12


class FontFile(NamedTuple):
    #: For each run of characters that it has, the first, and the one after the last.
    bounds: "array[int]"
    is_of_bitmaps: bool
    is_variable: bool

    def has(self, char: str) -> bool:
        return bisect_right(self.bounds, ord(char)) % 2 == 1


def read_font_file(path: Path) -> FontFile:
    """Of a collection, the first font. A damaged file is a ValueError."""
    try:
        with path.open("rb") as file:
            head = file.read(16)
            file.seek(int.from_bytes(head[12:]) if head.startswith(b"ttcf") else 0)
            (count,) = struct.unpack(">4xH6x", file.read(12))
            tables = {tag: place for tag, *place in struct.iter_unpack(">4s4xII", file.read(16 * count))}
            start, length = tables[b"cmap"]
            file.seek(start)
            bounds = array("I", sorted(bound for run in _runs(file.read(length)) for bound in run))
    except (struct.error, KeyError, OverflowError):
        raise ValueError("it has no character map that can be read") from None
    return FontFile(bounds, b"CBDT" in tables or b"sbix" in tables, b"fvar" in tables)


def _runs(cmap: bytes) -> Iterator[tuple[int, int]]:
    (count,) = struct.unpack_from(">2xH", cmap)
    maps = struct.iter_unpack(">HHI", cmap[4 : 4 + 8 * count])
    starts = {int.from_bytes(cmap[at : at + 2]): at for *kind, at in maps if tuple(kind) in _UNICODE}
    if at := starts.get(_ALL_PLANES):
        (count,) = struct.unpack_from(">I", cmap, at + 12)
        for first, last, glyph in struct.iter_unpack(">III", cmap[at + 16 : at + 16 + 12 * count]):
            yield first + (glyph == 0), last + 1
        return
    at = starts[_BASIC_PLANE]
    (size,) = struct.unpack_from(">H", cmap, at + 6)  # of each of its four lists, in bytes
    places = (at + 14, at + 16 + size, at + 16 + 3 * size)
    lasts, firsts, offsets = (struct.unpack_from(f">{size // 2}H", cmap, place) for place in places)
    for index, (first, last, offset) in enumerate(zip(firsts, lasts, offsets, strict=True)):
        if first == 0xFFFF:  # the mark of the end
            return
        if not offset:
            yield first, last + 1
        else:  # it lists a glyph for each character, and 0 for one that it lacks
            glyphs = struct.unpack_from(f">{last - first + 1}H", cmap, places[2] + 2 * index + offset)
            yield from ((code, code + 1) for code, glyph in enumerate(glyphs, first) if glyph)
