"""What the rail's own keys do."""

import re
import time

from termvis.config import remembered
from termvis.errors import TermvisError
from termvis.panes import alerts
from termvis.panes.tmux import Tmux
from termvis.render.pages import KEYS, Page
from termvis.render.rail import Rail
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
#: More at once is a paste into the wrong pane.
_MOST_KEYS = 8


def press(typed: str, rail: Rail, tmux: Tmux, host: str) -> bool:
    """Returns whether to close the rail."""
    keys = re.findall(r"\x1b(?:\[[\d;]*[~A-Z]|O.)|[\s\S]", typed)
    for key in keys if len(keys) <= _MOST_KEYS or set(keys) <= _SCROLLS.keys() else ():
        action, open_page = KEYS.get(key), rail.page.name if rail.page else None
        try:
            if key in _SCROLLS:
                rail.scroll(_SCROLLS[key])
            elif open_page and action in (None, "close", open_page):
                rail.page = None
            elif action == "close":
                return True
            elif action == "mute":
                remembered.remember(muted=not remembered.recall().get("muted"))
                rail.page = None
            elif action == "keys":
                rail.page = Page("keys", {}, time.time())
            elif action:
                with Client.of(tmux, start=False) as client:
                    content = client.call(f"host.{action}", {"pane": host})
                rail.page = Page("explain" if action == "explain" else "history", content, time.time())
        except TermvisError as error:
            tmux.run(alerts.message(f"termvis: {error}"))
    return False
