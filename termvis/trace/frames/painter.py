"""A screen as a PNG. The cursor is left out, as it is from a frame's hash."""

import struct
from collections.abc import Hashable, Sequence
from functools import cache

from isal import isal_zlib
from PIL import Image

from termvis.data.style import Style
from termvis.emulator.cell import Cell
from termvis.render.terminal.colors import indexed_color
from termvis.trace.frames import glyphs
from termvis.trace.frames.shapes import HEIGHT, WIDTH

FOREGROUND, BACKGROUND = bytes.fromhex("d4d7e0"), bytes.fromhex("14161f")
_SIXTEEN = bytes.fromhex(
    "1d202b e5606b 7fc96f e5c07b 5c9cf5 c678dd 4fc1cc c5c9d4 6b7389 ff7b86 9be58a ffd98c 82b8ff de9bf0 73dce6 ffffff"
)


class Painter:
    def __init__(self) -> None:
        self._strips: dict[Hashable, bytes] = {}
        #: The characters so far that no font has.
        self.missing: set[str] = set()

    def png(self, cells: Sequence[tuple[Cell, ...]], keys: Sequence[Hashable] = ()) -> bytes:
        """A row that was on the last screen, at any height, is not drawn again. `keys` may stand for the rows."""
        keys, known = keys or cells, self._strips
        rows = dict(zip(keys, cells, strict=True))
        self._strips = {key: known.get(key) or _strip(row, self.missing) for key, row in rows.items()}
        # Pillow's encoder would take several times as long as all the rest of a frame.
        deflater = isal_zlib.compressobj(1)
        data = b"".join([*(deflater.compress(self._strips[key]) for key in keys), deflater.flush()])
        header = struct.pack(">IIBBBBB", len(cells[0]) * WIDTH, len(cells) * HEIGHT, 8, 2, 0, 0, 0)  # 8-bit RGB
        return b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR" + header) + _chunk(b"IDAT" + data) + _chunk(b"IEND")


def _chunk(named: bytes) -> bytes:
    return struct.pack(">I", len(named) - 4) + named + struct.pack(">I", isal_zlib.crc32(named))


def _strip(row: tuple[Cell, ...], missing: set[str]) -> bytes:
    """One row of cells as PNG scanlines. It adds to `missing`."""
    inks, papers, masks, emoji, last, left = [], [], list[bytes](), [], None, ""
    for cell, (following, _) in zip(row, [*row[1:], Cell()], strict=True):
        text, style = cell
        if style is not last:
            (ink, paper, look), last = appearance(style), style
        inks.append(ink)
        papers.append(paper)
        if style.hidden:
            masks.append(glyphs.BLANK)
        elif text:
            left = cell.glyph if style.line_drawing else text
            half, _, overlay, is_missing = glyphs.glyph(left, not following, look)
            if overlay:
                emoji.append((len(masks) * WIDTH, overlay))
            elif is_missing:
                missing.add(left[0])
            masks.append(half)
        else:
            masks.append(glyphs.glyph(left or " ", True, look).right)
    size = (len(row) * WIDTH, HEIGHT)
    mask = Image.frombytes("L", size[::-1], b"".join(masks)).transpose(Image.Transpose.TRANSPOSE)
    picture, colors = (
        Image.frombytes("RGB", (len(row), 1), b"".join(layer)).resize(size, Image.Resampling.NEAREST)
        for layer in (papers, inks)
    )
    picture.paste(colors, mask=mask)
    for x, overlay in emoji:
        picture.paste(overlay, (x, 0), overlay)
    # A stride one byte too long leaves a zero after each line, which is the next line's filter type.
    return b"\0" + picture.tobytes("raw", "RGB", size[0] * 3 + 1)[:-1]


def appearance(style: Style) -> tuple[bytes, bytes, glyphs.Look]:
    fg, bg, bold, dim, italic, underline, _, _, reverse, _, strike, overline, _ = style
    ink = FOREGROUND if fg is None else _indexed(fg) if isinstance(fg, int) else bytes(fg)
    paper = BACKGROUND if bg is None else _indexed(bg) if isinstance(bg, int) else bytes(bg)
    if reverse:
        ink, paper = paper, ink
    if dim:
        ink = bytes((3 * front + 2 * back) // 5 for front, back in zip(ink, paper, strict=True))
    return ink, paper, (bold, italic, underline, strike, overline)


@cache
def _indexed(color: int) -> bytes:
    return _SIXTEEN[3 * color : 3 * color + 3] or indexed_color(color)
