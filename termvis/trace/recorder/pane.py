"""Recording a host that is already running, through the sidecar, which holds its pane's pipe."""

import base64
import time
from pathlib import Path
from typing import Any

from termvis.data import wire
from termvis.errors import TermvisError
from termvis.panes.tmux import Tmux, TmuxError
from termvis.render.view import View
from termvis.sidecar.client import Client
from termvis.soul_bios import SignalEvent
from termvis.trace.frames.soul_log import SoulLog
from termvis.trace.recorder import snapshot
from termvis.trace.recorder.recording import Framing, Recording

#: Output is this long on its way from tmux to us.
TRANSIT_S = 0.025


class PaneRecorder:
    """The screen and the output come by two ways, so their order is certain only if nothing came with the screen.

    Until that has happened, the screen is taken again at each pause. So it is after a resize, of which we hear late.
    """

    def __init__(self, tmux: Tmux, pane: str, client: Client, folder: Path, framing: Framing) -> None:
        self._tmux, self._pane, self._client = tmux, pane, client
        self._signals: list[SignalEvent] = []
        self._in_step = self._ended = False
        self._lost_pipe = False
        command = client.call("output.subscribe", {"pane": pane})["host"]
        for method in ("signal.subscribe", "view.subscribe"):
            client.call(method, {"pane": pane})
        early = [news for news in client.notifications(0) if news[0] != "output"]
        now, first = time.time(), self._snapshot()
        self._size = first.size
        self.recording = Recording(folder, first.size, command, framing, reads_host=False, start=now)
        self.recording.output(first.output, now)
        self._soul = SoulLog(self.recording.folder)
        self._in_step = not self._take_in([*early, *self._arrivals()])

    def run(self) -> None:
        """Returns when the host has ended."""
        while not self._ended:
            news = self._client.notifications(None if self._in_step else TRANSIT_S)
            self._take_in(news)
            try:
                if self._lost_pipe and not self._ended:
                    self._explain_loss()
                elif not (news or self._in_step):
                    self._catch_up()
            except TmuxError:  # the pane has closed
                return

    def _explain_loss(self) -> None:
        self._ended = True
        is_dead = ["display-message", "-p", "-t", self._pane, "#{pane_dead}"]
        if self._tmux.run(is_dead).strip() == "0":
            raise TermvisError(f"another program closed or took the pipe of {self._pane}, so the trace ends there")
        while news := self._client.notifications(10 * TRANSIT_S):  # the soul's last moments
            self._take_in(news)

    def _catch_up(self) -> None:
        now, screen = time.time(), self._snapshot()
        news = self._arrivals()
        if not any(method in ("output", "resize") for method, _ in news):
            self._resize(screen.size, now)
            self.recording.output(screen.output, now)
            self._in_step = True
        self._take_in(news)

    def _snapshot(self) -> snapshot.Snapshot:
        return snapshot.parse(self._tmux.run(*snapshot.commands(self._pane)))

    def _arrivals(self) -> list[tuple[str, Any]]:
        """All that was on its way."""
        time.sleep(TRANSIT_S)
        self._client.call("ping")
        return self._client.notifications(0)

    def _resize(self, size: tuple[int, int], now: float) -> None:
        if size != self._size:
            self._size, self._in_step = size, False
            self.recording.resize(*size, now)

    def _take_in(self, news: list[tuple[str, Any]]) -> bool:
        """Whether any of it changed the screen."""
        events = self.recording.events
        for method, params in news:
            if method == "output":
                self.recording.output(base64.b64decode(params["data"]), params["at"])
            elif method == "resize":
                self._resize((params["cols"], params["rows"]), params["at"])
            elif method == "signal":
                self._signals.append(wire.decode(SignalEvent, params))
            elif method == "view":
                self._soul.note(time.time(), wire.decode(View, params).frame, self._signals)
                self._signals = []
            self._ended |= method == "ended"
            self._lost_pipe |= method == "unpiped"
        return self.recording.events > events
