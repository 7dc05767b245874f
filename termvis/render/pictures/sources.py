"""Which files an avatar is made of, and how they are to fill its box."""

import os
from typing import NamedTuple

from termvis.config.settings import Fit, Life, Scale
from termvis.data.text import printable
from termvis.errors import TermvisError
from termvis.render.avatar.poses import Size
from termvis.soul_bios.frame import Emotion

FORMATS = "PNG, JPEG, GIF, WebP or SVG"
RASTER_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
#: Of two files for one emotion, the earlier kind is taken.
_SUFFIXES = (".png", ".webp", ".svg", ".gif", ".jpg", ".jpeg")
_DEFAULT_BOX = Size(28, 14)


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
    """The file of each emotion that has one. Idle always has."""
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
    if Emotion.IDLE not in files:
        raise ImageError(path, "has no idle image; add one, such as idle.png")
    return files


def stamp(path: str) -> list[int]:
    """What changes whenever the file does."""
    try:
        found = os.stat(path)
    except OSError as error:
        raise ImageError.unreadable(path, error) from None
    return [found.st_ino, found.st_ctime_ns, found.st_size]
