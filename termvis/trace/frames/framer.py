"""Where one frame ends and the next begins, and each frame's row of the index."""

import marshal

import xxhash

from termvis.data import wire
from termvis.data.wire import Json
from termvis.emulator.cell import Cell
from termvis.emulator.terminal import Emulator

#: Output that never pauses gives a frame this often, or each debounce time if that is longer.
MAX_WAIT_MS = 100
_PREVIEW = 80


class Framer:
    """It is told of each event, and looks at the emulator only when a frame is taken. Times are in milliseconds."""

    def __init__(self, emulator: Emulator, debounce_ms: float, dedupe: bool = True) -> None:
        self._emulator, self._debounce_ms, self._dedupe = emulator, debounce_ms, dedupe
        self.digests: list[bytes] = []  # of the rows of the last frame
        self.count = self.unique = self.events = 0
        self.first_ts: int | None = None
        self.last_ts: int | None = None
        self._first_with: dict[str, int] = {}  # by hash
        self._pending: tuple[float, float] | None = None  # the first and last change since the last frame
        self._preview, self._bytes = "", 0

    def change(self, now: float, data: bytes = b"") -> None:
        """Output, or with no data a resize."""
        self._pending = (self._pending[0] if self._pending else now, now)
        self.events += 1
        if not self._bytes:
            text = data[: 4 * _PREVIEW + 1].decode(errors="replace")
            self._preview = text[:_PREVIEW] + "…" * (len(text) > _PREVIEW)
        self._bytes += len(data)

    def is_due(self, now: float) -> bool:
        if not self._pending:
            return False
        waited, quiet = (round(now - at, 2) for at in self._pending)
        return quiet >= self._debounce_ms or waited >= max(MAX_WAIT_MS, self._debounce_ms)

    def take(self) -> Json:
        """The row of the frame that is due, as yet with no PNG."""
        assert self._pending
        ts, cells, screen = round(self._pending[1]), self._emulator.cells(), self._emulator.screen()
        dirty = set(self._emulator.take_dirty())
        self.digests = [_digest(row) if y in dirty else self.digests[y] for y, row in enumerate(cells)]
        digest, seq = f"xxh64:{xxhash.xxh64_intdigest(b''.join(self.digests)):x}", self.count + 1
        original = self._first_with.setdefault(digest, seq) if self._dedupe else seq
        cursor = {"row": screen.cursor_y, "col": min(screen.cursor_x, screen.cols - 1)}
        row = {
            "seq": seq,
            "ts": ts,
            "iso": wire.iso(ts / 1000),
            "hash": digest,
            "duplicate_of": None if original == seq else original,
            "png": None,
            "bytes_in_since_last": self._bytes,
            "ansi_input_preview": self._preview,
            "buffer": {"cols": screen.cols, "rows": len(cells), "cursor": cursor},
            "duration_since_prev_ms": 0 if self.last_ts is None else ts - self.last_ts,
            "render_ms": 0,
            "cast_events": self.events,
        }
        self.count, self.unique = seq, self.unique + (original == seq)
        self.first_ts, self.last_ts = ts if seq == 1 else self.first_ts, ts
        self._pending, self._bytes, self._preview = None, 0, ""
        return row


def _digest(row: tuple[Cell, ...]) -> bytes:
    """Version 2 of marshal writes values alone, whichever objects hold them."""
    chars, styles = zip(*row, strict=True)
    return xxhash.xxh64_digest(marshal.dumps(("\0".join(chars), [*map(tuple, styles)]), 2))
