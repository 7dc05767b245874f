"""Reads asciicast v2 and v3 recordings, plain or compressed."""

import codecs
import gzip
import json
import lzma
import os
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Any, NamedTuple

from termvis.emulator.terminal import MAX_COLS, MAX_ROWS
from termvis.errors import TermvisError

MAX_LINE = 16 << 20  # bytes
MAX_SECONDS = 366 * 24 * 3600
_OPENERS: dict[str, Callable[[Path, str], Any]] = {".gz": gzip.open, ".xz": lzma.open}
_SIZE = re.compile(r"([0-9]{1,9})x([0-9]{1,9})")
_PROGRESS_BYTES = 1 << 17
_SURROGATE = re.compile("[\ud800-\udfff]")

#: Is told, now and then, what share of a long job is done.
Progress = Callable[[float], None]


class Event(NamedTuple):
    at: float  # seconds from the start; never less than the event before
    code: str  # o output, i input, r resize, m marker, x exit; others may come
    data: str

    @property
    def size(self) -> tuple[int, int]:
        """The columns and rows of a resize."""
        cols, rows = self.data.split("x")
        return int(cols), int(rows)


class Cast(NamedTuple):
    cols: int
    rows: int
    command: str
    timestamp: float | None  # of the start, in seconds since 1970
    events: Iterator[Event]  # read as they are asked for, so this too can raise TermvisError


class _Line(NamedTuple):
    path: Path
    number: int
    value: Any = None

    def error(self, problem: str) -> TermvisError:
        return TermvisError(f"{self.path}, line {self.number}: {problem}")


def read_cast(path: str | Path, progress: Progress | None = None) -> Cast:
    lines = _lines(Path(path), progress)
    line = next(lines, _Line(Path(path), 1))
    header = line.value
    if not isinstance(header, dict) or "version" not in header:
        raise line.error("no asciicast header; give a recording in asciicast v2 or v3")
    if header["version"] not in (2, 3):
        raise line.error("only asciicast v2 and v3 can be read; `asciinema convert` makes them")
    relative = header["version"] == 3
    term = header["term"] if isinstance(header.get("term"), dict) else {}
    size = (term.get("cols"), term.get("rows")) if relative else (header.get("width"), header.get("height"))
    cols, rows = _checked_size(line, *size)
    command, timestamp = header.get("command") or "", header.get("timestamp")
    if not isinstance(command, str):
        raise line.error("the command must be a string")
    if timestamp is not None and not _is_number(timestamp, 1e11):
        raise line.error("the timestamp must be a number of seconds since 1970")
    return Cast(cols, rows, _encodable(command), timestamp, _events(lines, relative))


def read_checked_cast(path: str | Path, checking: Progress | None = None, reading: Progress | None = None) -> Cast:
    """Any damage is found before the first event is given, at the price of reading the file twice."""
    deque(read_cast(path, checking).events, maxlen=0)
    return read_cast(path, reading)


def _events(lines: Iterator[_Line], relative: bool) -> Iterator[Event]:
    at = 0.0
    for line in lines:
        match line.value:
            case [time, str(code), str(data)]:
                if not _is_number(time, MAX_SECONDS - at if relative else MAX_SECONDS):
                    raise line.error("the time must be a number of seconds, within a year from the start")
            case _:
                raise line.error('an event must be [seconds, "code", "data"]')
        if code == "r":
            if not (size := _SIZE.fullmatch(data)):
                raise line.error('a resize must be "COLSxROWS", such as "80x24"')
            _checked_size(line, int(size[1]), int(size[2]))
        # Recorders that stamp input and output on separate threads can write them slightly out of order.
        at = round(at + time, 9) if relative else max(at, float(time))
        yield Event(at, code, _encodable(data))


def _lines(path: Path, progress: Progress | None) -> Iterator[_Line]:
    """Each line's JSON. Comments, blank lines and a last line that was cut short are left out."""
    number = untold = 0
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            while raw := _read_line(file, _Line(path, number + 1)):
                number, untold = number + 1, untold + len(raw)
                if progress and untold >= _PROGRESS_BYTES and (size := os.fstat(file.fileno()).st_size):
                    untold = 0
                    progress(os.lseek(file.fileno(), 0, os.SEEK_CUR) / size)  # of a compressed file too
                text = raw.removeprefix(codecs.BOM_UTF8).strip()
                if not text or text.startswith(b"#"):
                    continue
                try:
                    value = json.loads(text.decode())
                except (ValueError, RecursionError) as error:
                    if text.startswith(b"[") and not raw.endswith(b"\n"):
                        return
                    kind = "UTF-8" if isinstance(error, UnicodeDecodeError) else "JSON"
                    raise _Line(path, number).error(f"not valid {kind}; is this an asciicast recording?") from error
                yield _Line(path, number, value)
    except OSError as error:
        raise TermvisError(f"cannot read {path}: {error.strerror or error}") from error


def _read_line(file: BufferedIOBase, line: _Line) -> bytes:
    try:
        raw = file.readline(MAX_LINE + 1)
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        raise line.error("the compressed data is damaged or incomplete; copy the file again") from error
    if len(raw) > MAX_LINE:
        raise line.error(f"longer than the limit of {MAX_LINE >> 20} MB")
    return raw


def _checked_size(line: _Line, cols: object, rows: object) -> tuple[int, int]:
    if not (type(cols) is int and type(rows) is int and 0 < cols <= MAX_COLS and 0 < rows <= MAX_ROWS):
        raise line.error(f"the terminal must have 1 to {MAX_COLS} columns and 1 to {MAX_ROWS} rows")
    return cols, rows


def _is_number(value: Any, limit: float) -> bool:
    return type(value) in (int, float) and 0 <= value <= limit


def _encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
