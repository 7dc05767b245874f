"""Finds the fonts that have a character: the monospace one that termvis brings, and then the system's."""

import logging
import os
import re
import sys
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont

from termvis.trace.frames.font_file import FontFile, read_font_file

SIZE = 15
#: A font of bitmaps opens only at a size that it holds: Apple Color Emoji at the first, Noto Color Emoji at the second.
_BITMAP_SIZES = (64, 109)
#: By the names of their files, the fonts that go best with ours come first, and fancy styles last.
_PREFERRED = ("menlo", r"dejavusans\b", "symbol", "cjk|pingfang|hiragino sans|gothicneo|wqy", "mono", "sans")
_FANCY = r"(?<!sans-)serif|italic|oblique|thin|light|medium|black|heavy|condensed|extra|semi"

log = logging.getLogger(__name__)


class Font(NamedTuple):
    face: ImageFont.FreeTypeFont
    file: FontFile
    is_own: bool = False


@cache
def own(bold: bool, italic: bool) -> Font:
    name = f"DejaVuSansMono-{'Bold' * bold}{'Oblique' * italic}".removesuffix("-")
    path = Path(__file__).with_name("font") / f"{name}.ttf"
    return Font(ImageFont.truetype(path, SIZE, layout_engine=ImageFont.Layout.BASIC), read_font_file(path), True)


def having(char: str, wide: bool, bold: bool, italic: bool) -> Iterator[Font]:
    """The best first. A wide character may be an emoji, which is best in colour. Files are read only as needed."""
    ours = (font for font in (own(bold, italic), own(False, False)) if font.file.has(char))
    if wide:
        yield from _among(_installed(bold, emoji=True), char, bold)
    yield from ours
    yield from _among(_installed(bold, emoji=False), char, bold)
    if not wide:
        yield from _among(_installed(bold, emoji=True), char, bold)


def advice(missing: Collection[str]) -> str:
    """One line for the user, about characters that no font has."""
    codes = ", ".join(f"U+{ord(char):04X}" for char in sorted(missing)[:3]) + ", …" * (len(missing) > 3)
    if all("\ue000" <= char <= "\uf8ff" or char >= "\U000f0000" for char in missing):
        fix = "a Nerd Font (nerdfonts.com)"
    elif sys.platform == "darwin":
        fix = "a font that has them, such as Noto (notofonts.github.io)"
    else:
        fix = "Noto, as with `sudo apt install fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji`"
    return f"no font here has {codes}, so PNGs show a box instead; install {fix}"


def folders() -> list[str]:
    home = os.path.expanduser("~")
    if sys.platform == "darwin":
        return [f"{home}/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts"]
    shared = [os.environ.get("XDG_DATA_HOME") or f"{home}/.local/share", "/usr/local/share", "/usr/share"]
    shared += os.environ.get("XDG_DATA_DIRS", "").split(":")
    return [f"{home}/.fonts", *(f"{folder}/fonts" for folder in dict.fromkeys(shared) if folder)]


@cache
def _installed(bold: bool, emoji: bool) -> list[Path]:
    def rank(path: Path) -> tuple[object, ...]:
        name = path.stem.lower()
        unlike = [not re.search(pattern, name) for pattern in _PREFERRED]
        return bool(re.search(_FANCY, name)), "color" not in name, unlike, ("bold" in name) != bold, path

    paths = (Path(parent, name) for folder in folders() for parent, _, names in os.walk(folder) for name in names)
    fonts = (path for path in paths if path.suffix.lower() in (".ttf", ".ttc", ".otf", ".otc"))
    return sorted((path for path in fonts if ("emoji" in path.name.lower()) == emoji), key=rank)


def _among(paths: list[Path], char: str, bold: bool) -> Iterator[Font]:
    for path in paths:
        if (file := _file(path)) and file.has(char) and (face := _face(path, bold)):
            yield Font(face, file)


@cache
def _file(path: Path) -> FontFile | None:
    try:
        return read_font_file(path)
    except (OSError, ValueError) as error:
        log.debug("passing over the font %s: %s", path, error)
        return None


@cache
def _face(path: Path, bold: bool) -> ImageFont.FreeTypeFont | None:
    file = _file(path)
    assert file
    for size in _BITMAP_SIZES if file.is_of_bitmaps else (SIZE + 1,):
        try:
            face = ImageFont.FreeTypeFont(path, size)
        except OSError as error:
            log.debug("passing over the font %s at size %s: %s", path, size, error)
            continue
        if file.is_variable:  # or it may be drawn at its thinnest
            weight = 700 if bold else 400
            axes = face.get_variation_axes()
            face.set_variation_by_axes([weight if it["name"] == b"Weight" else it["default"] or 0 for it in axes])
        return face
    return None
