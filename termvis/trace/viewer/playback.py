"""Plays a cast once, and stops at each frame."""

from collections.abc import Iterator
from itertools import chain, islice
from math import inf
from pathlib import Path
from typing import NamedTuple

from termvis.data.wire import Json
from termvis.emulator.cast import Event, Progress, read_cast
from termvis.emulator.terminal import Emulator
from termvis.errors import TermvisError
from termvis.trace.frames.framer import Framer
from termvis.trace.recorder.recording import DEBOUNCE_MS, MAX_FRAMES
from termvis.trace.viewer.removals import Removal, Removals

#: What follows the last frame is counted up to here.
_COUNTED_BYTES = 1_000_000
#: Outputs this close are played as one, so that a sequence which is split between them is seen whole.
_JOINED_S = 0.2


class Played(NamedTuple):
    row: Json  # of the index
    began: float  # the time of its first event, in ms
    output: str
    resizes: list[tuple[int, str]]  # where in the output, and to what size
    removals: list[Removal]


class Playback:
    """With no `rows` of an index, it makes them as `termvis record` would. It goes as far as the cast is sound."""

    def __init__(self, path: Path, rows: list[Json], progress: Progress) -> None:
        cast = read_cast(path, self._tell)
        self.command, self.emulator = cast.command, Emulator(cast.cols, cast.rows)
        self.notices: list[str] = []
        self.unplayed_from = inf  # the time after which the frames do not tell what the screen showed, in ms
        self._rows, self._start, self._events = rows, cast.timestamp or 0, self._sound(cast.events)
        self._progress, self._share, self._count = progress, 0.0, 0
        self._damage: TermvisError | None = None
        # Only a resize can bring back what has scrolled off.
        self._removals = Removals(self.emulator, may_skim=not _may_resize(path))

    def __iter__(self) -> Iterator[Played]:
        last = None
        for last in self._by_index() if self._rows else self._by_time():
            self._count += 1
            self._tell(self._count / (len(self._rows) or MAX_FRAMES))
            yield last
        if last:
            self._explain_the_end(last.row)
        elif self._damage:
            raise self._damage

    def _tell(self, share: float) -> None:
        """The work ends with the file or with the frames, whichever is first."""
        self._share = max(self._share, share)
        self._progress(self._share)

    def _sound(self, events: Iterator[Event]) -> Iterator[Event]:
        try:
            yield from events
        except TermvisError as error:
            self._damage = error

    def _by_index(self) -> Iterator[Played]:
        fed = 0
        for row in self._rows:
            events = list(islice(self._events, max(0, min(row["cast_events"] - fed, 1 << 30))))
            fed += len(events)
            if fed < row["cast_events"]:
                return
            yield self._play(events)._replace(row=row)

    def _by_time(self) -> Iterator[Played]:
        framer, events = Framer(self.emulator, DEBOUNCE_MS), list[Event]()
        for event in self._events:
            if framer.is_due(now := self._ms(event)):
                yield self._play(events)._replace(row=framer.take())
                events = []
                if framer.count == MAX_FRAMES:
                    self._events = chain([event], self._events)
                    return
            events.append(event)
            if event.code in ("o", "r"):
                framer.change(now, event.data.encode() if event.code == "o" else b"")
            else:
                framer.events += 1
        if framer.is_due(inf):
            yield self._play(events)._replace(row=framer.take())

    def _play(self, events: list[Event]) -> Played:
        removals, resizes = self._removals, []
        drawing = [event for event in events if event.code in ("o", "r")]
        removals.begin_frame()
        for event in _joined(drawing):
            if event.code == "o":
                removals.output(event.data, event.at)
            else:
                resizes.append((removals.offset, event.data))
                removals.resize(*event.size)
        output = "".join(event.data for event in drawing if event.code == "o")
        return Played({}, self._ms(drawing[0]) if drawing else 0, output, resizes, removals.found)

    def _explain_the_end(self, last: Json) -> None:
        rest = 0
        for event in self._events:
            if event.code == "o":
                self.unplayed_from, rest = min(self.unplayed_from, self._ms(event)), rest + len(event.data.encode())
            if rest > _COUNTED_BYTES:
                break
        missing = max(0, len(self._rows) - self._count)
        if missing or (self._damage and not rest):
            self.unplayed_from = self._rows[self._count]["ts"] if missing else last["ts"]
            why = f"is damaged ({self._damage})" if self._damage else "is cut short"
            total = f" of {self._rows[-1]['seq']}" if missing else ""
            self.notices.append(f"The cast {why}, so this ends at frame {last['seq']}{total}.")
        elif rest:
            size = f"more than {_COUNTED_BYTES:,}" if rest > _COUNTED_BYTES else f"{rest:,}"
            remedy = "`termvis record --max-frames N TRACE` makes more frames"
            self.notices.append(f"The cast goes on for {size} bytes after the last frame; {remedy}.")

    def _ms(self, event: Event) -> float:
        return (self._start + event.at) * 1000


def _joined(events: list[Event]) -> Iterator[Event]:
    groups: list[list[Event]] = []
    for event in events:
        if groups and event.code == groups[-1][0].code == "o" and event.at - groups[-1][0].at < _JOINED_S:
            groups[-1].append(event)
        else:
            groups.append([event])
    return (group[0]._replace(data="".join(event.data for event in group)) for group in groups)


def _may_resize(path: Path) -> bool:
    """A glance at the file, far quicker than reading its events. A wrong yes only costs time."""
    block = b""
    with path.open("rb") as file:
        while more := file.read(1 << 20):
            if b'"r"' in (block := block[-2:] + more):
                return True
    return False
