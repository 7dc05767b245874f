"""Each character as a mask or, if it is an emoji, as a picture, from the first font that has it."""

import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from termvis.trace.frames import fonts, shapes
from termvis.trace.frames.fonts import Font
from termvis.trace.frames.shapes import HEIGHT, WIDTH

BLANK = bytes(WIDTH * HEIGHT)
#: Bold, italic, the kind of underline, struck through, overlined.
Look = tuple[bool, bool, int, bool, bool]

_BASELINE = 14
#: For each kind of underline, the rows that are inked in each column, repeated.
_UNDERLINES = {1: [[16]], 2: [[15, 17]], 3: [[15], [16], [17], [17], [16]], 4: [[16], [], []], 5: [[16]] * 6 + [[]] * 3}


class Glyph(NamedTuple):
    #: The masks of its cell and of the next. They go column by column, so that a row's can simply be joined.
    left: bytes
    right: bytes
    #: In colours of its own, to lay over them.
    picture: Image.Image | None
    #: No font has it, so it is a box.
    is_missing: bool


@lru_cache(maxsize=1 << 14)
def glyph(text: str, wide: bool, look: Look) -> Glyph:
    bold, italic, underline, strike, overline = look
    width = WIDTH * (1 + wide)
    mask, drawn = Image.new("L", (2 * WIDTH, HEIGHT)), shapes.draw(text[0]) or _from_fonts(text, width, bold, italic)
    picture = drawn if drawn and drawn.mode == "RGBA" else None
    if not drawn:
        ImageDraw.Draw(mask).rectangle((1, 3, width - 2, _BASELINE), outline=160)
    elif not picture:
        mask.paste(drawn)
    pattern, rules = _UNDERLINES.get(underline, [[]]), [HEIGHT // 2] * strike + [0] * overline
    for x in range(width):
        for y in pattern[x % len(pattern)] + rules:
            mask.putpixel((x, y), 255)
    data = mask.transpose(Image.Transpose.TRANSPOSE).tobytes()
    return Glyph(data[: len(BLANK)], data[len(BLANK) :], picture, not drawn)


def _from_fonts(text: str, width: int, bold: bool, italic: bool) -> Image.Image | None:
    text = unicodedata.normalize("NFC", text)
    if text.isspace():
        return Image.new("L", (width, HEIGHT))
    for font in fonts.having(text[0], width > WIDTH, bold, italic):
        draw = _pictured if font.file.is_of_bitmaps else _lettered
        # From a font that is damaged or of a newer kind, Pillow draws nothing or fails. The next one may do.
        with suppress(OSError):
            if (drawn := draw(text, width, font)).getbbox() or font.is_own:
                return drawn
    return None


def _lettered(text: str, width: int, font: Font) -> Image.Image:
    text = "".join(
        [text[0], *(mark for mark in text[1:] if unicodedata.category(mark)[0] == "M" and font.file.has(mark))]
    )
    left, _, right, _ = map(int, font.face.getbbox(text, anchor="ls"))
    # A proportional font's glyph is centred, and narrowed if it does not fit.
    room = width if font.is_own else max(width, right - left)
    x = (width - WIDTH) // 2 if font.is_own else (room - right - left) // 2
    mask = Image.new("L", (room, HEIGHT))
    ImageDraw.Draw(mask).text((x, _BASELINE), text, 255, font.face, "ls")
    height = HEIGHT if room == width else round(HEIGHT * (width / room) ** 0.5)
    fitted = Image.new("L", (width, HEIGHT))
    fitted.paste(mask.resize((width, height), Image.Resampling.LANCZOS), (0, (HEIGHT - height) // 2))
    return fitted


def _pictured(text: str, width: int, font: Font) -> Image.Image:
    if font.face.getlength(text) > 1.5 * font.face.getlength(text[0]):  # the parts of a sequence were not joined
        text = text[0]
    left, top, right, bottom = map(int, font.face.getbbox(text, "RGBA"))
    large = Image.new("RGBA", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(large).text((-left, -top), text, font=font.face, embedded_color=True)
    large.thumbnail((width, HEIGHT), Image.Resampling.LANCZOS)
    fitted = Image.new("RGBA", (width, HEIGHT))
    fitted.paste(large, ((width - large.width) // 2, (HEIGHT - large.height) // 2))
    return fitted
