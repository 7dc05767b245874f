"""A Codex pet: a sheet of sprites, and a manifest that may say how to cut and play them."""

import os
from dataclasses import dataclass
from typing import Annotated

from PIL import Image, ImageChops, ImageStat

from termvis.data import wire
from termvis.data.wire import Limits, Record
from termvis.errors import TermvisError
from termvis.render.pictures import images
from termvis.render.pictures.animations import Animation, collected
from termvis.render.pictures.sources import ImageError, read_manifest, require_inside
from termvis.soul_bios.frame import Emotion

#: A usual sheet has 3 or 4.
_MEGAPIXELS = 16
_COLUMNS, _CELL = 8, (192, 208)
#: More detail than this would not show in characters.
_LARGEST_CELL = (256, 256)
#: The row of each usual animation, and the milliseconds of its frames.
_USUAL = {
    "idle": (0, (280, 110, 110, 140, 140, 320)),
    "waving": (3, (140, 140, 140, 280)),
    "jumping": (4, (140, 140, 140, 140, 280)),
    "failed": (5, (140, 140, 140, 140, 140, 140, 140, 240)),
    "waiting": (6, (150, 150, 150, 150, 150, 260)),
    "running": (7, (120, 120, 120, 120, 120, 220)),
    "review": (8, (150, 150, 150, 150, 150, 280)),
}
#: Any other emotion is "idle". Only a verdict plays "failed" or "jumping", so that each means one thing.
_PLAYS = {
    Emotion.CURIOUS: "waiting",
    Emotion.WAITING: "waiting",
    Emotion.FAILING: "failed",
    Emotion.UNCHECKED: "review",
    Emotion.PASSED: "jumping",
    Emotion.THINKING: "running",
    Emotion.FOCUSED: "running",
    Emotion.DELIGHTED: "waving",
}
#: One emotion for each animation.
DISTINCT = (Emotion.IDLE, *{name: emotion for emotion, name in _PLAYS.items()}.values())
_Count = Annotated[int, Limits(ge=1, le=10_000)]


@dataclass(frozen=True)
class _Grid(Record):
    width: _Count | None = None
    height: _Count | None = None
    columns: _Count | None = None
    rows: _Count | None = None


@dataclass(frozen=True)
class _Sequence(Record):
    frames: Annotated[tuple[Annotated[int, Limits(ge=0)], ...], Limits(min_length=1, max_length=256)] | None = None
    """Cells, counted from 0 along the rows."""
    fps: Annotated[float, Limits(gt=0, le=1000)] | None = None
    loop: bool | None = None


@dataclass(frozen=True)
class _Manifest(Record):
    frame: _Grid | None = None
    animations: dict[str, _Sequence] | None = None


def animation_of(emotion: Emotion) -> str:
    return _PLAYS.get(emotion, "idle")


def load(manifest_path: str, sheet_path: str) -> dict[str, Animation]:
    """Each of the usual animations. One that the sheet lacks is "idle"."""
    document = read_manifest(manifest_path)
    try:
        manifest = wire.validate(_Manifest, document, "")
    except TermvisError as error:
        raise ImageError(manifest_path, f"has a wrong value: {error}") from None
    require_inside(sheet_path, os.path.dirname(manifest_path))
    sheet = _Sheet(sheet_path, manifest.frame or _Grid())
    found = {name: sheet.animation(name, (manifest.animations or {}).get(name, _Sequence())) for name in _USUAL}
    if not found["idle"].frames:
        raise ImageError(sheet_path, "has no idle frames; draw them in its first row")
    # Cells have wide margins, which a small rail cannot spare.
    edges = zip(*(box for it in found.values() for frame in it.frames if (box := frame.getbbox())), strict=True)
    left, top, right, bottom = edges
    box = min(left), min(top), max(right), max(bottom)
    idle = found.pop("idle")
    others = {name: _most_telling_first(it, idle.frames[0]) if it.frames else idle for name, it in found.items()}
    return {
        name: it._replace(frames=[frame.crop(box) for frame in it.frames])
        for name, it in ({"idle": idle} | others).items()
    }


class _Sheet:
    def __init__(self, path: str, grid: _Grid) -> None:
        self._path, self._image = path, images.load_whole(path, _MEGAPIXELS)
        self._cut_out: dict[int, Image.Image] = {}
        width, height = self._image.size
        self._columns = grid.columns or (width // grid.width if grid.width else _COLUMNS) or 1
        across = grid.width or width // self._columns or 1
        down = grid.height or (height // grid.rows if grid.rows else round(across * _CELL[1] / _CELL[0]))
        self._cell, self._rows = (across, down), grid.rows or height // max(1, down)
        if (across * self._columns, down * self._rows) != self._image.size:
            cells = f"{self._columns} columns of {across}×{down} cells"
            raise ImageError(path, f"is {width}×{height}, which is not {cells}; correct `frame` in pet.json")

    def animation(self, name: str, given: _Sequence) -> Animation:
        """Without the cells that are empty."""
        row, milliseconds = _USUAL[name]
        count = self._columns * self._rows
        usual = range(row * self._columns, min(count, row * self._columns + min(self._columns, len(milliseconds))))
        numbers = given.frames or usual
        if given.frames and max(numbers) >= count:
            raise ImageError(self._path, f"has frames 0 to {count - 1} only; correct `animations.{name}` in pet.json")
        is_even = given.fps or given.frames
        seconds = [1 / (given.fps or 8)] * len(numbers) if is_even else [it / 1000 for it in milliseconds]
        timed = zip(map(self._cut, numbers), seconds, strict=False)
        return collected(it for it in timed if it[0].getbbox())._replace(loops=given.loop is not False)

    def _cut(self, number: int) -> Image.Image:
        (across, down), (row, column) = self._cell, divmod(number, self._columns)
        if number not in self._cut_out:
            cell = self._image.crop((column * across, row * down, (column + 1) * across, (row + 1) * down))
            cell.thumbnail(_LARGEST_CELL)
            self._cut_out[number] = cell
        return self._cut_out[number]


def _most_telling_first(animation: Animation, idle: Image.Image) -> Animation:
    """An animation rests on its first frame, and most begin like "idle". So it starts on the one least like it."""
    plain = idle.convert("RGBa")
    distances = [sum(ImageStat.Stat(ImageChops.difference(it.convert("RGBa"), plain)).sum) for it in animation.frames]
    return animation.starting_at(distances.index(max(distances)))
