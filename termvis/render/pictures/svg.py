"""An SVG as a PNG, made from nothing but its own bytes: resvg would read any file that it names."""

import io
import re
import sys
from base64 import b64decode, b64encode
from typing import BinaryIO
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

import resvg_py
from PIL import Image

from termvis.render.pictures.sources import FORMATS, RASTER_FORMATS, ImageError

MAX_BYTES = 16 << 20
#: Text in a font that is missing falls back to these. resvg's own choices are rarely installed on Linux.
_SERIF, _SANS = ("Times", "Helvetica") if sys.platform == "darwin" else ("DejaVu Serif", "DejaVu Sans")
_BITMAP = re.compile(r"\s*data:image/(?:png|jpe?g|gif|webp);base64,", re.IGNORECASE)


def rasterised(file: BinaryIO, path: str, side: int) -> bytes:
    file.seek(0)
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise ImageError(path, "is over the limit of 16 MiB for an SVG")
    try:
        root = ElementTree.fromstring(data.lstrip())
    except LookupError as error:
        raise ImageError(path, f"has an {error}; save it as UTF-8") from None
    if _local(root.tag) != "svg":
        raise ImageError(path, f"is not a {FORMATS} image")
    for element in root.iter():
        if _local(element.tag) in ("image", "feImage"):
            for name in [name for name in element.attrib if _local(name) == "href"]:
                element.set(name, _embedded(element.attrib[name]))
    has_text = any(_local(element.tag) == "text" for element in root.iter())
    try:
        text = ElementTree.tostring(root, "unicode")
    except RecursionError:
        raise ImageError(path, "is nested too deeply") from None
    return resvg_py.svg_to_bytes(
        text,
        width=side,
        height=side,
        dpi=96,
        skip_system_fonts=not has_text,
        serif_family=_SERIF,
        sans_serif_family=_SANS,
    )


def _embedded(link: str) -> str:
    """The link if it holds a bitmap within the limit, or else one that holds nothing."""
    if not (head := _BITMAP.match(link)):
        return "data:image/png;base64,"
    data = b64decode(unquote_to_bytes(link[head.end() :]) + b"==")
    found = Image.open(io.BytesIO(data), formats=RASTER_FORMATS)
    return f"data:image/{str(found.format).lower()};base64,{b64encode(data).decode()}"


def _local(name: str) -> str:
    return name.rpartition("}")[2]
