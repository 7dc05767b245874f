"""What each frame showed, and the bytes that made it, in chunks that the page unpacks one at a time."""

import base64
from collections.abc import Iterator
from itertools import groupby
from math import inf
from pathlib import Path

from termvis.data.screen import Screen
from termvis.data.style import PLAIN, Style
from termvis.data.wire import Json
from termvis.emulator.cast import Progress
from termvis.emulator.cell import Cell
from termvis.trace.frames import shapes
from termvis.trace.frames.painter import appearance
from termvis.trace.viewer.causes import Causes
from termvis.trace.viewer.playback import Playback
from termvis.trace.viewer.source import Source

#: A chunk ends at either limit, which keeps its unpacking to a few milliseconds.
_CHUNK_FRAMES, _CHUNK_CHARACTERS = 128, 150_000
#: The glyphs, as one string if each is one character; and a style's number and length for each run.
_Row = tuple[str | tuple[str, ...], tuple[int, ...]]


class Screens:
    """A chunk holds each of its rows once, beside the bytes that drew it, so both compress as one."""

    def __init__(self, source: Source, cast: Path, progress: Progress) -> None:
        self._playback = Playback(cast, source.frames, progress)
        self._causes = Causes(source.soul, self._playback.command)
        self._frames: list[Json] = []
        self._styles = {PLAIN: 0}
        self._characters: set[str] = set()
        # By identity, as hashing a row's cells is slow. Holding the cells keeps their id from being used again.
        self._last: dict[int, tuple[tuple[Cell, ...], _Row]] = {}

    def chunks(self) -> Iterator[list[Json]]:
        chunk, numbers, size = list[Json](), dict[_Row, int](), 0
        for played in self._playback:
            rows, screen = self._rows(), self._playback.emulator.screen()
            self._frames.append(played.row)
            self._causes.see(played.began, played.row["ts"], screen, played.output)
            fresh = [row for row in dict.fromkeys(rows) if row not in numbers]
            numbers |= {row: number for number, row in enumerate(fresh, len(numbers))}
            moment = {"bytes": played.output, "fresh": fresh, "rows": [numbers[row] for row in rows]}
            moment |= {"resizes": played.resizes, "removals": played.removals}
            chunk.append(moment | {"cols": screen.cols, "title": screen.title, "cursorShown": screen.cursor_shown})
            size += len(played.output) + sum(len(glyphs) for glyphs, _ in fresh)
            if len(chunk) == _CHUNK_FRAMES or size > _CHUNK_CHARACTERS:
                yield chunk
                chunk, numbers, size = [], {}, 0
        if chunk:
            yield chunk

    def legend(self) -> Json:
        """What the chunks refer to. Call it after the last of them."""
        return {
            "frames": self._frames,
            "soul": self._causes.placed(self._playback.unplayed_from),
            "command": self._playback.command,
            "notices": self._playback.notices,
            "shapes": {char: shape for char in self._characters if (shape := _rectangles(char))},
            "styles": [*map(_look, self._styles)],
        }

    def _rows(self) -> list[_Row]:
        screen, known = self._playback.emulator.cells(), self._last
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

    def __init__(self, source: Source, progress: Progress) -> None:
        self._source, self._progress = source, progress

    def chunks(self) -> Iterator[list[Json]]:
        frames, folder = self._source.frames, self._source.frames_folder
        # A trace may come from a stranger: no name in it leads out of its folder.
        inside = {path.name: path for path in folder.glob("*.png") if path.is_file() and not path.is_symlink()}
        for start in range(0, len(frames), 4):
            self._progress(start / len(frames))
            chunk = []
            for frame in frames[start : start + 4]:
                png = path.read_bytes() if (path := inside.get(frame.get("png") or "")) else b""
                chunk.append({"bytes": frame.get("ansi_input_preview", ""), "png": base64.b64encode(png).decode()})
            yield chunk

    def legend(self) -> Json:
        frames, causes = self._source.frames, Causes(self._source.soul, "")
        for frame in frames:
            causes.see(frame["ts"], frame["ts"], Screen((), 0), "")
        soul = causes.placed(inf) if frames else []
        return {"frames": frames, "soul": soul, "command": "", "notices": [], "shapes": {}, "styles": [_look(PLAIN)]}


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
