"""A host with no pane behind it: a recording, or a command in a pipeline. pyte stands in for tmux."""

from collections.abc import Iterator
from typing import NamedTuple

from termvis.data.screen import ROWS_ABOVE
from termvis.emulator.terminal import Emulator
from termvis.session.report import Report
from termvis.soul_bios import Engine, SignalEvent, SoulFrame, State
from termvis.sources.observer import Observer, Told


class Change(NamedTuple):
    at: float
    frame: SoulFrame
    signals: list[SignalEvent]
    rule: str  # that decided the state


class Stream:
    """It looks at the screen just when the sidecar would. Each method yields what has changed up to `now`."""

    def __init__(self, observer: Observer, cols: int, rows: int, now: float) -> None:
        self.observer, self.emulator = observer, Emulator(cols, rows)
        self.engine = Engine("stream", now, observer.context)
        self._now = now

    def advance(self, now: float) -> Iterator[Change]:
        while (due := self.observer.due) <= now:
            yield from self.look(max(due, self._now))
        self._now = now

    def look(self, now: float) -> Iterator[Change]:
        self._now = now
        self.observer.screen.pace.looked(now)
        yield from self._feel(self.observer.see(self.emulator.screen(ROWS_ABOVE), now), now)

    def output(self, data: bytes, now: float) -> Iterator[Change]:
        yield from self.advance(now)
        self.emulator.feed(data, now)
        self.observer.screen.output(data, now)

    def resize(self, cols: int, rows: int, now: float) -> Iterator[Change]:
        yield from self.advance(now)
        self.emulator.resize(cols, rows)
        yield from self.look(now)

    def hear(self, reports: list[Report], now: float) -> Iterator[Change]:
        yield from self.advance(now)
        yield from self._feel(self.observer.hear(reports, now), now)

    def end(self, now: float) -> Iterator[Change]:
        yield from self.look(now)
        yield from self._feel(self.observer.stop(State.EXITED, now), now)

    def _feel(self, told: Told, now: float) -> Iterator[Change]:
        before, self.engine.host = self.engine.host, self.observer.context
        if told.signals or (before.state, before.verdict) != (self.engine.host.state, self.engine.host.verdict):
            self.engine.ingest(told.signals, now, told.outcomes)
            reading = self.observer.screen.reading
            yield Change(now, self.engine.tick(now), told.signals, reading.rule.name if reading else "")
