"""What a trace's folder holds, checked."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

from termvis.data import wire
from termvis.data.wire import Json, Limits
from termvis.errors import TermvisError
from termvis.trace.frames.index import INDEX, read_index, read_rows
from termvis.trace.projection import project
from termvis.trace.recorder.recording import CAST, FRAMES, SOUL

_Milliseconds = Annotated[float, Limits(ge=0, le=8e15)]  # a browser's dates end there
_Count = Annotated[int, Limits(ge=0)]


@dataclass
class _Cursor:
    row: int
    col: int


@dataclass
class _Buffer:
    cols: int
    rows: int
    cursor: _Cursor


@dataclass
class _Frame:
    """The fields of an index row that the page relies on."""

    ts: _Milliseconds
    buffer: _Buffer
    bytes_in_since_last: _Count
    duplicate_of: int | None = None
    png: str | None = None
    ansi_input_preview: str = ""
    cast_events: _Count | None = None


@dataclass
class _Signal:
    kind: str
    ts: _Milliseconds
    payload: dict[str, Any]


@dataclass
class _Feeling:
    ts: _Milliseconds
    state: str
    mood: str
    valence: float
    arousal: float
    dominance: float
    bpm: float
    signals: list[_Signal]
    rules: list[str]


class Source(NamedTuple):
    frames: list[Json]
    frames_folder: Path
    cast: Path | None
    """None where the screens have to come from the PNGs."""
    soul: list[Json]


def read_source(trace: Path) -> Source:
    cast, folder = trace / CAST, trace if (trace / INDEX).is_file() else trace / FRAMES
    has_cast, has_index = cast.is_file(), (folder / INDEX).is_file()
    if not has_cast and not has_index:
        raise TermvisError(f"{trace} is not a trace; give a folder that holds {CAST} or {INDEX}")
    frames = read_index(folder) if has_index else []
    for frame in frames:
        wire.validate(_Frame, frame, f"{folder / INDEX}, frame {frame['seq']}")
    if has_cast and (not frames or any(frame.get("cast_events") is None for frame in frames)):
        # Not into the trace, where a recorder may still be at work.
        with TemporaryDirectory() as scratch:
            project(cast, scratch, pngs=False)
            frames = read_index(scratch)
    if not frames:
        raise TermvisError(f"{trace} has nothing to show; record a program that prints something")
    return Source(frames, folder, cast if has_cast else None, _read_soul(trace / SOUL))


def _read_soul(path: Path) -> list[Json]:
    rows = []
    for place, row in read_rows(path) if path.is_file() else ():
        wire.validate(_Feeling, row, place)
        rows.append(row)
    return sorted(rows, key=lambda row: row["ts"])
