"""Turns a terminal's output into frames."""

import fcntl
import json
import re
import time
from collections.abc import Callable
from math import inf
from pathlib import Path

from termvis.data.wire import Json
from termvis.emulator.terminal import Emulator
from termvis.errors import TermvisError
from termvis.system import files
from termvis.trace.frames.fonts import advice
from termvis.trace.frames.framer import Framer
from termvis.trace.frames.index import INDEX, read_index
from termvis.trace.frames.painter import Painter
from termvis.trace.recorder.recording import DEBOUNCE_MS, MAX_FRAMES

_PNG = re.compile(r"[0-9]{5,}\.png")


class FrameTracer:
    """It has no timer: a frame that is due is taken at the next call. So the same calls give the same frames.

    Times are in seconds since 1970, and by default the clock's. `again` replaces the frames that the folder has.
    """

    def __init__(
        self,
        folder: str | Path,
        cols: int,
        rows: int,
        *,
        debounce_ms: float = DEBOUNCE_MS,
        max_frames: int = MAX_FRAMES,
        pngs: bool = True,
        dedupe: bool = True,
        again: bool = False,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._folder, self._clock, self._max_frames = Path(folder), clock, max_frames
        self._emulator, self._painter = Emulator(cols, rows), Painter() if pngs else None
        self._framer = Framer(self._emulator, debounce_ms, dedupe)
        self._total_bytes = 0
        self.truncated_at = inf  # the time of the first change for which there was no room
        self._open(again)

    def on_write(self, data: bytes | str, now: float | None = None) -> None:
        data = data.encode(errors="replace") if isinstance(data, str) else data
        self._total_bytes += len(data)
        if self._change(now, data):
            self._emulator.feed(data, self._milliseconds(now) / 1000)

    def on_resize(self, cols: int, rows: int, now: float | None = None) -> None:
        if self._change(now):
            self._emulator.resize(cols, rows)

    def skip_event(self, now: float) -> None:
        """Counts an event of a cast that draws nothing."""
        self.advance(now)
        self._framer.events += 1

    def advance(self, now: float | None = None) -> None:
        """Takes the frame that is due by now, if there is one."""
        if self._framer.is_due(self._milliseconds(now)):
            self._take()

    def frames_since_seq(self, seq: int = 0) -> list[Json]:
        self.advance()
        return [row for row in read_index(self._folder) if row["seq"] > seq]

    def stop(self) -> Json:
        """Takes the last frame, and returns the summary."""
        with self._index:
            self.advance(inf)
        framer = self._framer
        return {
            "count": framer.count,
            "uniqueCount": framer.unique,
            "duplicateRatio": 1 - framer.unique / framer.count if framer.count else 0.0,
            "indexFile": str(self._folder.absolute() / INDEX),
            "firstTs": framer.first_ts,
            "lastTs": framer.last_ts,
            "totalBytes": self._total_bytes,
            "truncated": self.truncated_at < inf,
        } | ({"fontAdvice": advice(self._painter.missing)} if self._painter and self._painter.missing else {})

    def _open(self, again: bool) -> None:
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        old = [path for path in self._folder.iterdir() if _PNG.fullmatch(path.name)]
        has_index = (self._folder / INDEX).exists()
        if (old or has_index) and not (again and has_index):
            raise TermvisError(f"{self._folder} holds frames already; choose a new folder")
        self._index = open(self._folder / INDEX, "a", buffering=1, opener=files.private)  # noqa: SIM115
        try:
            fcntl.flock(self._index, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._index.close()
            raise TermvisError(f"the frames in {self._folder} are still being made; try again later") from None
        self._index.truncate(0)
        for path in old:
            path.unlink()

    def _milliseconds(self, now: float | None) -> float:
        return (self._clock() if now is None else now) * 1000

    def _change(self, now: float | None, data: bytes = b"") -> bool:
        """Whether there is room for the frame that it will be part of."""
        self.advance(now)
        if self._framer.count >= self._max_frames:
            self.truncated_at = min(self.truncated_at, self._milliseconds(now) / 1000)
            return False
        self._framer.change(self._milliseconds(now), data)
        return True

    def _take(self) -> None:
        row = self._framer.take()
        if row["duplicate_of"] is None and self._painter:
            png, began = f"{row['seq']:05}.png", time.process_time()
            with open(self._folder / png, "xb", opener=files.private) as file:
                file.write(self._painter.png(self._emulator.cells(), self._framer.digests))
            row |= {"png": png, "render_ms": round((time.process_time() - began) * 1000, 2)}
        self._index.write(json.dumps(row, separators=(",", ":")) + "\n")
