"""Frames are a projection of a cast, so they can always be made again."""

from collections import deque
from pathlib import Path

from termvis.emulator.cast import Event, read_cast
from termvis.trace.recording import DEBOUNCE_MS, MAX_FRAMES
from termvis.trace.tracer import FrameTracer
from termvis.wire import Json


def project(
    cast_path: str | Path,
    frames_folder: str | Path,
    debounce_ms: float = DEBOUNCE_MS,
    max_frames: int = MAX_FRAMES,
    pngs: bool = True,
) -> Json:
    """Replaces any frames that the folder has, and returns the summary. Only `render_ms` differs from run to run."""
    deque(read_cast(cast_path).events, maxlen=0)  # a damaged cast must not cost the frames that are there
    cast = read_cast(cast_path)
    tracer = FrameTracer(
        frames_folder, cast.cols, cast.rows, debounce_ms=debounce_ms, max_frames=max_frames, pngs=pngs, again=True
    )
    for event in cast.events:
        feed(tracer, event, cast.timestamp or 0)
    return tracer.stop()


def feed(tracer: FrameTracer, event: Event, start: float) -> None:
    if event.code == "o":
        tracer.on_write(event.data, start + event.at)
    elif event.code == "r":
        tracer.on_resize(*event.size, start + event.at)
    else:
        tracer.skip_event(start + event.at)
