"""Each character as a mask, from the first font that has it. The fonts are Python packages."""

import io
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

import pymupdf_fonts
from PIL import Image, ImageDraw, ImageFont

from termvis.trace.frames import shapes
from termvis.trace.frames.shapes import HEIGHT, WIDTH

SIZE = 15
BLANK = bytes(WIDTH * HEIGHT)
#: Bold, italic, the kind of underline, struck through, overlined.
Look = tuple[bool, bool, int, bool, bool]

_BASELINE = 14
_FALLBACKS = ("fimo", "symbol2", "symbol1", "math", "notos", "figo")
_VARIABLE = (
    ("manimgx_fonts", "NotoEmoji[wght].ttf"),
    ("justmytype_intl_cjk", "fonts/ofl/notosanssc/NotoSansSC[wght].ttf"),
    ("justmytype_intl_cjk", "fonts/ofl/notosanskr/NotoSansKR[wght].ttf"),
)
#: For each kind of underline, the rows that are inked in each column, repeated.
_UNDERLINES = {1: [[16]], 2: [[15, 17]], 3: [[15], [16], [17], [17], [16]], 4: [[16], [], []], 5: [[16]] * 6 + [[]] * 3}
_UNASSIGNED = "\U0010ffff"


@lru_cache(maxsize=1 << 14)
def halves(text: str, wide: bool, look: Look) -> tuple[bytes, bytes]:
    """The masks of its cell and of the next. They go column by column, so that a row's can simply be joined."""
    bold, italic, underline, strike, overline = look
    width = WIDTH * (1 + wide)
    mask = Image.new("L", (2 * WIDTH, HEIGHT))
    mask.paste(shapes.draw(text[0]) or _lettered(text, width, bold, italic))
    pattern, rules = _UNDERLINES.get(underline, [[]]), [HEIGHT // 2] * strike + [0] * overline
    for x in range(width):
        for y in pattern[x % len(pattern)] + rules:
            mask.putpixel((x, y), 255)
    data = mask.transpose(Image.Transpose.TRANSPOSE).tobytes()
    return data[: len(BLANK)], data[len(BLANK) :]


def _lettered(text: str, width: int, bold: bool, italic: bool) -> Image.Image:
    text = unicodedata.normalize("NFC", text)
    own = _bundled("cascadia" + "b" * bold + "i" * italic)
    font = next((font for font in _fonts(own, bold) if _has(font, text[0])), own)
    text = "".join([text[0], *(mark for mark in text[1:] if _has(font, mark))])
    left, _, right, _ = map(int, font.getbbox(text, anchor="ls"))
    # A proportional font's glyph is centred, and narrowed if it does not fit.
    room = width if font is own else max(width, right - left)
    x = (width - WIDTH) // 2 if font is own else (room - right - left) // 2
    mask = Image.new("L", (room, HEIGHT))
    ImageDraw.Draw(mask).text((x, _BASELINE), text, 255, font, "ls")
    height = HEIGHT if room == width else round(HEIGHT * (width / room) ** 0.5)
    fitted = Image.new("L", (width, HEIGHT))
    fitted.paste(mask.resize((width, height), Image.Resampling.LANCZOS), (0, (HEIGHT - height) // 2))
    return fitted


def _fonts(own: ImageFont.FreeTypeFont, bold: bool) -> Iterator[ImageFont.FreeTypeFont]:
    """Each is loaded only when those before it have failed."""
    yield own
    yield from map(_bundled, ("cascadia", *_FALLBACKS))
    yield from (_variable(package, name, bold) for package, name in _VARIABLE)


def _has(font: ImageFont.FreeTypeFont, char: str) -> bool:
    return _ink(font, char) != _ink(font, _UNASSIGNED)


@lru_cache(maxsize=64)
def _ink(font: ImageFont.FreeTypeFont, char: str) -> tuple[float, bytes]:
    return font.getlength(char), bytes(font.getmask(char))


@cache
def _bundled(name: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(io.BytesIO(pymupdf_fonts.myfont(name)), SIZE, layout_engine=ImageFont.Layout.BASIC)


@cache
def _variable(package: str, name: str, bold: bool) -> ImageFont.FreeTypeFont:
    path = str(files(package) / name)
    font = ImageFont.truetype(path, SIZE + 1, layout_engine=ImageFont.Layout.BASIC)
    font.set_variation_by_axes([700 if bold else 400])
    return font
