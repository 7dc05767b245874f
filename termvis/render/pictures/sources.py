"""Which files an avatar is made of, and how they are to fill its box."""

import os
from functools import lru_cache
from typing import Any, NamedTuple

from termvis.config.settings import Fit, Life, Scale
from termvis.data import untrusted
from termvis.data.text import printable
from termvis.errors import TermvisError
from termvis.render.avatar.poses import Size
from termvis.soul_bios.frame import Emotion
from termvis.system.files import read_text

FORMATS = "PNG, JPEG, GIF, WebP or SVG"
RASTER_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
#: Of two files for one emotion, the earlier kind is taken.
_SUFFIXES = (".png", ".webp", ".svg", ".gif", ".jpg", ".jpeg")
_DEFAULT_BOX = Size(28, 14)
#: A Codex pet's two files.
MANIFEST, SHEET = "pet.json", "spritesheet.webp"


class Framing(NamedTuple):
    fit: Fit = "contain"
    align: str = "mid,mid"
    scale: Scale = "max"

    @classmethod
    def of(cls, life: Life) -> "Framing":
        return cls(life.avatar_fit, life.avatar_align, life.avatar_scale)


class ImageError(TermvisError):
    def __init__(self, path: str, problem: str) -> None:
        super().__init__(printable(f"{path} {problem}"))
        self.problem = problem
        #: Without the folders, which would fill the rail's two lines.
        self.brief = printable(f"{os.path.basename(path)} {problem}")

    @classmethod
    def unreadable(cls, path: str, error: OSError) -> "ImageError":
        missing = isinstance(error, FileNotFoundError)
        return cls(path, "does not exist" if missing else f"cannot be read: {error.strerror}")


def avatar_box(life: Life) -> Size:
    """The most that the user's image takes. Given one side, the box is square."""
    cols, rows = life.avatar_width, life.avatar_height
    cols = cols or (2 * rows if rows else _DEFAULT_BOX.cols)
    return Size(cols, rows or cols // 2)


def avatar_files(path: str) -> dict[str, str]:
    """The file of each emotion that has one, as idle always has. Or else a pet's MANIFEST and SHEET."""
    if not os.path.isdir(path):
        return {Emotion.IDLE: path}
    try:
        names = {name.lower(): name for name in sorted(os.listdir(path))}
    except OSError as error:
        raise ImageError.unreadable(path, error) from None
    files: dict[str, str] = {
        emotion: os.path.join(path, names[emotion + suffix])
        for emotion in Emotion
        for suffix in reversed(_SUFFIXES)
        if emotion + suffix in names
    }
    if Emotion.IDLE in files:
        return files
    if MANIFEST not in names:
        raise ImageError(path, f"has no idle image; add one, such as idle.png, or a pet's {MANIFEST}")
    manifest = os.path.join(path, names[MANIFEST])
    sheet, problem = _sheet_of(manifest, tuple(stamp(manifest)))
    if problem:
        raise ImageError(manifest, problem)
    return {MANIFEST: manifest, SHEET: sheet}


def read_manifest(path: str) -> dict[str, Any]:
    try:
        document = untrusted.parse_json(read_text(path), path)
    except TermvisError as error:
        raise ImageError(path, str(error).removeprefix(path).lstrip(": ")) from None
    if not isinstance(document, dict):
        raise ImageError(path, "should hold one JSON object, in braces")
    return document


def require_inside(path: str, folder: str) -> None:
    """A pet is somebody else's work, and may not show the user's other files."""
    if not os.path.realpath(path).startswith(os.path.join(os.path.realpath(folder), "")):
        raise ImageError(path, "leads out of the pet's folder; put the file itself there")


@lru_cache(maxsize=1)
def _sheet_of(manifest: str, _stamp: tuple[int, ...]) -> tuple[str, str]:
    """Its path, or what is wrong with the manifest. The rail asks every second, so a failure is remembered too."""
    folder = os.path.dirname(manifest)
    try:
        require_inside(manifest, folder)
        name = read_manifest(manifest).get("spritesheetPath") or SHEET
    except ImageError as error:
        return "", error.problem
    if not isinstance(name, str) or not name.isprintable() or len(name) > 255:
        return "", "should have a file's name as its spritesheetPath"
    if os.path.isabs(name) or os.path.normpath(name).split(os.sep)[0] == os.pardir:
        return "", "has a spritesheetPath outside the pet's folder; put the sheet beside it"
    return os.path.join(folder, os.path.normpath(name)), ""


def stamp(path: str) -> list[int]:
    """What changes whenever the file does."""
    try:
        found = os.stat(path)
    except OSError as error:
        raise ImageError.unreadable(path, error) from None
    return [found.st_ino, found.st_ctime_ns, found.st_size]
