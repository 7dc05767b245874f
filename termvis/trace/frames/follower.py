"""Run beside a recording: makes frames from its cast as that grows, until standard input closes."""

import gc
import json
import select
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from termvis.data.wire import Json
from termvis.emulator.cast import Event, read_cast
from termvis.hosts import profile
from termvis.hosts.catalog import GENERIC
from termvis.replay.recording import open_stream, replay
from termvis.trace.frames.soul_log import SoulLog
from termvis.trace.projection import feed
from termvis.trace.recorder.recording import CAST, FRAMES, Framing
from termvis.trace.tracer import FrameTracer

POLL_S = 0.1
#: An event is in the file this soon after its time, so a frame that was due before then can be taken.
LAG_S = 0.2


def follow(folder: Path, reads_host: bool, framing: Framing) -> Json:
    cast = read_cast(folder / CAST)
    start = cast.timestamp or 0
    tracer = FrameTracer(folder / FRAMES, cast.cols, cast.rows, **framing._asdict())
    events = _traced(folder / CAST, tracer, start)
    stream = open_stream(cast, profile.load_all()[0]) if reads_host else None
    if stream and stream.observer.screen.profile.name != GENERIC:
        log = SoulLog(folder)
        for change in replay(stream, events):
            if start + change.at > tracer.truncated_at:  # the soul ends with the frames
                break
            log.note(start + change.at, change.frame, change.signals, start)
    for _ in events:
        pass
    return tracer.stop()


def _traced(path: Path, tracer: FrameTracer, start: float) -> Iterator[Event]:
    """Each event, once the tracer has had it."""
    with path.open("rb") as file:
        file.readline()
        line, is_over = b"", False
        while True:
            now = time.time()
            line += file.readline()
            if line.endswith(b"\n"):
                event, line = Event(*json.loads(line)), b""
                feed(tracer, event, start)
                yield event
            elif is_over:
                return
            elif not (is_over := bool(select.select([sys.stdin], [], [], POLL_S)[0])):
                tracer.advance(now - LAG_S)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # a screen is thousands of tuples, none of them in a cycle
    reads, live, given = json.loads(sys.argv[2])
    if not live:
        sys.stdin.read()
    print(json.dumps(follow(Path(sys.argv[1]), reads, Framing(*given))))
