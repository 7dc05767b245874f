"""What a trace's folder holds, checked."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from termvis.data import wire
from termvis.data.wire import Json, Limits
from termvis.errors import TermvisError
from termvis.trace.frames.index import INDEX, read_index, read_rows
from termvis.trace.recorder.recording import CAST, FRAMES, SOUL

_Milliseconds = Annotated[float, Limits(ge=0, le=8e15)]  # a browser's dates end there
_Axis = Annotated[float, Limits(ge=-1, le=1)]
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
    valence: _Axis
    arousal: _Axis
    dominance: _Axis
    bpm: Annotated[float, Limits(ge=0, le=1000)]
    signals: list[_Signal]
    rules: list[str]
    verdict: str | None = None
    flags: list[str] = field(default_factory=list)


class Source(NamedTuple):
    frames: list[Json]
    """Empty where they have to be made from the cast."""
    frames_folder: Path
    cast: Path | None
    """None where the screens have to come from the PNGs."""
    soul: list[Json]
    notices: list[str]
    """What is damaged, and what has been done about it."""


def read_source(trace: Path) -> Source:
    cast, folder = trace / CAST, trace if (trace / INDEX).is_file() else trace / FRAMES
    has_cast, has_index = cast.is_file(), (folder / INDEX).is_file()
    if trace.is_file():
        raise TermvisError(f"{trace} is a file; `termvis record FILE` makes a trace of a cast or a tape")
    if not has_cast and not has_index:
        raise TermvisError(f"{trace} is not a trace; give a folder that holds {CAST} or {INDEX}")
    frames, notices = list[Json](), list[str]()
    try:
        frames = _read_frames(folder) if has_index else []
    except TermvisError as error:
        if not has_cast:
            raise
        notices.append(f"The index is damaged, so the frames are made from the cast ({error}).")
    if has_cast and any(frame.get("cast_events") is None for frame in frames):
        frames = []
    soul, damage = _read_soul(trace / SOUL)
    if damage:
        notices.append(f"Damaged rows of the soul are left out, {len(damage):,} in all ({damage[0]}).")
    return Source(frames, folder, cast if has_cast else None, soul, notices)


def _read_frames(folder: Path) -> list[Json]:
    frames = read_index(folder)
    for frame in frames:
        valid = wire.validate(_Frame, frame, f"{folder / INDEX}, frame {frame['seq']}")
        frame |= {key: getattr(valid, key) for key in ("ts", "bytes_in_since_last", "cast_events") if key in frame}
    return frames


def _read_soul(path: Path) -> tuple[list[Json], list[TermvisError]]:
    rows, damage = list[Json](), list[TermvisError]()
    for place, row in read_rows(path, damage.append) if path.is_file() else ():
        try:
            rows.append(asdict(wire.validate(_Feeling, row, place)))
        except TermvisError as error:
            damage.append(error)
    return sorted(rows, key=lambda row: row["ts"]), damage
