"""Renders every pose of a character at one size with chafa, into a cache file. `avatar.py` runs and reads it."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, cast

from PIL import Image

from termvis.render.colors import Depth, color_code
from termvis.render.poses import Size, poses
from termvis.render.sprites import Character
from termvis.soul_bios.frame import Emotion

FILES_KEPT = 48
#: chafa matches its symbols against this many pixels a cell, each way. Any other size would be blurred to fit.
_CELL_PIXELS = 8
_OPPOSITE = {"▀": "▄", "▄": "▀"}

#: Text, and the SGR parameters of its foreground and background.
_Cell = tuple[str, str, str]


def render(artwork: Path, size: Size, depth: Depth) -> dict[str, object]:
    character, canvas = Character(artwork), _Canvas(size, depth)
    cells: dict[_Cell, int] = {}
    rows: dict[str, int] = {}
    pictures = {}
    for pose in (pose for emotion in Emotion for pose in poses(emotion)):
        lines = canvas.draw(character.image(pose, size, depth))
        packed = ["".join(chr(cells.setdefault(cell, len(cells))) for cell in line) for line in lines]
        pictures[pose.name] = [rows.setdefault(row, len(rows)) for row in packed]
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


class _Canvas:
    def __init__(self, size: Size, depth: Depth) -> None:
        try:
            import chafa
        except (ImportError, OSError) as error:
            sys.exit(f"chafa cannot be loaded ({error})")
        config, symbols = chafa.CanvasConfig(), chafa.SymbolMap()
        config.width, config.height = size
        config.preprocessing = False
        config.work_factor = 1.0
        # Half blocks make square pixels, and every terminal font has them.
        symbols.add_by_tags(chafa.SymbolTags.CHAFA_SYMBOL_TAG_VHALF)
        symbols.add_by_tags(chafa.SymbolTags.CHAFA_SYMBOL_TAG_SPACE)
        config.set_symbol_map(symbols)
        self._canvas, self._format = chafa.Canvas(config), chafa.PixelType.CHAFA_PIXEL_RGBA8_UNASSOCIATED
        self._size, self._depth = size, depth

    def draw(self, image: Image.Image) -> list[list[_Cell]]:
        cols, rows = self._size
        image = image.resize((cols * _CELL_PIXELS, rows * _CELL_PIXELS), Image.Resampling.NEAREST)
        self._canvas.draw_all_pixels(self._format, image.tobytes(), image.width, image.height, image.width * 4)
        return [[self._cell(self._canvas[row, col]) for col in range(cols)] for row in range(rows)]

    def _cell(self, cell: Any) -> _Cell:
        text, fore, back = cell.char, _hex(cell.fg_color), _hex(cell.bg_color)
        if text == " " or fore == back:
            text, fore = " ", ""
        elif not fore:  # only a background can be see-through
            text, fore, back = _OPPOSITE[text], back, ""
        return text, color_code(fore, self._depth), color_code(back, self._depth, foreground=False)


def _hex(color: tuple[int, int, int] | None) -> str:
    return f"#{bytes(color).hex()}" if color else ""


if __name__ == "__main__":
    source, width, height, bits, target = sys.argv[1:]
    store(render(Path(source), Size(int(width), int(height)), cast(Depth, int(bits))), Path(target))
