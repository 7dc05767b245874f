"""What the rail's own keys do."""

import os
import re
from contextlib import suppress
from math import inf

from termvis.config import remembered
from termvis.errors import TermvisError
from termvis.panes import alerts
from termvis.panes.tmux import Tmux, TmuxError, script
from termvis.render.rail.pages import KEYS, Page
from termvis.render.rail.rail import Rail
from termvis.render.view import View
from termvis.sidecar.client import Client

_SCROLLS = {
    "j": 1,
    "k": -1,
    "\x1b[B": 1,
    "\x1b[A": -1,
    "\x1bOB": 1,
    "\x1bOA": -1,
    " ": 10,
    "\x1b[6~": 10,
    "\x1b[5~": -10,
}
_WHEEL = {"64": -3, "65": 3}
_KEY = r"\x1b\[<(\d+);[\d;]*[Mm]|\x1b(?:\[[\d;]*[~A-Z]|O.)|[\s\S]"
#: More at once is a paste into the wrong pane.
_MOST_KEYS = 8
#: A letter that means nothing here is part of words for another pane, and so is what follows within this time.
TYPING_S = 1.0
#: To close and to mute wait this long for such a letter. After a close, the rest of the word would go to the host.
HESITATE_S = 0.5
#: The modes in which tmux shows a still of the pane, or a clock. A chooser is in use, and stays.
_IS_COVERED = "#{m/r:^(copy|view|clock)-mode$,#{pane_mode}}"


def _headline(view: View | None) -> tuple[object, ...]:
    """What a rail must never show an old value of."""
    if view is None:
        return ()
    host = view.frame.host
    return host.state, host.verdict, host.flags, host.detail if host.state.needs_user else ""


class RailKeys:
    def __init__(self, rail: Rail, tmux: Tmux, host: str) -> None:
        self._rail, self._tmux, self._host = rail, tmux, host
        self._stray_at, self._pending = -inf, ""
        self.due = inf  # when `press` must be called again, though nothing is typed
        self._headline: object = None

    def follow(self, view: View | None) -> None:
        """When there is news, whatever a key has laid over the rail goes: a page, or tmux's copy mode."""
        before, self._headline = self._headline, _headline(view)
        if before is None or before == self._headline:
            return
        self._rail.page = None
        if pane := os.environ.get("TMUX_PANE"):
            with suppress(TmuxError):  # the pane is closing
                self._tmux.run(["if-shell", "-F", "-t", pane, _IS_COVERED, script(["copy-mode", "-q", "-t", pane])])

    def press(self, typed: str, now: float) -> bool:
        """Returns whether to close the rail."""
        found = list(re.finditer(_KEY, typed))
        for button in filter(None, (one[1] for one in found)):
            self._rail.scroll(_WHEEL.get(button, 0))
        keys, pending = [one[0] for one in found if not one[1]], ""
        if now >= self.due:
            pending, self.due = self._pending, inf
        try:
            if pending == "mute":
                remembered.remember(muted=not remembered.recall().get("muted"))
            for key in keys if len(keys) <= _MOST_KEYS or set(keys) <= _SCROLLS.keys() else ():
                self._act(key, now)
        except TermvisError as error:
            self._tmux.run(alerts.message(f"termvis: {error}"))
        return pending == "close"

    def _act(self, key: str, now: float) -> None:
        rail, action = self._rail, KEYS.get(key)
        if key in _SCROLLS and rail.page:
            rail.scroll(_SCROLLS[key])
        elif key.isprintable() and (action is None or self.due < inf or now - self._stray_at < TYPING_S):
            rail.page, self._stray_at, self.due = None, now, inf
        elif rail.page and action in (None, "close", rail.page.name):
            rail.page = None
        elif action in ("close", "mute"):
            rail.page, self._pending, self.due = None, action, now + HESITATE_S
        elif action == "keys":
            rail.page = Page("keys", {}, now)
        elif action:
            with Client.of(self._tmux, start=False) as client:
                content = client.call(f"host.{action}", {"pane": self._host})
            rail.page = Page("explain" if action == "explain" else "history", content, now)
