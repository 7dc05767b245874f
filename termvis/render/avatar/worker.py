"""Renders every pose of an avatar at one size with chafa, into a cache file. `avatar.py` runs and reads it."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from PIL import Image

from termvis.config.settings import Render
from termvis.data import wire
from termvis.errors import TermvisError
from termvis.render.avatar.poses import Pose, Size, poses
from termvis.render.avatar.sprites import Character
from termvis.render.pictures import images, symbols
from termvis.render.pictures.engines import Chafa, find_chafa
from termvis.render.pictures.sources import Framing, ImageError
from termvis.render.terminal.cells import Cell
from termvis.soul_bios.frame import Emotion

FILES_KEPT = 48


def render(order: wire.Json) -> dict[str, object]:
    settings = wire.decode(Render, order["render"])
    chafa = find_chafa(settings).required()
    draw = _own_image(order, chafa, settings) if "files" in order else _character(order, chafa)
    cells: dict[Cell, int] = {}
    rows: dict[str, int] = {}

    @cache
    def numbered(text: str) -> list[int]:
        lines = symbols.as_cells(text, order["depth"])
        if [len(line) for line in lines] != [order["size"][0]] * order["size"][1]:
            raise TermvisError(f"{chafa.name} drew a picture of the wrong size")
        packed = ["".join(chr(cells.setdefault(cell, len(cells))) for cell in line) for line in lines]
        return [rows.setdefault(row, len(rows)) for row in packed]

    pictures = {pose.name: numbered(draw(pose)) for emotion in Emotion for pose in poses(emotion)}
    return {"cells": list(cells), "rows": list(rows), "poses": pictures}


def store(sheet: dict[str, object], path: Path) -> None:
    """Rails that render at once each write the same bytes under a name of their own, and rename."""
    path.parent.mkdir(exist_ok=True)
    with NamedTemporaryFile("w", dir=path.parent, suffix=".part", delete=False) as file:
        json.dump(sheet, file, separators=(",", ":"))
    Path(file.name).replace(path)
    for _, old in sorted(_dated(path.parent), reverse=True)[FILES_KEPT:]:
        old.unlink(missing_ok=True)


def _dated(folder: Path) -> Iterator[tuple[float, Path]]:
    for path in folder.iterdir():
        try:
            yield path.stat().st_mtime, path
        except FileNotFoundError:  # another render has just renamed or removed it
            continue


def _character(order: wire.Json, chafa: Chafa) -> Callable[[Pose], str]:
    character, size = Character(Path(order["artwork"])), Size(*order["size"])

    def draw(pose: Pose) -> str:
        grid = character.image(pose, size, order["depth"]).resize(symbols.pixels(size), Image.Resampling.NEAREST)
        # Half blocks make square pixels, and every terminal font has them.
        return symbols.coloured(chafa, grid, "full", "vhalf")

    return draw


def _own_image(order: wire.Json, chafa: Chafa, settings: Render) -> Callable[[Pose], str]:
    files, size, framing = order["files"], Size(*order["size"]), Framing(*order["framing"])

    @cache
    def drawn(emotion: Emotion) -> str:
        zoom = 1 if framing.scale == "max" else max(1, framing.scale)
        image = images.load(files[emotion][0], round(2 * zoom * max(symbols.pixels(size))))
        grid = symbols.gridded(image, size, framing, settings)
        if order["depth"] == 1:
            return symbols.uncoloured(chafa, grid, only_ascii=True, on_light=order["onLight"])
        return symbols.coloured(chafa, grid, "240" if order["depth"] == 8 else "full", settings.symbols)

    def draw(pose: Pose) -> str:
        emotion = pose.emotion if pose.emotion in files else Emotion.IDLE
        # The blink is the idle face with its eyes shut, and would flash over any other.
        return drawn(pose.eyes if emotion is Emotion.IDLE and pose.eyes in files else emotion)

    return draw


if __name__ == "__main__":
    try:
        store(render(json.loads(sys.argv[1])), Path(sys.argv[2]))
    except TermvisError as error:
        sys.exit(error.brief if isinstance(error, ImageError) else str(error))
