"""The rail's process, which tmux runs in the rail's pane: `python -m termvis.cli.rail HOST_PANE`."""

import gc
import os
import signal
import sys
import time
from contextlib import suppress
from math import inf

from termvis.config.load import load
from termvis.config.settings import from_json
from termvis.config.values import Values, merge
from termvis.data import wire
from termvis.panes.tmux import Tmux
from termvis.render.rail.rail import Rail
from termvis.render.terminal.tty import Terminal
from termvis.render.view import View

#: Python keeps the rows' short tuples for reuse, by the megabyte, until a full collection.
COLLECT_EVERY_S = 20.0


def show_rail(tmux: Tmux, host: str, flags: Values | None = None) -> bool:
    """Until the host ends, or the user closes it. Returns whether the user did."""
    values = load(os.getcwd(), flags, checker=None).values
    with Terminal() as terminal, suppress(EOFError):
        settings, view = from_json(values), None
        terminal.events()  # a terminal that tells its background has usually done so by now
        rail = Rail(os.environ, settings, terminal.background)
        terminal.write(rail.paint(None, time.time(), *terminal.size))
        # After the first paint, which the user is waiting for.
        from termvis.cli.rail_keys import RailKeys
        from termvis.sidecar.rail_feed import RailFeed

        feed = RailFeed(tmux, host)
        keyboard = RailKeys(rail, tmux, host)
        gc.freeze()
        collected_at = time.monotonic()
        while True:
            paint_at = rail.next_paint(time.time()) if view is None or view.visible else None
            due = min(paint_at or inf, keyboard.due)
            news = feed.wait(None if due == inf else max(0.0, due - time.time()), *terminal.fds)
            is_first, was_visible = view is None, bool(view and view.visible)
            for method, params in news:
                if method == "ended":
                    return False
                if method == "show":
                    keyboard, rail.page = RailKeys(rail, tmux, params["pane"]), None
                else:
                    view = wire.decode(View, params)
            if news and view and (wanted := merge(view.settings, flags or {})) != values:
                values, settings = wanted, from_json(wanted)
            if feed.is_lost:
                view = None
            keyboard.follow(view)
            keys, resized = terminal.events()
            if keyboard.press(keys, time.time()):
                return True
            if resized:
                rail.invalidate()
            if resized or (view and view.visible and not was_visible):  # another terminal may have attached
                terminal.ask_background()
            rail.restyle(settings, terminal.background)
            if view is None or view.visible or is_first:
                terminal.write(rail.paint(view, time.time(), *terminal.size))
            if time.monotonic() > collected_at + COLLECT_EVERY_S:
                collected_at = time.monotonic()
                gc.collect()
    return False


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a Ctrl-C that was meant for the host
    if show_rail(Tmux.current(), sys.argv[1]):
        from termvis.cli.follow.actions import toggle

        toggle(None)  # which also gives the columns and the focus back to the host
