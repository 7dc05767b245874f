"""The rail's process, which tmux runs in the rail's pane: `python -m termvis.cli.rail HOST_PANE`."""

import gc
import os
import sys
import time
from contextlib import suppress

from termvis import wire
from termvis.config.load import Values, load, merge
from termvis.config.settings import from_json
from termvis.panes.tmux import Tmux
from termvis.render.rail import Rail
from termvis.render.terminal import Terminal
from termvis.view import View


def show_rail(tmux: Tmux, host: str, flags: Values | None = None) -> None:
    """Until the host ends, or the user closes it."""
    values = load(os.getcwd(), flags, checker=None).values
    with Terminal() as terminal, suppress(EOFError):
        settings, view = from_json(values), None
        if "q" in terminal.events()[0]:  # a terminal that tells its background has usually done so by now
            return
        rail = Rail(os.environ, settings, terminal.background)
        terminal.write(rail.paint(None, time.time(), *terminal.size))
        from termvis.sidecar.feed import Feed  # after the first paint, which the user is waiting for

        feed = Feed(tmux, "view.subscribe", {"pane": host, "viewer": os.environ.get("TMUX_PANE")})
        gc.freeze()
        while True:
            due = rail.next_paint(time.time()) if view is None or view.visible else None
            news = feed.wait(None if due is None else max(0.0, due - time.time()), *terminal.fds)
            is_first, was_visible = view is None, bool(view and view.visible)
            for method, params in news:
                if method == "ended":
                    return
                view = wire.decode(View, params)
            if news and view and (wanted := merge(view.settings, flags or {})) != values:
                values, settings = wanted, from_json(wanted)
            if feed.is_lost:
                view = None
            keys, resized = terminal.events()
            if "q" in keys:
                return
            if resized:
                rail.invalidate()
            if resized or (view and view.visible and not was_visible):  # another terminal may have attached
                terminal.ask_background()
            rail.restyle(settings, terminal.background)
            if view is None or view.visible or is_first:
                terminal.write(rail.paint(view, time.time(), *terminal.size))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        show_rail(Tmux.current(), sys.argv[1])
