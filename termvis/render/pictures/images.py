"""Image files as upright sRGB pixels, and those pixels placed in a box."""

import io
import os
import stat
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import dropwhile, islice
from typing import BinaryIO

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from termvis.render.pictures.animations import Animation, collected
from termvis.render.pictures.sources import FORMATS, RASTER_FORMATS, Framing, ImageError

MAX_PIXELS = 64_000_000
_MOST_BYTES_A_PIXEL = 8
_FRAMES_SEARCHED = 30
#: A JPEG may have frames too, but they are a camera's other views.
_ANIMATED_FORMATS = ("GIF", "WEBP", "PNG")
#: Of a longer animation only the start is played, so that reading it takes a few seconds at most.
_FRAMES_READ, _PIXELS_READ = 600, 2 * MAX_PIXELS
#: As in a browser, a frame that claims to last 10 ms or less lasts this long.
_USUAL_FRAME_S = 0.1
_LARGEST_PIXEL_ART = 128
_LARGEST_SVG = 2000
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error)
_SHARES = {"top": 0.0, "left": 0.0, "mid": 0.5, "bottom": 1.0, "right": 1.0}

# Pillow refuses twice this many, by the header and before it decodes. Its warnings are about what it reads anyway.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
warnings.filterwarnings("ignore", module=r"PIL\.")


def load(path: str, side: int) -> Image.Image:
    """As RGBA, with detail enough for a box whose longer side has `side` pixels."""
    with _opened(path, side) as opened:
        opened.draft(None, (side, side))
        return _finished(_first_picture(opened), side)


def load_animation(path: str, side: int) -> Animation:
    """From its first frame that is not empty. A still image is an animation of one frame."""
    with _opened(path, side) as opened:
        if opened.format in _ANIMATED_FORMATS and getattr(opened, "is_animated", False):
            animation = collected(dropwhile(lambda timed: _is_empty(timed[0]), _frames(opened, side)))
            if len(animation.frames) > 1:
                return animation
    return Animation([load(path, side)], [_USUAL_FRAME_S])


def load_whole(path: str, megapixels: int) -> Image.Image:
    """As RGBA, with every pixel."""
    with _opened(path, _LARGEST_SVG, megapixels) as opened:
        return _finished(opened, max(opened.size))


@contextmanager
def _opened(path: str, side: int, megapixels: int = MAX_PIXELS // 10**6) -> Iterator[Image.Image]:
    """Whatever goes wrong while it is decoded becomes an ImageError."""
    try:
        if not stat.S_ISREG(mode := (found := os.stat(path)).st_mode):
            raise ImageError(path, "is a folder, not an image" if stat.S_ISDIR(mode) else "is not a regular file")
        if found.st_size > megapixels * _MOST_BYTES_A_PIXEL * 10**6:  # a WebP is read whole before it is looked at
            raise ImageError(path, f"is over the limit of {megapixels * _MOST_BYTES_A_PIXEL} MB; shrink it")
        with open(path, "rb") as file:
            image = Image.open(_raster(file, path, side), formats=RASTER_FORMATS)
            if image.width * image.height > megapixels * 10**6:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError:
        raise ImageError(path, f"is over the limit of {megapixels} megapixels; shrink it") from None
    except MemoryError:
        raise ImageError(path, "does not fit into memory; shrink it") from None
    except UnidentifiedImageError:
        raise ImageError(path, f"is not a {FORMATS} image") from None
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno:
            raise ImageError.unreadable(path, error) from None
        raise ImageError(path, f"is damaged: {error}") from None


def placed(image: Image.Image, box: tuple[int, int], framing: Framing, pixel_ratio: float = 1.0) -> Image.Image:
    """Exactly `box` pixels, clear where the image is not. Each will be shown `pixel_ratio` times as wide as high."""
    across, down = box[0] * pixel_ratio / image.width, box[1] / image.height
    if framing.fit != "stretch":
        across = down = (min if framing.fit == "contain" else max)(across, down)
    scale = 1.0 if framing.scale == "max" else framing.scale
    vertical, horizontal = framing.align.split(",")
    x, width, left, right = _span(image.width, across * scale / pixel_ratio, box[0], _SHARES[horizontal])
    y, height, top, bottom = _span(image.height, down * scale, box[1], _SHARES[vertical])
    is_pixel_art = max(image.size) <= _LARGEST_PIXEL_ART and down * scale >= 2
    method = Image.Resampling.NEAREST if is_pixel_art else Image.Resampling.HAMMING
    canvas = Image.new("RGBA", box)
    canvas.paste(image.resize((width, height), method, (left, top, right, bottom)), (x, y))
    return canvas


def png(image: Image.Image) -> bytes:
    data = io.BytesIO()
    image.save(data, "PNG", compress_level=1, compress_type=zlib.Z_RLE)
    return data.getvalue()


def _span(length: int, zoom: float, room: int, share: float) -> tuple[int, int, float, float]:
    """Along one axis: where the image starts in the box, how long it is there, and which part of it shows."""
    whole = max(1, round(length * zoom))
    if whole <= room:
        return round((room - whole) * share), whole, 0, length
    hidden = length * (1 - room / whole)
    return 0, room, hidden * share, length - hidden * (1 - share)


def _raster(file: BinaryIO, path: str, side: int) -> BinaryIO:
    if file.read(1024).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        from termvis.render.pictures import svg

        return io.BytesIO(svg.rasterised(file, path, min(side, _LARGEST_SVG)))
    return file


def _frames(opened: Image.Image, side: int) -> Iterator[tuple[Image.Image, float]]:
    """As in a browser, an animation that is cut short ends there."""
    with suppress(*_DAMAGE):
        for frame in islice(ImageSequence.Iterator(opened), min(_FRAMES_READ, _PIXELS_READ // max(opened.size) ** 2)):
            image = _finished(frame.copy(), side // 2)
            milliseconds = frame.info.get("duration", 0)  # a WebP tells it only once the frame is decoded
            yield image, milliseconds / 1000 if milliseconds > 10 else _USUAL_FRAME_S


def _is_empty(frame: Image.Image) -> bool:
    return frame.convert("RGBA").getcolors(1) is not None


def _finished(image: Image.Image, side: int) -> Image.Image:
    ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile")
    factor = min(image.size) // side
    image = _reduced(image, factor) if factor > 1 else _full_colour(image)
    return (_in_srgb(image, profile) if profile else image).convert("RGBA")


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Band by band: converting a large image whole would take several times its size in memory."""
    rows = factor * 128
    boxes = ((0, top, image.width, min(image.height, top + rows)) for top in range(0, image.height, rows))
    bands = [_full_colour(image.crop(box)).reduce(factor) for box in boxes]
    reduced = Image.new(bands[0].mode, (bands[0].width, sum(band.height for band in bands)))
    for number, band in enumerate(bands):
        reduced.paste(band, (0, number * 128))
    return reduced


def _first_picture(image: Image.Image) -> Image.Image:
    """An animation often opens with empty frames."""
    if getattr(image, "is_animated", False):
        for frame in islice(ImageSequence.Iterator(image), min(_FRAMES_SEARCHED, MAX_PIXELS // max(image.size) ** 2)):
            if not _is_empty(frame):
                return frame
        image.seek(0)
    return image


def _full_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        wide, clear = image.convert("I"), image.info.get("transparency")
        grey = wide.point([value >> 8 for value in range(1 << 16)], "L")
        alpha = wide.point([255 * (value != clear) for value in range(1 << 16)], "L")
        image = Image.merge("LA", (grey, alpha))
    if image.mode in ("RGBA", "CMYK") or (image.mode == "RGB" and not image.has_transparency_data):
        return image
    return image.convert("RGBA")


def _in_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    from PIL import ImageCms

    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    try:
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode) or image
    except ImageCms.PyCMSError:  # like a browser, show the pixels as they are if the profile does not fit them
        return image
