"""Renders every emotion of an avatar at one size, into a cache file. `avatar.py` runs it, and reads the file."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile

from termvis.data import wire
from termvis.errors import TermvisError
from termvis.render.avatar.cache import packed
from termvis.render.avatar.clips import Clip
from termvis.render.avatar.pixels import as_lines
from termvis.render.avatar.poses import Size, poses
from termvis.render.avatar.sprites import Character
from termvis.render.pictures.sources import ImageError
from termvis.soul_bios.frame import Emotion

FILES_KEPT = 48


def render(order: wire.Json) -> dict[Emotion, Clip]:
    if "files" in order:
        from termvis.render.avatar import own  # the characters need neither Pillow nor chafa

        return own.render(order)
    character, size, depth = Character(Path(order["artwork"])), Size(*order["size"]), order["depth"]
    return {
        emotion: Clip([as_lines(character.pixels(pose, size, depth), size, depth) for pose in poses(emotion)])
        for emotion in Emotion
    }


def store(data: bytes, path: Path) -> None:
    """Rails that render at once each write the same bytes under a name of their own, and rename."""
    path.parent.mkdir(exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
        file.write(data)
    Path(file.name).replace(path)
    for _, old in sorted(_dated(path.parent), reverse=True)[FILES_KEPT:]:
        old.unlink(missing_ok=True)


def _dated(folder: Path) -> Iterator[tuple[float, Path]]:
    for path in folder.iterdir():
        try:
            yield path.stat().st_mtime, path
        except FileNotFoundError:  # another render has just renamed or removed it
            continue


if __name__ == "__main__":
    try:
        store(packed(render(json.loads(sys.argv[1]))), Path(sys.argv[2]))
    except TermvisError as error:
        sys.exit(error.brief if isinstance(error, ImageError) else str(error))
