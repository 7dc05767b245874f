"""What each frame showed, and the bytes that made it, in chunks that the page unpacks one at a time."""

import base64
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path

from termvis.data.style import PLAIN, Style
from termvis.data.wire import Json
from termvis.emulator.cast import read_cast
from termvis.emulator.cell import Cell
from termvis.emulator.terminal import Emulator
from termvis.trace.frames import shapes
from termvis.trace.frames.painter import appearance

#: A chunk ends at either limit, which keeps its unpacking to a few milliseconds.
_CHUNK_FRAMES, _CHUNK_CHARACTERS = 128, 150_000
#: The glyphs, as one string if each is one character; and a style's number and length for each run.
_Row = tuple[str | tuple[str, ...], tuple[int, ...]]


class Screens:
    """Plays a cast. A chunk holds each of its rows once, beside the bytes that drew it, so both compress as one."""

    def __init__(self, cast_path: Path) -> None:
        self._cast = read_cast(cast_path)
        self._emulator = Emulator(self._cast.cols, self._cast.rows)
        self._fed = 0
        self._styles = {PLAIN: 0}
        self._characters: set[str] = set()
        # By identity, as hashing a row's cells is slow. Holding the cells keeps their id from being used again.
        self._last: dict[int, tuple[tuple[Cell, ...], _Row]] = {}

    def chunks(self, frames: list[Json]) -> Iterator[list[Json]]:
        chunk, numbers, size = list[Json](), dict[_Row, int](), 0
        for frame in frames:
            output, rows = self._play(frame["cast_events"]), self._rows()
            fresh = [row for row in dict.fromkeys(rows) if row not in numbers]
            numbers |= {row: number for number, row in enumerate(fresh, len(numbers))}
            screen = self._emulator.screen()
            moment = {"bytes": output, "fresh": fresh, "rows": [numbers[row] for row in rows]}
            chunk.append(moment | {"cols": screen.cols, "title": screen.title, "cursorShown": screen.cursor_shown})
            size += len(output) + sum(len(glyphs) for glyphs, _ in fresh)
            if len(chunk) == _CHUNK_FRAMES or size > _CHUNK_CHARACTERS:
                yield chunk
                chunk, numbers, size = [], {}, 0
        if chunk:
            yield chunk

    def legend(self, frames: list[Json]) -> Json:
        """What the chunks refer to. Call it after the last of them."""
        notice = ""
        if self._fed < frames[-1]["cast_events"]:
            notice = "The cast ends before the index does, so the last frames repeat its last screen."
        elif rest := sum(len(event.data.encode()) for event in self._cast.events if event.code == "o"):
            notice = f"The cast goes on for {rest:,} bytes after the last frame."
        drawn = {char: shape for char in self._characters if (shape := _rectangles(char))}
        styles = [*map(_look, self._styles)]
        return {"command": self._cast.command, "notice": notice, "shapes": drawn, "styles": styles}

    def _play(self, until: int) -> str:
        output = []
        for event in islice(self._cast.events, max(0, min(until - self._fed, 1 << 30))):
            self._fed += 1
            if event.code == "o":
                self._emulator.feed(event.data.encode(), event.at)
                output.append(event.data)
            elif event.code == "r":
                self._emulator.resize(*event.size)
        return "".join(output)

    def _rows(self) -> list[_Row]:
        screen, known = self._emulator.cells(), self._last
        self._last = {id(cells): known.get(id(cells)) or (cells, self._encode(cells)) for cells in screen}
        return [self._last[id(cells)][1] for cells in screen]

    def _encode(self, cells: tuple[Cell, ...]) -> _Row:
        glyphs, styles = map(list, zip(*cells, strict=True))
        while glyphs and glyphs[-1] == " " and styles[-1] == PLAIN:
            del glyphs[-1], styles[-1]
        runs, start = list[int](), 0
        for style, run in groupby(styles):
            end = start + len(list(run))
            runs += self._styles.setdefault(style, len(self._styles)), end - start
            if style.line_drawing:
                glyphs[start:end] = [cell.glyph for cell in cells[start:end]]
            start = end
        text = "".join(glyphs)
        if not text.isascii():
            self._characters.update(text)
        return text if len(text) == len(glyphs) and "" not in glyphs else tuple(glyphs), tuple(runs)


class Pictures:
    """The same for a folder that has no cast."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def chunks(self, frames: list[Json]) -> Iterator[list[Json]]:
        # A trace may come from a stranger: no name in it leads out of its folder.
        inside = {path.name: path for path in self._folder.glob("*.png") if path.is_file() and not path.is_symlink()}
        for start in range(0, len(frames), 4):
            chunk = []
            for frame in frames[start : start + 4]:
                png = path.read_bytes() if (path := inside.get(frame.get("png") or "")) else b""
                chunk.append({"bytes": frame.get("ansi_input_preview", ""), "png": base64.b64encode(png).decode()})
            yield chunk

    def legend(self, frames: list[Json]) -> Json:
        return {"command": "", "notice": "", "shapes": {}, "styles": [_look(PLAIN)]}


def _look(style: Style) -> list[object]:
    ink, paper, look = appearance(style)
    return [f"#{ink.hex()}", f"#{paper.hex()}", *map(int, look), int(style.hidden)]


def _rectangles(char: str) -> list[tuple[int, ...]]:
    """The shape that the PNGs give a box, block or braille character: left, top, right, bottom and opacity."""
    mask = shapes.draw(char)
    pixels, found, top = mask.tobytes() if mask else b"", list[tuple[int, ...]](), 0
    for line, same in groupby(pixels[at : at + shapes.WIDTH] for at in range(0, len(pixels), shapes.WIDTH)):
        left, bottom = 0, top + len(list(same))
        for opacity, run in groupby(line):
            right = left + len(list(run))
            if opacity:
                found.append((left, top, right, bottom, opacity))
            left = right
        top = bottom
    return found
