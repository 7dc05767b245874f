"""Turns a terminal's output into frames."""

import fcntl
import json
import marshal
import re
import time
from collections.abc import Callable
from pathlib import Path

import xxhash

from termvis.data import wire
from termvis.data.wire import Json
from termvis.emulator.cell import Cell
from termvis.emulator.terminal import Emulator
from termvis.errors import TermvisError
from termvis.system import files
from termvis.trace.frames.fonts import advice
from termvis.trace.frames.index import INDEX, read_index
from termvis.trace.frames.painter import Painter
from termvis.trace.recorder.recording import DEBOUNCE_MS, MAX_FRAMES

#: Output that never pauses gives a frame this often, or each debounce time if that is longer.
MAX_WAIT_MS = 100
_PREVIEW = 80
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
        self._folder, self._clock = Path(folder), clock
        self._debounce_ms, self._max_frames, self._dedupe = debounce_ms, max_frames, dedupe
        self._emulator, self._painter = Emulator(cols, rows), Painter() if pngs else None
        self._digests: dict[int, bytes] = {}  # by row
        self._first_with: dict[str, int] = {}  # by hash
        self._pending: tuple[float, float] | None = None  # the first and last change since the last frame, in ms
        self._preview = ""
        self._events = self._bytes = self._total_bytes = self._count = self._unique = 0
        self._first_ts: int | None = None
        self._last_ts: int | None = None
        self._truncated = False
        self._open(again)

    def on_write(self, data: bytes | str, now: float | None = None) -> None:
        data = data.encode(errors="replace") if isinstance(data, str) else data
        self._total_bytes += len(data)
        if self._change(now):
            self._emulator.feed(data, self._milliseconds(now) / 1000)
            if not self._bytes:
                text = data[: 4 * _PREVIEW + 1].decode(errors="replace")
                self._preview = text[:_PREVIEW] + "…" * (len(text) > _PREVIEW)
            self._bytes += len(data)

    def on_resize(self, cols: int, rows: int, now: float | None = None) -> None:
        if self._change(now):
            self._emulator.resize(cols, rows)

    def skip_event(self, now: float) -> None:
        """Counts an event of a cast that draws nothing."""
        self.advance(now)
        self._events += 1

    def advance(self, now: float | None = None) -> None:
        """Takes the frame that is due by now, if there is one."""
        if self._pending:
            (first, last), now_ms = self._pending, self._milliseconds(now)
            quiet, waited = round(now_ms - last, 2), round(now_ms - first, 2)
            if quiet >= self._debounce_ms or waited >= max(MAX_WAIT_MS, self._debounce_ms):
                self._take(round(last))

    def frames_since_seq(self, seq: int = 0) -> list[Json]:
        self.advance()
        return [row for row in read_index(self._folder) if row["seq"] > seq]

    def stop(self) -> Json:
        """Takes the last frame, and returns the summary."""
        with self._index:
            if self._pending:
                self._take(round(self._pending[1]))
        return {
            "count": self._count,
            "uniqueCount": self._unique,
            "duplicateRatio": 1 - self._unique / self._count if self._count else 0.0,
            "indexFile": str(self._folder.absolute() / INDEX),
            "firstTs": self._first_ts,
            "lastTs": self._last_ts,
            "totalBytes": self._total_bytes,
            "truncated": self._truncated,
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

    def _change(self, now: float | None) -> bool:
        """Whether there is room for the frame that it will be part of."""
        self.advance(now)
        self._truncated = self._count >= self._max_frames
        if not self._truncated:
            now_ms = self._milliseconds(now)
            self._pending = (self._pending[0] if self._pending else now_ms, now_ms)
            self._events += 1
        return not self._truncated

    def _take(self, ts: int) -> None:
        dirty, cells, screen = self._emulator.take_dirty(), self._emulator.cells(), self._emulator.screen()
        self._digests |= {y: _digest(cells[y]) for y in dirty}
        digests = [self._digests[y] for y in range(len(cells))]
        digest = f"xxh64:{xxhash.xxh64_intdigest(b''.join(digests)):x}"
        seq, png, began = self._count + 1, None, time.process_time()
        original = self._first_with.setdefault(digest, seq) if self._dedupe else seq
        if original == seq and self._painter:
            with open(self._folder / (png := f"{seq:05}.png"), "xb", opener=files.private) as file:
                file.write(self._painter.png(cells, digests))
        cursor = {"row": screen.cursor_y, "col": min(screen.cursor_x, screen.cols - 1)}
        row = {
            "seq": seq,
            "ts": ts,
            "iso": wire.iso(ts / 1000),
            "hash": digest,
            "duplicate_of": None if original == seq else original,
            "png": png,
            "bytes_in_since_last": self._bytes,
            "ansi_input_preview": self._preview,
            "buffer": {"cols": screen.cols, "rows": len(cells), "cursor": cursor},
            "duration_since_prev_ms": 0 if self._last_ts is None else ts - self._last_ts,
            "render_ms": round((time.process_time() - began) * 1000, 2) if png else 0,
            "cast_events": self._events,
        }
        self._index.write(json.dumps(row, separators=(",", ":")) + "\n")
        self._count, self._unique = seq, self._unique + (original == seq)
        self._first_ts, self._last_ts = ts if seq == 1 else self._first_ts, ts
        self._pending, self._bytes, self._preview = None, 0, ""


def _digest(row: tuple[Cell, ...]) -> bytes:
    """Version 2 of marshal writes values alone, whichever objects hold them."""
    chars, styles = zip(*row, strict=True)
    return xxhash.xxh64_digest(marshal.dumps(("\0".join(chars), [*map(tuple, styles)]), 2))
