"""Frames are a projection of a cast, so they can always be made again."""

from pathlib import Path

from termvis.data.wire import Json
from termvis.emulator.cast import Event, Progress, read_checked_cast
from termvis.trace.recorder.recording import DEBOUNCE_MS, MAX_FRAMES
from termvis.trace.tracer import FrameTracer


def project(
    cast_path: str | Path,
    frames_folder: str | Path,
    debounce_ms: float = DEBOUNCE_MS,
    max_frames: int = MAX_FRAMES,
    pngs: bool = True,
    checking: Progress | None = None,
    making: Progress | None = None,
) -> Json:
    """Replaces any frames that the folder has, and returns the summary. Only `render_ms` differs from run to run."""
    cast = read_checked_cast(cast_path, checking, making)  # a damaged one must not cost the frames that are there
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
